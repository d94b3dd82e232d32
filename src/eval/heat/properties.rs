//! A resource's properties: reading them, passing them to a nested unit, and checking them against its type or template.

use super::group::properties_path;
use super::misfit::misfit;
use super::select::select_attribute;
use super::{resource, rules};
use crate::base::diag::{Code, Problem, Severity, message};
use crate::base::value::{Entries, Kind, Text, Value};
use crate::eval::engine::names::is_misspelt;
use crate::eval::engine::report::part_at;
use crate::eval::engine::scope::{InstanceId, NodeId};
use crate::eval::engine::slot::Subject;
use crate::eval::engine::{Evaluator, control, names, report, slot};
use crate::functions::HeatFn;
use crate::ir::{Behaviour, Expr, Properties, Slot, Unit};

/// Null if it is not set, and invalid if its name is misspelt.
pub fn property(ev: &mut Evaluator, node: NodeId, name: &str) -> Value {
    let unit = ev.unit(node.instance);
    let unset = |is_misspelt| if is_misspelt { Value::Invalid } else { Value::Null };
    match &node.index.of(&unit).properties {
        Properties::Named(slots) => match slots.get(name) {
            Some(slot) => ev.force(node.scope(), slot, Subject("property", name)),
            None => unset(is_misspelt(name, slots.keys())),
        },
        Properties::Whole(slot) => match ev.force(node.scope(), slot, Subject("properties", "")) {
            Value::Map(map) if map.field(name).is_none() => {
                unset(is_misspelt(name, map.keys().filter_map(Value::as_text)))
            }
            whole => select_attribute(whole, &[name.into()]),
        },
    }
}

/// All that are set, as one map. One that an undecided `if` may remove is unknown.
pub fn all_properties(ev: &mut Evaluator, node: NodeId) -> Value {
    let unit = ev.unit(node.instance);
    match &node.index.of(&unit).properties {
        Properties::Whole(slot) => match ev.eval(node.scope(), &slot.expr) {
            Value::Null => Entries::default().into(),
            whole => whole,
        },
        Properties::Named(slots) => Value::map(slots.iter().filter_map(|(name, slot)| {
            let value = ev.eval(node.scope(), &slot.expr);
            (control::presence(ev, node.scope(), &slot.expr) != Some(false)).then_some((name, value))
        })),
    }
}

/// What a node passes for an input of its nested unit.
pub fn passed_slot(ev: &mut Evaluator, node: NodeId, name: &Text) -> Option<Slot> {
    let unit = ev.unit(node.instance);
    match &node.index.of(&unit).properties {
        Properties::Named(slots) => {
            slots.get(name).filter(|slot| control::presence(ev, node.scope(), &slot.expr) != Some(false)).cloned()
        }
        Properties::Whole(slot) => {
            let whole = ev.eval(node.scope(), &slot.expr);
            let at = slot.expr.as_call().map_or(slot.at, |call| call.at);
            let entry = Expr::call(HeatFn::Select, vec![Expr::constant(name), slot.expr.clone()], at);
            (whole.is_opaque() || whole.field(name).is_some()).then(|| Slot::untyped(entry, slot.at))
        }
    }
}

/// Checks a HOT resource's properties against its type or its template. Tells whether the check is still owed.
pub fn check_properties(ev: &mut Evaluator, node: NodeId, nested: Option<InstanceId>) -> bool {
    let template = nested.filter(|_| ev[node].behaviour == Behaviour::Template).map(|nested| ev.unit(nested));
    if template.is_none() && ev[node].schema.is_none() {
        return false;
    }
    let answer = ev.answer(|ev| all_properties(ev, node));
    let (is_secret, properties) = (answer.is_secret(), answer.value);
    let (converted, mut problems) = match (&template, ev[node].schema) {
        (Some(template), _) => (Value::Null, unknown_parameters(ev, &properties, template)),
        (None, Some(schema)) => slot::problems_of(ev, node.scope(), &properties, schema),
        (None, None) => Default::default(),
    };
    problems.extend(misfit(ev[node].behaviour, &properties));
    let external_id = resource::external_id(ev, node);
    let mut is_open = false;
    if external_id.is_some() {
        // Heat adopts the resource, and never looks at its properties.
        problems.retain(|problem| problem.diagnostic.code != Code::MissingProperty);
        problems.iter_mut().for_each(|problem| problem.diagnostic.severity = Severity::Warning);
    } else {
        let verdict = rules::check(ev, node, &converted);
        problems.extend(verdict.problems);
        is_open = verdict.is_open;
    }
    let faulty = !problems.is_empty();
    for problem in problems {
        report_in_properties(ev, node, problem, is_secret);
    }
    is_open
        || !properties.is_known()
        || external_id.is_some_and(|id| !id.is_known())
        || (faulty && report::is_tentative(ev, node.scope()))
}

fn unknown_parameters(ev: &Evaluator, properties: &Value, template: &Unit) -> Vec<Problem> {
    if !matches!(properties.kind(), Kind::Map | Kind::Any) {
        let kind = properties.kind().described();
        return vec![Problem::new(Code::TypeMismatch, message!("properties must be a map, but are {kind}"))];
    }
    let names = properties.as_map().into_iter().flat_map(|map| map.keys()).filter_map(Value::as_text);
    let declared = || template.inputs.iter().filter(|(_, input)| !input.pseudo).map(|(name, _)| name);
    let unknown =
        names.filter(|name| !template.broken && template.inputs.get(*name).is_none_or(|it| it.pseudo)).map(|name| {
            let problem =
                Problem::new(Code::UnknownProperty, message!("the nested template has no parameter {}", name));
            names::advise(ev, problem, name, declared()).at_key(name)
        });
    unknown.collect()
}

/// Whether a node passes a property that is probably a slip for an input's name, which has been reported.
pub fn misspells(ev: &Evaluator, node: NodeId, nested: &Unit, input: &str) -> bool {
    let strays = ev[node].properties.named().into_iter().flat_map(|slots| slots.keys());
    ev[node].behaviour == Behaviour::Template
        && is_misspelt(input, strays.filter(|name| !nested.inputs.contains_key(*name)))
}

fn report_in_properties(ev: &mut Evaluator, node: NodeId, mut problem: Problem, is_secret: bool) {
    let is_about_name = problem.on_key && problem.path.len() == 1;
    let property = problem.path.last().filter(|_| !is_about_name).and_then(Value::as_text).cloned();
    let written = property.as_ref().and_then(|name| ev[node].properties.get(name));
    let expr =
        written.map_or(Expr::INVALID, |slot| part_at(&slot.expr, &problem.path[..problem.path.len() - 1]).clone());
    // A member's properties are written in its group.
    let group = ev[node.instance].parent.filter(|_| ev[node.instance].file.is_none());
    let owner = group.unwrap_or(node);
    let at = if ev.is_resolving() {
        written.filter(|slot| slot.expr.has_calls()).map_or(ev[owner].at, |slot| slot.at)
    } else {
        let inner = group.map_or(&[][..], |group| properties_path(ev[group].behaviour));
        problem.path.extend(inner.iter().rev().chain(&["properties"]).map(|step| Value::from(*step)));
        report::place_in_definition(ev, ev[owner].at, &problem.path, problem.shows_key())
    };
    let names_only =
        property.is_none() && matches!(problem.diagnostic.code, Code::UnknownProperty | Code::MissingProperty);
    let subject = match property {
        Some(name) => format!("property `{name}` of `{}`", ev.instances.name(owner)),
        None => format!("resource `{}`", ev.instances.name(owner)),
    };
    problem.path.clear();
    report::report_in_value(ev, node.scope(), &Slot::untyped(expr, at), &subject, problem, is_secret && !names_only);
}
