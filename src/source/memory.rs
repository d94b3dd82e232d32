//! Files that exist only in memory.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Arc;

use super::{Depth, LoadError, Loader, Location, Root};

/// Files by their path from the entry's folder, or by their URL.
#[derive(Clone, Debug, Default)]
pub struct MemoryLoader {
    files: BTreeMap<Location, Arc<[u8]>>,
    include_folders: Vec<Location>,
}

impl MemoryLoader {
    /// The location of the file or folder that is given as `name`.
    pub fn location(name: &str) -> Location {
        Location::of_url(name).unwrap_or_else(|| Location::new(Root::ENTRY, name))
    }

    pub fn insert(&mut self, name: &str, content: impl AsRef<[u8]>) {
        self.files.insert(Self::location(name), content.as_ref().into());
    }

    /// Searches `folder` as `-I` does.
    pub fn include(&mut self, folder: &str) {
        self.include_folders.push(Self::location(folder));
    }
}

impl<N: AsRef<str>, C: AsRef<[u8]>> FromIterator<(N, C)> for MemoryLoader {
    fn from_iter<I: IntoIterator<Item = (N, C)>>(files: I) -> Self {
        let mut loader = Self::default();
        files.into_iter().for_each(|(name, content)| loader.insert(name.as_ref(), content));
        loader
    }
}

impl Loader for MemoryLoader {
    fn identify(&self, at: &Location) -> Result<Location, LoadError> {
        if self.files.contains_key(at) || self.files.keys().any(|file| file.below(at).is_some()) {
            Ok(at.clone())
        } else if at.root().is_none() {
            Err(LoadError::NeedsNetwork { name: at.name() })
        } else {
            Err(LoadError::not_found(at.name()))
        }
    }

    fn read(&self, at: &Location) -> Result<Box<dyn Read + '_>, LoadError> {
        let content = self.files.get(&self.identify(at)?);
        Ok(Box::new(&**content.ok_or_else(|| LoadError::other(at.name(), "it is a folder"))?))
    }

    fn list(&self, folder: &Location, depth: Depth) -> Vec<Location> {
        self.files.keys().filter(|file| depth.reaches(folder, file)).cloned().collect()
    }

    fn spell(&self, at: &Location) -> String {
        at.name()
    }

    fn include_folders(&self) -> Vec<Location> {
        self.include_folders.clone()
    }
}
