//! Run-time facts: what `--state` reports, and what earlier runs have left in the IR.

use super::Evaluator;
use super::scope::{InstanceId, NodeId, NodeIndex, Owner};
use crate::diag::{Code, Diagnostic, did_you_mean, listed};
use crate::program::{Behaviour, Expr, NeededFact};
use crate::session::Session;
use crate::source::Span;
use crate::value::{Entries, Kind, Text, Value};
use crate::yaml::{self, Dialect, Shape};

const NODES: &str = "nodes";
/// What may be reported of a node, and the shape of each; none for any value.
const FACTS: &[(&str, Option<Shape>)] = &[
    ("id", None),
    ("attributes", Some(Shape::Map)),
    ("capabilities", Some(Shape::Map)),
    ("relationships", Some(Shape::Map)),
    ("operations", Some(Shape::Map)),
    ("artifacts", Some(Shape::Map)),
    ("inputs", Some(Shape::Map)),
    ("instances", Some(Shape::List)),
    (NODES, Some(Shape::Map)),
];

/// The files of `--state`, merged.
#[derive(Default)]
pub struct State {
    merged: Value,
    /// Each node that is named, by the path to its unit.
    named: Vec<(Vec<Text>, Text, Span)>,
}

impl State {
    /// Checks one more file's shape, and lets its facts win over the earlier ones.
    pub fn add(&mut self, session: &mut Session<'_>, root: yaml::Node<'_>) {
        self.check_facts(session, root, &[(NODES, Some(Shape::Map))], &mut Vec::new());
        self.merged = merge(&self.merged, &root.to_value(Dialect::Tosca));
    }

    fn check_facts(
        &mut self,
        session: &mut Session<'_>,
        facts: yaml::Node<'_>,
        allowed: &[(&str, Option<Shape>)],
        path: &mut Vec<Text>,
    ) {
        let names = || allowed.iter().map(|(name, _)| name);
        if facts.shape() != Shape::Map {
            let message = format!("state must be a map of {} here, but this is {}", listed(names()), facts.described());
            session.sink.push(Diagnostic::error(Code::BadState, facts.span(), message));
        }
        for (key, value) in facts.entries() {
            let name = key.text().map_or("", Text::as_str);
            match allowed.iter().find(|(other, _)| *other == name) {
                None => session.sink.push(
                    Diagnostic::error(Code::BadState, key.span(), format!("state has no `{name}` here"))
                        .help(format!("it takes {}", listed(names())))
                        .help_if(did_you_mean(name, names())),
                ),
                Some((_, Some(shape))) if *shape != value.shape() => {
                    let wanted = if *shape == Shape::Map { "a map" } else { "a list" };
                    let message = format!("`{name}` must be {wanted}, but is {}", value.described());
                    session.sink.push(Diagnostic::error(Code::BadState, value.span(), message));
                }
                Some(_) if name == NODES => self.check_nodes(session, value, path),
                Some(_) => {}
            }
        }
    }

    fn check_nodes(&mut self, session: &mut Session<'_>, nodes: yaml::Node<'_>, path: &mut Vec<Text>) {
        for (key, facts) in nodes.entries() {
            let name = key.text().cloned().unwrap_or_default();
            self.named.push((path.clone(), name.clone(), key.span()));
            path.push(name);
            self.check_facts(session, facts, FACTS, path);
            path.pop();
        }
    }

    pub(super) fn nodes(&self) -> Value {
        self.merged.field(NODES).cloned().unwrap_or_default()
    }
}

/// Merges the maps that group facts. An attribute's value is replaced as a whole.
fn merge(old: &Value, new: &Value) -> Value {
    let (Some(old), Some(new)) = (old.as_map(), new.as_map()) else { return new.clone() };
    let mut merged = Entries::clone(old);
    for (key, later) in new.iter() {
        let value = match (merged.get(key), later.as_map()) {
            (Some(Value::Map(earlier)), Some(later)) if key.as_str() == Some("attributes") => {
                Value::map(earlier.iter().chain(later.iter()).map(|(name, value)| (name.clone(), value.clone())))
            }
            (Some(earlier), _) => merge(earlier, later),
            (None, _) => later.clone(),
        };
        merged.insert(key.clone(), value);
    }
    merged.into()
}

fn follow<'v>(facts: &'v Value, path: &[Text]) -> Option<&'v Value> {
    path.iter().try_fold(facts, |value, step| match value.as_list() {
        Some(items) => items.get(step.parse::<usize>().ok()?),
        None => value.field(step),
    })
}

impl Evaluator<'_, '_> {
    fn reported(&self, node: NodeId) -> Option<&Value> {
        self[node.instance].state.field(&self.node_name(node))
    }

    fn recorded(&self, node: NodeId) -> Option<&Value> {
        match &self[node].state.as_ref()?.expr {
            Expr::Const(facts) | Expr::Secret(facts) => Some(facts),
            _ => None,
        }
    }

    pub(super) fn fact(&self, node: NodeId, path: &[Text]) -> Option<Value> {
        [self.reported(node), self.recorded(node)].into_iter().flatten().find_map(|facts| follow(facts, path)).cloned()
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
        if own.is_empty() { recorded.cloned() } else { Some(merge(recorded.unwrap_or(&Value::Null), &own.into())) }
    }

    /// Warns of each node in the state that the program does not have, as its facts would be lost in silence.
    pub(super) fn check_state_names(&mut self) {
        for (path, name, at) in std::mem::take(&mut self.setting.state.named) {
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
            if !unit.nodes.contains_key(&name) {
                let warning = Diagnostic::warning(
                    Code::BadState,
                    at,
                    format!("no node is named `{name}`, so its state is not used"),
                );
                self.report(instance.scope(Owner::Unit), warning.help_if(did_you_mean(&name, unit.nodes.keys())));
            }
        }
    }
}
