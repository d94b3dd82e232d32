//! Where the files of a run come from: the machine, or the set that [`Options::files`] gives.

use std::borrow::Cow;
use std::io;

use super::{Error, Options, Source};
use crate::base::limits::Limits;
use crate::base::source::{Loader, Location, MemoryLoader};
use crate::host::{Entry, Host};
use crate::session::Request;

pub enum Files {
    Host(Box<Host>),
    Memory(MemoryLoader),
}

/// What becomes readable along with a file that the caller names.
#[derive(Clone, Copy)]
enum Reach {
    File,
    Folder,
    /// The folder that it is or lies in, from which the IR then names files.
    Library,
}

impl Files {
    /// Also tells what `entry` is.
    pub fn around(entry: &Source, options: &Options, limits: &Limits) -> Result<(Self, Entry), Error> {
        let Some(mut loader) = options.files.clone() else {
            let (host, found) = Self::host_around(entry, options, limits)?;
            return Ok((Self::Host(host.into()), found));
        };
        options.settings.include_folders.iter().for_each(|folder| loader.include(&folder.to_string_lossy()));
        options
            .settings
            .url_folders
            .iter()
            .for_each(|(prefix, folder)| loader.map_url(prefix, &folder.to_string_lossy()));
        let mut files = Self::Memory(loader);
        let found = match entry.0.name().as_str() {
            "." => Entry::Package(Vec::new()),
            _ => Entry::Template(files.admit(entry, Reach::File, limits)?),
        };
        Ok((files, found))
    }

    /// For a run that has no entry, and reads only what `options` name.
    pub fn detached(options: &Options) -> Self {
        options.files.clone().map_or_else(|| Self::Host(Host::detached().into()), Self::Memory)
    }

    fn host_around(entry: &Source, options: &Options, limits: &Limits) -> Result<(Host, Entry), Error> {
        let opening = || Error::opening(entry.0.path());
        let given = entry.0.rereadable(limits).map_err(opening())?;
        let (mut host, found) = Host::open(&given, limits).map_err(opening())?;
        if let Some(root) = &options.settings.root {
            host.set_root(root, &found).map_err(Error::opening(root))?;
        } else {
            host.set_default_root(&given).map_err(opening())?;
            options
                .project_folders
                .iter()
                .try_for_each(|folder| host.permit(folder).map_err(Error::opening(folder)))?;
        }
        for folder in &options.settings.include_folders {
            host.include(folder, limits).map_err(Error::opening(folder))?;
        }
        for (prefix, folder) in &options.settings.url_folders {
            host.map_url(prefix, folder).map_err(Error::opening(folder))?;
        }
        if options.settings.allow_network == Some(true) {
            host.allow_network(limits);
        }
        options.overlays.iter().for_each(|(path, content)| host.overlay(path, content.clone()));
        Ok((host, found))
    }

    pub fn loader(&self) -> &dyn Loader {
        match self {
            Self::Host(host) => &**host,
            Self::Memory(loader) => loader,
        }
    }

    /// The content of a file that is no source.
    pub fn bytes<'f>(&'f self, file: &'f Source, limits: &Limits) -> Result<Cow<'f, [u8]>, Error> {
        let bytes = match self {
            Self::Memory(loader) if file.0.content().is_none() => stored(loader, file).map(Cow::from),
            _ => file.0.bytes(limits),
        };
        bytes.map_err(Error::opening(file.0.path()))
    }

    /// The same for one that is not made by toscac, and so is held to the size of a source.
    pub fn limited_bytes<'f>(&'f self, file: &'f Source, limits: &Limits) -> Result<Cow<'f, [u8]>, Error> {
        if let Self::Host(_) = self {
            file.0.check_size(limits).map_err(Error::opening(file.0.path()))?;
        }
        self.bytes(file, limits)
    }

    fn admit(&mut self, file: &Source, reach: Reach, limits: &Limits) -> Result<Location, Error> {
        let admitted = match (self, reach) {
            (Self::Host(host), Reach::File) => file.0.rereadable(limits).and_then(|file| host.admit(&file)),
            (Self::Host(host), Reach::Folder) => {
                file.0.rereadable(limits).and_then(|file| host.admit_with_folder(&file))
            }
            (Self::Host(host), Reach::Library) => file.0.rereadable(limits).and_then(|it| host.admit_as_library(&it)),
            (Self::Memory(loader), Reach::Library) if file.0.content().is_none() => {
                loader.identify(&MemoryLoader::location(&file.0.name())).map_err(|_| io::ErrorKind::NotFound.into())
            }
            (Self::Memory(loader), _) => {
                if let Some(content) = file.0.content() {
                    loader.insert(&file.0.name(), content);
                }
                stored(loader, file).map(|_| MemoryLoader::location(&file.0.name()))
            }
        };
        admitted.map_err(Error::opening(file.0.path()))
    }

    /// Makes the files that `options` name readable.
    pub fn request(&mut self, options: &Options, limits: &Limits) -> Result<Request, Error> {
        let settings = &options.settings;
        let mut substitutes = Vec::new();
        for (node, file) in &settings.substitutes {
            let at = file.as_ref().map(|file| self.admit(file, Reach::File, limits)).transpose()?;
            substitutes.push((node.as_str().into(), at));
        }
        let mut admit_all = |files: &[Source], reach| -> Result<Vec<Location>, Error> {
            files.iter().map(|file| self.admit(file, reach, limits)).collect()
        };
        Ok(Request {
            input_files: admit_all(&settings.input_files, Reach::File)?,
            inputs: settings.inputs.iter().map(|(name, value)| (name.as_str().into(), value.as_str().into())).collect(),
            environments: admit_all(&settings.environments, Reach::Folder)?,
            defaults: settings.defaults == Some(true),
            reveal: settings.reveal == Some(true),
            secrets: settings.secrets.iter().map(|name| name.as_str().into()).collect(),
            substitutes,
            other_definitions: Vec::new(),
            dialect: options.chosen_dialect()?,
            imports: admit_all(&settings.imports, Reach::Library)?,
            resource_types: admit_all(&settings.resource_types, Reach::File)?,
            state: admit_all(&settings.state, Reach::File)?,
            is_strict: settings.strict == Some(true) || !settings.denied.is_empty(),
            complete: settings.complete == Some(true),
            workflow: None,
        })
    }
}

fn stored<'f>(files: &'f MemoryLoader, file: &Source) -> io::Result<&'f [u8]> {
    files.get(&file.0.name()).ok_or_else(|| io::ErrorKind::NotFound.into())
}
