//! Tells a hover where its value comes from. It names places and no values, so it has no secret to keep.

use std::path::Path;

use indexmap::IndexSet;

use super::spot::Word;
use crate::session::Session;
use crate::view::Explanation;

const MOST_SOURCES: usize = 8;

/// One line for each place at which the value starts, but for the line of the `word` itself.
pub fn sources(session: &mut Session<'_>, word: &Word<'_>) -> Vec<String> {
    let nodes = match word.entry {
        Some((_, value)) => vec![Some(word.node), Some(value), value.get("value"), value.single().map(|(_, it)| it)],
        None => word.steps.iter().rev().map(|step| Some(step.to)).collect(),
    };
    let places = Vec::from_iter(nodes.into_iter().flatten().map(|node| node.span()));
    let Some(explanation) = Explanation::at(session, &places) else { return Vec::new() };
    let own = (session.sources.display_name(word.node.span().file), word.node.span().line);
    let folder = Path::new(&own.0).parent().unwrap_or(Path::new(""));
    let lines = explanation.sources().into_iter().filter_map(|hop| {
        let (file, line, _) = hop.place.as_ref().filter(|(file, line, _)| (file, *line) != (&own.0, own.1))?;
        let file = Path::new(file).strip_prefix(folder).unwrap_or(Path::new(file));
        Some(format!("{}:{line}  {}", file.display(), hop.title()))
    });
    let mut lines = Vec::from_iter(IndexSet::<_>::from_iter(lines));
    if lines.len() > MOST_SOURCES {
        let more = lines.split_off(MOST_SOURCES).len();
        lines.push(format!("… and {more} more, which `toscac why` shows"));
    }
    lines
}
