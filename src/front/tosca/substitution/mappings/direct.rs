//! Properties that are mapped straight to a property in the service (TOSCA 1.2 §3.8.8.2).
//!
//! Each gets an input of its own, which the property in the service reads. So it is passed like any other.

use std::sync::Arc;

use super::{Mapped, mapped_to};
use crate::base::diag::{Diagnostic, Leniency};
use crate::base::value::{Text, Value};
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::text;
use crate::front::tosca::service::Service;
use crate::front::tosca::types::Types;
use crate::front::tosca::types::flat::Type;
use crate::front::tosca::types::member::Member;
use crate::functions::ToscaFn;
use crate::ir::{Expr, Input, Named, Op, Properties, Slot, Unit};
use crate::syntax::yaml::Node;

/// For a service that stands in for a node.
pub fn pass_mapped_properties<'d>(types: &mut Types<'d, '_>, service: &Service<'d>, unit: &mut Unit) {
    let section = service.fields.get("substitution_mappings").and_then(|mappings| mappings.get("properties"));
    for (key, body) in section.into_iter().flat_map(Node::entries) {
        if types.reader.has(Feature::ValuesInMappings, body)
            && let Mapped::Path(path) = mapped_to(&types.reader, body)
            && pass_property(types, service, unit, key, path).is_none()
        {
            let message = format!("`{}` is mapped to no property of this service, so it is not passed", text(key));
            let help = "write `[input]`, `[node, property]` or `[node, capability or requirement, property]`";
            types.reader.report(Diagnostic::lenient(Leniency::MappingToNothing, path.span(), message).help(help));
        }
    }
}

/// Nothing if the path leads nowhere.
fn pass_property<'d>(
    types: &mut Types<'d, '_>,
    service: &Service<'d>,
    unit: &mut Unit,
    key: Node<'d>,
    path: Node<'d>,
) -> Option<()> {
    let steps: Vec<_> = path.items().map(text).collect();
    let [node, parts @ .., name] = &steps[..] else { return None };
    let (ty, node) = (&service.nodes.get(node)?.ty, unit.nodes.get_mut(node)?);
    let (holder, slots): (&Type<'d>, _) = match (parts, &mut node.properties) {
        ([], Properties::Named(slots)) => (ty, slots),
        ([part], _) if ty.has(Member::Capability, part) => {
            (&ty.capabilities[part], &mut node.capabilities.get_mut(part)?.properties)
        }
        ([part], _) => {
            let assigned = node.requirements.iter_mut().find(|requirement| requirement.name == *part)?;
            (
                ty.requirements.get(part)?.relationship.as_ref()?,
                &mut Arc::make_mut(&mut assigned.relationship).properties,
            )
        }
        _ => return None,
    };
    let schema = types.schema_if_any(&holder.properties.get(name)?.ty);
    let input = free_name(text(key), &unit.inputs);
    let passed = Expr::call(Op::GetInput, vec![Expr::constant(&input)], path.span());
    // What the service says of the property holds if the node does not set its own.
    let (expr, default) = match slots.get(name).cloned() {
        Some(own) if own.expr.has_calls() => {
            let is_unset = Expr::call(ToscaFn::Equal, vec![passed.clone(), Expr::Const(Value::Null)], path.span());
            (Expr::call(Op::If, vec![is_unset, own.expr, passed], path.span()), None)
        }
        own => (passed, own),
    };
    slots.insert(name.clone(), Slot::new(expr, schema, path.span()));
    unit.inputs.insert(input.clone(), Input { default, schema, optional: true, at: key.span(), ..Input::default() });
    unit.substitution_mappings.as_mut()?.properties.insert(text(key), input);
    Some(())
}

/// The name itself or, if that is taken, the name with a number.
pub(super) fn free_name<T>(mut name: Text, taken: &Named<T>) -> Text {
    while taken.contains_key(&name) {
        name = format!("{name}#{}", taken.len()).into();
    }
    name
}
