//! Folders on the disk, and the rule that a template reads nothing outside them, through `..` or a link.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::paths::{in_real_folder, real_folder, relative, tidy};
use super::{Given, Store};
use crate::base::sort;
use crate::base::source::{Consumer, Depth, LoadError, Location, Root};

/// Why a folder is known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// It holds the entry, and IR names start from it. Whether it is readable depends on the boundary.
    Entry,
    /// `--root` or its default.
    Boundary,
    /// `-I` or `--map-url`: it is readable, and the IR names of its files start from it.
    Library,
    Readable,
    /// It holds a file that the user named, and nothing else in it is readable for that.
    Holder,
}

struct Folder {
    /// As the user wrote it.
    spelt: PathBuf,
    real: PathBuf,
    used_as: Use,
}

#[derive(Default)]
pub struct Disk {
    /// There is none at [`Root::ENTRY`] if the entry is an archive.
    folders: Vec<(Root, Folder)>,
    given: FxHashMap<Location, Given>,
    overlays: FxHashMap<PathBuf, Arc<[u8]>>,
    /// Following links takes a call of the system for each name in a path, and most files share their folder.
    real_folders: Mutex<FxHashMap<PathBuf, PathBuf>>,
}

impl Disk {
    pub fn add_folder(&mut self, folder: &Path, used_as: Use) -> io::Result<Root> {
        let root = if used_as == Use::Entry { Root::ENTRY } else { Root(self.folders.len() + 1) };
        self.folders.push((root, Folder { spelt: folder.to_owned(), real: real_folder(folder)?, used_as }));
        Ok(root)
    }

    /// Makes `file`, which lies directly in `root`, readable.
    pub fn admit(&mut self, root: Root, file: &Given) -> io::Result<Location> {
        file.open()?;
        let at = Location::new(root, &file.target().file_name().unwrap_or_default().to_string_lossy());
        self.given.insert(at.clone(), file.clone());
        Ok(at)
    }

    pub fn overlay(&mut self, path: &Path, content: Arc<[u8]>) {
        self.overlays.insert(in_real_folder(path), content);
    }

    pub fn absolute(&self, path: &str) -> Result<Location, LoadError> {
        self.locate(&in_real_folder(&tidy(Path::new(path)))).ok_or_else(|| self.outside(path.to_owned()))
    }

    fn folder(&self, at: &Location) -> Option<&Folder> {
        self.folders.iter().find(|(root, _)| Some(*root) == at.root()).map(|(_, folder)| folder)
    }

    fn folders_used_as(&self, uses: &[Use]) -> impl Iterator<Item = &(Root, Folder)> {
        self.folders.iter().filter(|(_, folder)| uses.contains(&folder.used_as))
    }

    fn path(&self, at: &Location) -> PathBuf {
        self.folder(at).map(|folder| tidy(&folder.real.join(at.path()))).unwrap_or_default()
    }

    /// The location of `path` from the folder that its IR name should start from.
    fn locate(&self, path: &Path) -> Option<Location> {
        let holds = |(_, folder): &&(Root, Folder)| path.starts_with(&folder.real);
        let (root, folder) = (self.folders_used_as(&[Use::Entry, Use::Library]).find(holds))
            .or_else(|| self.folders_used_as(&[Use::Entry]).next())
            .or_else(|| self.folders.iter().find(holds))?;
        Some(Location::new(*root, &relative(&folder.real, path)))
    }

    fn is_readable(&self, path: &Path) -> bool {
        self.folders_used_as(&[Use::Boundary, Use::Library, Use::Readable])
            .any(|(_, folder)| path.starts_with(&folder.real))
    }

    fn outside(&self, name: String) -> LoadError {
        let boundary = match self.folders_used_as(&[Use::Boundary]).next() {
            Some((_, folder)) => format!("the root folder `{}`", folder.spelt.display()),
            None => "the folders that may be read".to_owned(),
        };
        LoadError::OutsideRoot { name, boundary, advice: "if it is meant to be read, give a `--root` that holds it" }
    }

    /// Where `at` leads when all links are followed. Whether a file exists outside the root is not told.
    fn real_path(&self, at: &Location) -> Result<PathBuf, LoadError> {
        let path = self.path(at);
        match self.canonical(&path) {
            Ok(real) if self.is_readable(&real) => Ok(real),
            Err(_) if self.overlays.contains_key(&path) && self.is_readable(&path) => Ok(path),
            Err(error) if self.is_readable(&in_real_folder(&path)) => Err(self.failure(at, &error)),
            _ => Err(self.outside(self.spell(at))),
        }
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        if path.symlink_metadata()?.is_symlink() {
            return path.canonicalize();
        }
        let Some((folder, name)) = path.parent().zip(path.file_name()) else { return path.canonicalize() };
        let mut known = self.real_folders.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(folder) {
            known.insert(folder.to_owned(), folder.canonicalize()?);
        }
        Ok(known[folder].join(name))
    }

    fn failure(&self, at: &Location, error: &io::Error) -> LoadError {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => LoadError::not_found(self.spell(at)),
            _ => LoadError::other(self.spell(at), error),
        }
    }
}

impl Store for Disk {
    fn identify(&self, at: &Location) -> Result<Location, LoadError> {
        let path = self.path(at);
        let path = match self.given.get(at) {
            Some(given) if given.is_piped() => return Ok(at.clone()),
            Some(_) => path,
            None if self.real_path(at)? == path => path,
            None => in_real_folder(&path),
        };
        Ok(self.locate(&path).unwrap_or_else(|| at.clone()))
    }

    fn read(&self, at: &Location, consume: Consumer) -> Result<(), LoadError> {
        let overlay = |path: &Path| self.overlays.get(path).map(|content| &**content);
        // An editor may have the file open by the name of a link, or by that of its target.
        let unsaved = |named: &Path, real: &Path| {
            if self.overlays.is_empty() { None } else { overlay(&in_real_folder(named)).or_else(|| overlay(real)) }
        };
        let outcome = match self.given.get(at) {
            Some(given) => match unsaved(given.path(), &self.path(at)) {
                Some(mut content) => consume(&mut content),
                None => given.open().and_then(|mut content| consume(&mut content)),
            },
            None => {
                let real = self.real_path(at)?;
                match unsaved(&self.path(at), &real) {
                    Some(mut content) => consume(&mut content),
                    None if real.is_dir() => Err(io::Error::other("it is a folder")),
                    // Opening a pipe would wait for its writer, and a device may never end.
                    None if !real.is_file() => Err(io::Error::other("it is not a regular file")),
                    None => File::open(real).and_then(|mut content| consume(&mut content)),
                }
            }
        };
        outcome.map_err(|error| self.failure(at, &error))
    }

    fn list(&self, folder: &Location, depth: Depth) -> Vec<Location> {
        let Ok(real) = self.real_path(folder) else { return Vec::new() };
        let walk = WalkDir::new(&real).min_depth(1).max_depth(if depth == Depth::Children { 1 } else { usize::MAX });
        let found = walk.into_iter().filter_entry(|entry| entry.file_name() != ".git").flatten();
        let files = found.filter(|entry| entry.file_type().is_file() || entry.path().is_file());
        let mut files: Vec<_> = files.map(|entry| folder.join(&relative(&real, entry.path()))).collect();
        sort::ascending(&mut files);
        files
    }

    #[cfg(unix)]
    fn is_executable(&self, at: &Location) -> bool {
        use std::os::unix::fs::PermissionsExt;
        self.path(at).metadata().is_ok_and(|found| found.is_file() && super::may_run(found.permissions().mode()))
    }

    fn spell(&self, at: &Location) -> String {
        if let Some(given) = self.given.get(at) {
            return given.name();
        }
        let literal = self.folder(at).map_or(Path::new(""), |folder| &folder.spelt).join(at.path());
        let short = tidy(&literal);
        // After a link, `..` leads elsewhere than its text says.
        let misleads =
            literal.iter().any(|name| name == "..") && short.canonicalize().ok() != literal.canonicalize().ok();
        let path = if misleads { literal } else { short };
        if path.as_os_str().is_empty() { ".".to_owned() } else { path.to_string_lossy().into_owned() }
    }
}
