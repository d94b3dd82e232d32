//! Go to definition, and what a name stands for wherever it is written.

use gen_lsp_types::{Location, TextDocumentPositionParams};

use super::choices::parts;
use super::query::{Cursor, Defaults, Query, Typing};
use super::workspace::Workspace;
use crate::base::source::Span;

/// The keynames under which a key declares a name, besides those of types and of their members.
const DECLARING: &[&str] = &[
    "parameters",
    "inputs",
    "outputs",
    "conditions",
    "resources",
    "node_templates",
    "relationship_templates",
    "groups",
    "policies",
    "workflows",
    "steps",
    "functions",
    "repositories",
];

/// Nothing for what is built in, as that lies in no file.
pub fn definition(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Location> {
    Cursor::new(workspace, at)?.ask(Defaults::Open, |query| query.location(query.definition()?, &workspace.buffers))
}

impl Query<'_> {
    fn definition(&self) -> Option<Span> {
        self.link(self.word.node).or_else(|| self.meaning()?.at)
    }

    /// The keys that declare the scalar's name, which may be the scalar itself. A default of an environment has one in
    /// each template that takes it.
    pub fn declarations(&self) -> Vec<Span> {
        if let Typing::Environment = self.typing {
            let named = self.keys().into_iter().filter(|it| self.word.entry.is_some() && it.name == self.word.text());
            let of_entry = |at: &Span| self.spot.trail() != ["parameters"] || at.file.index() == 0;
            return named.filter_map(|symbol| symbol.at).filter(of_entry).collect();
        }
        let own = || self.declares().then(|| self.word.node.span());
        // The definition of a file is its start, and no name.
        let mut first = self.definition().or_else(own).filter(|at| at.len > 0);
        let mut seen = Vec::new();
        while let Some(at) = first.filter(|at| !seen.contains(at)) {
            seen.push(at);
            first = self.elsewhere(at, |query| query.refined()).unwrap_or(first);
        }
        Vec::from_iter(first)
    }

    fn declares(&self) -> bool {
        let is_name = self.word.entry.is_some() && self.spot.rest.iter().all(|step| step.key.is_none());
        let is_section = |keyname: &str| keyname.ends_with("_types") || DECLARING.contains(&keyname);
        let levels = &self.spot.levels;
        is_name && levels.last().is_some_and(|level| level.body.is_none() && is_section(level.keyname))
    }

    /// For the name of a type's member that the type's parent has too: where that is, unless it is built in.
    fn refined(&self) -> Option<Option<Span>> {
        let [own, between @ .., last] = &self.spot.levels[..] else { return None };
        let parent = self.type_named(own.keyname, own.body?.get("derived_from")?)?;
        let part = |holder, section, name: &str| parts(Some(holder), &[section]).into_iter().find(|it| it.name == name);
        let holder = between.iter().try_fold(parent, |holder, level| part(holder, level.keyname, level.name))?;
        Some(part(holder, last.keyname, self.word.text())?.at)
    }
}
