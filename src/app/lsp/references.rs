//! Finds each place where a declared name is written, in all the entries that may load its file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use gen_lsp_types::{Location, TextDocumentPositionParams};
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::buffers::{Buffers, named_path};
use super::lines::Lines;
use super::query::{Cursor, Defaults, Query};
use super::workspace::Workspace;
use crate::api::{Diagnostic, Options};
use crate::app::project::Entry;
use crate::base::source::{FileId, LineIndex, Span};
use crate::session::Session;

/// Where a name starts: its file, line and column. Unlike a span, it means the same in each run.
pub type Site = (PathBuf, u32, u32);

/// A declared name.
pub struct Target {
    pub name: String,
    /// Its key, with any quotes.
    pub key: Site,
    /// The name where it was asked for, without quotes or a prefix.
    pub asked: Span,
}

#[derive(Default)]
pub struct Uses {
    /// The entries that were compiled, each with its diagnostics.
    pub runs: Vec<(Entry, Vec<Diagnostic>)>,
    /// Each place of the name, with all the keys that it stands for there. The target's is among them.
    pub sites: BTreeMap<Site, BTreeSet<Site>>,
    /// The files in which the name's letters occur, without a byte-order mark.
    pub texts: BTreeMap<PathBuf, Arc<str>>,
}

pub fn references(workspace: &Workspace, at: &TextDocumentPositionParams, with_key: bool) -> Option<Vec<Location>> {
    let cursor = Cursor::new(workspace, at)?;
    let target = Target::at(&cursor)?;
    let uses = Uses::of(&target, workspace.entries_around(cursor.path, &target.key.0), workspace.buffers.options());
    let wanted = uses.sites.keys().filter(|site| with_key || !target.is_declared_at(site));
    Some(uses.locations(wanted, &target.name, &workspace.buffers))
}

impl Target {
    /// Nothing unless the cursor is on a name that a file declares.
    pub fn at(cursor: &Cursor<'_>) -> Option<Self> {
        cursor.ask(Defaults::Open, |query| {
            let key = *query.declarations().first()?;
            let name = query.elsewhere(key, |query| Some(query.word.text().to_owned()))?;
            Some(Self { asked: query.span_of(&name)?, key: site(query.session, key)?, name })
        })
    }

    fn is_declared_at(&self, (path, line, column): &Site) -> bool {
        (path, *line) == (&self.key.0, self.key.1) && (self.key.2..=self.key.2 + 1).contains(column)
    }
}

impl Uses {
    pub fn of(target: &Target, entries: Vec<Entry>, mut options: Options) -> Self {
        options.index = true;
        let search = |entry: &Entry| entry.compile(&options, |session, _| Self::in_run(session, &target.name)).ok();
        let runs: Vec<_> = entries.par_iter().map(search).collect();
        let mut all = Self::default();
        for (entry, run) in entries.into_iter().zip(runs).filter_map(|(entry, run)| Some((entry, run?))) {
            all.runs.push((entry, run.diagnostics));
            all.texts.extend(run.product.texts);
            run.product.sites.into_iter().for_each(|(site, keys)| all.sites.entry(site).or_default().extend(keys));
        }
        all.sites.retain(|_, keys| keys.contains(&target.key));
        all
    }

    /// Wherever the letters of `name` end a scalar, asks what that stands for.
    fn in_run(session: &mut Session<'_>, name: &str) -> Self {
        let (index, mut uses) = (session.index.take().unwrap_or_default(), Self::default());
        for file in session.sources.loaded().filter(|file| session.has_parsed(*file)) {
            let (text, path) = (session.sources.text(file), named_path(&session.sources.display_name(file)));
            let Some(path) = path.filter(|_| text.contains(name)) else { continue };
            let lines = LineIndex::new(&*text);
            for (start, _) in text.rmatch_indices(name) {
                let at = lines.span(file, start..start + name.len());
                let keys = Query::with(session, &index, file, (at.line, at.column), |query| {
                    (query.span_of(name) == Some(at)).then(|| query.declarations())
                });
                let keys = keys.into_iter().flatten().filter_map(|key| site(session, key));
                uses.sites.entry((path.clone(), at.line, at.column)).or_default().extend(keys);
            }
            uses.texts.insert(path, text.clone());
        }
        uses
    }

    /// `sites` are sorted.
    pub fn locations<'s>(&self, sites: impl Iterator<Item = &'s Site>, name: &str, buffers: &Buffers) -> Vec<Location> {
        let mut locations = Vec::new();
        for in_file in Vec::from_iter(sites).chunk_by(|one, other| one.0 == other.0) {
            let path = &in_file[0].0;
            let lines = Lines::new(buffers.open.get(path).map_or(&*self.texts[path], |buffer| &buffer.text));
            locations
                .extend(in_file.iter().map(|site| Location::new(buffers.uri(path), lines.range(span(site, name)))));
        }
        locations
    }
}

impl Query<'_> {
    /// Where `name` stands, if the scalar is that or ends in it, as after the prefix of a namespace.
    fn span_of(&self, name: &str) -> Option<Span> {
        let (whole, len) = (self.word.node.span(), name.chars().count() as u32);
        let end = whole.column + whole.len - u32::from(!self.word.node.is_plain());
        let lead = self.word.text().strip_suffix(name).filter(|_| !name.is_empty())?;
        (lead.is_empty() || lead.ends_with([':', '.', '$'])).then_some(Span {
            column: end.checked_sub(len)?,
            len,
            ..whole
        })
    }
}

fn site(session: &Session<'_>, at: Span) -> Option<Site> {
    Some((named_path(&session.sources.display_name(at.file))?, at.line, at.column))
}

/// For the text of the site's own file.
pub fn span((_, line, column): &Site, name: &str) -> Span {
    Span { file: FileId::ENTRY, line: *line, column: *column, len: name.chars().count() as u32 }
}
