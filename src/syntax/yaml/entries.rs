//! Settles a map's entries as PyYAML does: `<<` brings in other maps' entries, and of two equal keys the later one
//! stands at the earlier one's place.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Document, Node, NodeId, Shape, Typing, scalar};
use crate::base::diag::{Code, Diagnostic, message};
use crate::base::value::{Value, integer};

/// Up to this many keys, comparing each with each is faster than hashing them.
const FEW_KEYS: usize = 12;

#[derive(PartialEq, Eq, Hash)]
enum Identity<'d> {
    /// `1` and `'1'` are different keys.
    Scalar {
        text: &'d str,
        is_text: bool,
    },
    /// In Heat, a key that is no text. Python takes `1`, `1.0` and `true` for the same.
    Typed(Value),
    Collection(NodeId),
}

fn identity(key: Node<'_>, typing: Typing) -> Identity<'_> {
    let Some(text) = key.text() else { return Identity::Collection(key.id()) };
    if typing == Typing::Tosca {
        return Identity::Scalar { text, is_text: !key.is_plain() || scalar::core(text).is_none() };
    }
    match key.scalar(typing) {
        Value::Str(_) => Identity::Scalar { text, is_text: true },
        Value::Bool(truth) => Identity::Typed(Value::Int(truth.into())),
        Value::Float(number) if number.fract() == 0.0 => {
            Identity::Typed(integer::truncated(number).unwrap_or_default())
        }
        other => Identity::Typed(other),
    }
}

/// Gives an entry the value of a later one with an equal key. The key stays if it is spelt otherwise.
fn replace(document: &Document, entry: &mut [NodeId; 2], [key, value]: [NodeId; 2]) {
    let is_spelt_alike = document.node(entry[0]).text() == document.node(key).text();
    *entry = [if is_spelt_alike { key } else { entry[0] }, value];
}

fn is_merge(key: Node<'_>) -> bool {
    key.text().is_some_and(|text| text == "<<") && key.is_plain()
}

/// Appends the entries that `written` comes to, keys and values in turn, to the document's children.
pub(super) fn settle(document: &mut Document, written: &[NodeId], typing: Typing) -> Result<(), Box<Diagnostic>> {
    let (pairs, _) = written.as_chunks();
    if is_evidently_settled(document, pairs, typing) {
        document.children.extend_from_slice(written);
        return Ok(());
    }
    let mut own = IndexMap::with_capacity_and_hasher(pairs.len(), FxBuildHasher);
    let (mut merged, mut duplicates, mut overridden) = (Vec::new(), Vec::new(), Vec::new());
    for &[key, value] in pairs {
        let node = document.node(key);
        if is_merge(node) {
            merged.extend(merged_entries(document.node(value))?);
            continue;
        }
        let (first, pair) = own.entry(identity(node, typing)).or_insert((node, [key, value]));
        if *pair != [key, value] {
            // A value that is left out has borrowed the span of its key.
            let earlier = document.node(pair[1]);
            overridden.extend(earlier.text().is_none_or(|text| !text.is_empty()).then(|| earlier.span()));
            replace(document, pair, [key, value]);
            duplicates.extend(node.text().map(|text| (node.span(), first.span(), text.clone())));
        }
    }
    let own = own.into_values().map(|(_, pair)| pair);
    let settled = if merged.is_empty() {
        own.collect()
    } else {
        last_of_each(document, merged.iter().copied().chain(own), typing)
    };
    for [_, value] in merged {
        document.share(value);
    }
    let collection_keys = pairs.iter().map(|&[key, _]| key).filter(|&key| document.node(key).text().is_none());
    document.collection_keys.extend(collection_keys.collect::<Vec<_>>());
    document.duplicates.append(&mut duplicates);
    document.overridden.append(&mut overridden);
    document.children.extend_from_slice(settled.as_flattened());
    Ok(())
}

fn is_evidently_settled(document: &Document, pairs: &[[NodeId; 2]], typing: Typing) -> bool {
    let mut seen = [""; FEW_KEYS];
    pairs.len() <= FEW_KEYS
        && pairs.iter().enumerate().all(|(index, &[key, _])| {
            let Some(text) = document.node(key).text() else { return false };
            seen[index] = text;
            let may_be_typed = typing == Typing::Heat && scalar::pyyaml(text).is_some();
            text != "<<" && !may_be_typed && !seen[..index].contains(&text.as_str())
        })
}

fn last_of_each(document: &Document, pairs: impl Iterator<Item = [NodeId; 2]>, typing: Typing) -> Vec<[NodeId; 2]> {
    let mut by_key = IndexMap::with_hasher(FxBuildHasher);
    for pair in pairs {
        replace(document, by_key.entry(identity(document.node(pair[0]), typing)).or_insert(pair), pair);
    }
    by_key.into_values().collect()
}

/// The weakest come first: in a list of maps, the earlier map wins.
fn merged_entries(value: Node<'_>) -> Result<Vec<[NodeId; 2]>, Box<Diagnostic>> {
    let sources: Vec<_> = if value.shape() == Shape::List { value.items().rev().collect() } else { vec![value] };
    if let Some(wrong) = sources.iter().find(|source| source.shape() != Shape::Map) {
        let found = wrong.described();
        let message = message!("`<<` merges a map or a list of maps, but this is {found}");
        return Err(Box::new(Diagnostic::error(Code::YamlSyntax, wrong.span(), message)));
    }
    Ok(sources.into_iter().flat_map(Node::entries).map(|(key, value)| [key.id(), value.id()]).collect())
}

/// Turns a node into the list that Heat makes of it by its tag, if it has such a tag.
pub(super) fn follow_tag(document: &mut Document, id: NodeId) -> Result<(), Box<Diagnostic>> {
    let node = document.node(id);
    match node.tag().map(|tag| tag.as_str()) {
        Some("!!omap" | "!!pairs") => return spell_out_pairs(document, id),
        Some("!!set") if node.shape() == Shape::Map => {
            let keys = Vec::from_iter(node.entries().map(|(key, _)| key.id()));
            let first = document.children.len() as u32;
            document.children.extend(keys);
            let record = &mut document.records[id.0 as usize];
            (record.shape, record.content) = (Shape::List, first..document.children.len() as u32);
        }
        _ => {}
    }
    Ok(())
}

/// Makes each item a list of its key and its value.
fn spell_out_pairs(document: &mut Document, id: NodeId) -> Result<(), Box<Diagnostic>> {
    let list = document.node(id);
    if let Some(item) = list.items().find(|item| item.single().is_none() || item.id() < id) {
        let message = "each item under this tag must be written out as one key with its value";
        return Err(Box::new(Diagnostic::error(Code::YamlSyntax, item.span(), message)));
    }
    for item in Vec::from_iter(list.items().map(Node::id)) {
        document.records[item.0 as usize].shape = Shape::List;
    }
    Ok(())
}

impl Document {
    /// Notes that a node has gained a further parent.
    pub(super) fn share(&mut self, id: NodeId) {
        if self.node(id).shape() != Shape::Scalar {
            self.shared.entry(id).or_default();
        }
    }
}
