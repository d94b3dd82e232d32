//! The files that `check --fix` has mended, before they are written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::config::absolute;
use super::mends::{edited, safe_edits};
use super::recognize::is_unpacked_csar;
use super::{Lookup, is_searched};
use crate::api::Diagnostic;
use crate::base::limits::{Exceeded, Limits};
use crate::host::paths::{real_folder, relative};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Draft {
    /// From the current folder.
    pub name: String,
    /// As on the disk, with its byte-order mark if it has one.
    pub old: String,
    pub new: String,
    encoding: &'static Encoding,
}

impl Draft {
    fn open(file: &Path) -> Option<Self> {
        let bytes = std::fs::read(file).ok()?;
        let encoding = Encoding::for_bom(&bytes).map_or(UTF_8, |(encoding, _)| encoding);
        let old = encoding.decode_without_bom_handling_and_without_replacement(&bytes)?.into_owned();
        Some(Self { name: relative(&real_folder(Path::new("")).ok()?, file), new: old.clone(), old, encoding })
    }

    pub fn is_utf8(&self) -> bool {
        self.encoding == UTF_8
    }

    /// The new text, encoded as the old one was.
    pub fn bytes(&self) -> Vec<u8> {
        match self.encoding {
            encoding if encoding == UTF_16LE => self.new.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => self.new.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => self.new.clone().into_bytes(),
        }
    }

    /// Tells whether anything has changed.
    fn mend(&mut self, diagnostics: &[&Diagnostic], limits: &Limits) -> Result<bool, Exceeded> {
        let (mark, text) =
            self.new.split_at(if self.new.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 });
        let edits = safe_edits(text, diagnostics, limits)?;
        self.new = [mark, &edited(text, &edits)].concat();
        Ok(!edits.is_empty())
    }
}

pub struct Drafts {
    /// The real paths of the folders whose files may be mended.
    folders: Vec<PathBuf>,
    /// By their real paths.
    files: BTreeMap<PathBuf, Draft>,
}

impl Drafts {
    /// For the files in each of the folders among `entries`, and in the folder of each of the others.
    pub fn around(entries: &[PathBuf]) -> Self {
        let folder_of = |entry: &PathBuf| {
            if is_searched(entry) {
                Some(absolute(entry))
            } else {
                entry.canonicalize().ok()?.parent().map(Path::to_owned)
            }
        };
        Self { folders: entries.iter().filter_map(folder_of).collect(), files: BTreeMap::new() }
    }

    /// Takes in the mends of a check that has read the [overlays](Self::overlays), and tells whether there were any.
    pub fn mend(&mut self, diagnostics: &[Diagnostic], lookup: &Lookup, limits: &Limits) -> Result<bool, Exceeded> {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for diagnostic in diagnostics.iter().filter(|diagnostic| diagnostic.mend.is_some()) {
            let Ok(file) = Path::new(&diagnostic.place.file).canonicalize() else { continue };
            by_file.entry(file).or_default().push(diagnostic);
        }
        by_file.retain(|file, _| self.may_mend(file, lookup));
        let mut has_changed = false;
        for (file, diagnostics) in by_file {
            let Some(mut draft) = self.files.remove(&file).or_else(|| Draft::open(&file)) else { continue };
            has_changed |= draft.mend(&diagnostics, limits)?;
            self.files.extend((draft.new != draft.old).then_some((file, draft)));
        }
        Ok(has_changed)
    }

    /// The digests of a CSAR would no longer hold.
    fn may_mend(&self, file: &Path, lookup: &Lookup) -> bool {
        self.folders.iter().any(|folder| file.starts_with(folder))
            && lookup.project(file).is_ok_and(|project| !project.is_some_and(|it| it.excludes(file, false)))
            && !file.ancestors().skip(1).any(is_unpacked_csar)
    }

    /// What a run is to read in place of the disk.
    pub fn overlays(&self) -> Vec<(PathBuf, Arc<[u8]>)> {
        self.files.iter().map(|(file, draft)| (file.clone(), draft.bytes().into())).collect()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Draft> {
        self.files.values()
    }
}
