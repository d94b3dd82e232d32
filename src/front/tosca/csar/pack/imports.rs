//! Rewrites the imports that would not lead to their files in the package. All else in a file stays, and on its line.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use crate::base::diag::{Code, Diagnostic, Habit};
use crate::base::source::{FileId, LineIndex, Location, Root, Span};
use crate::front::tosca::files::archive;
use crate::front::tosca::files::profile::{Declared, declared_profile};
use crate::front::tosca::grammar::text;
use crate::session::{Reference, Session};
use crate::syntax::yaml::Node;

/// The new text of each file that needs one.
pub fn rewritten(
    session: &mut Session<'_>,
    references: &[Reference],
    templates: &IndexSet<FileId>,
    path_of: &dyn Fn(FileId) -> String,
) -> Vec<(FileId, String)> {
    let mut edits = BTreeMap::<FileId, BTreeMap<Span, String>>::new();
    let (mut profiles, mut archives) = (None, None);
    for reference in references {
        let Reference::Import { at, file } = *reference else { continue };
        let Some(document) = session.document(at.file).cloned() else { continue };
        let way = document.path_at(at.line, at.column);
        let [.., holder, written] = way[..] else { continue };
        let is_under = |keyname| holder.get(keyname).is_some_and(|value| value.id() == written.id());
        if is_under("profile") {
            let namesakes = profiles.get_or_insert_with(|| namesakes(session, templates, declared_profile));
            check_sole_name(session, at, file, namesakes);
        } else if holder.get("repository").is_none()
            && session.habits.has(Habit::ArchiveImports)
            && archive::is_named(&text(written))
        {
            let namesakes = archives.get_or_insert_with(|| namesakes(session, templates, archive::identity));
            check_sole_name(session, at, file, namesakes);
        } else if let Some((span, new)) = edit(holder, written, &path_of(at.file), &path_of(file)) {
            edits.entry(at.file).or_default().insert(span, new);
        }
    }
    edits.into_iter().map(|(file, edits)| (file, edited(session, file, edits))).collect()
}

/// For each of the `templates` whose name another has too, one such other.
fn namesakes(session: &Session<'_>, templates: &IndexSet<FileId>, name_in: Declared) -> FxHashMap<FileId, FileId> {
    let (mut firsts, mut namesakes) = (FxHashMap::default(), FxHashMap::default());
    for &file in templates {
        let first = *firsts.entry(name_in(&session.sources.text(file), &session.limits)).or_insert(file);
        if first != file {
            namesakes.insert(file, first);
            namesakes.entry(first).or_insert(file);
        }
    }
    namesakes
}

/// In the package, a file that is imported by its name is searched for among all.
fn check_sole_name(session: &mut Session<'_>, at: Span, file: FileId, namesakes: &FxHashMap<FileId, FileId>) {
    let Some(&other) = namesakes.get(&file) else { return };
    let [own, other] = [file, other].map(|file| session.sources.display_name(file));
    let message = format!("`{own}` and `{other}` both have this name, so a package could not tell which is meant");
    session.sink.push(Diagnostic::error(Code::BadCsar, at, message).help("import only one of them"));
}

/// What makes the import that is `written` in the file at `from` lead to the one at `to`, unless it does.
fn edit(holder: Node<'_>, written: Node<'_>, from: &str, to: &str) -> Option<(Span, String)> {
    let (folder, name) = (Location::new(Root::ENTRY, from).folder(), text(written));
    let has_repository = holder.get("repository").is_some();
    let is_plain = !has_repository && !name.starts_with('/') && !name.contains(':');
    if is_plain && folder.join(&percent_decode_str(&name).decode_utf8_lossy()).path() == to {
        return None;
    }
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    // A reference is a URL, in which a `:` in the first name would end a scheme.
    let path = quoted(&folder.way_to(&Location::new(Root::ENTRY, to)).replace('%', "%25").replace(':', "%3A"));
    if !has_repository {
        return Some((written.span(), path));
    }
    let kept = holder.entries().filter(|(key, value)| text(*key) != "repository" && value.text().is_some());
    let entry = |(key, value): (Node<'_>, Node<'_>)| {
        format!(
            "{}: {}",
            quoted(&text(key)),
            if value.id() == written.id() { path.clone() } else { quoted(&text(value)) }
        )
    };
    Some((holder.span(), format!("{{{}}}", Vec::from_iter(kept.map(entry)).join(", "))))
}

fn edited(session: &mut Session<'_>, file: FileId, edits: BTreeMap<Span, String>) -> String {
    let old = session.sources.text(file);
    let lines = LineIndex::new(&*old);
    let (mut new, mut copied) = (String::new(), 0);
    for (span, replacement) in edits {
        let line = lines.line(span.line).map_or(0, |line| lines.characters_before(line.start));
        let [start, end] = [0, span.len].map(|more| lines.byte_after(line + (span.column - 1 + more) as usize));
        let (replaced, is_apart) = (&old[start..end], start >= copied);
        // An alias of it may stand for a value elsewhere.
        if !is_apart || replaced.starts_with('&') || replaced.contains(" &") {
            let message = "this import must be changed for the package, but it has an anchor";
            session.sink.push(Diagnostic::error(Code::BadCsar, span, message).help("write it out, without the anchor"));
            continue;
        }
        new.extend([&old[copied..start], &replacement]);
        new.extend(replaced.matches(['\r', '\n']));
        copied = end;
    }
    new + &old[copied..]
}
