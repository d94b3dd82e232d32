//! Which declaration a name means from where it is written.
//!
//! Nothing is copied along imports: a name leads to its few declarations, and the imports are searched for those.

use std::collections::VecDeque;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::{Id, Names};
use crate::base::diag::{Diagnostic, Habit, Leniency};
use crate::base::source::FileId;
use crate::base::value::Text;
use crate::base::versions::tosca::Version;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::files::{Import, is_built_in};
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::text;
use crate::syntax::yaml::Node;

/// What `name` means where `at` is written. Its lineage may not be traced yet.
pub fn look_up<'d>(
    reader: &mut Reader<'d, '_>,
    names: &mut Names<'d>,
    category: Category,
    name: &Text,
    at: Node<'_>,
) -> Option<Id> {
    let version = reader.version(at);
    if let Some(id) = Names::primitive(name, version)
        && category == Category::Data
    {
        return Some(id);
    }
    let key = (at.span().file, category, name.clone());
    let id = match names.found.get(&key) {
        Some(&id) => id,
        None => {
            let id =
                imported(reader, names, category, name, at).or_else(|| normative(reader, names, category, name, at));
            let id = id.or_else(|| by_uri(reader, names, category, name, at));
            let id = id.or_else(|| in_catalogues(reader, names, category, name));
            if id.is_none() && at.span().file != FileId::ENTRY {
                names.lacking.insert(name.clone());
            }
            let id = id.or_else(|| unimported(reader, names, category, name, at));
            let id = id.or_else(|| borrowed(reader, names, category, name, at));
            *names.found.entry(key).or_insert(id)
        }
    }?;
    if let Some((defined, _)) = names[id].source
        && names[id].is_authored()
    {
        reader.link(at, defined);
    }
    Some(id)
}

/// What a scalar names in a category or else, if the dialect does not tell the two apart, in its twin.
pub fn look_up_or_akin<'d>(
    reader: &mut Reader<'d, '_>,
    names: &mut Names<'d>,
    category: Category,
    name: Node<'_>,
) -> Option<Id> {
    look_up(reader, names, category, name.text()?, name).or_else(|| {
        let twin = match category {
            Category::Data => Category::Capability,
            Category::Capability => Category::Data,
            _ => return None,
        };
        reader.follows(Habit::DataAsCapabilities).then(|| look_up(reader, names, twin, name.text()?, name))?
    })
}

/// Peels one prefix after another off the name. Tools for 1.x also take a dot after a prefix.
pub(super) fn imported<'d>(
    reader: &mut Reader<'d, '_>,
    names: &mut Names<'d>,
    category: Category,
    name: &str,
    at: Node<'_>,
) -> Option<Id> {
    let separators: &[char] = if !reader.has(Feature::DottedPrefixes, at) { &[':'] } else { &[':', '.'] };
    let mut scopes = VecDeque::from([(name, vec![at.span().file])]);
    let mut tried = FxHashSet::default();
    while let Some((name, files)) = scopes.pop_front() {
        let rivals = names.named(category, name);
        if reader.files.prefixed.is_empty() && !rivals.iter().any(|&id| names[id].is_authored()) {
            break;
        }
        let (found, prefixed) = search(reader, names, rivals, files);
        if let Some(&last) = found.last().filter(|_| reader.follows(Habit::LaterImportWins)) {
            return Some(last);
        }
        if let Some((&first, others)) = found.split_first() {
            others
                .iter()
                .filter(|&&other| other != first)
                .for_each(|&other| report_rivals(reader, names, first, other, at));
            return Some(first);
        }
        let mut namespaces = IndexMap::<_, Vec<_>>::new();
        for (prefix, file) in prefixed {
            let rest = name.strip_prefix(prefix.as_str()).and_then(|rest| rest.strip_prefix(separators));
            if let Some(rest) = rest.filter(|&rest| tried.insert((rest, file))) {
                namespaces.entry(rest).or_default().push(file);
            }
        }
        scopes.extend(namespaces);
    }
    None
}

/// Those `rivals` that are in the namespace of some files, and the imports into namespaces within it.
fn search<'d>(
    reader: &Reader<'d, '_>,
    names: &Names<'d>,
    rivals: &[Id],
    files: Vec<FileId>,
) -> (Vec<Id>, Vec<(&'d Text, FileId)>) {
    let (mut found, mut prefixed) = (Vec::new(), Vec::new());
    let (mut seen, mut queue) = (FxHashSet::default(), VecDeque::from(files));
    while let Some(file) = queue.pop_front()
        && (found.is_empty() || rivals.len() > 1)
    {
        // A file's own declaration shadows those that it imports.
        if let Some(&id) = rivals.iter().find(|&&id| names[id].file() == Some(file) && !is_built_in(file)) {
            found.push(id);
            continue;
        }
        for Import { prefix, file: import, .. } in &reader.files.all[&file].imports {
            match prefix {
                None => queue.extend(seen.insert(*import).then_some(*import)),
                Some(prefix) => prefixed.push((prefix, *import)),
            }
        }
    }
    (found, prefixed)
}

fn report_rivals<'d>(reader: &mut Reader<'d, '_>, names: &mut Names<'d>, taken: Id, other: Id, at: Node<'_>) {
    let (Some((taken, _)), Some((other, _))) = (names[taken].source, names[other].source) else { return };
    reader.report(
        Diagnostic::lenient(Leniency::RivalImports, at.span(), format!("two imports declare `{}`", text(taken)))
            .label(taken.span(), "this one is taken")
            .label(other.span(), "this one is not")
            .help("import one of them into a namespace of its own"),
    );
}

/// A program has one type of each normative name: an author's, else that of the first file's version, else that
/// of the asking file's. So files of different versions mean the same by `tosca.nodes.Root`. But what an author
/// declares behind a prefix counts only in that namespace (1.3 §3.2.1.1).
pub(super) fn normative<'d>(
    reader: &Reader<'d, '_>,
    names: &Names<'d>,
    category: Category,
    name: &str,
    at: Node<'_>,
) -> Option<Id> {
    let (version, file) = (reader.version(at), at.span().file);
    if !Feature::NormativeTypes.is_in(version) {
        return None;
    }
    let standards = &reader.files.all[&file].standards;
    let mut prefixes = standards.iter().filter_map(|(prefix, _)| prefix.as_deref());
    let unprefixed = prefixes.find_map(|prefix| name.strip_prefix(prefix)?.strip_prefix(':'));
    let qualified = name.strip_prefix("tosca:").filter(|rest| rest.starts_with("tosca."));
    let name = unprefixed.or(qualified).or_else(|| Version::local_name(name)).unwrap_or(name);
    let aliases = reader.files.short_names.iter().filter(|(_, alias, _)| alias == name).map(|(.., full)| *full);
    let is_asked_for = |other| other == version || standards.iter().any(|&(_, standard)| standard == other);
    let sets = reader.files.normative.iter().enumerate();
    let sets = sets.filter(|&(index, &(other, set))| index == 0 || is_asked_for(other) || set == file);
    let is_in_reach = |id: &Id| match names[*id].file() {
        Some(set) if is_built_in(set) => sets.clone().any(|(_, &(_, other))| other == set),
        Some(home) if reader.files.root_namespace.contains(&home) => true,
        _ => !search(reader, names, &[*id], vec![file]).0.is_empty(),
    };
    std::iter::once(name).chain(aliases).find_map(|full| {
        let rivals = names.named(category, full);
        let is_normative = rivals.iter().any(|&id| !names[id].is_authored());
        if is_normative { rivals.iter().copied().find(is_in_reach) } else { None }
    })
}

/// In 1.x, the URI of a file's namespace and a name in it make a name too (1.3 §3.2). No import sees the entry's.
fn by_uri<'d>(reader: &Reader<'d, '_>, names: &Names<'d>, category: Category, name: &str, at: Node<'_>) -> Option<Id> {
    if !reader.has(Feature::NamespaceUris, at) || !name.contains(':') {
        return None;
    }
    let mut files = reader.files.all.iter().filter(|(id, _)| **id != FileId::ENTRY || **id == at.span().file);
    files.find_map(|(&id, file)| {
        let local = file
            .uris
            .iter()
            .find_map(|uri| name.strip_prefix(uri.trim_end_matches(['/', '#', ':']))?.strip_prefix(['/', '#', ':']))?;
        search(reader, names, names.named(category, local), vec![id]).0.first().copied()
    })
}

/// The first that `--import` brings.
fn in_catalogues<'d>(reader: &Reader<'d, '_>, names: &Names<'d>, category: Category, name: &str) -> Option<Id> {
    let rivals = names.named(category, name);
    rivals.first().and_then(|_| search(reader, names, rivals, reader.files.catalogues.clone()).0.first().copied())
}

/// Of the types that have the name of `found`, the one with this `version`.
pub fn of_version(names: &Names<'_>, found: Id, version: &str) -> Option<Id> {
    let (key, _) = names[found].source?;
    let has_it =
        |&id: &Id| names[id].source.and_then(|(_, body)| body.get("version")).is_some_and(|it| text(it) == version);
    [found].iter().chain(names.named(names[found].category, &text(key))).copied().find(has_it)
}

/// A type that only a later version has, or that the standard gives as an example.
fn borrowed<'d>(
    reader: &mut Reader<'d, '_>,
    names: &Names<'d>,
    category: Category,
    name: &str,
    at: Node<'_>,
) -> Option<Id> {
    let file = reader.files.borrowed.filter(|_| reader.has(Feature::NormativeTypes, at))?;
    let id = names.named(category, name).iter().copied().find(|&id| names[id].file() == Some(file))?;
    if !is_built_in(at.span().file) {
        let message = format!("`{name}` is no normative type of TOSCA {}", reader.version(at).number());
        let help = "it is taken as Simple Profile 1.3 describes it; declare it, or import a file that does";
        reader.report(Diagnostic::lenient(Leniency::BorrowedType, at.span(), message).help(help));
    }
    Some(id)
}

/// Tools in the field pool all types, so files lean on what their importers import.
fn unimported<'d>(
    reader: &mut Reader<'d, '_>,
    names: &mut Names<'d>,
    category: Category,
    name: &str,
    at: Node<'_>,
) -> Option<Id> {
    let is_prefixed = |file| reader.files.prefixed.contains(&file);
    let is_pooled = |&id: &Id| names[id].is_authored() && !names[id].file().is_some_and(is_prefixed);
    let id = names.named(category, name).iter().copied().find(is_pooled)?;
    let (defined, _) = names[id].source?;
    let message = format!("`{name}` is declared in a file that this one does not import");
    let help = format!("import `{}`", reader.session.sources.ir_name(defined.span().file));
    let unimported = Diagnostic::lenient(Leniency::UnimportedType, at.span(), message);
    reader.report(unimported.label(defined.span(), "it is declared here").help(help));
    Some(id)
}
