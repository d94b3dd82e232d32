//! What HOT's calls read of a resource, as far as the templates tell it. The rest waits for a deployment.

use super::hop::{Kind, Role};
use super::seen;
use super::site::{Held, Lead, Site};
use crate::base::value::Value;
use crate::eval::engine::scope::{InstanceId, NodeId, NodeIndex, Scope};
use crate::eval::engine::{Evaluator, nested};
use crate::eval::heat::resource::{BY_MEMBER, MEMBER_PREFIX, STACK_ID, external_id};
use crate::ir::{Behaviour, Op};

pub fn read_by(ev: &mut Evaluator, scope: Scope, op: &Op, args: &[Value], path: &[Value]) -> Vec<Lead> {
    let Some(name) = args.first().and_then(Value::as_str) else { return Vec::new() };
    if *op == Op::ResourceFacade {
        return Vec::from_iter(ev[scope.instance].parent.and_then(|parent| setting(ev, parent, name, path)));
    }
    match NodeIndex::named(&ev[scope.instance].unit, name).map(|index| scope.instance.node(index)) {
        Some(node) if *op == Op::GetResource => id(ev, node),
        Some(node) if *op == Op::GetAttrThenSelect && args.len() > 2 => {
            attribute(ev, node, &args[1..2], &[&args[2..], path].concat())
        }
        Some(node) => attribute(ev, node, &args[1..], path),
        None => Vec::new(),
    }
}

fn setting(ev: &Evaluator, node: NodeId, keyname: &str, path: &[Value]) -> Option<Lead> {
    let (_, slot) = super::walk::settings(&ev[node]).find(|(name, _)| *name == keyname)?;
    Some(Site::from(Held::new(ev, node.scope(), slot, Kind::Setting, keyname)).lead(Role::Source, path))
}

fn id(ev: &mut Evaluator, node: NodeId) -> Vec<Lead> {
    let is_adopted = external_id(ev, node).is_some();
    let template = nested::expand_once(ev, node).instance.filter(|_| ev[node].behaviour == Behaviour::Template);
    let declared = template.and_then(|nested| Site::output(ev, nested, STACK_ID)).map(|it| it.lead(Role::Source, &[]));
    Vec::from_iter(if is_adopted { setting(ev, node, "external_id", &[]) } else { declared })
}

/// The resource is `asked` for an attribute and a path in it, and the part at `wanted` of its answer is followed.
fn attribute(ev: &mut Evaluator, node: NodeId, asked: &[Value], wanted: &[Value]) -> Vec<Lead> {
    let steps = &[asked, wanted].concat()[..];
    let (behaviour, expansion) = (ev[node].behaviour, nested::expand_once(ev, node));
    let (name, path) = steps.split_first().map_or((None, steps), |(name, path)| (name.as_str(), path));
    let property = |ev: &Evaluator, name, role, path: &[Value]| {
        Site::property(ev, node, name).map(|(site, steps)| site.lead(role, &[&steps, path].concat()))
    };
    match (behaviour, expansion.instance, name) {
        (Behaviour::Value, _, Some("value") | None) => Vec::from_iter(property(ev, "value", Role::Source, path)),
        (Behaviour::Group | Behaviour::Chain, ..) if expansion.size_is_open => ["count", "removal_policies"]
            .into_iter()
            .filter_map(|name| Some(property(ev, name, Role::Choice, &[])?.labelled(name)))
            .collect(),
        (Behaviour::Template, Some(nested), None) if steps.is_empty() => {
            let outputs = ev[nested].unit.outputs.keys().filter_map(|name| Site::output(ev, nested, name));
            outputs.map(|output| output.lead(Role::Part, &[])).collect()
        }
        (Behaviour::ScalingGroup, ..) | (_, None, _) | (.., None) => Vec::new(),
        (_, Some(nested), Some(name)) => match name.strip_prefix(MEMBER_PREFIX) {
            Some(rest) => of_named_member(ev, nested, rest, asked.get(1..).unwrap_or_default(), wanted),
            None if behaviour == Behaviour::Template => {
                Vec::from_iter(Site::output(ev, nested, name).map(|output| output.lead(Role::Source, path)))
            }
            None if asked.is_empty() => gathered(ev, nested, &steps[..1], path),
            None => gathered(ev, nested, asked, wanted),
        },
    }
}

/// An attribute of a group, which is a list or a map of what each of the `members` gives.
fn gathered(ev: &mut Evaluator, members: InstanceId, asked: &[Value], wanted: &[Value]) -> Vec<Lead> {
    let unit = ev.unit(members);
    let (is_by_name, asked, wanted) = match asked[0].as_str().unwrap_or_default() {
        "removed_rsrc_list" => return Vec::new(),
        "refs" => (false, &[][..], [&asked[1..], wanted].concat()),
        "refs_map" => (true, &[][..], wanted.to_vec()),
        BY_MEMBER => (true, &asked[1..], wanted.to_vec()),
        _ => (false, asked, wanted.to_vec()),
    };
    let mut of_member = |member: NodeIndex, wanted: &[Value]| match asked {
        [] => id(ev, members.node(member)),
        _ => attribute(ev, members.node(member), asked, wanted),
    };
    let [step, wanted @ ..] = &wanted[..] else {
        let all = NodeIndex::all(&unit).flat_map(|member| of_member(member, &[]));
        return all.map(|lead| Lead { role: Role::Part, ..lead }).collect();
    };
    let member = if is_by_name {
        NodeIndex::named(&unit, &step.to_string())
    } else {
        seen::position(step, unit.nodes.len()).map(NodeIndex::new)
    };
    member.map(|member| of_member(member, wanted)).unwrap_or_default()
}

/// `written` is a member's name, and perhaps an attribute's after a dot.
fn of_named_member(
    ev: &mut Evaluator,
    nested: InstanceId,
    written: &str,
    asked: &[Value],
    wanted: &[Value],
) -> Vec<Lead> {
    let (member, first) = written.split_once('.').map_or((written, None), |(member, it)| (member, Some(it.into())));
    let steps = Vec::from_iter(first.into_iter().chain(asked.iter().cloned()));
    match NodeIndex::named(&ev[nested].unit, member) {
        Some(member) if steps.is_empty() => id(ev, nested.node(member)),
        Some(member) => attribute(ev, nested.node(member), &steps, wanted),
        None => Vec::new(),
    }
}
