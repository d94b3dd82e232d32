//! The `requirements` of a service's `substitution_mappings` (TOSCA 1.3 §3.8.11, 2.0 §15.5).

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::no_pair;
use crate::base::diag::{Code, Diagnostic, Leniency, Severity};
use crate::base::value::{Text, Value};
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::{pair, text, written};
use crate::front::tosca::service;
use crate::front::tosca::service::Service;
use crate::front::tosca::service::mapped::unwrapped;
use crate::front::tosca::service::template::Template;
use crate::front::tosca::substitution::mappings;
use crate::front::tosca::types::Types;
use crate::front::tosca::types::flat::Type;
use crate::front::tosca::types::member::Member;
use crate::front::tosca::types::requirement::{RequirementDefinition, Wanted};
use crate::ir::Directive;
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::{Node, Shape};

/// How many assignments of one requirement the mappings so far take.
#[derive(Default)]
struct Taken {
    all: u64,
    /// Those that a node of the service cannot do without.
    mandatory: u64,
}

/// Each as it is written. `ty` is the type of the node that is substituted.
pub(super) fn lower<'d>(
    types: &mut Types<'d, '_>,
    service: &Service<'d>,
    ty: &Type<'d>,
    fields: &Fields<'d>,
) -> Vec<(Value, Value)> {
    let mut taken = FxHashMap::<Text, Taken>::default();
    for (key, body) in fields.entries("requirements") {
        let (name, count) = counted_name(&mut types.reader, key);
        mappings::check_mapped(&mut types.reader, ty, Member::Requirement, name);
        let mut is_mandatory = false;
        for target in targets_of(&types.reader, service, unwrapped(body)) {
            is_mandatory |= check_target(&mut types.reader, service, target);
            check_related(types, service, ty.requirements.get(&text(name)), target);
        }
        let taken = taken.entry(text(name)).or_default();
        taken.all = taken.all.saturating_add(count);
        taken.mandatory = taken.mandatory.saturating_add(if is_mandatory { count } else { 0 });
        if count > 0 {
            check_taken(&mut types.reader, ty, name, taken, is_mandatory);
        }
    }
    fields
        .entries("requirements")
        .map(|(key, body)| (written(key), service.mapping(&types.reader, unwrapped(body))))
        .collect()
}

/// A key is a name, or `[name, count]`. `UNBOUNDED` takes what is left, which may be nothing.
fn counted_name<'d>(reader: &mut Reader<'d, '_>, key: Node<'d>) -> (Node<'d>, u64) {
    let Some(name) = key.items().next() else { return (key, 1) };
    let count = pair(key).and_then(|(_, count)| match written(count) {
        Value::Int(count) => u64::try_from(count).ok(),
        _ => (text(count) == "UNBOUNDED").then_some(0),
    });
    if count.is_none() {
        let message = "a requirement is mapped by its name, or by its name and a count";
        let help = "write it like `[name, 2]` or `[name, UNBOUNDED]`";
        reader.report(Diagnostic::error(Code::WrongShape, key.span(), message).help(help));
    }
    (name, count.unwrap_or(0))
}

/// Two names are a node and its requirement, unless they can only be two nodes to select.
fn targets_of<'d>(reader: &Reader<'d, '_>, service: &Service<'d>, body: Node<'d>) -> Vec<Node<'d>> {
    let template = |name| service.nodes.get(&text(name));
    let is_pair = pair(body).is_some_and(|(node, name)| {
        template(name).is_none() || template(node).is_some_and(|it| it.ty.requirements.contains_key(&text(name)))
    });
    let are_nodes = reader.has(Feature::MappingsToNodes, body) && body.items().len() > 0 && !is_pair;
    if are_nodes || body.items().any(|item| item.shape() == Shape::List) { body.items().collect() } else { vec![body] }
}

/// Tells whether it is a requirement that must be met.
fn check_target<'d>(reader: &mut Reader<'d, '_>, service: &Service<'d>, target: Node<'d>) -> bool {
    match pair(target) {
        Some((node, name)) => {
            let Some(node) = service::node_named(reader, service, node) else { return false };
            mappings::check_mapped(reader, &node.ty, Member::Requirement, name);
            check_dangling(reader, service, node, name);
            return is_mandatory(node, name);
        }
        None if target.text().is_some() && reader.has(Feature::MappingsToNodes, target) => {
            if service::node_named(reader, service, target).is_some_and(|node| !node.has_directive(Directive::Select)) {
                let message = format!("`{}` is no node to select, so no requirement can be mapped to it", text(target));
                let created = Diagnostic::warning(Code::UnfitTarget, target.span(), message);
                reader.report(created.help("give it `directives: [select]`, or name one of its requirements"));
            }
        }
        None if target.shape() == Shape::Map && reader.has(Feature::ValuesInMappings, target) => {}
        None => reader.report(Diagnostic {
            severity: Severity::Lenient(Leniency::MalformedRequirementMapping),
            ..no_pair(target, "requirement")
        }),
    }
    false
}

/// The target of the `outer` requirement must be able to meet the one that it is mapped to.
fn check_related<'d>(
    types: &mut Types<'d, '_>,
    service: &Service<'d>,
    outer: Option<&Rc<RequirementDefinition<'d>>>,
    target: Node<'d>,
) {
    let Some((node, name)) = pair(target) else { return };
    let inner = service.nodes.get(&text(node)).and_then(|node| node.ty.requirements.get(&text(name)));
    if let Some((Wanted::Type(given), Wanted::Type(needed))) =
        outer.zip(inner).map(|(outer, inner)| (&outer.capability, &inner.capability))
        && !types.names.derives(*given, *needed)
        && !types.names.derives(*needed, *given)
    {
        let (given, needed) = (&types.names[*given].name, &types.names[*needed].name);
        let message = format!("`{}` needs a `{needed}`, but what is mapped to it asks for a `{given}`", text(name));
        let unfit = Diagnostic::lenient(Leniency::MappingOfOtherType, name.span(), message);
        types.reader.report(unfit.help("map requirements that ask for the same type of capability"));
    }
}

/// Rule 1 of TOSCA 2.0 §15.5.4. Like the others, it only warns.
fn check_dangling<'d>(reader: &mut Reader<'d, '_>, service: &Service<'d>, node: &Template<'d>, name: Node<'d>) {
    if !reader.has(Feature::CountRanges, name) {
        return;
    }
    let Some(definition) = node.ty.requirements.get(&text(name)) else { return };
    let has_target = |body: Node<'_>| service.nodes.contains_key(&text(body.get("node").unwrap_or(body)));
    let met = node.assignments_of(name).filter(|&body| has_target(body)).count();
    if met > 0 && met as u64 >= definition.range.upper {
        let message = format!("`{}` of `{}` has its targets within this service", text(name), text(node.key));
        let met = Diagnostic::warning(Code::RequirementCount, name.span(), message);
        reader.report(met.help("map only a requirement that is left without a target"));
    }
}

/// TOSCA 2.0 §15.5.4. The OASIS suite breaks these rules, so they are no errors under `--strict`.
fn check_taken<'d>(reader: &mut Reader<'d, '_>, ty: &Type<'d>, name: Node<'d>, taken: &Taken, is_mandatory: bool) {
    if !reader.has(Feature::CountRanges, name) {
        return;
    }
    let Some(range) = ty.requirements.get(&text(name)).map(|it| it.range) else {
        return;
    };
    let message = if taken.all > range.upper {
        format!("the mappings take {} of `{}`, but `{}` has at most {}", taken.all, text(name), ty.name, range.upper)
    } else if is_mandatory && taken.mandatory > range.lower {
        format!(
            "the service needs {} of `{}`, but `{}` may have only {}",
            taken.mandatory,
            text(name),
            ty.name,
            range.lower
        )
    } else {
        return;
    };
    let help = "change the mappings, or the `count_range` of the definition";
    reader.report(Diagnostic::warning(Code::RequirementCount, name.span(), message).help(help));
}

fn is_mandatory<'d>(node: &Template<'d>, requirement: Node<'d>) -> bool {
    node.ty.requirements.get(&text(requirement)).is_some_and(|it| it.range.lower > 0)
        || node.assignments_of(requirement).any(|body| body.get("optional").map(written) != Some(true.into()))
}
