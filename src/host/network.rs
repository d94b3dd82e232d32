//! URLs that no `--map-url` covers.

use super::Store;
use crate::limits::Limits;
use crate::source::{Consumer, Depth, LoadError, Location};

#[derive(Default)]
pub struct Network;

impl Network {
    pub fn allowed(_: &Limits) -> Self {
        Self
    }
}

impl Store for Network {
    fn identify(&self, at: &Location) -> Result<Location, LoadError> {
        Err(LoadError::NeedsNetwork { name: at.name() })
    }

    fn read(&self, at: &Location, _: Consumer) -> Result<(), LoadError> {
        self.identify(at).map(drop)
    }

    fn list(&self, _: &Location, _: Depth) -> Vec<Location> {
        Vec::new()
    }

    fn spell(&self, at: &Location) -> String {
        at.name()
    }
}
