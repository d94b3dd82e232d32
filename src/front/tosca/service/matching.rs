//! What a requirement asks of a target that the evaluator is to find or to check.

use super::Service;
use super::requirement::{Need, occurrences};
use crate::base::diag::{Code, Diagnostic, Leniency, Severity, did_you_mean};
use crate::base::value::Kind;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::text;
use crate::front::tosca::names::{Id, advice};
use crate::front::tosca::types::flat::Type;
use crate::front::tosca::types::requirement::Wanted;
use crate::front::tosca::types::restriction::Restriction;
use crate::front::tosca::types::values::filter;
use crate::front::tosca::types::values::filter::all_of;
use crate::front::tosca::types::values::scope::Scope;
use crate::front::tosca::types::{Types, requirement, restriction, values};
use crate::functions::ToscaFn;
use crate::ir::{Expr, Named, Op, Requirement, Slot};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

/// TOSCA 2.0 §8.5.5. An amount has the type of the property that it is taken from, as far as that is known here.
pub(super) fn allocation<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    fields: &Fields<'d>,
    capability: Option<&Type<'d>>,
) -> Named<Slot> {
    let capability = capability.filter(|it| !it.is_broken);
    let amounts = fields.entries("allocation").map(|(key, amount)| {
        let name = text(key);
        match capability.map(|it| (it, it.properties.get(&name))) {
            Some((_, Some(property))) => match types.kind(&property.ty) {
                Kind::Integer | Kind::Float | Kind::Scalar => {
                    return (name, values::slot(types, scope, amount, &property.ty.with_rules(Vec::new())));
                }
                _ => {
                    let message = format!("`{name}` is no number, so nothing can be allocated from it");
                    types.reader.report(Diagnostic::error(Code::TypeMismatch, key.span(), message));
                }
            },
            // The OASIS suite does this, so it is no error under `--strict`.
            Some((capability, None)) => {
                let message = format!("`{}` has no property `{name}` to allocate from", capability.name);
                let unknown = types.reader.unknown(Code::UnknownProperty, key, message, capability.properties.keys());
                types.reader.report(Diagnostic { severity: Severity::Warning, ..unknown });
            }
            None => {}
        }
        (name, values::untyped_slot(types, scope, amount))
    });
    amounts.collect()
}

/// The filters of the definition and the assignment. A target that is looked for must also have what is allocated.
pub(super) fn target_filter<'d>(
    types: &mut Types<'d, '_>,
    need: &Need<'_, 'd>,
    requirement: &Requirement,
    target: Option<&Type<'d>>,
) -> Option<Box<Slot>> {
    let filters = need.definition.filters.iter().copied().chain(need.fields.get("node_filter"));
    let allocation = if requirement.matching { need.fields.get("allocation") } else { None };
    let last = filters.clone().last().or(allocation)?;
    let peers = need.service.nodes.values().map(|node| &*node.ty);
    let mut tests: Vec<_> = filters
        .map(|filter| filter::lower_among(types, need.service.scope(), filter, "TARGET", target, peers.clone()).expr)
        .collect();
    if allocation.is_some() {
        for (name, amount) in &requirement.allocation {
            let path = ["SELF", "CAPABILITY", name].map(Expr::constant);
            let capacity = Expr::call(Op::GetPropertyByPath, path.into(), amount.at);
            tests.push(Expr::call(ToscaFn::GreaterOrEqual, vec![capacity, amount.expr.clone()], amount.at));
        }
    }
    Some(Box::new(Slot::untyped(all_of(tests, last), last.span())))
}

/// Passes on the lists of valid types that a relationship has, unless all that the requirement asks for is in them.
pub(super) fn restrict_match<'d>(
    types: &mut Types<'d, '_>,
    need: &Need<'_, 'd>,
    node: Option<Id>,
    relationship: Option<&Type<'d>>,
    requirement: &mut Requirement,
) {
    let Some(relationship) = relationship else { return };
    if !restriction::allows(types, relationship, Restriction::Sources, need.source.ty.id) {
        let message = format!("`{}` does not allow `{}` as its source", relationship.name, text(need.source.key));
        let unfit = Diagnostic::lenient(Leniency::UnlistedEnd, need.key.span(), message);
        types.reader.report(unfit.help(restriction::allowed(types, relationship, Restriction::Sources)));
    }
    let capability = if let Wanted::Type(id) = need.definition.capability { Some(id) } else { None };
    let unless_met = |which, id: Option<Id>| {
        let is_met = id.is_some() && restriction::allows(types, relationship, which, id);
        if is_met { Vec::new() } else { restriction::names(types, relationship, which) }
    };
    requirement.valid_capability_types = unless_met(Restriction::Capabilities, capability).into();
    requirement.valid_target_node_types = unless_met(Restriction::Targets, node).into();
}

/// Says what a target must be. `named` is no node template, so it must be a node type.
pub(super) fn match_later<'d>(
    types: &mut Types<'d, '_>,
    need: &Need<'_, 'd>,
    named: Option<Node<'d>>,
    requirement: &mut Requirement,
) {
    let node_type = named.and_then(|name| types.find(Category::Node, name));
    match named {
        Some(name) if node_type.is_none() => {
            report_unknown_target(types, need.service, name);
            requirement.optional = true;
            return;
        }
        Some(name) => {
            types.check_narrows(node_type, need.definition.node, name, Severity::Lenient(Leniency::UnrelatedType))
        }
        None => {}
    }
    // The target of one that is handed to the outside, or that asks to be, is none of this service's nodes.
    requirement.matching = *requirement.directives != ["external"]
        && !need.service.is_mapped(need.source, &requirement.name)
        && occurrences(requirement.occurrences.as_deref()).is_none_or(|range| range.upper > 0);
    requirement.node_type = node_type.or(need.definition.node).map(|id| types.names[id].name.clone());
    let asked = need
        .fields
        .get("capability")
        .map(|name| types.find(Category::Capability, name).map_or(Wanted::Name(text(name)), Wanted::Type));
    if let (Some(asked), Some(name)) = (&asked, need.fields.get("capability"))
        && !types.reader.forgives(Leniency::UnrelatedAssignment, name)
    {
        requirement::check_wanted_narrows(
            types,
            asked,
            &need.definition.capability,
            name,
            Severity::Lenient(Leniency::UnrelatedAssignment),
        );
    }
    for wanted in [Some(&need.definition.capability), asked.as_ref()].into_iter().flatten() {
        match wanted {
            Wanted::Any => {}
            Wanted::Type(id) => requirement.capability_type = Some(types.names[*id].name.clone()),
            Wanted::Name(name) => requirement.capability = Some(name.clone()),
        }
    }
}

fn report_unknown_target<'d>(types: &mut Types<'d, '_>, service: &Service<'d>, name: Node<'d>) {
    let spelt = text(name);
    let help = types.reader.session.sink.suggest(&spelt, service.nodes.keys());
    if help.is_none() && types.names.has_gaps() {
        return;
    }
    let help = help.or_else(|| {
        types
            .reader
            .may_search_types()
            .then(|| did_you_mean(&spelt, advice::spellings(&types.reader, &types.names, Category::Node, name)))?
    });
    let message = format!("no node template or node type is named `{spelt}`");
    types.reader.report(Diagnostic::error(Code::UnknownNode, name.span(), message).help_if(help));
}
