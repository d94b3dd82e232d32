//! Quick fixes: the mends of `check --fix`, and the names that advice suggests.

use std::collections::BTreeMap;
use std::ops;

use gen_lsp_types::{Range, TextEdit, Uri};
use serde::Deserialize;
use serde_json::{Value, json};

use super::check::convert;
use super::lines::{BYTE_ORDER_MARK, Lines};
use super::workspace::Workspace;
use crate::api::Diagnostic;
use crate::app::project::{Edit, safe_edits};
use crate::base::diag::{nearest, suggested};
use crate::base::limits::Limits;
use crate::base::printable::printable;

pub const QUICK_FIX: &str = "quickfix";
pub const FIX_ALL: &str = "source.fixAll.toscac";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Params {
    text_document: Document,
    range: Range,
    #[serde(default)]
    context: Context,
}

#[derive(Deserialize)]
struct Document {
    uri: Uri,
}

#[derive(Default, Deserialize)]
struct Context {
    only: Option<Vec<String>>,
}

/// Whether [`actions`] may have one for a diagnostic.
pub fn is_fixable(diagnostic: &Diagnostic) -> bool {
    diagnostic.mend.is_some() || diagnostic.help.as_deref().is_some_and(|help| suggested(help).next().is_some())
}

/// The action for a whole file is given only to an editor that asks for its kind, as on saving.
pub fn actions(workspace: &Workspace, params: &Params) -> Option<Vec<Value>> {
    let (path, buffer) = workspace.buffers.find(&params.text_document.uri)?;
    let (lines, text) = (Lines::new(&buffer.text), buffer.text.trim_start_matches(BYTE_ORDER_MARK));
    let action = |kind: &str, title: String, edits: &[Edit]| {
        let position = |byte| lines.position(lines.place(byte + buffer.text.len() - text.len()));
        let edits = edits.iter().map(|Edit { bytes, text }| {
            TextEdit::new(Range::new(position(bytes.start), position(bytes.end)), text.clone())
        });
        json!({"title": title, "kind": kind, "edit": {"changes": {&buffer.uri.0: Vec::from_iter(edits)}}})
    };
    let only = params.context.only.as_ref();
    let is_asked = |kind: &str| only.is_some_and(|only| only.iter().any(|it| kind.starts_with(it.as_str())));
    let (all, mut actions) = (workspace.fixable(path), Vec::new());
    if only.is_none() || is_asked(QUICK_FIX) {
        let asked = lines.offset(params.range.start)..lines.offset(params.range.end);
        for &found in &all {
            let ends = [(found.place.line, found.place.column), (found.place.end_line, found.place.end_column)];
            let [start, end] = ends.map(|place| lines.offset(lines.position(place)));
            if start > asked.end || end < asked.start {
                continue;
            }
            let shown = convert(std::slice::from_ref(found), path, &BTreeMap::new(), &workspace.buffers).pop()?.1;
            let mark = buffer.text.len() - text.len();
            for edit in edits_for(found, text, start.saturating_sub(mark)..end.saturating_sub(mark)) {
                let mut action = action(QUICK_FIX, format!("Write `{}`", printable(&edit.text)), &[edit]);
                (action["diagnostics"], action["isPreferred"]) = (json!([shown]), json!(found.mend.is_some()));
                actions.push(action);
            }
        }
    }
    if is_asked(FIX_ALL) {
        let edits = safe_edits(text, &all, &Limits::default()).unwrap_or_default();
        actions.extend((!edits.is_empty()).then(|| action(FIX_ALL, "Mend all that has just one mend".into(), &edits)));
    }
    Some(actions)
}

/// The diagnostic lies at `bytes` of `text`.
fn edits_for(found: &Diagnostic, text: &str, bytes: ops::Range<usize>) -> Vec<Edit> {
    if found.mend.is_some() {
        return safe_edits(text, &[found], &Limits::default()).unwrap_or_default();
    }
    let names = found.help.iter().flat_map(|help| suggested(help));
    let edits = names.filter_map(|meant| {
        let slip = slip_for(meant, &text[bytes.clone()], &found.message)?;
        Some(Edit { bytes: bytes.start + slip.start..bytes.start + slip.end, text: meant.to_owned() })
    });
    edits.collect()
}

/// Which part of what is `marked` a suggestion is for. That may be a word in a call, or the end of a path.
fn slip_for(meant: &str, marked: &str, message: &str) -> Option<ops::Range<usize>> {
    let whole = marked.trim_matches(['"', '\'']);
    let words =
        whole.split(|it: char| it.is_whitespace() || "[]{},'\"/".contains(it)).map(|it| it.trim_end_matches(':'));
    let is_named = || Some(whole).filter(|whole| message.contains(&format!("`{whole}`")));
    let slip = nearest(meant, std::iter::once(whole).chain(words).filter(|it| !it.is_empty())).or_else(is_named)?;
    let start = slip.as_ptr().addr() - marked.as_ptr().addr();
    Some(start..start + slip.len())
}
