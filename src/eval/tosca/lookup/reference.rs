//! Makes a node wait for the nodes whose attributes it reads, directly or through properties.
//!
//! A call runs only once, whoever reads its value. So each notes the nodes that it has read, for those that read it.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::base::value::Value;
use crate::base::work;
use crate::eval::engine::scope::{NodeId, Owner, Scope};
use crate::eval::engine::{Evaluator, references};
use crate::ir::{Call, Expr};

/// By the scope and the address of each call that has read an attribute in its own unit.
#[derive(Default)]
struct Readings(FxHashMap<(Scope, usize), Reading>);

/// Nodes, each with the undecided conditions under which it is read.
#[derive(Default)]
struct Sources(IndexMap<NodeId, Vec<Expr>, FxBuildHasher>);

impl Sources {
    /// A node that is read in two places counts whatever their conditions.
    fn add(&mut self, others: &Self) {
        for (node, conditions) in &others.0 {
            self.0.entry(*node).and_modify(Vec::clear).or_insert_with(|| conditions.clone());
        }
    }
}

struct Reading {
    nodes: Sources,
    /// The part of a property that the call stands for, if it is no more than that.
    origin: Option<(Scope, Expr)>,
}

impl Readings {
    fn of(&self, scope: Scope, call: &Call) -> Option<&Reading> {
        self.0.get(&key(scope, call))
    }

    /// Adds the nodes that `expr` has read, and tells how many of its parts that took.
    fn gather(&self, scope: Scope, expr: &Expr, nodes: &mut Sources) -> u64 {
        if let Some(reading) = expr.as_call().and_then(|call| self.of(scope, call)) {
            nodes.add(&reading.nodes);
        }
        let mut gather = |part| self.gather(scope, part, nodes);
        1 + match expr {
            Expr::Const(_) | Expr::Secret(_) => 0,
            Expr::List(items) => items.iter().map(gather).sum(),
            Expr::Map(entries) => entries.iter().map(|(key, value)| gather(key) + gather(value)).sum(),
            Expr::Call(call) => call.args.iter().map(gather).sum(),
        }
    }
}

fn key(scope: Scope, call: &Call) -> (Scope, usize) {
    (scope, std::ptr::from_ref(call).addr())
}

/// Notes that a call in `scope` reads an attribute of `holder`, or the output of one of its operations.
pub fn refer_across(ev: &mut Evaluator, scope: Scope, holder: Scope, call: &Call) {
    let nodes = Sources(holder.node().into_iter().map(|node| (node.template(), Vec::new())).collect());
    note_reading(ev, scope, call, Reading { nodes, origin: None });
}

/// Notes that a call in `scope` has read a property, which is `expr` in `holder`, by its arguments from `next` on.
pub fn refer_through(ev: &mut Evaluator, scope: Scope, call: &Call, property: (Scope, &Expr), mut next: usize) {
    let readings = &*ev[scope.instance].notes::<Readings>();
    if readings.0.is_empty() {
        return;
    }
    let (mut holder, mut expr) = property;
    // A computed step counts as all that it might choose, so the edges do not depend on when it is known.
    while let Some(step) = call.args.get(next).and_then(Expr::as_const) {
        if let Some(part) = literal_part(expr, step) {
            (expr, next) = (part, next + 1);
        } else if let Some(origin) = expr.as_call().and_then(|it| readings.of(holder, it)?.origin.as_ref()) {
            (holder, expr) = (origin.0, &origin.1);
        } else {
            break;
        }
    }
    // A step that a literal lacks reads an unset field.
    let is_literal = matches!(expr, Expr::Map(entries) if entries.iter().all(|(key, _)| !key.has_calls()));
    if is_literal && call.args.get(next).and_then(Expr::as_const).is_some() {
        return;
    }
    let mut nodes = Sources::default();
    let parts = readings.gather(holder, expr, &mut nodes);
    let origin = (next >= call.args.len()).then(|| (holder, expr.clone()));
    ev.budget.owe(parts + work::PART * nodes.0.len() as u64);
    note_reading(ev, scope, call, Reading { nodes, origin });
}

/// No edge crosses a unit's border: there the node around the unit waits.
fn note_reading(ev: &mut Evaluator, scope: Scope, call: &Call, mut reading: Reading) {
    reading.nodes.0.retain(|node, _| node.instance == scope.instance);
    if reading.nodes.0.is_empty() || matches!(scope.owner, Owner::Candidate(..)) || ev.is_live() {
        return;
    }
    let own = ev.frame.guards.len();
    for (&node, conditions) in &mut reading.nodes.0 {
        ev.frame.guards.append(conditions);
        if Some(node) != scope.node().map(NodeId::template) {
            references::refer(ev, scope, node, call.at);
        }
        conditions.clone_from(&ev.frame.guards);
        ev.frame.guards.truncate(own);
    }
    // A path with `ALL` reads several entities.
    let readings = &mut ev[scope.instance].notes::<Readings>().0;
    if let Some(mut earlier) = readings.remove(&key(scope, call)) {
        earlier.nodes.add(&reading.nodes);
        reading = Reading { nodes: earlier.nodes, origin: None };
    }
    readings.insert(key(scope, call), reading);
}

/// Notes that a call gives a list of what it reads, so that it stands for no one property.
pub fn note_listing(ev: &mut Evaluator, scope: Scope, call: &Call) {
    if let Some(reading) = ev[scope.instance].notes::<Readings>().0.get_mut(&key(scope, call)) {
        reading.origin = None;
    }
}

pub fn literal_part<'e>(expr: &'e Expr, step: &Value) -> Option<&'e Expr> {
    match expr {
        Expr::Map(entries) => entries.iter().find(|(key, _)| key.as_const() == Some(step)).map(|(_, value)| value),
        Expr::List(items) => items.get(usize::try_from(step.as_int()?).ok()?),
        _ => None,
    }
}
