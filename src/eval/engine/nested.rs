//! Expands the unit behind a node: a nested template, a group's members, or a substituting service.
//!
//! Where open inputs choose the files, a second tree of instances, the shadow, tells what their defaults choose.
//! `resolve` can only reuse the units that the IR holds, so it refuses values that choose others.

use std::sync::Arc;

use super::instances::Instance;
use super::ledger::Key;
use super::scope::{InstanceId, NodeId, NodeIndex, Owner};
use super::slot::Subject;
use super::{Evaluator, control, ledger, report, secrets, state};
use crate::base::diag::{Code, Diagnostic, message};
use crate::base::limits::Limit;
use crate::base::source::FileId;
use crate::base::value::{Text, Value};
use crate::ir::{Behaviour, Unit};
use crate::session::Site;

/// Nothing if the unit has no such output.
pub fn output(ev: &mut Evaluator, instance: InstanceId, name: &str) -> Option<Value> {
    let unit = ev.unit(instance);
    let output = unit.outputs.get(name)?;
    let scope = instance.scope(Owner::Unit);
    Some(match output.condition.as_ref().map_or(Some(true), |condition| control::decide(ev, instance, condition)) {
        Some(true) => ev.force(scope, &output.value, Subject("output", name)),
        Some(false) => Value::Null,
        None => {
            if ev.terms.is_some() {
                ev.force(scope, &output.value, Subject("output", name));
            }
            Value::UNKNOWN
        }
    })
}

#[derive(Clone, Default)]
pub struct Expansion {
    pub instance: Option<InstanceId>,
    /// Whether a group's members cannot be told yet.
    pub size_is_open: bool,
    /// The member types, or the one service, that only defaults have chosen.
    pub assumed: Option<Vec<Text>>,
    /// An error that an undecided node must keep.
    pub fault: Option<Box<Diagnostic>>,
}

pub fn expand_once(ev: &mut Evaluator, node: NodeId) -> Expansion {
    let behaviour = ev[node].behaviour;
    if matches!(behaviour, Behaviour::Runtime | Behaviour::Value | Behaviour::None) && ev[node].substitution.is_none() {
        return Expansion::default();
    }
    let key = (node.index, node.copy);
    if let Some(expansion) = ev[node.instance].expansions.get(&key).cloned() {
        if expansion.size_is_open {
            ledger::recall(ev, || Key::Expansion(node));
        }
        return expansion;
    }
    // A node whose expansion reads its own attributes finds them unknown.
    ev[node.instance].expansions.insert(key, Expansion::default());
    let expand = |ev: &mut Evaluator| match node.copy {
        Some(_) => expand_copy(ev, node),
        None => ev.semantics.expand(ev, node),
    };
    let expand = |ev: &mut Evaluator| ev.afresh(|ev| ledger::tracked(ev, || Key::Expansion(node), expand));
    let expansion = super::waits::for_all_readers(ev, expand);
    ev[node.instance].expansions.insert(key, expansion.clone());
    expansion
}

/// An IR holds one unit for all instances of a node, so each gets a use of that same unit.
fn expand_copy(ev: &mut Evaluator, node: NodeId) -> Expansion {
    let shared = expand_once(ev, node.template());
    let instance = shared.instance.and_then(|all| instantiate(ev, node, ev.unit(all), ev[all].file.clone()));
    Expansion { instance, ..shared }
}

pub fn instantiate_root(ev: &mut Evaluator, unit: Arc<Unit>, shadow: bool) -> InstanceId {
    let (file, unit) =
        (ev.session.sources.ir_name(FileId::ENTRY).into(), secrets::with_secret_literals(ev, None, unit));
    ev.memo.expect(unit.nodes.len() + 1);
    let mut root = Instance::new(unit, Some(file), ev.setting.state.nodes());
    root.shadow = shadow;
    ev.instances.add(root)
}

/// The unit of a file that a node nests: from the front end, or else as the IR holds it.
pub fn unit_of_file(ev: &mut Evaluator, node: NodeId, file: &Text) -> Option<Arc<Unit>> {
    let (at, path) = (ev[node].at, ev.instances.address(node).names());
    match &mut ev.setting.expand {
        Some(expand) if !ev.budget.is_exhausted() => Some(expand.unit(ev.session, file, Site { path: &path, at })),
        _ => ev[node].nested.clone(),
    }
}

pub fn instantiate(ev: &mut Evaluator, node: NodeId, unit: Arc<Unit>, file: Option<Text>) -> Option<InstanceId> {
    let at = ev[node].at;
    let unit = secrets::with_secret_literals(ev, Some(node), unit);
    let parts = ev.budget.add_parts(unit.nodes.len() + unit.inputs.len() + unit.outputs.len());
    let (depth, units) = (ev.instances.parents(node.instance).count() as u64 + 1, ev.instances.iter().len() as u64);
    let allowed = ev.within(Limit::Nesting, depth, at)
        && ev.within(Limit::Units, units, at)
        && ev.within(Limit::NestedParts, parts, at);
    let mut instance = Instance::new(unit, file, state::nested_state(ev, node));
    (instance.parent, instance.shadow) = (Some(node), ev[node.instance].shadow);
    instance.tentative = report::is_tentative(ev, node.scope());
    allowed.then(|| ev.instances.add(instance))
}

/// A node's twin in the tree that has its defaults bound.
pub fn shadow_of(ev: &mut Evaluator, node: NodeId) -> Option<NodeId> {
    if ev.is_resolving() || ev[node.instance].shadow {
        return None;
    }
    let instance = match (ev[node.instance].parent, ev.instances.shadow_root()) {
        (Some(parent), _) => shadow_of(ev, parent).and_then(|parent| expand_once(ev, parent).instance)?,
        (None, Some(root)) => root,
        (None, None) => instantiate_root(ev, ev.unit(node.instance), true),
    };
    let unit = &ev[instance].unit;
    let any_member = || unit.member.as_ref().map(|_| NodeIndex::PROTOTYPE).or_else(|| NodeIndex::all(unit).next());
    let index = if node.index == NodeIndex::PROTOTYPE {
        any_member()
    } else {
        NodeIndex::named(unit, &ev.instances.name(node))
    };
    index.map(|index| NodeId { instance, index, copy: node.copy })
}

pub fn refuse_choice(ev: &mut Evaluator, node: NodeId) -> Expansion {
    let name = ev.instances.name(node);
    let message = message!("with these inputs, `{name}` needs other files than the IR was compiled from");
    let error = Diagnostic::error(Code::BrokenAssumption, ev[node].at, message).help("give these inputs to `compile`");
    Expansion { fault: Some(Box::new(error)), ..Expansion::default() }
}

pub fn warn_unexpanded(ev: &mut Evaluator, node: NodeId) -> Expansion {
    let name = ev.instances.name(node);
    let message = message!("`{name}` is not expanded, as what it holds depends on values that are not known yet");
    let warning = Diagnostic::warning(Code::UnexpandedNode, ev[node].at, message)
        .help("give the inputs that choose its files at `compile`, or give them defaults");
    ev.report(node.scope(), warning);
    Expansion::default()
}
