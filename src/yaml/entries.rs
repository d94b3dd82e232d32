//! Settles a map's entries as PyYAML does: `<<` brings in other maps' entries, and of two equal keys the later one
//! stands at the earlier one's place.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Document, Node, NodeId, Shape, scalar};
use crate::diag::{Code, Diagnostic};

/// Up to this many keys, comparing each with each is faster than hashing them.
const FEW_KEYS: usize = 12;

#[derive(PartialEq, Eq, Hash)]
enum Identity<'d> {
    /// `1` and `'1'` are different keys.
    Scalar {
        text: &'d str,
        is_text: bool,
    },
    Collection(NodeId),
}

fn identity(key: Node<'_>) -> Identity<'_> {
    match key.text() {
        Some(text) => Identity::Scalar { text, is_text: !key.is_plain() || scalar::core(text).is_none() },
        None => Identity::Collection(key.id()),
    }
}

fn is_merge(key: Node<'_>) -> bool {
    key.text().is_some_and(|text| text == "<<") && key.is_plain()
}

/// Appends the entries that `written` comes to, keys and values in turn, to the document's children.
pub(super) fn settle(document: &mut Document, written: &[NodeId]) -> Result<(), Box<Diagnostic>> {
    let (pairs, _) = written.as_chunks();
    if is_evidently_settled(document, pairs) {
        document.children.extend_from_slice(written);
        return Ok(());
    }
    let mut own = IndexMap::with_capacity_and_hasher(pairs.len(), FxBuildHasher);
    let (mut merged, mut duplicates) = (Vec::new(), Vec::new());
    for &[key, value] in pairs {
        let node = document.node(key);
        if is_merge(node) {
            merged.extend(merged_entries(document.node(value))?);
            continue;
        }
        let (first, pair) = own.entry(identity(node)).or_insert((node, [key, value]));
        if *pair != [key, value] {
            *pair = [key, value];
            duplicates.extend(node.text().map(|text| (node.span(), first.span(), text.clone())));
        }
    }
    let own = own.into_values().map(|(_, pair)| pair);
    let settled =
        if merged.is_empty() { own.collect() } else { last_of_each(document, merged.iter().copied().chain(own)) };
    for [_, value] in merged {
        document.share(value);
    }
    let collection_keys = pairs.iter().map(|&[key, _]| key).filter(|&key| document.node(key).text().is_none());
    document.collection_keys.extend(collection_keys.collect::<Vec<_>>());
    document.duplicates.append(&mut duplicates);
    document.children.extend_from_slice(settled.as_flattened());
    Ok(())
}

fn is_evidently_settled(document: &Document, pairs: &[[NodeId; 2]]) -> bool {
    let mut seen = [""; FEW_KEYS];
    pairs.len() <= FEW_KEYS
        && pairs.iter().enumerate().all(|(index, &[key, _])| {
            let Some(text) = document.node(key).text() else { return false };
            seen[index] = text;
            text != "<<" && !seen[..index].contains(&text.as_str())
        })
}

fn last_of_each(document: &Document, pairs: impl Iterator<Item = [NodeId; 2]>) -> Vec<[NodeId; 2]> {
    let by_key: IndexMap<_, _, FxBuildHasher> = pairs.map(|pair| (identity(document.node(pair[0])), pair)).collect();
    by_key.into_values().collect()
}

/// The weakest come first: in a list of maps, the earlier map wins.
fn merged_entries(value: Node<'_>) -> Result<Vec<[NodeId; 2]>, Box<Diagnostic>> {
    let sources: Vec<_> = if value.shape() == Shape::List { value.items().rev().collect() } else { vec![value] };
    if let Some(wrong) = sources.iter().find(|source| source.shape() != Shape::Map) {
        let message = format!("`<<` merges a map or a list of maps, but this is {}", wrong.described());
        return Err(Box::new(Diagnostic::error(Code::YamlSyntax, wrong.span(), message)));
    }
    Ok(sources.into_iter().flat_map(Node::entries).map(|(key, value)| [key.id(), value.id()]).collect())
}

impl Document {
    /// Notes that a node has gained a further parent.
    pub(super) fn share(&mut self, id: NodeId) {
        if self.node(id).shape() != Shape::Scalar {
            self.shared.entry(id).or_default();
        }
    }
}
