//! Finds what a file spells out, also in the parts that evaluation has folded or ruled out.

use crate::syntax::yaml::Node;

/// Visits each entry whose key is text, at any depth, with the map that holds it.
pub fn each_entry<'d>(node: Node<'d>, visit: &mut dyn FnMut(Node<'d>, &'d str, Node<'d>)) {
    for (key, value) in node.entries() {
        match key.text() {
            Some(name) => visit(node, name, value),
            None => each_entry(key, visit),
        }
        each_entry(value, visit);
    }
    node.items().for_each(|item| each_entry(item, visit));
}

/// Visits the argument of each call of a function.
pub fn each_call<'d>(node: Node<'d>, function: &str, mut visit: impl FnMut(Node<'d>)) {
    each_entry(node, &mut |map, name, argument| {
        if map.len() == 1 && name == function {
            visit(argument);
        }
    });
}
