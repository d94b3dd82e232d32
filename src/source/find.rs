//! Works out which file a reference means. All that is found exists and may be read, though it may be a folder.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::{FileId, LoadError, Location, Root, Sources};

/// What a path that starts with `/` means.
#[derive(Clone, Copy)]
enum Slash {
    Machine,
    Top,
}

impl Sources<'_> {
    /// The file that `reference` names in `from`: a URL, an absolute path, or a path from that file or a `-I` folder.
    pub fn find(&self, from: FileId, reference: &str) -> Result<Location, LoadError> {
        self.first_of(self.meanings(from, reference, Slash::Machine)?)
    }

    /// As [`find`](Self::find), by TOSCA's rule that `/x` starts from the top of the CSAR or project.
    pub fn find_rooted(&self, from: FileId, reference: &str) -> Result<Location, LoadError> {
        self.first_of(self.meanings(from, reference, Slash::Top)?)
    }

    /// The file `reference` in the repository whose URL `declared_in` gives. That URL always names a folder.
    pub fn find_in_repository(&self, declared_in: FileId, url: &str, reference: &str) -> Result<Location, LoadError> {
        let Reference::Path(path) = Reference::parse(reference) else { return self.find(declared_in, reference) };
        let folders = self.meanings(declared_in, url, Slash::Top)?;
        self.first_of(folders.iter().map(|folder| folder.join(path.trim_start_matches('/'))).collect())
    }

    /// The places that `reference` may mean, best first. There is at least one.
    fn meanings(&self, from: FileId, reference: &str, slash: Slash) -> Result<Vec<Location>, LoadError> {
        let path = match Reference::parse(reference) {
            Reference::Url(url) => return Ok(vec![url]),
            Reference::Path(path) => path,
        };
        let folder = self.location(from).map_or_else(|| Location::new(Root::ENTRY, ""), Location::folder);
        Ok(match slash {
            _ if !path.starts_with('/') => {
                let folders = std::iter::once(folder).chain(self.loader.include_folders());
                folders.flat_map(|folder| spellings(&folder, &path)).collect()
            }
            _ if folder.root().is_none() => vec![folder.join(&path)],
            Slash::Machine => vec![self.loader.absolute(&path)?],
            Slash::Top => std::iter::once(self.loader.top().join(&path)).chain(self.loader.absolute(&path)).collect(),
        })
    }

    /// The first place that exists, or else what is wrong with the best one.
    fn first_of(&self, mut places: Vec<Location>) -> Result<Location, LoadError> {
        match places.iter().position(|place| self.loader.identify(place).is_ok()) {
            Some(found) => Ok(places.swap_remove(found)),
            None => self.identify(&places[0]),
        }
    }

    /// The one location by which the file at `at` is known, or the names to choose from if there is none.
    pub fn identify(&self, at: &Location) -> Result<Location, LoadError> {
        self.loader.identify(at).map_err(|mut error| {
            if let LoadError::NotFound { siblings, .. } = &mut error {
                let files = self.files_in(&at.folder());
                *siblings = files.iter().map(|file| file.file_name().to_owned()).collect();
            }
            error
        })
    }
}

/// A relative reference is a URL in both dialects, though most authors write a plain path. On a disk it may mean either.
fn spellings(folder: &Location, path: &str) -> Vec<Location> {
    let decoded = percent_decode_str(path).decode_utf8_lossy();
    let as_url = (folder.root().is_some() && decoded != path).then(|| folder.join(&decoded));
    std::iter::once(folder.join(path)).chain(as_url).collect()
}

enum Reference<'a> {
    Url(Location),
    Path(Cow<'a, str>),
}

impl<'a> Reference<'a> {
    /// A `file:` URL is a path. Authors write `file://x` for a relative one too, so its host is read as a folder.
    fn parse(text: &'a str) -> Self {
        match text.strip_prefix("file:") {
            Some(rest) => {
                let path = rest.strip_prefix("//localhost").or_else(|| rest.strip_prefix("//")).unwrap_or(rest);
                Self::Path(percent_decode_str(path).decode_utf8_lossy())
            }
            None => Location::of_url(text).map_or(Self::Path(text.into()), Self::Url),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::Limits;
    use crate::source::{MemoryLoader, Role};

    /// What `search` finds from the file `from`.
    fn found(from: &str, search: impl Fn(&Sources, FileId) -> Result<Location, LoadError>) -> String {
        let names = ["app/main.yaml", "app/types/my db.yaml", "lib/x.yaml", "http://h/a/b.yaml", "http://h/c.yaml"];
        let twins = ["app/a b.yaml", "app/a%20b.yaml"];
        let mut loader: MemoryLoader = names.into_iter().chain(twins).map(|name| (name, "")).collect();
        loader.include("lib");
        let mut sources = Sources::new(&loader, &Limits::default());
        let file = sources.load(&MemoryLoader::location(from), Role::Template).unwrap();
        search(&sources, file).map_or_else(|error| error.to_string(), |at| at.name())
    }

    #[test]
    fn looks_beside_the_file_and_then_in_the_include_folders() {
        let find = |reference| found("app/main.yaml", |sources, file| sources.find(file, reference));
        assert_eq!(find("file:types/my%20db.yaml"), "app/types/my db.yaml");
        assert_eq!(find("x.yaml"), "lib/x.yaml");
        assert_eq!(find("y.yaml"), "there is no file `app/y.yaml`");
    }

    #[test]
    fn a_relative_reference_is_a_path_or_else_a_url() {
        let find = |reference| found("app/main.yaml", |sources, file| sources.find(file, reference));
        assert_eq!(["types/my%20db.yaml", "a%20b.yaml"].map(find), ["app/types/my db.yaml", "app/a%20b.yaml"]);
    }

    #[test]
    fn a_reference_in_a_downloaded_file_is_a_url() {
        assert_eq!(found("http://h/a/b.yaml", |sources, file| sources.find(file, "../c.yaml")), "http://h/c.yaml");
        assert_eq!(found("http://h/a/b.yaml", |sources, file| sources.find_rooted(file, "/c.yaml")), "http://h/c.yaml");
    }

    #[test]
    fn a_repository_is_a_folder_with_or_without_its_last_slash() {
        let find = |url, name| found("app/main.yaml", |sources, file| sources.find_in_repository(file, url, name));
        assert_eq!(find("http://h/a", "b.yaml"), "http://h/a/b.yaml");
        assert_eq!(find("file:types/", "/my db.yaml"), "app/types/my db.yaml");
    }
}
