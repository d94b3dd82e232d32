//! Where an input gets its value, and which others were on offer.

use super::hop::{Hop, Kind, Role};
use super::site::{self, Held, Lead, Opened, Site};
use super::{seen, written};
use crate::base::value::{Text, Value};
use crate::eval::engine::inputs::{self, Bound};
use crate::eval::engine::scope::{InstanceId, NodeId, Owner, Scope};
use crate::eval::engine::{Evaluator, slot};
use crate::ir::{Binding, Expr, Named, Op, Slot};
use crate::session::Given;

/// What an input of a group's unit stands for. It only carries a property of the group to the members.
pub fn carried_by(ev: &Evaluator, instance: InstanceId, index: usize, path: &[Value]) -> Option<Lead> {
    let group = ev[instance].parent.filter(|_| ev[instance].file.is_none())?;
    let (site, steps) = Site::property(ev, group, ev[instance].unit.inputs.get_index(index)?.0)?;
    Some(site.lead(Role::Source, &[&steps, path].concat()))
}

pub fn open_input(ev: &mut Evaluator, instance: InstanceId, index: usize, path: &[Value]) -> Opened {
    let bound = inputs::bind(ev, instance, index);
    open(ev, (instance, index), bound, Kind::Input, path)
}

/// What an input would be if nothing set it.
pub fn open_default(ev: &mut Evaluator, instance: InstanceId, index: usize, path: &[Value]) -> Opened {
    let (unit, scope) = (ev.unit(instance), instance.scope(Owner::Unit));
    let (name, input) = unit.inputs.get_index(index).expect("a lead names an input of its unit");
    let slot = inputs::default_of(ev, name, input);
    let raw = ev.answer(|ev| slot.as_ref().map_or(Value::Null, |slot| ev.eval(scope, &slot.expr)));
    let raw = if ev.is_hidden(name, input) { raw.into_secret() } else { raw };
    let answer = input.schema.map_or(raw.clone(), |it| raw.converted(slot::problems_of(ev, scope, &raw.value, it).0));
    let bound = Bound { binding: Binding::Default, answer, source: slot.map(|slot| (scope, slot)) };
    open(ev, (instance, index), bound, Kind::Default, path)
}

fn open(
    ev: &mut Evaluator,
    (instance, index): (InstanceId, usize),
    bound: Bound,
    kind: Kind,
    path: &[Value],
) -> Opened {
    let unit = ev.unit(instance);
    let (name, input) = unit.inputs.get_index(index).expect("a lead names an input of its unit");
    let reach = seen::follow(ev, bound.answer.into_constant(), path);
    let (path, parent) = (&reach.steps[..], ev[instance].parent);

    let bindings = &ev.setting.bindings;
    let given = layers(name, &bindings.given, &bindings.replaced).filter(|_| parent.is_none() && kind == Kind::Input);
    let offers = [given, layers(name, &bindings.defaults, &bindings.replaced_defaults)];
    let taken_at = bound.source.as_ref().map(|(_, slot)| slot.at);
    let others = if taken_at.is_some() { Role::Lost } else { Role::Unused };
    let mut leads = Vec::new();
    if let (Binding::Passed, Some(parent), Some((scope, slot))) = (bound.binding, parent, &bound.source) {
        leads.push(passed(ev, parent, unit.property_for(name), (*scope, slot), path));
    }
    for (offer, section) in offers.into_iter().zip([Kind::Parameters, Kind::ParameterDefaults]) {
        let Some((whole, layers)) = offer else { continue };
        let is_taken = taken_at == Some(whole.value_at);
        let roles =
            if is_taken { roles(&whole.value, &layers, path) } else { vec![(others, path.to_vec()); layers.len()] };
        let offered = layers
            .iter()
            .zip(roles)
            .rev()
            .map(|(layer, (role, path))| outside(ev, name, layer, section).lead(role, &path));
        leads.extend(offered);
    }
    for slot in input.value.iter().filter(|_| kind == Kind::Input).chain(&input.default) {
        let role = if taken_at == Some(slot.at) { Role::Source } else { others };
        leads.push(declared(ev, instance.scope(Owner::Unit), name, slot, role, path));
    }
    leads.retain(|lead| !matches!(lead.role, Role::Lost | Role::Unused) || has_part(lead));
    if let Some((scope, slot)) = &bound.source {
        let given = seen::see(ev, *scope, &slot.expr);
        let filled = written::field_default(ev, input.schema, given, &reach);
        leads.retain(|lead| lead.role != Role::Source || filled.as_ref().is_none_or(|it| it.role != Role::Source));
        leads.extend(filled);
    }
    let hop =
        Hop::new(kind, name.clone(), (!input.pseudo).then_some(input.at)).of(ev.instances.address_of_unit(instance));
    Opened { is_hidden: ev.is_hidden(name, input), ..Opened::new(hop, reach, leads) }
}

fn has_part(lead: &Lead) -> bool {
    let Site::Told(hop, _) = &lead.site else { return true };
    let value = hop.value.as_ref().and_then(Expr::as_const);
    value.is_none_or(|value| {
        seen::part_at(value, &lead.path).is_some() || value.as_str().is_some_and(|it| !it.is_empty())
    })
}

/// What one kind of source has come to for an input, and each value that went into that, in the order of the files.
fn layers(name: &Text, winners: &Named<Given>, replaced: &Named<Vec<Given>>) -> Option<(Given, Vec<Given>)> {
    let whole = winners.get(name)?.clone();
    let mut layers = replaced.get(name).cloned().unwrap_or_default();
    if layers.iter().all(|layer| layer.value_at != whole.value_at) {
        layers.push(whole.clone());
    }
    Some((whole, layers))
}

/// What each layer is to the part at `path` of the `whole` that they have come to, and the path to that in the layer.
fn roles(whole: &Value, layers: &[Given], path: &[Value]) -> Vec<(Role, Vec<Value>)> {
    let mut roles = vec![(Role::Lost, path.to_vec()); layers.len()];
    let wanted = seen::part_at(whole, path);
    let has = |layer: &Given, path: &[Value]| wanted.is_some() && seen::part_at(&layer.value, path) == wanted;
    if layers.last().is_some_and(|last| last.value == *whole) || wanted.is_none() {
        roles[layers.len() - 1].0 = Role::Source;
    } else if let Some((layer, path)) = joined_list(whole, layers, path) {
        roles = vec![(Role::Lost, vec![Value::Invalid]); layers.len()];
        roles[layer] = (Role::Source, path);
    } else if let Some(layer) = layers.iter().rposition(|layer| has(layer, path)) {
        roles[layer].0 = Role::Source;
    } else {
        let has_any = |layer: &Given| seen::part_at(&layer.value, path).is_some();
        roles.iter_mut().zip(layers).filter(|(_, layer)| has_any(layer)).for_each(|(it, _)| it.0 = Role::Part);
    }
    roles
}

/// If the path leads into a list that was joined from those of several layers: the item's layer, and the path there.
fn joined_list(whole: &Value, layers: &[Given], path: &[Value]) -> Option<(usize, Vec<Value>)> {
    let depth = path.iter().position(|step| step.as_int().is_some())?;
    let length = |value: &Value| seen::part_at(value, &path[..depth]).and_then(|it| Some(it.as_list()?.len() as i64));
    if layers.iter().filter_map(|layer| length(&layer.value)).sum::<i64>() != length(whole)? {
        return None;
    }
    let mut index = path[depth].as_int()?;
    for (position, layer) in layers.iter().enumerate() {
        let length = length(&layer.value).unwrap_or_default();
        if index < length {
            return Some((position, [&path[..depth], &[Value::Int(index)], &path[depth + 1..]].concat()));
        }
        index -= length;
    }
    None
}

/// A value from outside the templates, which stands in `section` if it is an environment's.
fn outside(ev: &Evaluator, name: &Text, given: &Given, section: Kind) -> Site {
    let at = given.value_at;
    let kind = match ev.session.sources.location(at.file) {
        None => Kind::Flag,
        Some(file) if ev.setting.request.input_files.contains(file) => Kind::Inputs,
        Some(_) => section,
    };
    Site::told(Hop::new(kind, name.clone(), (kind != Kind::Flag).then_some(at)), Expr::Const(given.value.clone()))
}

fn declared(ev: &mut Evaluator, scope: Scope, name: &Text, slot: &Slot, role: Role, path: &[Value]) -> Lead {
    let (expr, at, rest) = written::descend(ev, scope, &slot.expr, slot.at, path);
    let leads = if expr.has_calls() { site::inside(ev, scope, &expr, at, rest) } else { Vec::new() };
    let hop =
        Hop { value: Some(seen::see(ev, scope, &slot.expr)), ..Hop::new(Kind::Default, name.clone(), Some(slot.at)) };
    Site::Told(Box::new(hop), leads).lead(role, path)
}

/// The property of `parent` that gives an input its value, for which evaluation has made or found a `slot`.
fn passed(ev: &Evaluator, parent: NodeId, property: &Text, (scope, slot): (Scope, &Slot), path: &[Value]) -> Lead {
    // A mapping may name a property of a capability or a relationship.
    let is_mapped = slot.at == ev[parent].at && slot.expr.as_call().is_some_and(|it| it.op == Op::GetPropertyByPath);
    match Site::property(ev, parent, property) {
        _ if is_mapped => Site::Written(scope, slot.expr.clone(), slot.at).lead(Role::Source, path),
        Some((site, steps)) => site.lead(Role::Source, &[&steps, path].concat()),
        None => Site::from(Held::new(ev, scope, slot, Kind::Property, property)).lead(Role::Source, path),
    }
}
