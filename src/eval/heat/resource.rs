//! HOT's calls that read a resource: `get_attr`, `get_resource` and `resource_facade`. The first two see through nested
//! templates, groups and `OS::Heat::Value`.

use super::select::select_attribute;
use super::{derived, group, members, plugin, properties};
use crate::base::diag::{Code, Diagnostic, Problem, message};
use crate::base::source::Span;
use crate::base::value::{Entries, Kind, Text, Value};
use crate::eval::engine::control::negation;
use crate::eval::engine::names::name_at;
use crate::eval::engine::scope::{InstanceId, NodeId, NodeIndex, Owner, Scope};
use crate::eval::engine::{Evaluator, control, fold, names, nested, references, state, waits};
use crate::ir::{Assertion, Behaviour, Call, Expr, Node, Op};

/// The output by which a nested template says what `get_resource` gives for it.
pub const STACK_ID: &str = "OS::stack_id";

/// Starts an attribute that names a node of the nested unit.
pub const MEMBER_PREFIX: &str = "resource.";

/// The attribute of a group that maps each member's name to the attribute named after it.
pub const BY_MEMBER: &str = "attributes";

/// The attribute that every built-in type has, and that "all attributes" leaves out.
const SHOW: &str = "show";

pub fn get_from_resource(ev: &mut Evaluator, scope: Scope, call: &Call, args: &[Value]) -> Result<Value, Problem> {
    let Some(name) = name_at(args, 0, "a resource")? else { return Ok(waits::unreached(ev)) };
    let node = resource_named(ev, scope.instance, name).map_err(|problem| problem.at_index(0))?;
    references::refer(ev, scope, node, call.at);
    if control::enabled(ev, node).is_none() && !ev.is_live() {
        assert_enabled(ev, scope, node, call.at);
    }
    let steps = &args[1..];
    let found = match call.op {
        Op::GetResource => return Ok(resource_id(ev, node)),
        Op::GetAttrThenSelect if !steps.is_empty() => {
            attribute(ev, node, &steps[..1]).map(|value| select_attribute(value, &steps[1..]))
        }
        _ => attribute(ev, node, steps),
    };
    found.map_err(|problem| problem.at_index(1))
}

fn resource_named(ev: &mut Evaluator, instance: InstanceId, name: &str) -> Result<NodeId, Problem> {
    let unit = ev.unit(instance);
    let index = NodeIndex::named(&unit, name);
    if index.is_none() && unit.left_out.iter().any(|other| other == name) {
        return Err(left_out(name, Span::default()).into());
    }
    let node =
        instance.node(index.ok_or_else(|| names::no_such(ev, Code::UnknownNode, "resource", name, unit.nodes.keys()))?);
    match control::enabled(ev, node) {
        Some(false) => Err(disabled(ev, node, Span::default()).into()),
        _ => Ok(node),
    }
}

fn disabled(ev: &Evaluator, node: NodeId, at: Span) -> Diagnostic {
    left_out(&ev.instances.name(node), at)
        .label(ev[node].condition.as_ref().map_or(ev[node].at, |condition| condition.at), "this is the condition")
}

/// Folding may erase a reference to an undecided node, which must still be a fault if that node is left out.
fn assert_enabled(ev: &mut Evaluator, scope: Scope, node: NodeId, at: Span) {
    let reader = scope.node().filter(|reader| control::enabled(ev, *reader).is_none());
    let mut condition_of = |node: NodeId| {
        let condition = ev[node].condition.clone()?;
        Some(ev.afresh(|ev| fold::remainder(ev, node.instance.scope(Owner::Unit), &condition.expr)))
    };
    let (enabled, used) = (condition_of(node), reader.and_then(condition_of));
    let ways = used.into_iter().chain(ev.frame.guards.iter().cloned()).map(negation).chain(enabled).collect();
    let assertion =
        Assertion { test: Expr::typed_call(Op::Or, ways, at, Kind::Boolean), error: disabled(ev, node, at) };
    ev[node.instance].assertions.push(assertion);
}

/// Nothing for an ordinary resource, which is also one whose `external_id` comes to null.
pub fn external_id(ev: &mut Evaluator, node: NodeId) -> Option<Value> {
    let id = ev[node].external_id.clone()?;
    Some(ev.afresh(|ev| ev.eval(node.scope(), &id.expr))).filter(|id| !id.is_null())
}

pub fn resource_id(ev: &mut Evaluator, node: NodeId) -> Value {
    if let Some(id) = external_id(ev, node) {
        return id;
    }
    // A comparison takes a reference to such a resource for its name.
    let naming = ev.terms.as_ref().and_then(|_| plugin::id_property(ev[node].provider_or_type()));
    if let Some(id) = naming.map(|name| properties::property(ev, node, name)).filter(|id| !id.is_null()) {
        return id;
    }
    let nested = (ev[node].behaviour == Behaviour::Template).then(|| nested::expand_once(ev, node).instance).flatten();
    let declared = nested.and_then(|nested| nested::output(ev, nested, STACK_ID));
    declared.unwrap_or_else(|| match ev[node].behaviour {
        _ if !ev.derives_ids() || ev[node].state.is_some() => reported_id(ev, node),
        Behaviour::Runtime => reported_id(ev, node),
        _ => derived::id(ev, node),
    })
}

fn reported_id(ev: &mut Evaluator, node: NodeId) -> Value {
    state::fact_or_unknown(ev, node, vec!["id".into()], Kind::String)
}

pub fn attribute(ev: &mut Evaluator, node: NodeId, steps: &[Value]) -> Result<Value, Problem> {
    let behaviour = ev[node].behaviour;
    let [first, path @ ..] = steps else { return all_attributes(ev, node) };
    let Some(name) = name_at(std::slice::from_ref(first), 0, "an attribute")? else { return Ok(waits::unreached(ev)) };
    match behaviour {
        Behaviour::None => Ok(Value::Null),
        Behaviour::Value if name == "value" => Ok(select_attribute(properties::property(ev, node, "value"), path)),
        Behaviour::Template | Behaviour::Group | Behaviour::Chain => match nested::expand_once(ev, node).instance {
            Some(nested) if !ev[nested].unit.broken => nested_attribute(ev, node, nested, name, path),
            _ => Ok(reported_attribute(ev, node, name, path)),
        },
        Behaviour::Value if ev.is_live() => Ok(Value::Null),
        Behaviour::ScalingGroup if ev.is_live() => match nested::expand_once(ev, node).instance {
            Some(nested) => nested_attribute(ev, node, nested, name, path),
            None => Ok(reported_attribute(ev, node, name, path)),
        },
        Behaviour::ScalingGroup => {
            members::check_scaling_attribute(ev, node, name, path)?;
            Ok(reported_attribute(ev, node, name, path))
        }
        _ => {
            check_attribute_name(ev, node, name)?;
            Ok(reported_attribute(ev, node, name, path))
        }
    }
}

fn reported_attribute(ev: &mut Evaluator, node: NodeId, name: &Text, path: &[Value]) -> Value {
    select_attribute(state::fact_or_unknown(ev, node, vec!["attributes".into(), name.clone()], Kind::Any), path)
}

fn check_attribute_name(ev: &Evaluator, node: NodeId, name: &Text) -> Result<(), Problem> {
    let type_name = ev[node].provider_or_type();
    match ev.session.catalog.types.get(type_name) {
        Some(info) if !(info.any_attribute || name == SHOW || info.attributes.contains_key(name)) => {
            let problem = Problem::new(Code::UnknownAttribute, message!("`{type_name}` has no attribute {}", name));
            Err(names::advise(ev, problem, name, info.attributes.keys()))
        }
        _ => Ok(()),
    }
}

fn all_attributes(ev: &mut Evaluator, node: NodeId) -> Result<Value, Problem> {
    let names: Option<Vec<Text>> = match ev[node].behaviour {
        Behaviour::None => Some(Vec::new()),
        Behaviour::Template => {
            let nested = nested::expand_once(ev, node).instance.map(|nested| ev.unit(nested));
            nested.filter(|unit| !unit.broken).map(|unit| unit.outputs.keys().cloned().collect())
        }
        _ => ev
            .session
            .catalog
            .types
            .get(ev[node].provider_or_type())
            .map(|info| info.attributes.keys().cloned().collect()),
    };
    let Some(names) = names else { return Ok(Value::unknown(Kind::Map)) };
    let is_group = matches!(ev[node].behaviour, Behaviour::Group | Behaviour::Chain);
    let is_listed = |name: &Text| name != SHOW && !(is_group && name == BY_MEMBER);
    let entry = |name: Text| Ok((Value::from(&name), attribute(ev, node, &[name.into()])?));
    names.into_iter().filter(is_listed).map(entry).collect::<Result<Entries, _>>().map(Value::from)
}

fn nested_attribute(
    ev: &mut Evaluator,
    node: NodeId,
    nested: InstanceId,
    name: &Text,
    path: &[Value],
) -> Result<Value, Problem> {
    let unit = ev.unit(nested);
    if ev[node].behaviour != Behaviour::Template && nested::expand_once(ev, node).size_is_open {
        group::note_open_members(ev, node);
        if ev.terms.is_some() {
            return Ok(reported_attribute(ev, node, name, path));
        }
        return Ok(Value::UNKNOWN);
    }
    if let Some(rest) = name.strip_prefix(MEMBER_PREFIX) {
        let (member, first) = rest.split_once('.').map_or((rest, None), |(member, rest)| (member, Some(rest.into())));
        let steps: Vec<_> = first.into_iter().chain(path.iter().cloned()).collect();
        // Heat takes a stack without resources for one that does not exist yet.
        if unit.nodes.is_empty() && !steps.is_empty() && ev[node].behaviour != Behaviour::Chain {
            return Ok(Value::Null);
        }
        let member = resource_named(ev, nested, member)?;
        return if steps.is_empty() { Ok(resource_id(ev, member)) } else { attribute(ev, member, &steps) };
    }
    if ev[node].behaviour != Behaviour::Template {
        return members::group_attribute(ev, node, nested, name, path);
    }
    nested::output(ev, nested, name).map(|value| select_attribute(value, path)).ok_or_else(|| {
        let provider = ev[node].provider_or_type();
        let message = message!("`{provider}` has no output {}", name);
        names::advise(ev, Problem::new(Code::UnknownAttribute, message), name, unit.outputs.keys())
    })
}

pub fn resource_facade(ev: &mut Evaluator, scope: Scope, args: &[Value]) -> Result<Value, Problem> {
    let Some(part) = name_at(args, 0, "a part of the parent resource")? else { return Ok(waits::unreached(ev)) };
    // A template that is compiled alone may still be meant for nesting.
    let Some(parent) = ev[scope.instance].parent else { return Ok(Value::UNKNOWN) };
    let (slot, otherwise) = match part.as_str() {
        "metadata" => (&ev[parent].metadata, Entries::default().into()),
        "update_policy" => (&ev[parent].update_policy, Entries::default().into()),
        "deletion_policy" => (&ev[parent].deletion_policy, "Delete".into()),
        _ => {
            return Err(Problem::argument("`resource_facade` takes `metadata`, `update_policy` or `deletion_policy`"));
        }
    };
    let value = slot.clone().map_or(otherwise, |slot| ev.afresh(|ev| ev.eval(parent.scope(), &slot.expr)));
    // Only a deletion policy is text, and Heat gives it with a capital however it is written.
    Ok(match value.as_str().and_then(|policy| policy.split_at_checked(1)) {
        Some((first, rest)) => (first.to_uppercase() + rest).into(),
        None => value,
    })
}

fn left_out(name: &str, at: Span) -> Diagnostic {
    Diagnostic::error(Code::DisabledNode, at, message!("the resource {} is left out, as its condition is false", name))
        .help("put this reference under the same condition")
}

/// Whether a call of a HOT resource stands in its properties, and not under one of its other keynames.
pub fn is_in_properties(node: &Node, call: &Call) -> bool {
    let others = [&node.metadata, &node.update_policy, &node.deletion_policy, &node.external_id];
    !others.into_iter().flatten().any(|slot| slot.expr.holds(call))
}
