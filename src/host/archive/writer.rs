//! Writes a zip file whose bytes depend on nothing but its members' names, contents and run bits.

use std::io::{self, Read, Seek, Write};

use sha2::{Digest, Sha256};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use crate::base::limits::{Limit, Limits};

/// A larger member is stored as it is: an image gains little, and is then quick to pack and to verify.
const LARGEST_COMPRESSED: u64 = 8 << 20;

pub struct Writer<W: Write + Seek> {
    zip: ZipWriter<W>,
    /// How much more may be compressed, so that reading the package stays within the default limit on unpacking.
    room: u64,
}

/// What was written of a member.
pub struct Written {
    pub size: u64,
    /// In lower-case hexadecimal.
    pub sha256: String,
}

impl<W: Write + Seek> Writer<W> {
    pub fn new(out: W) -> Self {
        Self { zip: ZipWriter::new(out), room: Limits::default().get(Limit::ArchiveSize) }
    }

    /// Holds no more than [`LARGEST_COMPRESSED`] of `content` at a time.
    pub fn add(&mut self, path: &str, is_executable: bool, content: &mut dyn Read) -> io::Result<Written> {
        let mut piece = Vec::new();
        let mut size = content.take(LARGEST_COMPRESSED).read_to_end(&mut piece)? as u64;
        let is_compressed = size < LARGEST_COMPRESSED && size <= self.room;
        self.room -= if is_compressed { size } else { 0 };
        let options = SimpleFileOptions::default()
            .compression_method(if is_compressed { CompressionMethod::Deflated } else { CompressionMethod::Stored })
            .last_modified_time(DateTime::default())
            .system(System::Unix)
            .unix_permissions(if is_executable { 0o755 } else { 0o644 })
            .large_file(size == LARGEST_COMPRESSED);
        self.zip.start_file(path, options)?;
        let mut hasher = Sha256::new();
        while !piece.is_empty() {
            hasher.update(&piece);
            self.zip.write_all(&piece)?;
            piece.clear();
            size += content.take(LARGEST_COMPRESSED).read_to_end(&mut piece)? as u64;
        }
        Ok(Written { size, sha256: hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect() })
    }

    pub fn finish(self) -> io::Result<()> {
        self.zip.finish()?.flush()
    }
}
