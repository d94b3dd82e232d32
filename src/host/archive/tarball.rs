//! Tarballs, which have no table of contents. One pass lists the members and keeps the small ones.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;
use tar::EntryType;

use super::{Allowance, Contents, Member, Packing, Unpackable, member_location};
use crate::host::given::Seekable;
use crate::source::Consumer;

/// A larger member, such as a disk image, costs another pass if it is asked for.
const LARGEST_HELD: u64 = 16 << 20;

pub struct Tarball {
    content: Box<dyn Seekable>,
    is_gzipped: bool,
}

/// Whether `head` has the mark of POSIX's or GNU's tar header.
pub fn starts_with_header(head: &[u8]) -> bool {
    matches!(head.get(257..265), Some(b"ustar\x0000" | b"ustar  \0"))
}

impl Tarball {
    pub fn plain(content: Box<dyn Seekable>) -> Self {
        Self { content, is_gzipped: false }
    }

    pub fn gzipped(content: Box<dyn Seekable>) -> Self {
        Self { content, is_gzipped: true }
    }

    pub(super) fn open(
        mut self,
        allowance: &Allowance,
        contents: &mut Contents,
    ) -> Result<Box<dyn Packing>, Unpackable> {
        let enough = allowance.bytes().saturating_add(1);
        let mut stream = self.stream()?.take(enough);
        // Reading on to the end lets gzip compare its checksum.
        let listed = list(&mut stream, allowance, contents).and_then(|()| Ok(io::copy(&mut stream, &mut io::sink())?));
        allowance.check(enough - stream.limit())?;
        listed?;
        drop(stream);
        Ok(Box::new(self))
    }

    fn stream(&mut self) -> io::Result<Box<dyn Read + '_>> {
        self.content.rewind()?;
        Ok(if self.is_gzipped { Box::new(MultiGzDecoder::new(&mut self.content)) } else { Box::new(&mut self.content) })
    }
}

fn list(stream: impl Read, allowance: &Allowance, contents: &mut Contents) -> Result<(), Unpackable> {
    for (index, entry) in tar::Archive::new(stream).entries()?.enumerate() {
        let mut entry = entry?;
        allowance.check(entry.raw_file_position().saturating_add(entry.size()))?;
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let target = String::from_utf8_lossy(&entry.link_name_bytes().unwrap_or_default()).into_owned();
        let member = match entry.header().entry_type() {
            EntryType::Symlink => Member::Link(member_location(&name).folder().join(&target)),
            EntryType::Link => Member::Link(member_location(&target)),
            EntryType::Regular | EntryType::Continuous if entry.size() <= LARGEST_HELD => {
                let mut content = vec![0; entry.size() as usize];
                entry.read_exact(&mut content)?;
                Member::Held(content.into())
            }
            EntryType::Regular | EntryType::Continuous => Member::Packed(index),
            _ => continue,
        };
        contents.insert(&name, member);
    }
    Ok(())
}

impl Packing for Tarball {
    fn unpack(&mut self, index: usize, consume: Consumer) -> Result<(), Unpackable> {
        let mut archive = tar::Archive::new(self.stream()?);
        let entry = archive.entries()?.nth(index).unwrap_or_else(|| Err(io::ErrorKind::UnexpectedEof.into()));
        Ok(consume(&mut entry?)?)
    }
}
