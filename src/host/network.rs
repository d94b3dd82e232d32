//! URLs that no `--map-url` covers. Each is downloaded at most once, and only if the user allowed it.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Store;
use crate::base::limits::Limits;
use crate::base::source::{Consumer, Credential, Depth, LoadError, Location};

#[derive(Clone)]
pub struct Download {
    pub content: Arc<[u8]>,
    /// Where the redirects ended.
    pub final_location: Location,
}

type Client = Box<dyn FnMut(&Location, Option<&Credential>) -> Result<Download, LoadError>>;

#[derive(Default)]
pub struct Network {
    client: Option<RefCell<Client>>,
    downloads: RefCell<FxHashMap<Location, Result<Download, LoadError>>>,
    /// By the folder below which each is sent.
    credentials: RefCell<FxHashMap<Location, Credential>>,
}

impl Network {
    pub fn allowed(limits: &Limits) -> Self {
        Self { client: Some(RefCell::new(client(limits))), ..Self::default() }
    }

    pub fn authorize(&self, folder: Location, credential: Credential) {
        self.credentials.borrow_mut().insert(folder, credential);
    }

    /// Nothing unless `at` has been downloaded.
    pub fn final_location(&self, at: &Location) -> Option<Location> {
        Some(self.downloads.borrow().get(at)?.as_ref().ok()?.final_location.clone())
    }

    /// That of the nearest folder around `at` that has one.
    fn credential(&self, at: &Location) -> Option<Credential> {
        let credentials = self.credentials.borrow();
        let around = credentials.iter().filter(|(folder, _)| at.folder().below(folder).is_some());
        around.max_by_key(|(folder, _)| folder.path().len()).map(|(_, credential)| credential.clone())
    }

    fn download(&self, at: &Location) -> Result<Download, LoadError> {
        let client = self.client.as_ref().ok_or_else(|| LoadError::NeedsNetwork { name: at.name() })?;
        let fetch = || {
            let credential = self.credential(at);
            let download = client.borrow_mut()(at, credential.as_ref())?;
            // The files that this one imports lie where it was moved to.
            if let Some(credential) = credential
                && download.final_location.folder() != at.folder()
                && download.final_location.join("/") == at.join("/")
            {
                self.credentials.borrow_mut().entry(download.final_location.folder()).or_insert(credential);
            }
            Ok(download)
        };
        self.downloads.borrow_mut().entry(at.clone()).or_insert_with(fetch).clone()
    }
}

#[cfg(feature = "network")]
fn client(limits: &Limits) -> Client {
    let mut downloader = super::download::Downloader::new(limits);
    Box::new(move |at, credential| downloader.get(at, credential))
}

#[cfg(not(feature = "network"))]
fn client(_: &Limits) -> Client {
    Box::new(|at, _| Err(LoadError::other(at.name(), "this toscac was built without the feature `network`")))
}

impl Store for Network {
    fn identify(&self, at: &Location) -> Result<Location, LoadError> {
        self.download(at).map(|_| at.clone())
    }

    fn read(&self, at: &Location, consume: Consumer) -> Result<(), LoadError> {
        consume(&mut &*self.download(at)?.content).map_err(|error| LoadError::other(at.name(), error))
    }

    fn list(&self, _: &Location, _: Depth) -> Vec<Location> {
        Vec::new()
    }

    fn spell(&self, at: &Location) -> String {
        at.name()
    }
}
