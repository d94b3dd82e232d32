//! Reads what a service declares, and then lowers each section.

use super::mapped::mapped_requirements;
use super::overlay::Layers;
use super::template::Template;
use super::{Service, group, input_artifact, node, parameter, policy, relationship, template, workflow};
use crate::base::diag::Severity;
use crate::base::source::FileId;
use crate::base::value::{Text, Value};
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::tables::orchestration::GROUP;
use crate::front::tosca::grammar::tables::templates::{NODE_TEMPLATE, RELATIONSHIP_TEMPLATE};
use crate::front::tosca::names::repositories;
use crate::front::tosca::types::definition::Role;
use crate::front::tosca::types::values::scope::Scope;
use crate::front::tosca::types::{Types, definition};
use crate::ir;
use crate::ir::{Edge, EdgeKind, Likeness, Named, Unit};
use crate::syntax::grammar::Fields;

/// A file's unit, but for its `substitution_mappings`, and what its names stand for. A file without a service
/// has an empty one. `demanded` are the nodes that `--substitute` names.
pub fn lower<'d>(types: &mut Types<'d, '_>, file: FileId, demanded: &[&Text]) -> (Unit, Service<'d>) {
    let root = types.names.root(file);
    let service = read_service(types, file);
    let (fields, scope) = (&service.fields, service.scope());
    let mut unit = Unit {
        description: fields.text("description").or_else(|| root.text("description")),
        metadata: unit_metadata(&mut types.reader, &root, fields),
        repositories: repositories::lower_all(&mut types.reader, &types.names),
        inputs: parameter::inputs(types, scope, &service.inputs),
        nodes: lower_nodes(types, &service, demanded),
        groups: group::lower_all(types, &service),
        policies: policy::lower_all(types, &service),
        outputs: service.outputs.iter().map(|(name, it)| (name.clone(), parameter::output(types, scope, it))).collect(),
        broken: fields.is_broken("inputs") || fields.is_broken("node_templates"),
        ..Unit::default()
    };
    for (name, Template { key, ty, layers }) in &service.relationships {
        unit.relationship_templates
            .insert(name.clone(), relationship::lower(types, scope, ty, layers, Some((Severity::Error, *key))));
    }
    input_artifact::add_all(types, fields, &mut unit.inputs);
    workflow::add_all(types, &service, &mut unit);

    unit.edges.reserve_exact(unit.nodes.values().map(|node| node.requirements.len()).sum());
    for (name, node) in &unit.nodes {
        let targets = node.requirements.iter().filter_map(|it| Some((it.node.clone()?, it.at)));
        unit.edges.extend(targets.map(|(to, at)| Edge::new(name.clone(), to, EdgeKind::Requirement, at)));
    }
    (unit, service)
}

fn read_service<'d>(types: &mut Types<'d, '_>, file: FileId) -> Service<'d> {
    let layers = Layers::read(types, file);
    let [inputs, nodes, outputs] = ["inputs", "node_templates", "outputs"].map(|section| layers.entries(section));
    let fields = layers.into_fields(types.reader.files.lacks_parent);
    let scope = Scope::of_service(&fields);
    let inputs = definition::define_each(types, scope, inputs, Role::Input);
    let outputs = definition::define_each(types, scope, outputs, Role::Output);
    let workflows = fields.entries("workflows");
    Service {
        inputs,
        nodes: template::read_all(types, nodes, &NODE_TEMPLATE, Category::Node),
        relationships: template::read_all(
            types,
            fields.entries("relationship_templates"),
            &RELATIONSHIP_TEMPLATE,
            Category::Relationship,
        ),
        groups: template::read_all(types, fields.entries("groups"), &GROUP, Category::Group),
        workflows: workflows
            .map(|(key, body)| (types.reader.name(key), workflow::define(types, scope, key, body)))
            .collect(),
        outputs,
        mapped: mapped_requirements(&fields),
        fields,
    }
}

fn lower_nodes<'d>(types: &mut Types<'d, '_>, service: &Service<'d>, demanded: &[&Text]) -> Named<ir::Node> {
    let mut nodes = Named::with_capacity(service.nodes.len());
    let mut likeness = Likeness::default();
    for (name, template) in &service.nodes {
        if !types.reader.is_affordable(template.key) {
            break;
        }
        let mut node = node::lower(types, service, template, demanded.contains(&name));
        likeness.share(&mut node);
        nodes.insert(name.clone(), node);
    }
    nodes
}

/// The file's, and then the service's own. In 1.0, three entries may also stand at the top level.
fn unit_metadata<'d>(reader: &mut Reader<'d, '_>, root: &Fields<'d>, service: &Fields<'d>) -> Option<Value> {
    let loose = ["template_name", "template_author", "template_version"].into_iter();
    let mut entries: Vec<(Value, Value)> =
        loose.filter_map(|name| Some((name.into(), root.text(name)?.into()))).collect();
    for metadata in [root, service].into_iter().filter_map(|fields| reader.metadata(fields.get("metadata"))) {
        entries.extend(
            metadata.as_map().into_iter().flat_map(|map| map.iter()).map(|(key, value)| (key.clone(), value.clone())),
        );
    }
    (!entries.is_empty()).then(|| Value::map(entries))
}
