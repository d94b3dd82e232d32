//! Run-time facts: what `--state` reports, and what earlier runs have left in the IR.

use super::Evaluator;
use super::facts::{Mention, NODE, NODES};
use super::scope::{InstanceId, NodeId, NodeIndex, Owner};
use crate::base::diag::{Code, Diagnostic, did_you_mean};
use crate::base::source::Span;
use crate::base::value::{Entries, Kind, Text, Value};
use crate::ir::{Behaviour, NeededFact};

impl Evaluator<'_, '_> {
    fn reported(&self, node: NodeId) -> Option<&Value> {
        self[node.instance].state.field(&self.node_name(node))
    }

    fn recorded(&self, node: NodeId) -> Option<&Value> {
        self[node].state.as_ref()?.expr.as_known()
    }

    pub(super) fn fact(&self, node: NodeId, path: &[Text]) -> Option<Value> {
        [self.reported(node), self.recorded(node)]
            .into_iter()
            .flatten()
            .find_map(|facts| path.iter().try_fold(facts, |value, step| value.field(step)))
            .cloned()
    }

    /// A fact, which is noted as awaited if it is not there.
    pub(super) fn await_fact(&mut self, node: NodeId, path: Vec<Text>) -> Option<Value> {
        if let Some(found) = self.fact(node, &path) {
            return Some(found);
        }
        let fact = NeededFact { unit: self.path_to(node.instance), node: self.node_name(node), path };
        self.note_awaited(&fact);
        if node.index != NodeIndex::PROTOTYPE {
            self.note.awaited.push(fact);
        }
        None
    }

    /// A fact, or else an unknown that waits for just that.
    pub(super) fn fact_or_unknown(&mut self, node: NodeId, path: Vec<Text>, kind: Kind) -> Value {
        self.labelled(None, |this| this.await_fact(node, path).unwrap_or(Value::unknown(kind)))
    }

    /// The state for the unit that is nested in a node.
    pub(super) fn nested_state(&self, node: NodeId) -> Value {
        self.reported(node).and_then(|facts| facts.field(NODES)).cloned().unwrap_or_default()
    }

    /// All that is known of a node itself, for the IR to keep.
    pub(super) fn facts_to_keep(&self, node: NodeId) -> Option<Value> {
        let reported = self.reported(node).and_then(Value::as_map).into_iter().flat_map(|facts| facts.iter());
        let own: Entries = reported
            .filter(|(key, _)| key.as_str() != Some(NODES))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        let recorded = self.recorded(node);
        if own.is_empty() { recorded.cloned() } else { Some(NODE.merge(recorded.unwrap_or(&Value::Null), &own.into())) }
    }

    /// Warns of each node in the state that the program does not have, as its facts would be lost in silence.
    pub(super) fn check_state_names(&mut self) {
        for Mention { unit: path, name, at, attributes } in self.setting.state.named.clone() {
            let step = |instance: InstanceId, name: &Text| {
                let node = instance.node(NodeIndex::named(&self[instance].unit, name)?);
                // A scaling group may well have grown.
                self[instance]
                    .expansions
                    .get(&node.index)
                    .filter(|_| self[node].behaviour != Behaviour::ScalingGroup)?
                    .instance
            };
            let Some(instance) = path.iter().try_fold(InstanceId::ROOT, step) else { continue };
            let unit = self.unit(instance);
            if let Some(index) = NodeIndex::named(&unit, &name) {
                self.check_attribute_names(instance.node(index), &attributes);
            } else {
                let warning = Diagnostic::warning(
                    Code::BadState,
                    at,
                    format!("no node is named `{name}`, so its state is not used"),
                );
                let nearest = self.session.sink.suggest(&name, unit.nodes.keys());
                self.report(instance.scope(Owner::Unit), warning.help_if(nearest));
            }
        }
    }

    /// A deployer may report more than a type declares, so only what looks like a slip for a declared name warns.
    fn check_attribute_names(&mut self, node: NodeId, reported: &[(Text, Span)]) {
        let Some(info) = self.session.catalog.types.get(self[node].provider_or_type()) else { return };
        let is_declared = |name: &Text| info.attributes.contains_key(name) || info.properties.contains_key(name);
        let unreported = || info.attributes.keys().filter(|name| reported.iter().all(|(other, _)| other != *name));
        let slips = reported.iter().filter(|(name, _)| !is_declared(name)).filter_map(|(name, at)| {
            let message = format!("`{}` has no attribute `{name}`", self.node_name(node));
            Some(Diagnostic::warning(Code::BadState, *at, message).help(did_you_mean(name, unreported())?))
        });
        Vec::from_iter(slips).into_iter().for_each(|warning| self.report(node.scope(), warning));
    }
}
