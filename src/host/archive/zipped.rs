//! Zip files, whose members are unpacked only when they are asked for.

use std::io::Read;

use zip::ZipArchive;
use zip::result::ZipError;

use super::{Allowance, Contents, Member, Oddity, Packing, Unpackable};
use crate::base::source::Consumer;
use crate::host::given::Seekable;

const LONGEST_LINK: u64 = 4096;

pub struct Zipped {
    zip: ZipArchive<Box<dyn Seekable>>,
    allowance: Allowance,
}

impl From<ZipError> for Unpackable {
    fn from(error: ZipError) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl Zipped {
    pub(super) fn open(
        content: Box<dyn Seekable>,
        allowance: Allowance,
        contents: &mut Contents,
    ) -> Result<Box<dyn Packing>, Unpackable> {
        let mut zip = ZipArchive::new(content)?;
        if zip.has_duplicate_names() {
            contents.oddities.push(Oddity::Repeated(None));
        }
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index)?;
            let name = entry.name()?.into_owned();
            contents.note_mode(&name, entry.unix_mode());
            if entry.is_symlink() {
                let mut target = String::new();
                zip.by_index(index)?.take(LONGEST_LINK).read_to_string(&mut target)?;
                contents.insert(&name, Member::Link(target));
            } else if !entry.is_dir() {
                contents.insert(&name, Member::Packed(index));
            }
        }
        Ok(Box::new(Self { zip, allowance }))
    }
}

impl Packing for Zipped {
    fn unpack(&mut self, index: usize, consume: Consumer) -> Result<(), Unpackable> {
        let member = self.zip.by_index(index)?;
        let size = member.size();
        self.allowance.charge(index, size)?;
        // One byte more reaches the end, where the checksum is compared; a member that has it lied about its size.
        let mut content = member.take(size.saturating_add(1));
        consume(&mut content)?;
        match content.limit() {
            0 => Err(Unpackable::Damaged("a member is longer than the table of contents says".to_owned())),
            _ => Ok(()),
        }
    }
}
