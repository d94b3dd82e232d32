//! The loader for real files: folders, archives and URLs. A run reaches the outside through nothing else.

#![expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "reading files is this module's job")]

mod archive;
mod disk;
#[cfg(feature = "network")]
mod download;
mod given;
mod network;
pub mod paths;
#[cfg(feature = "network")]
mod proxy;

use std::io;
use std::path::Path;
use std::sync::Arc;

pub use archive::{Unpackable, Writer};
pub use given::Given;

use self::archive::{Archive, Shelved};
use self::disk::{Disk, Use};
use self::network::Network;
use crate::base::limits::Limits;
use crate::base::source::{Consumer, Credential, Depth, LoadError, Loader, Location, Root, UrlMap};

/// What an entry turned out to be.
pub enum Entry {
    Template(Location),
    /// A CSAR whose top is [`Root::ENTRY`], and what is odd about its packing.
    Package(Vec<archive::Oddity>),
    Broken(Unpackable),
}

/// The files that one run may read.
pub struct Host {
    disk: Disk,
    /// Stands in for the disk at [`Root::ENTRY`].
    archive: Option<Archive>,
    /// The CSARs of `-I`.
    shelved: Vec<Shelved>,
    network: Network,
    urls: UrlMap,
    include_folders: Vec<Location>,
    top: Location,
}

impl Host {
    /// A host for a run that has no entry, and reads only the files that it is [given](Self::admit).
    pub fn detached() -> Self {
        Self {
            disk: Disk::default(),
            archive: None,
            shelved: Vec::new(),
            network: Network::default(),
            urls: UrlMap::default(),
            include_folders: Vec::new(),
            top: Location::new(Root::ENTRY, ""),
        }
    }

    /// Tells by its content what `entry` is. Nothing beside it is readable before a root is set.
    pub fn open(entry: &Given, limits: &Limits) -> io::Result<(Self, Entry)> {
        let mut host = Self::detached();
        let folder = &entry.home();
        let found = if entry.is_folder() {
            host.disk.add_folder(folder, Use::Entry)?;
            Entry::Package(Vec::new())
        } else if let Some(opened) = Archive::open(entry, limits)? {
            opened.map_or_else(Entry::Broken, |(archive, oddities)| {
                host.archive = Some(archive);
                Entry::Package(oddities)
            })
        } else {
            host.disk.add_folder(folder, Use::Entry)?;
            Entry::Template(host.disk.admit(Root::ENTRY, entry)?)
        };
        Ok((host, found))
    }

    /// Makes the surroundings of `entry` readable.
    pub fn set_default_root(&mut self, entry: &Given) -> io::Result<()> {
        self.disk.add_folder(&paths::default_root(&entry.home())?, Use::Boundary).map(drop)
    }

    /// `--root`. It is also where a TOSCA import `/x` starts, except in a CSAR.
    pub fn set_root(&mut self, folder: &Path, entry: &Entry) -> io::Result<()> {
        let root = self.disk.add_folder(folder, Use::Boundary)?;
        if let Entry::Template(_) = entry {
            self.top = Location::new(root, "");
        }
        Ok(())
    }

    /// Makes a folder readable, and changes nothing else.
    pub fn permit(&mut self, folder: &Path) -> io::Result<()> {
        self.disk.add_folder(folder, Use::Readable).map(drop)
    }

    /// `-I`, of a folder or a CSAR.
    pub fn include(&mut self, path: &Path, limits: &Limits) -> io::Result<()> {
        let root =
            if path.is_file() { self.shelve(path, limits)? } else { self.disk.add_folder(path, Use::Library)? };
        self.include_folders.push(Location::new(root, ""));
        Ok(())
    }

    fn shelve(&mut self, path: &Path, limits: &Limits) -> io::Result<Root> {
        let opened = Archive::open(&Given::on_disk(path.to_owned()), limits)?;
        let opened = opened.ok_or_else(|| io::Error::other("it is neither a folder nor a CSAR"))?;
        let (archive, _) = opened.map_err(|fault| io::Error::other(fault.reason()))?;
        // The disk counts its roots upwards.
        let root = Root(usize::MAX - self.shelved.len());
        self.shelved.push(Shelved { root, archive });
        Ok(root)
    }

    fn shelf_of(&self, at: &Location) -> Option<&Shelved> {
        self.shelved.iter().find(|shelved| Some(shelved.root) == at.root())
    }

    pub fn map_url(&mut self, prefix: &str, folder: &Path) -> io::Result<()> {
        self.urls.insert(prefix, Location::new(self.disk.add_folder(folder, Use::Library)?, ""));
        Ok(())
    }

    pub fn allow_network(&mut self, limits: &Limits) {
        self.network = Network::allowed(limits);
    }

    /// Makes one file readable, wherever it lies.
    pub fn admit(&mut self, file: &Given) -> io::Result<Location> {
        let root = self.disk.add_folder(&file.folder(), Use::Holder)?;
        self.disk.admit(root, file)
    }

    /// Makes a file readable, and its folder too.
    pub fn admit_with_folder(&mut self, file: &Given) -> io::Result<Location> {
        let root = self.disk.add_folder(&file.folder(), Use::Readable)?;
        self.disk.admit(root, file)
    }

    /// Makes a folder, or a file and its folder, readable as a `-I` folder is.
    pub fn admit_as_library(&mut self, given: &Given) -> io::Result<Location> {
        let root = self.disk.add_folder(&given.home(), Use::Library)?;
        if given.is_folder() { Ok(Location::new(root, "")) } else { self.disk.admit(root, given) }
    }

    /// Reads `content` in place of the file at `path`, which need not exist: an editor's unsaved text.
    pub fn overlay(&mut self, path: &Path, content: Arc<[u8]>) {
        self.disk.overlay(path, content);
    }

    /// The part that holds `at`, and the location that it has there.
    fn route(&self, at: &Location) -> (&dyn Store, Location) {
        let at = self.urls.apply(at);
        match (at.root(), &self.archive) {
            (None, _) => (&self.network, at),
            (Some(Root::ENTRY), Some(archive)) => (archive, at),
            _ if let Some(shelved) = self.shelf_of(&at) => (shelved, at),
            (Some(_), _) => (&self.disk, at),
        }
    }
}

/// Whether a Unix mode lets a file's owner run it.
fn may_run(mode: u32) -> bool {
    mode & 0o100 != 0
}

/// The part of a [`Loader`] that differs between a disk, an archive and the network.
trait Store {
    fn identify(&self, at: &Location) -> Result<Location, LoadError>;
    fn read(&self, at: &Location, consume: Consumer) -> Result<(), LoadError>;
    fn list(&self, folder: &Location, depth: Depth) -> Vec<Location>;
    fn spell(&self, at: &Location) -> String;

    fn is_executable(&self, _at: &Location) -> bool {
        false
    }
}

impl Loader for Host {
    fn identify(&self, at: &Location) -> Result<Location, LoadError> {
        let (store, at) = self.route(at);
        store.identify(&at)
    }

    fn read(&self, at: &Location, consume: Consumer) -> Result<(), LoadError> {
        let (store, at) = self.route(at);
        store.read(&at, consume)
    }

    fn list(&self, folder: &Location, depth: Depth) -> Vec<Location> {
        let (store, folder) = self.route(folder);
        store.list(&folder, depth)
    }

    fn spell(&self, at: &Location) -> String {
        let (store, at) = self.route(at);
        store.spell(&at)
    }

    fn include_folders(&self) -> Vec<Location> {
        self.include_folders.clone()
    }

    fn top(&self) -> Location {
        self.top.clone()
    }

    fn top_around(&self, from: &Location) -> Location {
        self.shelf_of(from).map_or_else(|| self.top(), |shelved| Location::new(shelved.root, ""))
    }

    fn is_executable(&self, at: &Location) -> bool {
        let (store, at) = self.route(at);
        store.is_executable(&at)
    }

    fn authorize(&self, folder: Location, credential: Credential) {
        self.network.authorize(folder, credential);
    }

    fn final_location(&self, at: &Location) -> Location {
        self.network.final_location(at).unwrap_or_else(|| at.clone())
    }

    fn absolute(&self, path: &str) -> Result<Location, LoadError> {
        match self.urls.get_path(path) {
            Some(mapped) => Ok(mapped),
            // A package comes from elsewhere, and knows no path of this machine.
            None if self.archive.is_some() => Ok(self.top.join(path)),
            None => self.disk.absolute(path),
        }
    }
}
