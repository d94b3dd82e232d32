//! Groups, and the templates that a group or a policy names.

use super::operation::Owner;
use super::template::Template;
use super::workflow::cycles;
use super::workflow::cycles::Mention;
use super::{Among, Service, operation};
use crate::base::diag::{Code, Diagnostic, Leniency, Severity};
use crate::base::value::Text;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::{one_or_more, text, texts};
use crate::front::tosca::service;
use crate::front::tosca::types::flat::Type;
use crate::front::tosca::types::restriction::Restriction;
use crate::front::tosca::types::values::assignment;
use crate::front::tosca::types::{Types, restriction};
use crate::ir::{Group, Named};
use crate::syntax::yaml::Node;

pub(super) fn lower_all<'d>(types: &mut Types<'d, '_>, service: &Service<'d>) -> Named<Group> {
    let members = service.groups.values().enumerate().flat_map(|(from, group)| {
        group.get("members").into_iter().flat_map(Node::items).map(move |name| Mention { from, name })
    });
    let subgroups: Vec<_> = members
        .filter(|it| types.reader.has(Feature::NestedGroups, it.name) && !service.nodes.contains_key(&text(it.name)))
        .collect();
    types.reader.extend(cycles::of_groups(&service.groups, &subgroups));
    service.groups.iter().map(|(name, group)| (name.clone(), lower(types, service, group))).collect()
}

fn lower<'d>(types: &mut Types<'d, '_>, service: &Service<'d>, group: &Template<'d>) -> Group {
    let scope = service.scope();
    let Template { key, ty, layers } = group;
    let among = if types.reader.has(Feature::NestedGroups, *key) { Among::NodesAndGroups } else { Among::Nodes };
    Group {
        type_name: types.publish(ty),
        description: group.get("description").map(text),
        metadata: types.reader.metadata(group.get("metadata")),
        members: members(types, service, ty, group.get("members"), among),
        properties: assignment::properties(types, scope, ty, layers, Some((Severity::Error, *key))),
        attributes: assignment::attributes(types, scope, ty, layers),
        interfaces: operation::interfaces(types, scope, &Owner { ty, artifacts: &Named::default() }, layers),
    }
}

pub(super) fn members<'d>(
    types: &mut Types<'d, '_>,
    service: &Service<'d>,
    ty: &Type<'d>,
    list: Option<Node<'d>>,
    among: Among,
) -> Vec<Text> {
    let names = one_or_more(list);
    for name in names.clone() {
        let Some(member) = service::template_named(&mut types.reader, service, name, among) else { continue };
        // A group type lists node types only, and a group among the members answers for its own.
        let is_subgroup = !service.nodes.contains_key(&text(name)) && types.is_of(ty, Category::Group);
        if !is_subgroup && !restriction::allows(types, ty, Restriction::Members, member.ty.id) {
            let message = format!("`{}` does not apply to `{}`, which is a `{}`", ty.name, text(name), member.ty.name);
            let unfit =
                Diagnostic::new(Severity::Lenient(Leniency::UnfitMember), Code::UnfitTarget, name.span(), message);
            types.reader.report(unfit.help(restriction::allowed(types, ty, Restriction::Members)));
        }
    }
    texts(names)
}

/// A group and its members; nothing unless all those are nodes.
pub(super) fn with_members<'d>(
    reader: &mut Reader<'d, '_>,
    service: &Service<'d>,
    group: &Template<'d>,
) -> Option<Vec<Template<'d>>> {
    let names = one_or_more(Some(group.get("members")?));
    reader.spend(names.clone().count());
    reader.is_affordable(group.key).then_some(())?;
    names.map(|name| service.nodes.get(&text(name))).chain([Some(group)]).map(|it| it.cloned()).collect()
}
