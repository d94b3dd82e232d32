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
    /// Each node that is named, by the path to its unit.
    pub(super) named: Vec<(Vec<Text>, Text, Span)>,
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
            self.merged = STATE.merge(&self.merged, &facts);
        }
    }

    fn note_names(&mut self, facts: yaml::Node<'_>, path: &mut Vec<Text>) {
        for (key, facts) in facts.get(NODES).into_iter().flat_map(yaml::Node::entries) {
            let name = key.text().cloned().unwrap_or_default();
            self.named.push((path.clone(), name.clone(), key.span()));
            path.push(name);
            self.note_names(facts, path);
            path.pop();
        }
    }

    pub(super) fn nodes(&self) -> Value {
        self.merged.field(NODES).cloned().unwrap_or_default()
    }
}
