//! Names for files that say nothing of the machine, so that the same sources give the same IR anywhere.

use std::sync::Arc;

use super::credential::login;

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
    /// Segments joined by `/`. None is `.`. Under a root none is empty, and `..` stands only at the start; in a URL none
    /// is `..`, and empty ones stay as written.
    path: Arc<str>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Base {
    Root(Root),
    /// A URL's scheme, host and port, and its query with the `?`. It never holds a login.
    Url {
        origin: Arc<str>,
        query: Arc<str>,
    },
}

impl Location {
    pub fn new(root: Root, path: &str) -> Self {
        Self { base: Base::Root(root), path: normalise(path) }
    }

    /// The location of an absolute URL, if `text` is one.
    pub fn of_url(text: &str) -> Option<Self> {
        if !is_url(text) {
            return None;
        }
        let (scheme, rest) = text.split_once("://")?;
        let rest = login(rest).map_or(rest, |login| &rest[login.len() + 1..]);
        let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        Some(Self::under_origin(format!("{}://{authority}", scheme.to_ascii_lowercase()).into(), path))
    }

    fn under_origin(origin: Arc<str>, rest: &str) -> Self {
        let rest = rest.split_once('#').map_or(rest, |(before, _)| before);
        let (path, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
        Self { base: Base::Url { origin, query: query.into() }, path: without_dots(path) }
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
        // A URL that ends in `/` is where its own references start.
        self.join(if self.root().is_none() && !self.ends_in_name() { "." } else { ".." })
    }

    /// What `path` names from this folder. As in a URL, `..` is read from the text alone.
    pub fn join(&self, path: &str) -> Self {
        match &self.base {
            Base::Root(root) => Self::new(*root, &format!("{}/{path}", self.path)),
            Base::Url { origin, .. } if path.starts_with('/') => Self::under_origin(origin.clone(), path),
            Base::Url { origin, .. } => {
                let slash = if self.ends_in_name() { "/" } else { "" };
                Self::under_origin(origin.clone(), &format!("/{}{slash}{path}", self.path))
            }
        }
    }

    fn ends_in_name(&self) -> bool {
        !self.path.is_empty() && !self.path.ends_with('/')
    }

    /// The path from this folder to a file under the same root.
    pub fn way_to(&self, file: &Self) -> String {
        let [from, to] = [self, file].map(|at| Vec::from_iter(at.path.split('/').filter(|name| !name.is_empty())));
        let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
        "../".repeat(from.len() - shared) + &to[shared..].join("/")
    }

    /// The rest of the path, if this lies below `folder`.
    pub fn below(&self, folder: &Self) -> Option<&str> {
        if self.base != folder.base {
            return None;
        }
        let rest = self.path.strip_prefix(folder.path())?;
        if folder.ends_in_name() { rest.strip_prefix('/') } else { Some(rest) }
    }
}

/// Whether `text` starts with a scheme and `://`.
pub fn is_url(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, _)| {
        scheme.starts_with(|first: char| first.is_ascii_alphabetic())
            && scheme.chars().all(|letter| letter.is_ascii_alphanumeric() || "+-.".contains(letter))
    })
}

fn normalise(path: &str) -> Arc<str> {
    let mut kept: Vec<&str> = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." if kept.last().is_some_and(|last| *last != "..") => drop(kept.pop()),
            _ => kept.push(segment),
        }
    }
    kept.join("/").into()
}

/// A URL's path after its first `/`, with `.` and `..` taken out as RFC 3986 §5.2.4 says.
fn without_dots(path: &str) -> Arc<str> {
    let mut kept = Vec::new();
    for segment in path.split('/').skip(1) {
        match segment {
            "." => {}
            ".." => drop(kept.pop()),
            _ => kept.push(segment),
        }
    }
    if path.ends_with("/.") || path.ends_with("/..") {
        kept.push("");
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
    fn a_url_keeps_its_slashes_and_loses_its_login() {
        let url = Location::of_url("http://me:secret@example.com//a//b/").unwrap();
        assert_eq!(url.name(), "http://example.com//a//b/");
        assert_eq!(url.folder().join("c").name(), "http://example.com//a//b/c");
    }

    #[test]
    fn a_url_stays_on_its_host() {
        let folder = Location::of_url("HTTP://example.com/a/b.yaml?ref=x/y#top").unwrap().folder();
        assert_eq!(folder.join("c.yaml?v=1").name(), "http://example.com/a/c.yaml?v=1");
        assert_eq!(folder.join("../../c").name(), "http://example.com/c");
        assert_eq!(folder.join("/c").name(), "http://example.com/c");
    }
}
