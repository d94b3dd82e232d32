//! As much of `substitution_mappings` as a service's own nodes depend on.

use rustc_hash::FxHashSet;

use crate::base::value::Text;
use crate::front::tosca::grammar::{pair, text};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

/// The long notation of 1.x puts a mapping under a keyname.
pub fn unwrapped(body: Node<'_>) -> Node<'_> {
    body.get("mapping").unwrap_or(body)
}

/// The requirements that a service's mappings name, each after its node.
pub(super) fn mapped_requirements(service: &Fields<'_>) -> FxHashSet<(Text, Text)> {
    let section = service.get("substitution_mappings").and_then(|mappings| mappings.get("requirements"));
    let entries = section.into_iter().flat_map(|all| all.entries().chain(all.items().filter_map(Node::single)));
    let lists = entries.map(|(_, body)| unwrapped(body)).flat_map(|body| body.items().chain([body]));
    lists.filter_map(pair).map(|(node, name)| (text(node), text(name))).collect()
}
