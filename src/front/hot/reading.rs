//! What reading a template and reading an environment have in common.

use super::Version;
use crate::base::diag::{Code, Diagnostic, Severity};
use crate::base::source::Span;
use crate::base::value::{Text, python};
use crate::syntax::grammar::{self, Fields, Keyname, Presence, Table};
use crate::syntax::yaml::{Document, Node, Typing};

/// What Heat makes of a key: text, in which `yes` has become `true`.
pub fn name(key: Node<'_>) -> Text {
    key.key(Typing::Heat).as_text().cloned().unwrap_or_default()
}

/// A scalar as it is spelt, to be looked up among fixed words. A list or a map is none of them.
pub fn word<'d>(node: Node<'d>) -> &'d str {
    node.text().map_or("", Text::as_str)
}

/// A description, which Heat takes in any shape.
pub fn prose(node: Option<Node<'_>>) -> Option<Text> {
    node.filter(|node| !node.is_null()).map(|node| python::str(&node.to_value(Typing::Heat)))
}

/// What is wrong with a document that parsed.
pub fn yaml_faults(document: &Document) -> Vec<Diagnostic> {
    document
        .repeated_keys(Severity::Warning)
        .chain(document.faults(Typing::Heat))
        .chain(document.beyond_pyyaml())
        .collect()
}

/// Reads the top level of a file. Heat takes each of the `lax` sections for absent if it is empty, as `[]` is,
/// whatever its shape.
pub fn sections<'d, 'n>(
    table: &Table<Version>,
    version: Version,
    root: Node<'d>,
    lax: impl IntoIterator<Item = &'n str>,
    out: &mut Vec<Diagnostic>,
) -> Fields<'d> {
    let mut found = Vec::new();
    let fields = grammar::read(table, version, Span::start_of(root.span().file), root, &mut found);
    let misshapen = lax.into_iter().filter(|name| fields.is_broken(name)).filter_map(|name| root.get(name));
    let spared = Vec::from_iter(misshapen.filter(|section| is_empty(*section)).map(Node::span));
    out.extend(found.into_iter().filter(|fault| !spared.contains(&fault.span)));
    fields
}

/// Whether what a section declares is lost to a fault.
pub fn is_lost(fields: &Fields<'_>, root: Node<'_>, section: &str) -> bool {
    fields.is_broken(section) && !root.get(section).is_some_and(is_empty)
}

fn is_empty(node: Node<'_>) -> bool {
    !python::truthy(&node.to_value(Typing::Heat))
}

/// Reports each of these optional keynames that has no value, which Heat refuses.
pub fn refuse_empty<'r>(
    rows: impl IntoIterator<Item = &'r Keyname<Version>>,
    entity: Node<'_>,
    out: &mut Vec<Diagnostic>,
) {
    for row in rows.into_iter().filter(|row| row.presence == Presence::Optional) {
        if let Some((key, _)) = entity.entry(row.name).filter(|(_, value)| value.is_null()) {
            let error = Diagnostic::error(Code::WrongShape, key.span(), format!("`{}` has no value", row.name));
            out.push(error.help(format!("give it {}, or remove it", row.shape.described())));
        }
    }
}
