//! Completion, which must do with a file that is half typed.

use gen_lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemTextEdit, Documentation, Range, TextDocumentPositionParams,
    TextEdit,
};
use indexmap::IndexMap;

use super::choices::{FUNCTIONS, KEYNAMES, WORDS};
use super::files::{FILES, FOLDERS};
use super::mend::{self, STAND_IN};
use super::query::{Cursor, Defaults, Query};
use super::workspace::Workspace;
use crate::base::printable::printable;
use crate::session::Symbol;

pub fn completion(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Vec<CompletionItem>> {
    let mut cursor = Cursor::new(workspace, at)?;
    let word = mend::word_at(cursor.text, cursor.offset);
    let [start, end] = [word.start, word.end].map(|offset| cursor.lines.position(cursor.lines.place(offset)));
    let line = cursor.lines.line(start.line);
    let (lead, rest) = (&cursor.text[line.start..word.start], &cursor.text[word.end..line.end]);
    let has_colon = rest.trim_start_matches(['"', '\'']).starts_with(':');
    let colon = if has_colon || lead.ends_with(['"', '\'']) { "" } else { ": " };

    cursor.offset = word.start;
    let mended = mend::with_stand_in(cursor.text, &word)?;
    let files = |query: &Query<'_>| query.files(cursor.path, &cursor.text[word.clone()]);
    let is_bare = mend::is_bare(lead) && !has_colon;
    let offers = cursor.ask_in(&mended, Defaults::Open, |query| offers(query, is_bare, files))?;
    let items = offers.into_iter().map(|(symbol, is_key)| {
        let new_text = format!("{}{}", symbol.name, if is_key { colon } else { "" });
        item(&symbol, TextEdit { range: Range { start, end }, new_text })
    });
    Some(items.collect())
}

/// Each symbol once, and whether it is a key. A bare word that is alone in its map may be meant as a value.
fn offers(query: &Query<'_>, is_bare: bool, files: impl Fn(&Query<'_>) -> Vec<Symbol>) -> Option<Vec<(Symbol, bool)>> {
    let map = Some(query.word).filter(|word| word.text() == STAND_IN)?.entry.map(|(map, _)| map);
    let mut keys = map.map(|_| query.keys()).unwrap_or_default();
    keys.retain(|key| map.is_some_and(|map| map.get(&key.name).is_none()));
    let may_be_value = map.is_none_or(|map| is_bare && map.len() == 1);
    let values = if may_be_value { [query.values(), files(query)].concat() } else { Vec::new() };
    let mut offers = IndexMap::new();
    for (symbol, is_key) in keys.into_iter().map(|key| (key, true)).chain(values.into_iter().map(|it| (it, false))) {
        offers.entry(symbol.name.clone()).or_insert((symbol, is_key));
    }
    offers.shift_remove(STAND_IN);
    Some(offers.into_values().collect())
}

fn item(symbol: &Symbol, edit: TextEdit) -> CompletionItem {
    let kind = match symbol.section {
        KEYNAMES => CompletionItemKind::Keyword,
        FUNCTIONS => CompletionItemKind::Function,
        FILES => CompletionItemKind::File,
        FOLDERS => CompletionItemKind::Folder,
        WORDS => CompletionItemKind::Value,
        "properties" | "attributes" => CompletionItemKind::Property,
        section if section.ends_with("_types") => CompletionItemKind::Class,
        _ => CompletionItemKind::Variable,
    };
    let demand = if symbol.is_required { " (required)" } else { "" };
    CompletionItem {
        label: printable(&symbol.name),
        kind: Some(kind),
        detail: symbol.type_name.as_ref().map(|name| format!("{}{demand}", printable(name))),
        documentation: symbol.description.as_ref().map(|text| Documentation::String(text.to_string())),
        text_edit: Some(CompletionItemTextEdit::TextEdit(edit)),
        ..CompletionItem::default()
    }
}
