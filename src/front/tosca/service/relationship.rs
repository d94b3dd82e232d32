//! Relationships: a template's, or the one that a requirement names or takes from its definition.

use std::rc::Rc;

use super::operation::Owner;
use super::requirement::Need;
use super::{Service, operation};
use crate::base::diag::{Code, Diagnostic, Leniency, Severity, nearest};
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::tables::templates::RELATIONSHIP_ASSIGNMENT;
use crate::front::tosca::grammar::{last, text};
use crate::front::tosca::types::flat::Type;
use crate::front::tosca::types::values::assignment;
use crate::front::tosca::types::values::assignment::Demand;
use crate::front::tosca::types::values::scope::Scope;
use crate::front::tosca::types::{Types, artifact, overlay};
use crate::ir::{Named, Relationship, Requirement};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

/// Fills in the relationship, and gives its type.
pub(super) fn of_requirement<'d>(
    types: &mut Types<'d, '_>,
    need: &Need<'_, 'd>,
    requirement: &mut Requirement,
) -> Option<Rc<Type<'d>>> {
    let scope = need.service.scope();
    let defined = need.definition.relationship.as_ref();
    // A dialect may have these beside the relationship.
    let beside = ["properties", "interfaces"].into_iter().filter_map(|name| Some((name, need.fields.entry(name)?)));
    let beside = Vec::from_iter(beside.map(|(name, (_, value))| Fields::short(name, value)));
    let Some((owner, body)) = need.fields.entry("relationship") else {
        let is_assigned = need.fields.get("node").is_some() && !need.fields.is_broken("relationship");
        let demand = is_assigned.then_some((Severity::Lenient(Leniency::UnmentionedProperty), need.key));
        let root = || (!beside.is_empty()).then(|| types.root(Category::Relationship, need.key));
        let ty = defined.cloned().or_else(root)?;
        requirement.relationship = lower(types, scope, &ty, &beside, demand).into();
        return Some(ty);
    };
    let own = types.reader.read_or_short(&RELATIONSHIP_ASSIGNMENT, "type", owner, body);
    let (mut ty, mut layers, mut template) = (defined.cloned(), Vec::new(), None);
    if let Some(name) = own.get("type") {
        let is_type = |types: &mut Types<'d, '_>| {
            types.reader.has(Feature::TypesBeforeTemplates, name) && types.find(Category::Relationship, name).is_some()
        };
        let named = match need.service.relationships.get(&text(name)) {
            Some(copied) if !is_type(types) => {
                types.reader.link(name, copied.key);
                (layers, template) = (copied.layers.clone(), Some(text(name)));
                copied.ty.clone()
            }
            _ => type_named(types, need.service, name),
        };
        types.check_narrows(
            named.id,
            defined.and_then(|it| it.id),
            name,
            Severity::Lenient(Leniency::UnrelatedAssignment),
        );
        ty = Some(defined.map_or(named.clone(), |defined| overlay::with_refinements(types, named, defined)));
    } else if ty.is_none() && !own.is_broken("type") && !need.source.ty.is_broken {
        let message = "the requirement's definition names no relationship type, so this needs `type`";
        types.reader.report(Diagnostic::error(Code::MissingKeyname, owner.span(), message));
    }
    if own.is_broken("type") {
        return None;
    }
    let ty = ty?;
    layers.push(own);
    layers.extend(beside);
    let demand = template.is_none().then_some((Severity::Error, owner));
    requirement.relationship = Relationship { template, ..lower(types, scope, &ty, &layers, demand) }.into();
    Some(ty)
}

fn type_named<'d>(types: &mut Types<'d, '_>, service: &Service<'d>, name: Node<'d>) -> Rc<Type<'d>> {
    let is_slip = types.find(Category::Relationship, name).is_none()
        && nearest(&text(name), service.relationships.keys()).is_some();
    if !is_slip {
        return types.named(Category::Relationship, Some(name));
    }
    let message = format!("no relationship template or relationship type is named `{}`", text(name));
    types.reader.report(types.reader.unknown(Code::UnknownType, name, message, service.relationships.keys()));
    Type::broken(text(name))
}

pub(super) fn lower<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    ty: &Type<'d>,
    layers: &[Fields<'d>],
    demand: Demand<'d>,
) -> Relationship {
    let artifacts =
        Named::from_iter(ty.artifacts.iter().map(|(name, it)| (name.clone(), artifact::lower(types, scope, it))));
    Relationship {
        type_name: Some(types.publish(ty)),
        template: None,
        description: last(layers, "description").map(text),
        metadata: types.reader.metadata(last(layers, "metadata")),
        properties: assignment::properties(types, scope, ty, layers, demand),
        attributes: assignment::attributes(types, scope, ty, layers),
        interfaces: operation::interfaces(types, scope, &Owner { ty, artifacts: &artifacts }, layers),
        artifacts: (!artifacts.is_empty()).then(|| artifacts.into()),
    }
}
