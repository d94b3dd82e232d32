//! The files of `--state`, checked and merged. Evaluates nothing.

mod form;
mod outputs;

use form::STATE;
pub use form::{INSTANCES, NODE, NODES};
pub use outputs::with;
use rustc_hash::FxHashMap;

use crate::base::address::{Address, Step};
use crate::base::diag::{Code, Diagnostic, Sink, message};
use crate::base::source::Span;
use crate::base::value::{Text, Value};
use crate::eval::place::descend;
use crate::ir::Unit;
use crate::syntax::yaml;

#[derive(Default)]
pub struct State {
    merged: Value,
    pub(super) named: Vec<Mention>,
}

/// A node that the state names.
#[derive(Clone)]
pub(super) struct Mention {
    /// The nodes that lead to its unit.
    pub unit: Vec<Text>,
    pub name: Text,
    pub at: Span,
    pub attributes: Vec<(Text, Span)>,
}

impl State {
    /// Checks one more file about `unit`, and lets its facts win over the earlier ones.
    pub fn add(&mut self, root: yaml::Node<'_>, unit: &Unit, sink: &mut Sink) {
        if root.is_null() {
            let error = Diagnostic::error(Code::BadState, root.span(), "the state is empty");
            return sink.push(error.help("write `{}` if there is nothing to report"));
        }
        self.note_names(root, &mut Vec::new());
        if let Some(nodes) = STATE.read(root, sink).field(NODES) {
            let facts = Value::map([(NODES, outputs::with_mapped_attributes(unit, nodes))]);
            refuse_changes(&facts, root, (unit, &Value::Null), &Address::default(), sink);
            self.merged = STATE.merge(&self.merged, &facts);
        }
    }

    fn note_names(&mut self, facts: yaml::Node<'_>, path: &mut Vec<Text>) {
        for (key, facts) in facts.get(NODES).into_iter().flat_map(yaml::Node::entries) {
            let name = key.text().cloned().unwrap_or_default();
            let instances = facts.get(INSTANCES).into_iter();
            let of_instances = instances.flat_map(|all| all.items().chain(all.entries().map(|(_, one)| one)));
            let parts = Vec::from_iter(std::iter::once(facts).chain(of_instances));
            let attributes = parts.iter().filter_map(|part| part.get("attributes")).flat_map(yaml::Node::entries);
            let attributes = attributes.filter_map(|(key, _)| Some((key.text()?.clone(), key.span()))).collect();
            self.named.push(Mention { unit: path.clone(), name: name.clone(), at: key.span(), attributes });
            path.push(name);
            parts.into_iter().for_each(|part| self.note_names(part, path));
            path.pop();
        }
    }

    pub(super) fn nodes(&self) -> Value {
        self.merged.field(NODES).cloned().unwrap_or_default()
    }
}

/// What an earlier run has folded from a fact cannot be taken back. `written` is the place of `facts`, or one around it.
///
/// Inside an instance, `own` is what the IR has of that one. It lies over what `unit` has of all.
fn refuse_changes(facts: &Value, written: yaml::Node<'_>, (unit, own): (&Unit, &Value), at: &Address, sink: &mut Sink) {
    let places: FxHashMap<_, _> = (written.get(NODES).into_iter().flat_map(yaml::Node::entries))
        .filter_map(|(key, place)| Some((key.text()?, place)))
        .collect();
    for (name, facts) in outputs::entries(facts.field(NODES)) {
        let Some(node) = unit.nodes.get(name) else { continue };
        let written = places.get(name).copied().unwrap_or(written);
        let recorded = node.state.as_ref().and_then(|slot| slot.expr.as_known()).unwrap_or(&Value::Null);
        let own = own.field(NODES).and_then(|nodes| nodes.field(name)).unwrap_or(&Value::Null);
        let is_overlaid =
            |path: &Vec<Value>| outputs::follow(own, &Vec::from_iter(path.iter().rev().cloned())).is_some();
        for change in NODE.changes(facts, recorded).into_iter().filter(|path| !is_overlaid(path)) {
            let steps = Vec::from_iter(change.iter().rev().map(Value::to_string));
            let fact = format!("{}.{}", at.join(name), steps.join("."));
            let message = message!("the IR has another value for `{fact}`, and keeps what was folded from that");
            let place = descend(written, written.span(), &change, false);
            let help = "to compute it anew, resolve an IR that does not have this fact yet";
            sink.push(Diagnostic::error(Code::BadState, place, message).help(help));
        }
        if let Some(nested) = &node.nested {
            refuse_changes(facts, written, (nested, own), &at.join(name), sink);
            for (index, facts) in outputs::entries(facts.field(INSTANCES)) {
                let own = recorded.field(INSTANCES).and_then(|all| all.field(index)).unwrap_or(&Value::Null);
                let step = Step { node: name.clone(), index: index.parse().ok() };
                refuse_changes(
                    facts,
                    written,
                    (nested, own),
                    &at.steps().iter().cloned().chain([step]).collect(),
                    sink,
                );
            }
        }
    }
}
