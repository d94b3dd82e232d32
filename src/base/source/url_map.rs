//! Local folders that stand in for URLs.

use percent_encoding::percent_decode_str;

use super::{Location, without_password};

/// URL prefixes, each with the folder that holds what follows it.
#[derive(Clone, Debug, Default)]
pub struct UrlMap(Vec<(String, Location)>);

impl UrlMap {
    pub fn insert(&mut self, prefix: &str, folder: Location) {
        self.0.push((without_password(prefix).into_owned(), folder));
    }

    /// The local copy of `url`, by the longest prefix that fits.
    fn get(&self, url: &str) -> Option<Location> {
        let fitting = self.0.iter().filter_map(|(prefix, folder)| Some((url.strip_prefix(prefix)?, folder)));
        let (rest, folder) = fitting.min_by_key(|(rest, _)| rest.len())?;
        let path = rest.split_once('?').map_or(rest, |(path, _)| path);
        Some(folder.join(&percent_decode_str(path).decode_utf8_lossy()))
    }

    /// The local copy of an absolute path, which is not decoded again.
    pub fn get_path(&self, path: &str) -> Option<Location> {
        let fitting = self.0.iter().filter_map(|(prefix, folder)| {
            let prefix = percent_decode_str(prefix).decode_utf8_lossy();
            Some((format!("file://{path}").strip_prefix(&*prefix)?.to_owned(), folder))
        });
        fitting.min_by_key(|(rest, _)| rest.len()).map(|(rest, folder)| folder.join(&rest))
    }

    /// The local copy of `at` if it is a mapped URL, and otherwise `at`.
    pub fn apply(&self, at: &Location) -> Location {
        at.url().and_then(|url| self.get(&url)).unwrap_or_else(|| at.clone())
    }
}
