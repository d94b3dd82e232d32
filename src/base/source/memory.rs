//! Files that exist only in memory.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Consumer, Depth, LoadError, Loader, Location, Root, UrlMap};

/// Files by their path from the entry's folder, or by their URL.
#[derive(Clone, Debug, Default)]
pub struct MemoryLoader {
    files: BTreeMap<Location, Arc<[u8]>>,
    include_folders: Vec<Location>,
    urls: UrlMap,
}

impl MemoryLoader {
    /// The location of the file or folder that is given as `name`.
    pub fn location(name: &str) -> Location {
        Location::of_url(name).unwrap_or_else(|| Location::new(Root::ENTRY, name))
    }

    pub fn insert(&mut self, name: &str, content: impl AsRef<[u8]>) {
        self.files.insert(Self::location(name), content.as_ref().into());
    }

    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.files.get(&Self::location(name)).map(|content| &**content)
    }

    /// Searches `folder` as `-I` does.
    pub fn include(&mut self, folder: &str) {
        self.include_folders.push(Self::location(folder));
    }

    /// Reads URLs that start with `prefix` from `folder`, as `--map-url` does.
    pub fn map_url(&mut self, prefix: &str, folder: &str) {
        self.urls.insert(prefix, Self::location(folder));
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
        let at = &self.urls.apply(at);
        if self.files.contains_key(at) || self.files.keys().any(|file| file.below(at).is_some()) {
            Ok(at.clone())
        } else if at.root().is_none() {
            Err(LoadError::NeedsNetwork { name: at.name() })
        } else {
            Err(LoadError::not_found(at.name()))
        }
    }

    fn read(&self, at: &Location, consume: Consumer) -> Result<(), LoadError> {
        let content = self.files.get(&self.identify(at)?);
        let mut content = &**content.ok_or_else(|| LoadError::other(at.name(), "it is a folder"))?;
        consume(&mut content).map_err(|error| LoadError::other(at.name(), error))
    }

    fn list(&self, folder: &Location, depth: Depth) -> Vec<Location> {
        self.files.keys().filter(|file| depth.reaches(folder, file)).cloned().collect()
    }

    fn spell(&self, at: &Location) -> String {
        self.urls.apply(at).name()
    }

    fn include_folders(&self) -> Vec<Location> {
        self.include_folders.clone()
    }
}
