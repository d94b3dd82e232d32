//! A CSAR that `-I` names, under a root of its own.

use super::Archive;
use crate::base::source::{Consumer, Depth, LoadError, Location, Root};
use crate::host::Store;

pub struct Shelved {
    pub root: Root,
    pub archive: Archive,
}

/// An archive knows its members as lying under the entry's root.
fn inside(at: &Location) -> Location {
    Location::new(Root::ENTRY, at.path())
}

impl Store for Shelved {
    fn identify(&self, at: &Location) -> Result<Location, LoadError> {
        self.archive.identify(&inside(at)).map(|at| Location::new(self.root, at.path()))
    }

    fn read(&self, at: &Location, consume: Consumer) -> Result<(), LoadError> {
        self.archive.read(&inside(at), consume)
    }

    fn list(&self, folder: &Location, depth: Depth) -> Vec<Location> {
        self.archive.list(&inside(folder), depth).iter().map(|at| Location::new(self.root, at.path())).collect()
    }

    fn spell(&self, at: &Location) -> String {
        self.archive.spell(&inside(at))
    }

    fn is_executable(&self, at: &Location) -> bool {
        self.archive.is_executable(&inside(at))
    }
}
