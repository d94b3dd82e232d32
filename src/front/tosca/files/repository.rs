//! Repositories as imports use them: which one a name means, and the files in it (TOSCA 1.3 §3.6.6, 2.0 §6.5).

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Files;
use crate::base::source::{Credential, FileId, LoadError, Location, Root, Sources, is_url};
use crate::base::value::{Text, Value};
use crate::front::tosca::grammar::{text, written};
use crate::ir::{Named, is_secret_in_credential};
use crate::session::Session;
use crate::syntax::yaml::Node;

pub struct Repository {
    declared_in: FileId,
    /// Empty after a fault, which the check of the declaration reports.
    pub url: Text,
    credential: Option<Credential>,
}

/// A file in a repository.
#[derive(Clone)]
pub struct Member {
    repository: Rc<Repository>,
    path: Text,
}

impl Member {
    pub fn new(repository: Rc<Repository>, path: Text) -> Self {
        Self { repository, path }
    }

    pub fn find(&self, sources: &Sources<'_>) -> Result<Location, LoadError> {
        let Repository { declared_in, url, credential } = &*self.repository;
        if let Some(credential) = credential {
            sources.authorize(*declared_in, url, credential.clone());
        }
        sources.find_in_repository(*declared_in, url, &self.path)
    }

    /// What `reference` names from this file, unless that lies outside the repository (2.0 §6.8.2.2).
    pub fn neighbour(&self, reference: &str) -> Option<Self> {
        if is_url(&self.path) || is_url(reference) || reference.starts_with("//") {
            return None;
        }
        let reference = reference.strip_prefix("file:").unwrap_or(reference);
        let from = if reference.starts_with('/') { "" } else { &self.path };
        let folder = from.rsplit_once('/').map_or("", |(folder, _)| folder);
        let path = Location::new(Root::ENTRY, folder).join(reference);
        (!path.path().starts_with("../")).then(|| Self::new(self.repository.clone(), path.path().into()))
    }
}

/// Those that a file declares. Their credentials are masked from now on, wherever a line is quoted.
pub(super) fn declared(session: &mut Session<'_>, root: Node<'_>) -> Named<Rc<Repository>> {
    let mut all = Named::default();
    for (name, body) in root.get("repositories").into_iter().flat_map(Node::entries) {
        let credential = body.get("credential");
        if let Some(credential) = credential {
            conceal(&mut session.sources, credential);
        }
        let (declared_in, url) = (name.span().file, text(body.get("url").unwrap_or(body)));
        all.insert(text(name), Rc::new(Repository { declared_in, url, credential: credential.and_then(to_send) }));
    }
    all
}

/// Each part is concealed for itself too, as an alias stands for text in another place.
fn conceal(sources: &mut Sources<'_>, secret: Node<'_>) {
    sources.conceal(secret.span());
    for part in secret.entries().map(|(_, value)| value).chain(secret.items()) {
        conceal(sources, part);
    }
}

fn to_send(credential: Node<'_>) -> Option<Credential> {
    let part = |keyname| credential.get(keyname).and_then(Node::text).map(Text::as_str);
    Credential::new(part("token_type"), part("user"), part("token")?)
}

/// What the IR tells of a credential without `--reveal`.
pub fn without_secrets(credential: Node<'_>) -> Value {
    let open = credential.entries().filter(|(key, _)| !is_secret_in_credential(&text(*key)));
    Value::map(open.map(|(key, value)| (text(key), written(value))))
}

/// The nearest repository that `name` means in `file`, through any imports and their prefixes (2.0 §6.8.4).
pub(super) fn in_scope(files: &Files, file: FileId, name: &str) -> Option<Rc<Repository>> {
    let (mut queue, mut seen) = (VecDeque::from([(file, name)]), FxHashSet::default());
    while let Some((file, name)) = queue.pop_front() {
        let file = &files.all[&file];
        if let Some(repository) = file.repositories.get(name) {
            return Some(repository.clone());
        }
        for import in &file.imports {
            let rest = match &import.prefix {
                None => Some(name),
                Some(prefix) => name.strip_prefix(prefix.as_str()).and_then(|rest| rest.strip_prefix(':')),
            };
            queue.extend(rest.map(|rest| (import.file, rest)).filter(|next| seen.insert(*next)));
        }
    }
    None
}

/// Files lean on the repositories of those through which they were reached. The nearest of these counts.
pub(super) fn of_importers(files: &Files, file: FileId, name: &str) -> Option<Rc<Repository>> {
    let importers = std::iter::successors(files.all[&file].importer, |file| files.all[file].importer);
    importers.chain([FileId::ENTRY]).find_map(|importer| in_scope(files, importer, name))
}
