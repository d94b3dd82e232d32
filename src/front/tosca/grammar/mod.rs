//! What TOSCA is: its versions, keynames and functions, and the plain readings of a part of a file.
//!
//! It opens no file and looks no name up.

pub mod category;
pub mod details;
pub mod feature;
pub mod functions;
pub mod interface;
pub mod tables;
pub mod version;

use crate::base::value::{Kind, Text, Value};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::{Node, Shape, Typing};

/// A scalar as it is spelt; empty for anything else.
pub fn text(node: Node<'_>) -> Text {
    node.text().cloned().unwrap_or_default()
}

/// The scalars among some nodes.
pub fn texts<'d>(nodes: impl Iterator<Item = Node<'d>>) -> Vec<Text> {
    nodes.filter_map(Node::text).cloned().collect()
}

/// A part of a file as it is written.
pub fn written(node: Node<'_>) -> Value {
    node.to_value(Typing::Tosca)
}

/// What the last layer that has the keyname says.
pub fn last<'d>(layers: &[Fields<'d>], keyname: &str) -> Option<Node<'d>> {
    layers.iter().rev().find_map(|layer| layer.get(keyname))
}

/// A boolean as YAML 1.1 spells them, which takes in those of 1.2; or `true` or `false` in quotes.
pub fn flag(node: Node<'_>) -> Option<bool> {
    node.scalar(Typing::Heat).as_bool().or_else(|| Kind::Boolean.spelt_by(node.text()?)?.as_bool())
}

pub fn is_set(fields: &Fields<'_>, keyname: &str) -> bool {
    fields.get(keyname).and_then(flag) == Some(true)
}

pub fn pair(list: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    if let [first, second] = list.items().collect::<Vec<_>>()[..] { Some((first, second)) } else { None }
}

/// The items of a list. Where a dialect lets one item stand for the list, that item.
pub fn one_or_more(node: Option<Node<'_>>) -> impl Iterator<Item = Node<'_>> + Clone {
    node.into_iter().flat_map(|it| it.items().chain(Some(it).filter(|it| it.shape() != Shape::List && !it.is_null())))
}
