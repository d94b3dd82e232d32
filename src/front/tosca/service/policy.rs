//! Policies, and whose operations their triggers call.

use super::activity::Target;
use super::{Among, Service, group, trigger};
use crate::base::diag::{Diagnostic, Leniency, Severity};
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::tables::orchestration::POLICY;
use crate::front::tosca::grammar::{one_or_more, text};
use crate::front::tosca::types::Types;
use crate::front::tosca::types::values::assignment;
use crate::ir::{Named, Policy};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

/// They stand in a list, so a name can recur. The later one then gets its number, as none may be lost.
pub(super) fn lower_all<'d>(types: &mut Types<'d, '_>, service: &Service<'d>) -> Named<Policy> {
    let mut all = Named::default();
    for (key, body) in service.fields.entries("policies") {
        let mut name = types.reader.name(key);
        if all.contains_key(&name) {
            let repeated =
                Diagnostic::lenient(Leniency::RepeatedPolicy, key.span(), format!("two policies are named `{name}`"));
            types.reader.report(repeated.help("rename one of them"));
            name = format!("{name}#{}", all.len()).into();
        }
        all.insert(name, lower(types, service, key, body));
    }
    all
}

fn lower<'d>(types: &mut Types<'d, '_>, service: &Service<'d>, key: Node<'d>, body: Node<'d>) -> Policy {
    let scope = service.scope();
    let fields = types.reader.read(&POLICY, key, body);
    let ty = types.of_entity(Category::Policy, fields.get("type"), fields.get("type_version"));
    let inherited = ty.triggers.values().map(|&(key, body)| (key, body, None));
    let triggers = inherited.chain(fields.entries("triggers").map(|(key, body)| (key, body, Some(service))));
    let triggers = triggers.map(|(key, body, own)| {
        let target = acted_on(&mut types.reader, service, &fields, body).unwrap_or(Target::Unknown);
        (types.reader.name(key), trigger::lower(types, scope, key, body, own, &target))
    });
    let triggers = triggers.collect();
    Policy {
        type_name: types.publish(&ty),
        description: fields.text("description"),
        metadata: types.reader.metadata(fields.get("metadata")),
        targets: group::members(types, service, &ty, fields.get("targets"), Among::NodesAndGroups),
        triggers,
        details: types.reader.with_dialect_details(None, &fields),
        properties: assignment::properties(types, scope, &ty, &[fields], Some((Severity::Error, key))),
    }
}

/// Whose operations a trigger may call: the policy's targets and the node that it watches, if all can be told.
fn acted_on<'a, 'd>(
    reader: &mut Reader<'d, '_>,
    service: &Service<'d>,
    policy: &Fields<'d>,
    trigger: Node<'d>,
) -> Option<Target<'a, 'd>> {
    let filter = trigger.get("target_filter");
    if filter.is_some_and(|filter| filter.get("requirement").is_some()) {
        return None;
    }
    let names = one_or_more(policy.get("targets")).chain(filter.and_then(|filter| filter.get("node")));
    let mut all = Vec::new();
    for name in names.clone() {
        match service.nodes.get(&text(name)) {
            Some(node) => all.push(node.clone()),
            None => all.extend(group::with_members(reader, service, service.groups.get(&text(name))?)?),
        }
    }
    reader.spend(all.len());
    Some(Target::AnyOf(names.clone().next()?, all))
}
