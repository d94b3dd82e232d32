//! Picks the service that stands in for a TOSCA node, passes it its inputs, and reads attributes from its outputs.

use super::lookup::{entity, read, select};
use super::matching::filter;
use crate::base::diag::{Code, Diagnostic, Severity, message};
use crate::base::value::{SchemaId, Text, Value};
use crate::eval::engine::nested::Expansion;
use crate::eval::engine::scope::{InstanceId, NodeId, Owner, Scope};
use crate::eval::engine::{Evaluator, nested};
use crate::ir::{Conversion, Directive, Slot, Substitution, Unit};

/// Whether a file is that of the instance, or of one around it.
fn is_within_file(ev: &Evaluator, instance: InstanceId, file: &Text) -> bool {
    let around = std::iter::once(instance).chain(ev.instances.parents(instance).map(|node| node.instance));
    around.into_iter().any(|instance| ev[instance].file.as_ref() == Some(file))
}

pub fn substitute(ev: &mut Evaluator, node: NodeId) -> Expansion {
    let asked = ev[node].has_directive(Directive::Substitute);
    let Some(substitution) = ev[node].substitution.clone().filter(|_| asked) else { return Expansion::default() };
    let (fitting, assumed) = match fitting(ev, node, &substitution) {
        Some(fitting) => (fitting, false),
        None => {
            let by_defaults = nested::shadow_of(ev, node).and_then(|twin| fitting(ev, twin, &substitution));
            let Some(fitting) = by_defaults.or(substitution.file.clone().map(|file| vec![file])) else {
                return nested::warn_unexpanded(ev, node);
            };
            (fitting, true)
        }
    };
    let chosen = if let [only] = &fitting[..] { Some(only) } else { None };
    match chosen {
        _ if ev.is_resolving() && chosen != substitution.file.as_ref() => nested::refuse_choice(ev, node),
        Some(file) => Expansion {
            instance: nested::unit_of_file(ev, node, file)
                .and_then(|unit| nested::instantiate(ev, node, unit, Some(file.clone()))),
            assumed: assumed.then(|| fitting.clone()),
            ..Expansion::default()
        },
        None if substitution.filters.values().any(|it| matches!(ev.eval(node.scope(), &it.expr), Value::Invalid)) => {
            Expansion::default()
        }
        None => {
            report_no_choice(ev, node, &substitution, &fitting);
            Expansion::default()
        }
    }
}

/// The candidates whose filters fit; nothing while one is undecided.
fn fitting(ev: &mut Evaluator, node: NodeId, substitution: &Substitution) -> Option<Vec<Text>> {
    let mut fitting = Vec::new();
    for file in candidates(ev, node, substitution) {
        match substitution
            .filters
            .get(&file)
            .map_or(Value::Bool(true), |filter| filter::passes(ev, node.scope(), node, &filter.expr))
        {
            Value::Bool(true) => fitting.push(file),
            Value::Unknown(_) => return None,
            _ => {}
        }
    }
    Some(fitting)
}

/// A service is never a candidate inside itself.
pub fn candidates(ev: &Evaluator, node: NodeId, substitution: &Substitution) -> Vec<Text> {
    substitution.candidates.iter().filter(|file| !is_within_file(ev, node.instance, file)).cloned().collect()
}

fn report_no_choice(ev: &mut Evaluator, node: NodeId, substitution: &Substitution, fitting: &[Text]) {
    let name = ev.instances.name(node);
    let candidates = candidates(ev, node, substitution);
    let choices = |files: &[Text]| {
        let choice = |file: &Text| match substitution.demands.get(file) {
            Some(demand) => format!("`{file}` ({demand})"),
            None => format!("`{file}`"),
        };
        files.iter().map(choice).collect::<Vec<_>>().join(", ")
    };
    let (all, fit) = (choices(&candidates), choices(fitting));
    let pick = message!("set the properties that choose one, or pick it with `--substitute {name}=FILE`");
    let (message, help) = match (&candidates[..], fitting) {
        ([], _) => {
            let type_name = &ev[node].type_name;
            let help = message!("import a service whose `substitution_mappings` name `{type_name}`");
            (message!("no service can substitute `{name}`"), help)
        }
        (_, []) => (message!("no service fits `{name}`; the choices are {all}"), pick),
        _ => (message!("several services fit `{name}`: {fit}"), pick),
    };
    let severity = if substitution.demanded { Severity::Error } else { Severity::Warning };
    ev.report(node.scope(), Diagnostic::new(severity, Code::NoSubstitute, ev[node].at, message).help(help));
}

/// What a node passes for an input of its service. What reads an optional value that is unset is unset too.
pub fn passed_to_service(ev: &mut Evaluator, node: NodeId, service: &Unit, input: &Text) -> Option<Slot> {
    let mut paths = service.substitution_mappings.iter().flat_map(|mappings| &mappings.property_paths);
    if let Some((path, _)) = paths.find(|(_, target)| target == input) {
        let at = ev[node].at;
        let (expr, value) = read::property_by_path(ev, node.scope(), path.as_list()?, at);
        return (!value.is_null()).then(|| Slot::untyped(expr, at));
    }
    let slot = ev[node].properties.get(service.property_for(input))?.clone();
    (!ev.eval(node.scope(), &slot.expr).is_null()).then_some(slot)
}

/// An attribute that the substituting service gives: by its mapping or, in TOSCA 1.x, by an output of the same
/// name that is mapped to no other.
pub fn mapped_attribute(ev: &mut Evaluator, holder: Scope, name: &Text, schema: Option<SchemaId>) -> Option<Value> {
    let node = holder.node()?;
    let nested = nested::expand_once(ev, node).instance?;
    let unit = ev.unit(nested);
    let mappings = unit.substitution_mappings.as_ref()?;
    let output_at = |steps: &[Value]| {
        let path = Value::list(steps.iter().cloned().chain([name.into()]));
        mappings.attribute_paths.iter().find(|(other, _)| *other == path).map(|(_, output)| output)
    };
    match holder.owner {
        Owner::Node(_) => {
            let is_2_0 = schema.is_some_and(|id| ev.session.catalog.schema(id).conversion == Conversion::Tosca2);
            let is_implied = !is_2_0 && mappings.attributes.values().all(|output| output != name);
            nested::output(ev, nested, mappings.attributes.get(name).or(is_implied.then_some(name))?)
        }
        Owner::Capability(_, index) => {
            let capability = ev[node].capabilities.get_index(index as usize)?.0;
            nested::output(ev, nested, output_at(&["CAPABILITY".into(), capability.into()])?)
        }
        Owner::Relationship(_, index) => {
            let requirement = Value::from(&ev[node].requirements[index as usize].name);
            let output_for = |index| output_at(&["RELATIONSHIP".into(), requirement.clone(), index]);
            let rank = Value::Int(entity::rank(ev, node, index) as i64);
            if let Some(output) = output_for(rank.clone()) {
                return nested::output(ev, nested, output);
            }
            let all = nested::output(ev, nested, output_for("ALL".into())?)?;
            select::select(ev, all, None, &[rank], 0).ok()
        }
        _ => None,
    }
}
