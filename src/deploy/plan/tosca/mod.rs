//! What a change does to a TOSCA node that both services have. Only what `deploy` uses counts, and by its value.

mod operations;
mod ties;

use super::Planner;
use super::model::{Action, Reason};
use super::shown::Seen;
use super::walk::{Findings, Pair};
use crate::base::value::Value;
use crate::base::work;
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{NodeId, Owner, Scope};
use crate::eval::engine::slot::Subject;
use crate::ir::{Directive, Named, Slot};
use operations::Stage;

/// A part of a node: its key in the IR, what a difference in it does, and its value.
type Aspect = (&'static str, Action, fn(&mut Evaluator, NodeId) -> Value);

const OF_ANY_NODE: &[Aspect] = &[("type", Action::Replace, |ev, node| (&ev[node].type_name).into())];

const OF_A_SELECTED_NODE: &[Aspect] = &[("node_filter", Action::Replace, selection)];

/// Its properties count only as far as the nodes in its service read them.
const OF_A_SUBSTITUTED_NODE: &[Aspect] = &[CREATION, LATER_OPERATIONS];

const CREATION: Aspect = ("interfaces", Action::Replace, |ev, node| operations::of(ev, node.scope(), Stage::Creation));
const LATER_OPERATIONS: Aspect =
    ("interfaces", Action::Update, |ev, node| operations::of(ev, node.scope(), Stage::Later));

const OF_A_DEPLOYED_NODE: &[Aspect] = &[
    ("artifacts", Action::Replace, operations::artifacts),
    CREATION,
    ("properties", Action::Update, own_properties),
    ("capabilities", Action::Update, capabilities),
    LATER_OPERATIONS,
];

pub fn compare(p: &mut Planner, pair: Pair) -> Findings {
    let is_selected = |ev: &Evaluator, node: NodeId| ev[node].has_directive(Directive::Select);
    let own = match p.new[pair.new].nested {
        Some(_) => OF_A_SUBSTITUTED_NODE,
        None if is_selected(p.old, pair.old) || is_selected(p.new, pair.new) => OF_A_SELECTED_NODE,
        None => OF_A_DEPLOYED_NODE,
    };
    let mut reasons = Vec::new();
    for (key, effect, value) in OF_ANY_NODE.iter().chain(own) {
        let (before, after) =
            (Seen::asked(p.old, |ev| value(ev, pair.old)), Seen::asked(p.new, |ev| value(ev, pair.new)));
        reasons.extend(p.differences(&[key], Some(before), Some(after), *effect).into_iter().map(weighed));
    }
    let host = ties::host(p, pair);
    reasons.extend(host.clone());
    let is_whole = !reasons.is_empty();
    let relationships = ties::compare(p, pair, &mut reasons);
    // The host's requirement need not be named twice.
    reasons.retain(|it| {
        it.effect == Action::Replace || host.as_ref().is_none_or(|host| !host.certain || host.steps != it.steps)
    });
    let only_relationships = (!is_whole).then_some(relationships);
    if !reasons.is_empty() {
        note_outputs(p, pair.new, only_relationships.as_deref());
    }
    Findings { reasons, only_relationships }
}

/// Notes the attributes that the operations of a node set, as they are going to run.
pub fn note_outputs(p: &mut Planner, node: NodeId, only: Option<&[super::model::Relationship]>) {
    let ties =
        ties::of(p.new, node).into_iter().filter(|(key, _)| only.is_none_or(|only| only.binary_search(key).is_ok()));
    let relationships = ties.flat_map(|(_, ties)| ties).map(|tie| tie.scope);
    for scope in relationships.chain(only.is_none().then(|| node.scope())).collect::<Vec<_>>() {
        for (holder, name) in operations::outputs(p.new, scope) {
            p.fates.touch(&p.new.instances.address(holder), &name);
            super::facts::forget_touched(p, holder);
        }
    }
}

/// A file that one compilation did not find may be the same.
fn weighed(reason: Reason) -> Reason {
    let lacks_digest =
        reason.steps.last() == Some(&"sha256".into()) && reason.before.is_some() != reason.after.is_some();
    if lacks_digest {
        Reason { certain: false, ..reason }.noted("one IR was compiled without the file")
    } else {
        reason
    }
}

/// A map of the parts that say something.
fn record<K: Into<Value>>(parts: impl IntoIterator<Item = (K, Value)>) -> Value {
    Value::map(parts.into_iter().filter(|(_, part)| !part.is_null()))
}

/// The slots must lie in the unit of `scope`.
fn values(ev: &mut Evaluator, scope: Scope, slots: &Named<Slot>) -> Value {
    ev.budget.owe(work::PART * slots.len() as u64);
    record(slots.iter().map(|(name, slot)| (name, ev.force(scope, slot, Subject("the value of", name)))))
}

pub fn properties(ev: &mut Evaluator, node: NodeId) -> Seen {
    Seen::asked(ev, |ev| own_properties(ev, node))
}

fn own_properties(ev: &mut Evaluator, node: NodeId) -> Value {
    let unit = ev.unit(node.instance);
    node.index.of(&unit).properties.named().map_or(Value::Null, |slots| values(ev, node.scope(), slots))
}

fn capabilities(ev: &mut Evaluator, node: NodeId) -> Value {
    let unit = ev.unit(node.instance);
    record((0..).zip(&node.index.of(&unit).capabilities).map(|(index, (name, capability))| {
        let properties = values(ev, node.scope().with(Owner::Capability(node.index, index)), &capability.properties);
        (name, record([("type", (&capability.type_name).into()), ("properties", properties)]))
    }))
}

/// Which node is asked for. The filter's test has the inputs that its written form only names.
fn selection(ev: &mut Evaluator, node: NodeId) -> Value {
    let unit = ev.unit(node.instance);
    let written = node.index.of(&unit);
    let test = written.filter.as_ref().map(|test| ev.eval(node.instance.scope(Owner::Trigger), &test.expr));
    if written.has_directive(Directive::Select) { test.unwrap_or(Value::Bool(true)) } else { Value::Null }
}
