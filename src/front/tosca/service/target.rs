//! Checks that the node which a requirement names can meet it, and finds the capabilities by which it does.

use super::node;
use super::requirement::Need;
use crate::base::diag::{Code, Diagnostic, Leniency, Severity, listed};
use crate::base::sort;
use crate::base::value::Text;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::text;
use crate::front::tosca::types::flat::Type;
use crate::front::tosca::types::requirement::Wanted;
use crate::front::tosca::types::restriction::Restriction;
use crate::front::tosca::types::{Types, requirement, restriction};
use crate::syntax::yaml::Node;

/// The names of the capabilities by which `target`, named at `at`, meets the requirement equally well.
pub(super) fn fitting_capabilities<'d>(
    types: &mut Types<'d, '_>,
    need: &Need<'_, 'd>,
    at: Node<'d>,
    target: &Type<'d>,
    relationship: Option<&Type<'d>>,
) -> Vec<Text> {
    let definition = need.definition;
    let asked = match need.fields.get("capability") {
        _ if target.is_broken => return Vec::new(),
        Some(name) if target.capabilities.contains_key(&text(name)) => Wanted::Name(text(name)),
        Some(name) => match types.find(Category::Capability, name) {
            Some(id) => Wanted::Type(id),
            None => return Vec::from_iter(node::capability_meant(&mut types.reader, target, name)),
        },
        None => Wanted::Any,
    };
    if let Some(wanted) = definition.node.filter(|&wanted| target.id.is_some_and(|id| !types.names.derives(id, wanted)))
    {
        let message = format!(
            "`{}` needs a `{}`, but `{}` is a `{}`",
            text(need.key),
            types.names[wanted].name,
            text(at),
            target.name
        );
        let unfit = Diagnostic::new(Severity::Lenient(Leniency::UnfitTarget), Code::UnfitTarget, at.span(), message);
        types.reader.report(unfit.help("name a node of that type, or of one derived from it"));
        let first = target.capabilities.iter().find(|it| requirement::meets(types, it, &definition.capability));
        return Vec::from_iter(first.map(|(name, _)| name.clone()));
    }
    let fitting = target
        .capabilities
        .iter()
        .filter(|it| requirement::meets(types, it, &asked) && requirement::meets(types, it, &definition.capability));
    let objection = |capability: &Type<'d>| objection_to(types, need, capability, target, relationship);
    let flaws = |capability: &Type<'d>| {
        let is_allowed =
            relationship.is_none_or(|it| restriction::allows(types, it, Restriction::Capabilities, capability.id));
        (objection(capability).is_some(), !is_allowed)
    };
    let mut best: Vec<_> = fitting.collect();
    let least = best.iter().map(|(_, it)| flaws(it)).min();
    best.retain(|(_, it)| Some(flaws(it)) == least);
    sort::by_key(&mut best, |(name, _)| **name != definition.preferred.clone().unwrap_or_else(|| text(need.key)));
    let Some(&(_, capability)) = best.first() else {
        report_no_capability(types, need, at, target, &asked);
        return if let Wanted::Name(name) = asked { vec![name] } else { Vec::new() };
    };
    // Where none is asked for, or the definition names the one to take, none is chosen.
    let is_preferred = definition.preferred.as_ref() == Some(best[0].0);
    if is_preferred || matches!((&asked, &definition.capability), (Wanted::Any, Wanted::Any)) {
        best.truncate(1);
    }
    if let Some((reason, help)) = objection(capability) {
        let message = format!("`{}` cannot be the target of `{}`: {reason}", text(at), text(need.key));
        types.reader.report(Diagnostic::lenient(Leniency::UnlistedEnd, at.span(), message).help(help));
    }
    best.into_iter().map(|(name, _)| name.clone()).collect()
}

/// What a list of valid types has against a relationship, with advice.
fn objection_to<'d>(
    types: &Types<'d, '_>,
    need: &Need<'_, 'd>,
    capability: &Type<'d>,
    target: &Type<'d>,
    relationship: Option<&Type<'d>>,
) -> Option<(String, String)> {
    let source = need.source.ty.id;
    let refusal = |holder: &Type<'d>, which, id, role: &str| {
        (!restriction::allows(types, holder, which, id)).then(|| {
            (format!("`{}` does not allow this {role}", holder.name), restriction::allowed(types, holder, which))
        })
    };
    refusal(capability, Restriction::Sources, source, "source").or_else(|| {
        let relationship = relationship?;
        // In the field, `valid_target_types` of 1.x are met by the target's own type, or by any of its capabilities.
        let mut offered = target.capabilities.values().map(|it| it.id).chain([target.id]);
        let is_offered = types.reader.has(Feature::TargetTypesOfNodes, need.key)
            && offered.any(|id| restriction::allows(types, relationship, Restriction::Capabilities, id));
        let chosen = if is_offered { None } else { capability.id };
        refusal(relationship, Restriction::Capabilities, chosen, "capability")
            .or_else(|| refusal(relationship, Restriction::Targets, target.id, "target"))
            .or_else(|| refusal(relationship, Restriction::Sources, source, "source"))
            .or_else(|| refusal(capability, Restriction::Relationships, relationship.id, "relationship"))
    })
}

fn report_no_capability<'d>(
    types: &mut Types<'d, '_>,
    need: &Need<'_, 'd>,
    at: Node<'d>,
    target: &Type<'d>,
    asked: &Wanted,
) {
    let spelt = |wanted: &Wanted| match wanted {
        Wanted::Any => None,
        Wanted::Type(id) => Some(format!(" of type `{}`", types.names[*id].name)),
        Wanted::Name(name) => Some(format!(" named `{name}`")),
    };
    let wanted: String = [asked, &need.definition.capability].into_iter().filter_map(spelt).collect();
    if wanted.is_empty() {
        return;
    }
    let message = format!("`{}` needs a capability{wanted}, and `{}` has none", text(need.key), text(at));
    let help = (!target.capabilities.is_empty()).then(|| {
        format!("its capabilities have the types {}", listed(target.capabilities.values().map(|it| &it.name)))
    });
    types.reader.report(
        Diagnostic::new(Severity::Lenient(Leniency::UnfitTarget), Code::UnfitTarget, at.span(), message).help_if(help),
    );
}
