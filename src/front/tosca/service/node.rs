//! Node templates, with their capabilities.

use super::operation::Owner;
use super::template::Template;
use super::{Service, count, directive, operation, requirement};
use crate::base::diag::{Leniency, Severity, nearest};
use crate::base::value::Text;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::details::{COMMON, details};
use crate::front::tosca::grammar::tables::templates::CAPABILITY_ASSIGNMENT;
use crate::front::tosca::grammar::{last, text, written};
use crate::front::tosca::types::count_range::CountRange;
use crate::front::tosca::types::definition::Definitions;
use crate::front::tosca::types::flat::Type;
use crate::front::tosca::types::member::Member;
use crate::front::tosca::types::restriction::Restriction;
use crate::front::tosca::types::values::scope::Scope;
use crate::front::tosca::types::values::{assignment, filter};
use crate::front::tosca::types::{Types, artifact, count_range, member, restriction};
use crate::ir;
use crate::ir::{Capability, Directive, Expr, Named, Properties, Slot};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

/// `is_demanded` tells whether `--substitute` names it.
pub(super) fn lower<'d>(
    types: &mut Types<'d, '_>,
    service: &Service<'d>,
    template: &Template<'d>,
    is_demanded: bool,
) -> ir::Node {
    let scope = service.scope();
    let Template { key, ty, layers } = template;
    let mut directives = directive::lower(&mut types.reader, template.get("directives"), directive::OF_NODES);
    if is_demanded && !template.has_directive(Directive::Substitute) {
        directives.push("substitute".into());
    }
    // What stands in for an abstract node brings the values that it lacks.
    let is_abstract =
        template.get("node_filter").is_some() || directives.iter().any(|word| Directive::named(word).is_some());
    let mut artifacts = ty.artifacts.clone();
    for (key, body) in layers.iter().flat_map(|layer| layer.entries("artifacts")) {
        artifact::apply(&mut types.reader, &mut artifacts, key, body);
    }
    let artifacts =
        artifacts.iter().map(|(name, definition)| (name.clone(), artifact::lower(types, scope, definition))).collect();
    let filter = template
        .get("node_filter")
        .map(|it| Slot::untyped(filter::lower(types, scope, it, "SELF", Some(ty)).expr, it.span()));
    let metadata = template.get("metadata").and_then(|node| Some((types.reader.metadata(Some(node))?, node.span())));
    let range = template
        .get("occurrences")
        .and_then(|range| count_range::read(&mut types.reader, range))
        .unwrap_or(CountRange::ANY);
    let mut node = ir::Node {
        type_name: types.publish(ty),
        description: template.get("description").map(text),
        metadata: metadata.map(|(value, at)| Box::new(Slot::untyped(Expr::Const(value), at))),
        directives: directives.into(),
        count: template
            .get("count")
            .or(template.get("instance_count"))
            .map(|count| count::lower(types, scope, count, range)),
        occurrences: template.get("occurrences").map(written).map(Box::new),
        properties: Properties::Named(assignment::properties(
            types,
            scope,
            ty,
            layers,
            (!is_abstract).then_some((Severity::Error, *key)),
        )),
        attributes: assignment::attributes(types, scope, ty, layers).into(),
        capabilities: capabilities(types, scope, template, is_abstract).into(),
        requirements: requirement::lower_all(types, service, template).into(),
        interfaces: operation::interfaces(types, scope, &Owner { ty, artifacts: &artifacts }, layers).into(),
        artifacts: artifacts.into(),
        node_filter: template.get("node_filter").map(written).map(Box::new),
        filter: filter.map(Box::new),
        details: layers.iter().fold(None, |copied, own| types.reader.with_dialect_details(copied, own)).map(Box::new),
        at: key.span(),
        ..ir::Node::default()
    };
    if template.has_directive(Directive::Select) {
        drop_defaults(&mut node, template);
    }
    node
}

/// A node to select exists already, and need not have the defaults of its type. It does have the fixed values.
fn drop_defaults(node: &mut ir::Node, Template { ty, layers, .. }: &Template<'_>) {
    node.without_defaults = true;
    let assigned = |section| layers.iter().filter_map(move |layer| layer.get(section));
    if let Properties::Named(properties) = &mut node.properties {
        keep_certain(properties, &ty.properties, assigned("properties"));
    }
    keep_certain(&mut node.attributes, &ty.attributes, assigned("attributes"));
    for (name, capability) in node.capabilities.iter_mut() {
        let ty = &ty.capabilities[name];
        let own = |section| assigned("capabilities").filter_map(move |all| all.get(name)?.get(section));
        keep_certain(&mut capability.properties, &ty.properties, own("properties"));
        keep_certain(&mut capability.attributes, &ty.attributes, own("attributes"));
    }
}

/// Keeps the values that are fixed, or that one of the maps in `assigned` gives.
fn keep_certain<'d>(
    slots: &mut Named<Slot>,
    definitions: &Definitions<'_>,
    assigned: impl Iterator<Item = Node<'d>> + Clone,
) {
    let is_fixed = |name: &Text| definitions.get(name).is_some_and(|definition| definition.is_fixed);
    slots.retain(|name, _| is_fixed(name) || assigned.clone().any(|map| map.get(name).is_some()));
}

fn capabilities<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    template: &Template<'d>,
    is_abstract: bool,
) -> Named<Capability> {
    let Template { key: node, ty, layers } = template;
    let mut assignments: Vec<(Text, Node<'d>, Fields<'d>)> = Vec::new();
    for (key, body) in layers.iter().flat_map(|layer| layer.entries("capabilities")) {
        let name = capability_meant(&mut types.reader, ty, key);
        let fields = types.reader.read(&CAPABILITY_ASSIGNMENT, key, body);
        assignments.extend(name.map(|name| (name, key, fields)));
    }
    let is_whole = !is_abstract && !layers.iter().any(|layer| layer.is_broken("capabilities"));
    let mut all = Named::with_capacity(ty.capabilities.len());
    for (name, definition) in &ty.capabilities {
        let own = assignments.iter().filter(|(other, ..)| other == name);
        let demand = own
            .clone()
            .next_back()
            .map_or((Severity::Lenient(Leniency::UnmentionedProperty), *node), |(_, key, _)| (Severity::Error, *key));
        let layers: Vec<_> = own.map(|(.., fields)| fields.clone()).collect();
        let occurrences = last(&layers, "occurrences").map(written);
        let capability = Capability {
            type_name: types.publish(definition),
            properties: assignment::properties(types, scope, definition, &layers, is_whole.then_some(demand)),
            attributes: assignment::attributes(types, scope, definition, &layers).into(),
            directives: directive::lower(&mut types.reader, last(&layers, "directives"), directive::SCOPES).into(),
            valid_source_types: restriction::names(types, definition, Restriction::Sources).into(),
            valid_relationship_types: restriction::names(types, definition, Restriction::Relationships).into(),
            occurrences: occurrences.or_else(|| definition.occurrences.clone()),
            details: layers.iter().fold(None, |copied, own| details(copied.as_ref(), own, COMMON)),
        };
        all.insert(name.clone(), capability);
    }
    all
}

/// The capability that `name` is or, after an error, was probably meant for.
pub(super) fn capability_meant<'d>(reader: &mut Reader<'d, '_>, ty: &Type<'d>, name: Node<'d>) -> Option<Text> {
    if ty.capabilities.contains_key(&text(name)) {
        return Some(text(name));
    }
    member::check(reader, ty, Member::Capability, name, Severity::Error);
    nearest(&text(name), ty.capabilities.keys()).cloned()
}
