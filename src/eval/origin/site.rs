//! The places that a value may come from, and the step from each to its own sources.

use super::hop::{Hop, Kind, Role};
use super::seen::{self, Reach};
use super::{calls, given, written};
use crate::base::source::Span;
use crate::base::value::{Text, Value};
use crate::eval::engine::scope::{InstanceId, NodeId, Owner, Scope};
use crate::eval::engine::slot::Subject;
use crate::eval::engine::{Evaluator, control};
use crate::ir::{Expr, Op, Properties, Slot};

/// A way on from a hop, which is followed only if there is room.
#[derive(Clone)]
pub struct Lead {
    pub role: Role,
    pub label: Text,
    pub site: Site,
    /// The part of the site's value that is wanted.
    pub path: Vec<Value>,
}

#[derive(Clone)]
pub enum Site {
    Held(Box<Held>),
    Input(InstanceId, usize),
    /// The default of that input.
    Default(InstanceId, usize),
    /// An expression, and the place where it is written, or else the nearest one around that.
    Written(Scope, Expr, Span),
    /// What needs no evaluation, with its whole value and its leads.
    Told(Box<Hop>, Vec<Lead>),
}

/// A slot with a name.
#[derive(Clone)]
pub struct Held {
    pub scope: Scope,
    pub slot: Slot,
    pub kind: Kind,
    pub name: Text,
    pub owner: String,
    /// An output's.
    pub condition: Option<Slot>,
    /// For each type that may give it a default: the type's name, and the keys from its body to the definition.
    pub definitions: Vec<(Text, Vec<Text>)>,
}

impl Held {
    pub fn new(ev: &Evaluator, scope: Scope, slot: &Slot, kind: Kind, name: &str) -> Self {
        let (slot, owner) = (slot.clone(), owner_of(ev, scope));
        let definitions = written::definitions(ev, scope, kind, name);
        Self { scope, slot, kind, name: name.into(), owner, condition: None, definitions }
    }
}

impl From<Held> for Site {
    fn from(held: Held) -> Self {
        Self::Held(Box::new(held))
    }
}

impl Site {
    pub fn told(hop: Hop, value: Expr) -> Self {
        Self::Told(Box::new(Hop { value: Some(value), ..hop }), Vec::new())
    }

    pub fn output(ev: &Evaluator, instance: InstanceId, name: &str) -> Option<Self> {
        let output = ev[instance].unit.outputs.get(name)?;
        let held = Held::new(ev, instance.scope(Owner::Unit), &output.value, Kind::Output, name);
        Some(Held { condition: output.condition.clone(), ..held }.into())
    }

    /// A resource's property, with the steps to it: one call may give all of them.
    pub fn property(ev: &Evaluator, node: NodeId, name: &str) -> Option<(Self, Vec<Value>)> {
        Some(match &ev[node].properties {
            Properties::Named(slots) => {
                (Held::new(ev, node.scope(), slots.get(name)?, Kind::Property, name).into(), Vec::new())
            }
            Properties::Whole(slot) => {
                (Held::new(ev, node.scope(), slot, Kind::Setting, "properties").into(), vec![name.into()])
            }
        })
    }

    pub fn lead(self, role: Role, path: &[Value]) -> Lead {
        Lead { role, label: Text::default(), site: self, path: path.to_vec() }
    }
}

impl Lead {
    pub fn labelled(self, label: impl Into<Text>) -> Self {
        Self { label: label.into(), ..self }
    }
}

/// The entity that a scope stands for, such as `app/db.host` for a capability.
fn owner_of(ev: &Evaluator, scope: Scope) -> String {
    let (unit, around) = (&ev[scope.instance].unit, ev.instances.address_of_unit(scope.instance));
    let named = |name: Option<&Text>| name.map(|name| around.join(name).to_string()).unwrap_or_default();
    let node = scope.node().map(|node| ev.instances.address(node)).unwrap_or_default();
    match scope.owner {
        Owner::Node(_) => node.to_string(),
        Owner::Capability(index, position) => {
            let name = index.of(unit).capabilities.keys().nth(position as usize);
            format!("{node}.{}", name.map_or("", Text::as_str))
        }
        Owner::Relationship(index, position) | Owner::Candidate(index, position, _) => {
            format!("{node}.{}", index.of(unit).requirements[position as usize].name)
        }
        Owner::RelationshipTemplate(index) => named(unit.relationship_templates.keys().nth(index as usize)),
        Owner::Group(index) => named(unit.groups.keys().nth(index as usize)),
        Owner::Policy(index) => named(unit.policies.keys().nth(index as usize)),
        Owner::Unit | Owner::Contingent | Owner::Definition | Owner::Trigger => around.to_string(),
    }
}

/// A hop without its links, and the leads for those.
pub struct Opened {
    pub hop: Hop,
    pub leads: Vec<Lead>,
    /// Whether all that goes into it is a secret, whatever else that is known as.
    pub is_hidden: bool,
}

impl Opened {
    pub fn new(hop: Hop, Reach { steps, part, lacks }: Reach, leads: Vec<Lead>) -> Self {
        Self { hop: Hop { path: steps, value: Some(part), lacks, ..hop }, leads, is_hidden: false }
    }
}

/// Passes over what would make no hop of its own: the literal around the part that is wanted, and a plain lookup.
pub fn settle(ev: &mut Evaluator, mut lead: Lead) -> Lead {
    loop {
        let (site, path) = match &lead.site {
            Site::Written(scope, expr, at) => {
                let (expr, at, rest) = written::descend(ev, *scope, expr, *at, &lead.path);
                match expr.as_call().and_then(|_| calls::stands_for(ev, *scope, &expr, rest)) {
                    Some(further) => (further.site, further.path),
                    None => return Lead { path: rest.to_vec(), site: Site::Written(*scope, expr, at), ..lead },
                }
            }
            Site::Input(instance, index) => match given::carried_by(ev, *instance, *index, &lead.path) {
                Some(further) => (further.site, further.path),
                None => return lead,
            },
            _ => return lead,
        };
        lead = Lead { site, path, ..lead };
    }
}

/// `lead` is [settled](settle).
pub fn open(ev: &mut Evaluator, lead: &Lead) -> Opened {
    match &lead.site {
        Site::Held(held) => open_slot(ev, held, &lead.path),
        Site::Input(instance, index) => given::open_input(ev, *instance, *index, &lead.path),
        Site::Default(instance, index) => given::open_default(ev, *instance, *index, &lead.path),
        Site::Written(scope, expr, at) => open_written(ev, *scope, expr, *at, &lead.path),
        Site::Told(hop, leads) => match hop.value.clone() {
            Some(value) => {
                let mut reach = seen::follow(ev, value, &lead.path);
                let at = hop.at.map(|at| written::place_of_part(ev, at, &reach.steps));
                // Text that is read as a list or a map has its parts only after that.
                reach.lacks.take_if(|_| reach.part.as_const().is_some_and(|part| part.as_text().is_some()));
                Opened::new(Hop { at, ..Hop::clone(hop) }, reach, leads.clone())
            }
            None => Opened { hop: Hop::clone(hop), leads: leads.clone(), is_hidden: false },
        },
    }
}

fn open_slot(ev: &mut Evaluator, held: &Held, path: &[Value]) -> Opened {
    let Held { scope, slot, condition, .. } = held;
    let mut leads = Vec::from_iter(condition.iter().map(|it| calls::condition(*scope, &it.expr, it.at)));
    let truth = condition.as_ref().map_or(Some(true), |condition| control::decide(ev, scope.instance, condition));
    let value = match truth {
        Some(false) => Expr::Const(Value::Null),
        _ => ev.slot(*scope, slot, Subject("", "")).into_constant(),
    };
    let reach = seen::follow(ev, value, path);
    let (expr, mut at, rest) = written::descend(ev, *scope, &slot.expr, slot.at, &reach.steps);
    let mut defaults = written::defaults(ev, &held.definitions);
    if let Some(taken) = defaults.iter().position(|default| default.at == slot.at) {
        let default = defaults.drain(..=taken).next_back().map(|it| it.hop(&held.name));
        let sources = inside(ev, *scope, &expr, at, rest);
        let value = Some(ev.slot(*scope, slot, Subject("", "")).into_constant());
        leads.extend(
            default.map(|hop| Site::Told(Box::new(Hop { value, ..hop }), sources).lead(Role::Source, &reach.steps)),
        );
        at = scope.node().map_or(at, |node| ev[node].at);
    } else if truth != Some(false) {
        let given = seen::see(ev, *scope, &slot.expr);
        let filled = written::field_default(ev, slot.schema, given, &reach);
        if filled.as_ref().is_none_or(|lead| lead.role != Role::Source) {
            leads.extend(inside(ev, *scope, &expr, at, rest));
        }
        leads.extend(filled);
    }
    leads.extend(defaults.iter().filter_map(|default| default.lost(&held.name, &reach.steps)));
    Opened::new(Hop::new(held.kind, held.name.clone(), Some(at)).of(&held.owner), reach, leads)
}

fn open_written(ev: &mut Evaluator, scope: Scope, expr: &Expr, at: Span, path: &[Value]) -> Opened {
    let value = seen::see(ev, scope, expr);
    let mut reach = seen::follow(ev, value, path);
    let (hop, leads) = match expr.as_call() {
        Some(call) if call.op != Op::Withheld => {
            let hop = Hop::new(Kind::Function, written::function_name(ev, call), Some(call.at));
            (hop, calls::leads(ev, scope, expr, &reach))
        }
        _ => match written::file_read_at(ev, at) {
            Some(file) => (Hop::new(Kind::File, file, Some(at)), Vec::new()),
            None => (Hop::new(Kind::Literal, "", Some(at)), parts(ev, scope, expr, at)),
        },
    };
    // The hop before has said which part is meant.
    reach.steps.clear();
    Opened::new(hop, reach, leads)
}

/// The leads of a hop whose value is written as `expr`, of which the part at `path` is wanted.
pub fn inside(ev: &mut Evaluator, scope: Scope, expr: &Expr, at: Span, path: &[Value]) -> Vec<Lead> {
    if expr.as_call().is_some_and(|call| call.op != Op::Withheld) || written::file_read_at(ev, at).is_some() {
        return vec![Site::Written(scope, expr.clone(), at).lead(Role::Source, path)];
    }
    parts(ev, scope, expr, at)
}

/// The calls in a list or map, each under the keys that lead to it. All else is written right there.
pub fn parts(ev: &mut Evaluator, scope: Scope, expr: &Expr, at: Span) -> Vec<Lead> {
    fn gather(ev: &mut Evaluator, (scope, at): (Scope, Span), expr: &Expr, label: &str, found: &mut Vec<Lead>) {
        let under = |step: &str| if label.is_empty() { step.to_owned() } else { format!("{label}.{step}") };
        match expr {
            Expr::Call(call) if call.op == Op::Withheld => {}
            Expr::Call(_) => found.push(Site::Written(scope, expr.clone(), at).lead(Role::Part, &[]).labelled(label)),
            Expr::List(items) => items.iter().for_each(|item| gather(ev, (scope, at), item, label, found)),
            Expr::Map(entries) => {
                for (key, part) in entries.iter() {
                    gather(ev, (scope, at), key, &under("key"), found);
                    let key = seen::public(ev, scope, key).filter(Value::is_known);
                    gather(
                        ev,
                        (scope, at),
                        part,
                        &key.map_or_else(|| under("*"), |key| under(&key.to_string())),
                        found,
                    );
                }
            }
            Expr::Const(_) | Expr::Secret(_) => {}
        }
    }
    let mut found = Vec::new();
    if expr.as_call().is_none() {
        gather(ev, (scope, at), expr, "", &mut found);
    }
    found
}
