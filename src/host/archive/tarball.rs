//! Tarballs, which have no table of contents. One pass lists the members and keeps the small ones.

use std::io::{self, BufReader, Read};

use tar::EntryType;

use super::gzip::Gunzipped;
use super::sparse::Sparse;
use super::{Allowance, Contents, Member, Packing, Unpackable, member_location};
use crate::base::source::Consumer;
use crate::host::given::Seekable;

/// A larger member, such as a disk image, costs another pass if it is asked for.
const LARGEST_HELD: u64 = 16 << 20;

pub struct Tarball {
    content: Box<dyn Seekable>,
    is_gzipped: bool,
    allowance: Allowance,
}

/// Whether `head` has the mark of POSIX's or GNU's tar header.
pub fn starts_with_header(head: &[u8]) -> bool {
    matches!(head.get(257..265), Some(b"ustar\x0000" | b"ustar  \0"))
}

impl Tarball {
    pub(super) fn plain(content: Box<dyn Seekable>, allowance: Allowance) -> Self {
        Self { content, is_gzipped: false, allowance }
    }

    pub(super) fn gzipped(content: Box<dyn Seekable>, allowance: Allowance) -> Self {
        Self { content, is_gzipped: true, allowance }
    }

    pub(super) fn open(mut self, contents: &mut Contents) -> Result<Box<dyn Packing>, Unpackable> {
        let (stream, allowance) = self.rewound()?;
        let enough = allowance.bytes().saturating_add(1);
        let mut stream = stream.take(enough);
        // Reading on to the end lets gzip compare its checksum.
        let listed = list(&mut stream, allowance, contents).and_then(|()| Ok(io::copy(&mut stream, &mut io::sink())?));
        allowance.check(enough - stream.limit())?;
        listed?;
        drop(stream);
        Ok(Box::new(self))
    }

    fn rewound(&mut self) -> io::Result<(Box<dyn Read + '_>, &mut Allowance)> {
        self.content.rewind()?;
        let content = BufReader::new(&mut self.content);
        Ok((if self.is_gzipped { Box::new(Gunzipped::new(content)) } else { Box::new(content) }, &mut self.allowance))
    }
}

fn list(stream: impl Read, allowance: &Allowance, contents: &mut Contents) -> Result<(), Unpackable> {
    for (index, entry) in tar::Archive::new(stream).entries()?.enumerate() {
        let mut entry = entry?;
        let kind = entry.header().entry_type();
        // Holes count only once they are read.
        let stored = if kind.is_gnu_sparse() { entry.header().entry_size()? } else { entry.size() };
        allowance.check(entry.raw_file_position().saturating_add(stored))?;
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let target = String::from_utf8_lossy(&entry.link_name_bytes().unwrap_or_default()).into_owned();
        contents.note_mode(&name, entry.header().mode().ok());
        let member = match kind {
            EntryType::Symlink => Member::Link(target),
            EntryType::Link => Member::HardLink(member_location(&target)),
            EntryType::GNUSparse => Member::Packed(index),
            EntryType::Regular | EntryType::Continuous => match Sparse::of(&mut entry)? {
                Some(sparse) => {
                    contents.insert(&sparse.name.unwrap_or(name), Member::Packed(index));
                    continue;
                }
                None if stored > LARGEST_HELD => Member::Packed(index),
                None => {
                    let mut content = vec![0; stored as usize];
                    entry.read_exact(&mut content)?;
                    Member::Held(content.into())
                }
            },
            _ => continue,
        };
        contents.insert(&name, member);
    }
    Ok(())
}

impl Packing for Tarball {
    fn unpack(&mut self, index: usize, consume: Consumer) -> Result<(), Unpackable> {
        let (stream, allowance) = self.rewound()?;
        let mut archive = tar::Archive::new(stream);
        let mut entry = archive.entries()?.nth(index).unwrap_or_else(|| Err(io::ErrorKind::UnexpectedEof.into()))?;
        let sparse = Sparse::of(&mut entry)?;
        allowance.charge(index, sparse.as_ref().map_or(entry.size(), |sparse| sparse.size))?;
        Ok(match sparse {
            Some(sparse) => consume(&mut sparse.filled(entry)?),
            None => consume(&mut entry),
        }?)
    }
}
