//! The one door to all that lies outside the compiler.

use std::io::{self, Read};

use super::{Credential, LoadError, Location, Root};

/// Takes as much of a stream as it needs.
pub type Consumer<'a> = &'a mut dyn FnMut(&mut dyn Read) -> io::Result<()>;

/// How far a listing goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Children,
    Descendants,
}

impl Depth {
    /// Whether a listing of `folder` holds `file`.
    pub fn reaches(self, folder: &Location, file: &Location) -> bool {
        file.below(folder).is_some_and(|rest| self == Self::Descendants || !rest.contains('/'))
    }
}

/// Gives the files of a run, and decides which may be read.
pub trait Loader {
    /// The one location by which the file or folder at `at` is known, however it was reached. Fails if there is none.
    fn identify(&self, at: &Location) -> Result<Location, LoadError>;

    /// Lends the file's content to `consume`, so that a file of any size can be read.
    fn read(&self, at: &Location, consume: Consumer) -> Result<(), LoadError>;

    /// The files in `folder`, sorted. What cannot be listed is left out.
    fn list(&self, folder: &Location, depth: Depth) -> Vec<Location>;

    /// How diagnostics name `at`.
    fn spell(&self, at: &Location) -> String;

    /// The `-I` folders, in order.
    fn include_folders(&self) -> Vec<Location>;

    /// The folder from which a TOSCA import `/x` starts.
    fn top(&self) -> Location {
        Location::new(Root::ENTRY, "")
    }

    /// The same for an import in the file at `from`, which may lie in a CSAR of its own.
    fn top_around(&self, _from: &Location) -> Location {
        self.top()
    }

    /// Whether the file's owner may run it.
    fn is_executable(&self, _at: &Location) -> bool {
        false
    }

    /// Has `credential` sent with each later request for a URL below `folder`.
    fn authorize(&self, _folder: Location, _credential: Credential) {}

    /// Where the file that was read at `at` lies, after redirects.
    fn final_location(&self, at: &Location) -> Location {
        at.clone()
    }

    /// The location of an absolute path.
    fn absolute(&self, path: &str) -> Result<Location, LoadError> {
        Ok(self.top().join(path))
    }
}
