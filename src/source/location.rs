//! Names for files that say nothing of the machine, so that the same sources give the same IR anywhere.

use std::sync::Arc;

/// A folder that a [`Loader`](super::Loader) knows by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Root(pub usize);

impl Root {
    /// The entry's folder, or the top of the CSAR that holds the entry.
    pub const ENTRY: Self = Self(0);
}

/// Where a file or folder is, whether or not it exists.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    base: Base,
    /// Segments joined by `/`. None is empty or `.`, and `..` stands only at the start.
    path: Arc<str>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Base {
    Root(Root),
    /// A URL's scheme and authority, and its query with the `?`.
    Url {
        origin: Arc<str>,
        query: Arc<str>,
    },
}

impl Location {
    pub fn new(root: Root, path: &str) -> Self {
        Self { base: Base::Root(root), path: normalise(path, true) }
    }

    /// The location of an absolute URL, if `text` is one.
    pub fn of_url(text: &str) -> Option<Self> {
        let (scheme, rest) = text.split_once("://").filter(|_| is_url(text))?;
        let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        Some(Self::under_origin(format!("{}://{authority}", scheme.to_ascii_lowercase()).into(), path))
    }

    fn under_origin(origin: Arc<str>, rest: &str) -> Self {
        let rest = rest.split_once('#').map_or(rest, |(before, _)| before);
        let (path, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
        Self { base: Base::Url { origin, query: query.into() }, path: normalise(path, false) }
    }

    /// The root, unless this is a URL.
    pub fn root(&self) -> Option<Root> {
        match self.base {
            Base::Root(root) => Some(root),
            Base::Url { .. } => None,
        }
    }

    /// The whole URL, if this is one.
    pub fn url(&self) -> Option<String> {
        match &self.base {
            Base::Root(_) => None,
            Base::Url { origin, query } => Some(format!("{origin}/{}{query}", self.path)),
        }
    }

    /// The path from the root, or from a URL's host.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The URL, or else the path from the root.
    pub fn name(&self) -> String {
        self.url().unwrap_or_else(|| self.path.to_string())
    }

    pub fn file_name(&self) -> &str {
        self.path.rsplit_once('/').map_or(&self.path, |(_, name)| name)
    }

    pub fn is_yaml(&self) -> bool {
        self.path.ends_with(".yaml") || self.path.ends_with(".yml")
    }

    /// The folder that holds this file.
    pub fn folder(&self) -> Self {
        self.join("..")
    }

    /// What `path` names from this folder. As in a URL, `..` is read from the text alone.
    pub fn join(&self, path: &str) -> Self {
        let joined = format!("{}/{path}", self.path);
        match &self.base {
            Base::Root(root) => Self::new(*root, &joined),
            Base::Url { origin, .. } => {
                Self::under_origin(origin.clone(), if path.starts_with('/') { path } else { &joined })
            }
        }
    }

    /// The rest of the path, if this lies below `folder`.
    pub fn below(&self, folder: &Self) -> Option<&str> {
        let rest = self.path.strip_prefix(folder.path()).filter(|_| self.base == folder.base)?;
        if folder.path.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
    }
}

/// Whether `text` starts with a scheme and `://`.
pub fn is_url(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, _)| {
        scheme.starts_with(|first: char| first.is_ascii_alphabetic())
            && scheme.chars().all(|letter| letter.is_ascii_alphanumeric() || "+-.".contains(letter))
    })
}

fn normalise(path: &str, may_climb: bool) -> Arc<str> {
    let mut kept: Vec<&str> = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." if kept.last().is_some_and(|last| *last != "..") => drop(kept.pop()),
            ".." if !may_climb => {}
            _ => kept.push(segment),
        }
    }
    kept.join("/").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_may_climb_out_of_its_root() {
        assert_eq!(Location::new(Root::ENTRY, "a/./b.yaml").folder().join("../..//c/d").name(), "../c/d");
    }

    #[test]
    fn a_url_stays_on_its_host() {
        let folder = Location::of_url("HTTP://example.com/a/b.yaml?ref=x/y#top").unwrap().folder();
        assert_eq!(folder.join("c.yaml?v=1").name(), "http://example.com/a/c.yaml?v=1");
        assert_eq!(folder.join("../../c").name(), "http://example.com/c");
        assert_eq!(folder.join("/c").name(), "http://example.com/c");
    }
}
