//! Rename, across files. The result is compiled first, and a rename that would break anything is refused.

use std::collections::BTreeMap;

use gen_lsp_types::{Range, TextDocumentPositionParams, TextEdit};
use serde_json::{Value, json};

use super::buffers::named_path;
use super::query::Cursor;
use super::references::{Target, Uses, span};
use super::workspace::Workspace;
use crate::api::{Diagnostic, Options, Severity};
use crate::app::project::{Edit, edited};
use crate::base::diag::Code;
use crate::base::limits::Limits;
use crate::base::printable::printable;
use crate::base::source::{FileId, LineIndex};
use crate::syntax::yaml::{self, Typing};

/// The part of the word under the cursor that would be renamed.
pub fn prepare_rename(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Range> {
    let cursor = Cursor::new(workspace, at)?;
    Some(cursor.lines.range(Target::at(&cursor)?.asked))
}

/// The edit of the workspace, or why there is none.
pub fn rename(workspace: &Workspace, at: &TextDocumentPositionParams, new_name: &str) -> Result<Value, String> {
    if !is_plain_name(new_name) {
        return Err(format!("`{}` is no name that YAML reads as text wherever it stands", printable(new_name)));
    }
    let no_name = || "only a name that a file declares can be renamed".to_owned();
    let cursor = Cursor::new(workspace, at).ok_or_else(no_name)?;
    let (target, buffers) = (Target::at(&cursor).ok_or_else(no_name)?, &workspace.buffers);
    let uses = Uses::of(&target, workspace.entries_around(cursor.path, &target.key.0), buffers.options());
    if let Some(obstacle) = obstacle(&uses, &target).or_else(|| damage(&uses, &target, new_name, buffers.options())) {
        return Err(printable(&obstacle));
    }
    let mut changes = BTreeMap::<_, Vec<_>>::new();
    for location in uses.locations(uses.sites.keys(), &target.name, buffers) {
        changes.entry(location.uri.0).or_default().push(TextEdit::new(location.range, new_name.to_owned()));
    }
    Ok(json!({"changes": changes}))
}

fn is_plain_name(name: &str) -> bool {
    let is_text = |document: yaml::Document| {
        [Typing::Heat, Typing::Tosca].iter().all(|typing| document.root().scalar(*typing).as_str() == Some(name))
    };
    name.chars().all(|letter| letter.is_alphanumeric() || "_-.:/".contains(letter))
        && yaml::parse(name, FileId::ENTRY, &Limits::default(), &mut Vec::new()).is_some_and(is_text)
}

/// What keeps the places that were found from being all, and only, those of the target.
fn obstacle(uses: &Uses, target: &Target) -> Option<String> {
    let may_hide_a_use = |fault: &&Diagnostic| {
        fault.code == Code::YamlSyntax.name()
            && fault.severity == Severity::Error
            && named_path(&fault.place.file).is_some_and(|path| uses.texts.contains_key(&path))
    };
    if let Some(fault) = uses.runs.iter().flat_map(|(_, found)| found).find(may_hide_a_use) {
        return Some(format!("a file that may use the name does not parse: {fault}"));
    }
    let ((path, line, _), keys) = uses.sites.iter().find(|(_, keys)| keys.len() > 1)?;
    let (other, ..) = keys.iter().find(|key| **key != target.key)?;
    Some(format!("{}:{line} also stands for the `{}` of {}", path.display(), target.name, other.display()))
}

/// What would be wrong afterwards: a new diagnostic, or a place that has the new name and would come to mean the target.
fn damage(uses: &Uses, target: &Target, new_name: &str, mut options: Options) -> Option<String> {
    for in_file in Vec::from_iter(uses.sites.keys()).chunk_by(|one, other| one.0 == other.0) {
        let path = &in_file[0].0;
        let lines = LineIndex::new(&*uses.texts[path]);
        let edit = |site| Edit { bytes: lines.bytes_of(span(site, &target.name)), text: new_name.to_owned() };
        let text = edited(lines.text(), &Vec::from_iter(in_file.iter().copied().map(edit)));
        options.overlays.retain(|(other, _)| other != path);
        options.overlays.push((path.clone(), text.as_bytes().into()));
    }
    let entries = uses.runs.iter().map(|(entry, _)| entry.clone()).collect();
    let after = Uses::of(&renamed(target, uses, new_name), entries, options);
    let mut runs = uses.runs.iter().zip(&after.runs);
    let fault = runs.find_map(|((_, before), (_, after))| first_new(before, after));
    let captured = || {
        let had = |path, line| uses.sites.keys().any(|site| (&site.0, site.1) == (path, line));
        let places = Vec::from_iter(after.sites.keys().filter(|_| after.sites.len() > uses.sites.len()));
        let (path, line, _) = places.iter().find(|(path, line, _)| !had(path, *line)).or(places.first())?;
        Some(format!("the `{new_name}` at {}:{line} would come to stand for it", path.display()))
    };
    fault.map(|fault| format!("that would give {fault}")).or_else(captured)
}

/// Its key moves with each use before it on its line.
fn renamed(Target { name, key, asked }: &Target, uses: &Uses, new_name: &str) -> Target {
    let (path, line, column) = key.clone();
    let earlier = uses.sites.range((path.clone(), line, 0)..key.clone()).count();
    let [old, new] = [name, new_name].map(|name| (earlier * name.chars().count()) as u32);
    Target { name: new_name.to_owned(), key: (path, line, column - old + new), asked: *asked }
}

/// No line moves, so a diagnostic is known by its code and line.
fn first_new<'d>(before: &'d [Diagnostic], after: &'d [Diagnostic]) -> Option<&'d Diagnostic> {
    let key = |it: &'d Diagnostic| (it.code, &it.place.file, it.place.line);
    let mut known = Vec::from_iter(before.iter().map(key));
    after.iter().find(|found| known.iter().position(|it| *it == key(found)).map(|at| known.swap_remove(at)).is_none())
}
