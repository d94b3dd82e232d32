//! Digests of files, worked out without holding the file in memory.

use sha2::Digest;

use super::{LoadError, Loader, Location};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Algorithm {
    Md5,
    Sha1,
    Sha224,
    Sha256,
    Sha384,
    Sha512,
}

impl Algorithm {
    /// Takes `SHA-256`, `sha256` and `sha_256` alike.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.to_ascii_lowercase().replace(['-', '_'], "").as_str() {
            "md5" => Self::Md5,
            "sha1" => Self::Sha1,
            "sha224" => Self::Sha224,
            "sha256" => Self::Sha256,
            "sha384" => Self::Sha384,
            "sha512" => Self::Sha512,
            _ => return None,
        })
    }

    pub(super) fn digest(self, loader: &dyn Loader, at: &Location) -> Result<String, LoadError> {
        match self {
            Self::Md5 => digest::<md5::Md5>(loader, at),
            Self::Sha1 => digest::<sha1::Sha1>(loader, at),
            Self::Sha224 => digest::<sha2::Sha224>(loader, at),
            Self::Sha256 => digest::<sha2::Sha256>(loader, at),
            Self::Sha384 => digest::<sha2::Sha384>(loader, at),
            Self::Sha512 => digest::<sha2::Sha512>(loader, at),
        }
    }
}

fn digest<D: Digest>(loader: &dyn Loader, at: &Location) -> Result<String, LoadError> {
    let mut hasher = D::new();
    let mut buffer = vec![0; 1 << 16];
    loader.read(at, &mut |content| {
        while let count @ 1.. = content.read(&mut buffer)? {
            hasher.update(&buffer[..count]);
        }
        Ok(())
    })?;
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
