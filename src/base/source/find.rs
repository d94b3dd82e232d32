//! Works out which file a reference means. All that is found exists and may be read, though it may be a folder.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::{Credential, FileId, LoadError, Location, Root, Sources};

/// What a path that starts with `/` means.
#[derive(Clone, Copy)]
enum Slash {
    Machine,
    Top,
}

impl Sources<'_> {
    /// The file that `reference` names in `from`: a URL, an absolute path, or a path from that file or a `-I` folder.
    ///
    /// This is the way of Heat's client. It starts from the URL that was asked for, whatever the redirects, and
    /// Python's `urljoin` drops leading blanks, tabs and line breaks.
    pub fn find(&self, from: FileId, reference: &str) -> Result<Location, LoadError> {
        let reference = reference.trim_start_matches(|letter| letter <= ' ').replace(['\t', '\r', '\n'], "");
        self.first_of(self.meanings(self.location(from), &reference, Slash::Machine)?)
    }

    /// The same by TOSCA's rules: `/x` starts from the top of the CSAR or project, and a downloaded file's references
    /// from where its redirects ended (RFC 3986 §5.1.3).
    pub fn find_rooted(&self, from: FileId, reference: &str) -> Result<Location, LoadError> {
        self.first_of(self.meanings(self.final_location(from).as_ref(), reference, Slash::Top)?)
    }

    /// The file `reference` in the repository whose URL `declared_in` gives. That URL always names a folder.
    pub fn find_in_repository(&self, declared_in: FileId, url: &str, reference: &str) -> Result<Location, LoadError> {
        let Reference::Path(path) = Reference::parse(reference) else { return self.find(declared_in, reference) };
        let folders = self.repository_folders(declared_in, url)?;
        self.first_of(folders.iter().flat_map(|folder| places(folder, path.trim_start_matches('/'))).collect())
    }

    /// Has `credential` sent with each request for a file in that repository.
    pub fn authorize(&self, declared_in: FileId, url: &str, credential: Credential) {
        for folder in self.repository_folders(declared_in, url).into_iter().flatten() {
            self.loader.authorize(folder.join("."), credential.clone());
        }
    }

    fn repository_folders(&self, declared_in: FileId, url: &str) -> Result<Vec<Location>, LoadError> {
        self.meanings(self.final_location(declared_in).as_ref(), url, Slash::Top)
    }

    /// The places that `reference` may mean in the file at `from`, best first. There is at least one.
    fn meanings(&self, from: Option<&Location>, reference: &str, slash: Slash) -> Result<Vec<Location>, LoadError> {
        let path = match Reference::parse(reference) {
            Reference::Url(url) => {
                // A relative reference keeps the login, wherever on the server it leads. Of several, the nearest counts.
                if let Some(credential) = Credential::in_url(reference) {
                    self.loader.authorize(url.folder(), credential.clone());
                    self.loader.authorize(url.join("/"), credential);
                }
                return Ok(vec![url]);
            }
            Reference::Path(path) => path,
        };
        let folder = from.map_or_else(|| Location::new(Root::ENTRY, ""), Location::folder);
        if !path.starts_with('/') {
            let folders = std::iter::once(folder).chain(self.loader.include_folders());
            return Ok(folders.flat_map(|folder| places(&folder, path)).collect());
        }
        if folder.root().is_none() {
            return Ok(places(&folder, path));
        }
        let on_machine = spellings(path).map(|path| self.loader.absolute(&path));
        match slash {
            Slash::Machine => on_machine.collect(),
            Slash::Top => {
                Ok(places(&self.loader.top_around(&folder), path).into_iter().chain(on_machine.flatten()).collect())
            }
        }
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

/// The paths that a reference which is no URL may mean, best first.
pub fn named_paths(reference: &str) -> Vec<String> {
    match Reference::parse(reference) {
        Reference::Path(path) => spellings(path).map(Cow::into_owned).collect(),
        Reference::Url(_) => Vec::new(),
    }
}

/// What `path` may name from `folder`. A server decodes it for itself.
fn places(folder: &Location, path: &str) -> Vec<Location> {
    if folder.root().is_none() {
        vec![folder.join(path)]
    } else {
        spellings(path).map(|path| folder.join(&path)).collect()
    }
}

/// A reference is a URL in both dialects, so it is decoded, once. As most authors write a plain path, the text as it
/// stands comes second.
fn spellings(path: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let decoded = percent_decode_str(path).decode_utf8().ok().filter(|decoded| decoded != path);
    decoded.into_iter().chain([path.into()])
}

enum Reference<'a> {
    Url(Location),
    /// Not yet decoded.
    Path(&'a str),
}

impl<'a> Reference<'a> {
    /// A `file:` URL is a path. Authors write `file://x` for a relative one too, so its host is read as a folder.
    fn parse(text: &'a str) -> Self {
        let Some(rest) = text.strip_prefix("file:") else {
            return Location::of_url(text).map_or(Self::Path(text), Self::Url);
        };
        let on_localhost = rest.strip_prefix("//localhost").filter(|path| path.starts_with('/'));
        Self::Path(on_localhost.or_else(|| rest.strip_prefix("//")).unwrap_or(rest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::limits::Limits;
    use crate::base::source::{MemoryLoader, Role};

    /// What `search` finds from the file `from`.
    fn found(from: &str, search: impl Fn(&Sources, FileId) -> Result<Location, LoadError>) -> String {
        let names = ["app/main.yaml", "app/types/my db.yaml", "lib/x.yaml", "http://h/a/b.yaml", "http://h/c.yaml"];
        let twins = ["app/a b.yaml", "app/a%20b.yaml", "app/50%25.yaml"];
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
    fn a_name_is_decoded_once_however_it_is_reached() {
        for (name, file) in [("a%20b.yaml", "app/a b.yaml"), ("a%2520b.yaml", "app/a%20b.yaml")] {
            for start in ["", "file:", "/app/", "file:///app/"] {
                let reference = format!("{start}{name}");
                assert_eq!(found("app/main.yaml", |sources, from| sources.find(from, &reference)), file);
                assert_eq!(found("app/main.yaml", |sources, from| sources.find_rooted(from, &reference)), file);
            }
            assert_eq!(found("app/main.yaml", |sources, from| sources.find_in_repository(from, ".", name)), file);
        }
        let twice = found("app/main.yaml", |sources, from| sources.find(from, "file:types/my%2520db.yaml"));
        assert_eq!(twice, "there is no file `app/types/my%20db.yaml`");
    }

    #[test]
    fn a_name_that_is_no_url_is_a_path() {
        assert_eq!(found("app/main.yaml", |sources, file| sources.find(file, "50%25.yaml")), "app/50%25.yaml");
    }

    #[test]
    fn heats_client_drops_line_breaks_and_leading_blanks() {
        assert_eq!(found("app/main.yaml", |sources, file| sources.find(file, " a b.yaml\n")), "app/a b.yaml");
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
