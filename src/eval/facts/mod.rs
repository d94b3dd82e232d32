//! The files of `--state`, checked and merged. Evaluates nothing.

mod form;
mod outputs;

pub(super) use form::{NODE, NODES};

use crate::diag::{Code, Diagnostic, Sink};
use crate::program::Unit;
use crate::source::Span;
use crate::value::{Text, Value};
use crate::yaml;
use form::STATE;

#[derive(Default)]
pub struct State {
    merged: Value,
    pub(super) named: Vec<Mention>,
}

/// A node that the state names.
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
        warn_of_changes(root, unit, sink);
        if let Some(nodes) = STATE.read(root, sink).field(NODES) {
            let facts = Value::map([(NODES, outputs::with_mapped_attributes(unit, nodes))]);
            self.merged = STATE.merge(&self.merged, &facts);
        }
    }

    fn note_names(&mut self, facts: yaml::Node<'_>, path: &mut Vec<Text>) {
        for (key, facts) in facts.get(NODES).into_iter().flat_map(yaml::Node::entries) {
            let name = key.text().cloned().unwrap_or_default();
            let attributes = facts.get("attributes").into_iter().flat_map(yaml::Node::entries);
            let attributes = attributes.filter_map(|(key, _)| Some((key.text()?.clone(), key.span()))).collect();
            self.named.push(Mention { unit: path.clone(), name: name.clone(), at: key.span(), attributes });
            path.push(name);
            self.note_names(facts, path);
            path.pop();
        }
    }

    pub(super) fn nodes(&self) -> Value {
        self.merged.field(NODES).cloned().unwrap_or_default()
    }
}

/// What an earlier run has folded from a fact stays, whatever is reported later.
fn warn_of_changes(facts: yaml::Node<'_>, unit: &Unit, sink: &mut Sink) {
    for (key, facts) in facts.get(NODES).into_iter().flat_map(yaml::Node::entries) {
        let Some(node) = key.text().and_then(|name| unit.nodes.get(name)) else { continue };
        let mut changed = Vec::new();
        if let Some(recorded) = node.state.as_ref().and_then(|slot| slot.expr.as_known()) {
            NODE.find_changes(facts, recorded, &mut changed);
        }
        sink.extend(changed.into_iter().map(|at| {
            Diagnostic::warning(Code::BadState, at, "the IR has another value for this, and keeps what came of that")
                .help("to compute it anew, resolve an IR that does not have this fact yet")
        }));
        node.nested.iter().for_each(|nested| warn_of_changes(facts, nested, sink));
    }
}
