//! The attributes that a group gathers from its members.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::resource::{BY_MEMBER, MEMBER_PREFIX};
use super::select::select_attribute;
use super::{group, resource};
use crate::base::diag::{Code, Problem, Severity, message};
use crate::base::value::{Fact, Text, Value, python};
use crate::eval::engine::ledger::Key;
use crate::eval::engine::scope::{InstanceId, NodeId, NodeIndex};
use crate::eval::engine::trace::Answer;
use crate::eval::engine::{Evaluator, ledger, nested};
use crate::ir::Behaviour;

const REFS: &str = "refs";

/// The attributes that were read of a group's members, by name and path.
#[derive(Default)]
struct Gatherings(FxHashMap<Vec<Value>, Gathered>);

/// An attribute that is made of all members. Its readers share it, as there may be one for each member.
#[derive(Clone)]
struct Gathered {
    answer: Answer,
    awaited: Rc<[Fact]>,
}

/// An attribute of a group whose members are `nested`. Those of an `AutoScalingGroup` are told only in a deployment.
pub fn group_attribute(
    ev: &mut Evaluator,
    group: NodeId,
    nested: InstanceId,
    name: &Text,
    path: &[Value],
) -> Result<Value, Problem> {
    let scales = ev[group].behaviour == Behaviour::ScalingGroup;
    match (name.as_str(), path) {
        ("current_size", _) if scales => Ok(Value::Int(ev[nested].unit.nodes.len() as i64)),
        ("outputs", _) if scales => gather_once(ev, group, nested, &BY_MEMBER.into(), path),
        (REFS, [Value::Int(index), rest @ ..]) => {
            let position = python::position(*index, ev[nested].unit.nodes.len());
            let id = position.map(|position| resource::resource_id(ev, nested.node(NodeIndex::new(position))));
            Ok(select_attribute(id.unwrap_or_default(), rest))
        }
        (REFS, _) => Ok(select_attribute(gather_once(ev, group, nested, name, &[])?, path)),
        _ => gather_once(ev, group, nested, name, path),
    }
}

fn gather_once(
    ev: &mut Evaluator,
    group: NodeId,
    nested: InstanceId,
    name: &Text,
    path: &[Value],
) -> Result<Value, Problem> {
    let steps = [&[name.into()], path].concat();
    let mut fault = None;
    let mut gather_anew = |ev: &mut Evaluator| {
        ev.answer(|ev| {
            gather(ev, group, nested, &steps).unwrap_or_else(|problem| {
                fault.get_or_insert(problem);
                Value::Invalid
            })
        })
    };
    if ev.is_live() {
        let answer = ledger::remember(ev, Key::Note(nested, steps.clone().into()), |ev| ev.afresh(&mut gather_anew));
        let value = ev.read(answer);
        return fault.map_or(Ok(value), Err);
    }
    let gathered = ev[nested].notes::<Gatherings>().0.get(&steps).cloned().unwrap_or_else(|| {
        ev.afresh(|ev| {
            let answer = gather_anew(ev);
            let note = ev.frame.note();
            let of_inner_groups = note.shared.iter().flat_map(|facts| facts.iter());
            Gathered { answer, awaited: note.awaited.iter().chain(of_inner_groups).cloned().collect() }
        })
    });
    let value = ev.read(gathered.answer.clone());
    if let Some(problem) = fault {
        return Err(problem);
    }
    ev.frame.note().shared.push(gathered.awaited.clone());
    ev[nested].notes::<Gatherings>().0.insert(steps, gathered);
    Ok(value)
}

fn gather(ev: &mut Evaluator, group: NodeId, nested: InstanceId, steps: &[Value]) -> Result<Value, Problem> {
    let unit = ev.unit(nested);
    let members = NodeIndex::all(&unit).map(|index| nested.node(index));
    let by_name = |values: Vec<Value>| Value::map(unit.nodes.keys().zip(values));
    let is_group = ev[group].behaviour == Behaviour::Group;
    let path = &steps[1..];
    Ok(match steps[0].as_str().unwrap_or_default() {
        REFS => Value::list(members.map(|member| resource::resource_id(ev, member))),
        "refs_map" if ev[group].behaviour != Behaviour::Chain => {
            by_name(members.map(|member| resource::resource_id(ev, member)).collect())
        }
        "removed_rsrc_list" if is_group => {
            Value::list(group::removed_members(ev, group).unwrap_or_default().iter().map(Value::from))
        }
        "outputs_list" if ev[group].behaviour == Behaviour::ScalingGroup => {
            members.map(|member| resource::attribute(ev, member, path)).collect::<Result<Vec<_>, _>>()?.into()
        }
        BY_MEMBER if path.is_empty() => return Err(needs_attribute(BY_MEMBER)),
        BY_MEMBER => by_name(members.map(|member| resource::attribute(ev, member, path)).collect::<Result<_, _>>()?),
        _ => members.map(|member| resource::attribute(ev, member, steps)).collect::<Result<Vec<_>, _>>()?.into(),
    })
}

/// An `AutoScalingGroup` changes size, so its attributes are not folded. Its first member tells what each one has.
pub fn check_scaling_attribute(ev: &mut Evaluator, group: NodeId, name: &Text, path: &[Value]) -> Result<(), Problem> {
    let steps = match (name.as_str(), name.strip_prefix(MEMBER_PREFIX)) {
        (_, Some(rest)) => rest.split_once('.').map(|(_, it)| it.into()).into_iter().chain(path.to_vec()).collect(),
        ("outputs" | "outputs_list", _) if path.is_empty() => return Err(needs_attribute(name)),
        ("outputs" | "outputs_list", _) => path.to_vec(),
        (REFS | "refs_map" | "current_size", _) => return Ok(()),
        _ => {
            return Err(Problem::new(Code::UnknownAttribute, message!("a scaling group has no attribute {}", name))
                .help(format!("for that of its members, write `outputs_list, {name}`")));
        }
    };
    // A view reports nothing, and would take what is read here for what the attribute waits for.
    if steps.is_empty() || ev.is_viewing() {
        return Ok(());
    }
    let Some(nested) = nested::expand_once(ev, group).instance else { return Ok(()) };
    let (member, severity) = match NodeIndex::all(&ev[nested].unit).next() {
        Some(first) => (first, Severity::Error),
        None => (NodeIndex::PROTOTYPE, Severity::Warning),
    };
    let checked = ev.choosing(|ev| ev.afresh(|ev| resource::attribute(ev, nested.node(member), &steps)));
    checked.map(drop).map_err(|problem| problem.severity(severity))
}

fn needs_attribute(name: &str) -> Problem {
    Problem::argument(message!("{} needs the name of the members' attribute after it", name))
}
