//! Hover: what a name is, and what its value comes to. In Markdown, all of the author's text stands in code blocks.

use gen_lsp_types::{Contents, Hover, MarkupContent, MarkupKind, TextDocumentPositionParams};
use indexmap::IndexSet;

use super::choices::{FUNCTIONS, KEYNAMES, WORDS};
use super::query::{Cursor, Defaults, Query, declaration};
use super::workspace::Workspace;
use crate::base::printable::{clipped, printable};
use crate::base::source::Span;
use crate::base::value::Value;
use crate::session::Symbol;

/// A nested template has a value for each of its uses.
const MOST_VALUES: usize = 5;
const LONGEST_TEXT: usize = 2000;

pub fn hover(workspace: &Workspace, at: &TextDocumentPositionParams, kind: &MarkupKind) -> Option<Hover> {
    let mut cursor = Cursor::new(workspace, at)?;
    cursor.seeks_origin = true;
    let traced = |query: &Query<'_>| (query.folded(), query.origin.clone());
    let (span, symbol, (mut values, mut origin)) =
        cursor.ask(Defaults::Open, |query| Some((query.word.node.span(), query.subject(), traced(query))))?;
    // Then any input may be one of its `secrets`.
    if workspace.has_broken_project(cursor.path) {
        values.clear();
    }
    let mut heading = "Value";
    if !values.iter().all(Value::is_known) {
        let (assumed, its_origin) = cursor.ask(Defaults::Bound, |query| Some(traced(query))).unwrap_or_default();
        if assumed.iter().map(Value::to_string).ne(values.iter().map(Value::to_string)) && !assumed.is_empty() {
            (heading, values, origin) = ("Value if the inputs take their defaults", assumed, its_origin);
        }
    }
    let described = symbol.map(|symbol| quoted(&described(&symbol), kind));
    let origin = (!origin.is_empty()).then(|| format!("From:\n{}", quoted(&origin.join("\n"), kind)));
    let value = shown(heading, &values, kind).into_iter().flat_map(|value| [value].into_iter().chain(origin.clone()));
    let parts: Vec<_> = described.into_iter().chain(value).collect();
    let contents = Contents::MarkupContent(MarkupContent { kind: kind.clone(), value: parts.join("\n\n") });
    (!parts.is_empty()).then(|| Hover { contents, range: Some(cursor.lines.range(span)) })
}

impl Query<'_> {
    /// What the scalar names or declares.
    fn subject(&self) -> Option<Symbol> {
        let level = self.spot.levels.last();
        let nested = || match self.spot.trail()[..] {
            ["resources", "type"] => self.type_named(Symbol::RESOURCE_TYPES, self.word.node),
            _ => None,
        };
        let declared = || {
            let is_name = self.spot.keynames.is_empty() && self.spot.rest.iter().all(|step| step.key.is_none());
            if !is_name {
                return None;
            }
            let ((_, body), level) = self.word.entry.zip(level)?;
            Some(declaration(level.keyname, self.word.node, body))
                .filter(|it| it.type_name.is_some() || it.description.is_some())
        };
        nested().or_else(|| self.meaning()).filter(|symbol| symbol.section != WORDS).or_else(declared)
    }

    /// The values of what a key stands before, or else of the call around the scalar.
    fn folded(&self) -> Vec<Value> {
        let places = match self.word.entry {
            Some((_, value)) => {
                let argument = value.single().map(|(_, argument)| argument);
                vec![Some(self.word.node), Some(value), value.get("value"), argument]
            }
            None => vec![self.call().map(|(call, _)| call.to)],
        };
        let mut found = places.into_iter().flatten().map(|node| node.span()).filter_map(|span| {
            let values = self.index.values.iter().filter(|(at, _)| *at == span).map(|(_, value)| value.clone());
            Some((span, values.collect::<Vec<_>>())).filter(|(_, values)| !values.is_empty())
        });
        found.next().filter(|(span, _)| !self.touches_secret(*span)).map(|(_, values)| values).unwrap_or_default()
    }

    /// A secret input is unknown, but a literal that is passed to one is not.
    fn touches_secret(&self, span: Span) -> bool {
        let holds = |outer: Span, inner: Span| {
            let around = self.session.document(self.file).map(|document| document.path_at(inner.line, inner.column));
            around.iter().flatten().any(|node| node.span() == outer)
        };
        self.session.sources.concealed(self.file).iter().any(|&secret| holds(secret, span) || holds(span, secret))
    }
}

fn described(symbol: &Symbol) -> String {
    let mut title = symbol.name.to_string();
    match &symbol.type_name {
        Some(parent) if symbol.section == Symbol::RESOURCE_TYPES => title += &format!(", provided by {parent}"),
        Some(parent) if symbol.section.ends_with("_types") => title += &format!(", derived from {parent}"),
        Some(name) => title += &format!(": {name}"),
        None => {}
    }
    if symbol.is_required {
        title += " (required)";
    }
    let mut lines = vec![title];
    lines.extend(symbol.description.iter().map(|text| text.trim().to_owned()));
    let required: Vec<_> = symbol.parts.iter().filter(|part| part.is_required).map(|it| it.name.as_str()).collect();
    if !required.is_empty() {
        lines.push(format!("requires {}", required.join(", ")));
    }
    lines.join(if matches!(symbol.section, KEYNAMES | FUNCTIONS) { "\n" } else { "\n\n" })
}

fn shown(heading: &str, values: &[Value], kind: &MarkupKind) -> Option<String> {
    let values: Vec<_> = values.iter().filter(|value| !matches!(value, Value::Invalid)).collect();
    if values.iter().all(|value| value.is_opaque()) {
        return values.first().map(|value| format!("This is {} that is not known yet.", value.kind().described()));
    }
    let distinct: IndexSet<_> = values.iter().map(|value| value.to_string()).collect();
    let blocks: Vec<_> = distinct.iter().take(MOST_VALUES).map(|text| quoted(text, kind)).collect();
    let uses = if distinct.len() > 1 { ", by use" } else { "" };
    let legend = if values.iter().all(|value| value.is_known()) { "" } else { " (`?` is not known yet)" };
    Some(format!("{heading}{uses}{legend}:\n{}", blocks.join("\n")))
}

/// In Markdown, a code block that nothing in `text` can end.
fn quoted(text: &str, kind: &MarkupKind) -> String {
    let text = clipped(text, LONGEST_TEXT).lines().map(printable).collect::<Vec<_>>().join("\n");
    if *kind != MarkupKind::Markdown {
        return text;
    }
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}")
}
