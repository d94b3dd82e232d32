//! Compiles one entry for its diagnostics, and puts them in the protocol's terms.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Message, Position, Range,
};
use rustc_hash::FxHashSet;

use super::actions::is_fixable;
use super::buffers::{Buffers, named_path};
use super::lines::Lines;
use crate::api::{self, Options, Place, Severity};
use crate::app::project::Entry;
use crate::base::printable::printable;
use crate::session::Session;

/// What one run showed.
pub struct Check {
    /// The files that it read as templates, environments or inputs. The entry is always among them.
    pub files: FxHashSet<PathBuf>,
    pub nodes: usize,
    pub diagnostics: Vec<(PathBuf, Diagnostic)>,
    /// Those of them that may have a quick fix, as the library gives them.
    pub fixable: Vec<(PathBuf, api::Diagnostic)>,
}

type Texts = BTreeMap<PathBuf, Arc<str>>;

pub fn check(entry: &Entry, options: &Options, buffers: &Buffers) -> Check {
    let run = entry.compile(options, |session, program| (texts(session), program.map_or(0, |it| it.unit.nodes.len())));
    let ((texts, nodes), found) = match run {
        Ok(finished) => (finished.product, finished.diagnostics),
        Err(failure) => (Default::default(), vec![*failure]),
    };
    let diagnostics = convert(&found, &entry.path, &texts, buffers);
    let fixable = found.into_iter().filter(is_fixable).filter_map(|it| Some((named_path(&it.place.file)?, it)));
    Check {
        files: texts.into_keys().chain([entry.path.clone()]).collect(),
        nodes,
        diagnostics,
        fixable: fixable.collect(),
    }
}

fn texts(session: &Session<'_>) -> Texts {
    let sources = &session.sources;
    let read = sources.loaded().filter(|file| file.is_data() || session.has_parsed(*file));
    read.filter_map(|file| Some((named_path(&sources.display_name(file))?, sources.text(file)))).collect()
}

/// Each diagnostic with its file. One in a file that an editor cannot open goes to the start of `entry`.
pub fn convert(
    found: &[api::Diagnostic],
    entry: &Path,
    texts: &Texts,
    buffers: &Buffers,
) -> Vec<(PathBuf, Diagnostic)> {
    let mut atlas = Atlas { texts, buffers, lines: BTreeMap::new() };
    found.iter().map(|diagnostic| atlas.diagnostic(diagnostic, entry)).collect()
}

struct Atlas<'a> {
    texts: &'a Texts,
    buffers: &'a Buffers,
    lines: BTreeMap<PathBuf, Option<Lines<'a>>>,
}

impl Atlas<'_> {
    fn diagnostic(&mut self, found: &api::Diagnostic, entry: &Path) -> (PathBuf, Diagnostic) {
        let mut message = printable(&found.message);
        let (path, range) = self.locate(&found.place).unwrap_or_else(|| {
            message = format!("{}: {message}", found.place);
            (entry.to_owned(), Range::default())
        });
        message.extend(found.help.iter().map(|help| format!("\nhelp: {}", printable(help))));
        let related = found.labels.iter().chain(&found.trail).filter_map(|label| {
            let (path, range) = self.locate(&label.place)?;
            let location = Location { uri: self.buffers.uri(&path), range };
            Some(DiagnosticRelatedInformation { location, message: printable(&label.message) })
        });
        let is_error = found.severity == Severity::Error;
        let diagnostic = Diagnostic {
            range,
            severity: Some(if is_error { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning }),
            code: Some(Code::String(found.code.to_owned())),
            source: Some("toscac".to_owned()),
            message: Message::String(message),
            related_information: Some(related.collect()),
            ..Diagnostic::default()
        };
        (path, diagnostic)
    }

    fn locate(&mut self, place: &Place) -> Option<(PathBuf, Range)> {
        let (path, texts, buffers) = (named_path(&place.file)?, self.texts, self.buffers);
        let text = buffers.open.get(&path).map(|it| it.text.as_str()).or_else(|| texts.get(&path).map(|it| &**it));
        let lines = self.lines.entry(path.clone()).or_insert_with(|| text.map(Lines::new));
        let position = |line: u32, column: u32| match &*lines {
            Some(lines) => lines.position((line, column)),
            None => Position { line: line.saturating_sub(1), character: column.saturating_sub(1) },
        };
        Some((
            path,
            Range { start: position(place.line, place.column), end: position(place.end_line, place.end_column) },
        ))
    }
}
