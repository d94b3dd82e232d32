//! URLs that no `--map-url` covers. Each is downloaded at most once, and only if the user allowed it.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Store;
use crate::limits::Limits;
use crate::source::{Consumer, Depth, LoadError, Location};

pub type Download = Result<Arc<[u8]>, LoadError>;
type Client = Box<dyn FnMut(String) -> Download>;

#[derive(Default)]
pub struct Network {
    client: Option<RefCell<Client>>,
    downloads: RefCell<FxHashMap<Location, Download>>,
}

impl Network {
    pub fn allowed(limits: &Limits) -> Self {
        Self { client: Some(RefCell::new(client(limits))), ..Self::default() }
    }

    fn content(&self, at: &Location) -> Download {
        let client = self.client.as_ref().ok_or_else(|| LoadError::NeedsNetwork { name: at.name() })?;
        self.downloads.borrow_mut().entry(at.clone()).or_insert_with(|| client.borrow_mut()(at.name())).clone()
    }
}

#[cfg(feature = "network")]
fn client(limits: &Limits) -> Client {
    let mut downloader = super::download::Downloader::new(limits);
    Box::new(move |url| downloader.get(url))
}

#[cfg(not(feature = "network"))]
fn client(_: &Limits) -> Client {
    Box::new(|url| Err(LoadError::other(url, "this toscac was built without the feature `network`")))
}

impl Store for Network {
    fn identify(&self, at: &Location) -> Result<Location, LoadError> {
        self.content(at).map(|_| at.clone())
    }

    fn read(&self, at: &Location, consume: Consumer) -> Result<(), LoadError> {
        consume(&mut &*self.content(at)?).map_err(|error| LoadError::other(at.name(), error))
    }

    fn list(&self, _: &Location, _: Depth) -> Vec<Location> {
        Vec::new()
    }

    fn spell(&self, at: &Location) -> String {
        at.name()
    }
}
