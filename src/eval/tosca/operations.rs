//! Where an operation runs, and which attributes take its outputs.

use rustc_hash::FxHashSet;

use super::lookup::host::Host;
use super::lookup::{host, relationship};
use super::matching::search;
use crate::base::diag::{Code, Diagnostic, Leniency, Severity, did_you_mean, message};
use crate::base::source::Span;
use crate::base::value::{Text, Value};
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{NodeId, NodeIndex, Owner, Scope};
use crate::ir::{Catalog, Implementation, Unit};

/// Brings the paths of TOSCA 1.3 and 2.0 to one form. A relationship's own attribute stays under `SELF`.
pub fn output_path(ev: &mut Evaluator, scope: Scope, path: &[Value]) -> Vec<Value> {
    let words: Vec<_> = path.iter().map(Value::as_str).collect();
    let (keyword, mut rest) = match (&words[..], scope.owner) {
        ([Some("SELF"), Some(end @ ("SOURCE" | "TARGET")), _, ..], Owner::Relationship(..)) => (*end, &path[2..]),
        ([Some("SELF"), Some("CAPABILITY"), _, ..], Owner::Relationship(node, index)) => {
            let target = search::find_target(ev, scope.instance.node(node), index).target;
            let unit = &ev[scope.instance].unit;
            let end = target.and_then(|target| {
                let (capability, _) = target.node.of(unit).capabilities.get_index(target.capability? as usize)?;
                Some([target.node.name(unit).into(), capability.into()])
            });
            return end.map_or_else(|| path.to_vec(), |end| [&end, &path[2..]].concat());
        }
        ([Some(keyword), ..], _) => (*keyword, &path[1..]),
        _ => return path.to_vec(),
    };
    let Some(node) = node_meant(ev, scope, keyword) else { return path.to_vec() };
    if rest.len() > 2 && rest[0].as_str() == Some("CAPABILITY") {
        rest = &rest[1..];
    }
    [&[ev.instances.name(node).into()], rest].concat()
}

fn node_meant(ev: &mut Evaluator, scope: Scope, keyword: &str) -> Option<NodeId> {
    match (keyword, scope.owner) {
        ("SELF", Owner::Node(_)) | ("SOURCE", Owner::Relationship(..)) => scope.node(),
        ("TARGET", Owner::Relationship(_, index)) => {
            Some(scope.instance.node(search::find_target(ev, scope.node()?, index).target?.node))
        }
        _ => None,
    }
}

/// Simple Profile 1.3 §3.6.16 and §5.8.5: a node without a host is itself made by the orchestrator.
pub fn operation_host(ev: &mut Evaluator, scope: Scope, operation: &str, written: Option<&str>) -> Option<Text> {
    let keyword = end_to_run_on(scope, operation, written)?;
    let node = node_meant(ev, scope, keyword)?;
    let host =
        host::last_host(ev, node).filter(|host| *host != node.index || keyword != "SELF" || written == Some("SELF"))?;
    Some(ev.instances.name(scope.instance.node(host)))
}

fn end_to_run_on<'w>(scope: Scope, operation: &str, written: Option<&'w str>) -> Option<&'w str> {
    let on_target =
        matches!(operation, "pre_configure_target" | "post_configure_target" | "add_source" | "remove_source");
    match (written, scope.owner) {
        (Some("HOST") | None, Owner::Node(_)) => Some("SELF"),
        (Some("SELF" | "HOST") | None, _) if on_target => Some("TARGET"),
        (Some("SELF" | "HOST") | None, Owner::Relationship(..)) => Some("SOURCE"),
        (written, _) => written,
    }
}

/// In a deployment: the instance that an operation runs on, which may lie outside its unit.
pub fn host_instance(
    ev: &mut Evaluator,
    scope: Scope,
    operation: &str,
    implementation: &Implementation,
) -> Option<NodeId> {
    let named = implementation.host.as_ref().and_then(|name| NodeIndex::named(&ev[scope.instance].unit, name));
    let named = named.map(|index| scope.instance.node(index));
    match named {
        Some(host) if ev[host].count.is_none() => return named,
        None if ev[scope.instance].parent.is_none() => return None,
        _ => {}
    }
    let keyword = end_to_run_on(scope, operation, implementation.operation_host.as_deref())?;
    let start = match keyword {
        "SELF" | "SOURCE" => scope.node()?,
        "TARGET" => relationship::end_of(ev, scope)?.node.node()?,
        _ => return None,
    };
    let (mut node, mut seen) = (start, FxHashSet::default());
    while seen.insert(node) {
        match host::host_of(ev, node) {
            Host::Node(host) => node = host,
            Host::None => return Some(node).filter(|last| named.is_some() || last.instance != scope.instance),
            Host::Unknown => break,
        }
    }
    None
}

/// The fault in a relationship's output that is mapped to what the node at one of its ends lacks.
///
/// `path` is what evaluation made of the `written` one, whose steps stand at `places`. Both end alike.
pub fn unknown_attribute(
    catalog: &Catalog,
    unit: &Unit,
    written: &[Value],
    path: &[Value],
    places: &[Span],
    fallback: Span,
) -> Option<Diagnostic> {
    let word = |index: usize| path.get(index)?.as_str();
    let (node, first) = (unit.nodes.get(word(0)?)?, word(1)?);
    let own = catalog.types.get(&node.type_name)?;
    if own.attributes.contains_key(first) || own.properties.contains_key(first) {
        return None;
    }
    let (type_name, index) = match node.capabilities.get(first) {
        Some(capability) if path.len() > 2 => (&capability.type_name, 2),
        // The path goes on to a further entity.
        _ if first == "RELATIONSHIP" || own.requirements.iter().any(|name| name == first) => return None,
        _ => (&node.type_name, 1),
    };
    let (info, name) = (catalog.types.get(type_name)?, word(index)?);
    let names = || info.attributes.keys().chain(info.properties.keys());
    if names().any(|other| other == name) {
        return None;
    }
    let at = places.iter().rev().nth(path.len() - 1 - index).copied().unwrap_or(fallback);
    // Only a path of 2.0 reaches an end from `SELF`. Tools for 1.x do not look the attribute up.
    let severity = if written[0].as_str() == Some("SELF") {
        Severity::Error
    } else {
        Severity::Lenient(Leniency::OutputToUnknownAttribute)
    };
    let message = message!("`{type_name}` has no attribute `{name}`");
    Some(Diagnostic::new(severity, Code::UnknownAttribute, at, message).help_if(did_you_mean(name, names())))
}
