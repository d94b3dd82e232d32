//! The interfaces of a template, with each operation ready to run.

use std::borrow::Cow;
use std::rc::Rc;

use super::output_mapping;
use crate::base::value::{Text, Value};
use crate::front::tosca::grammar::details::extended;
use crate::front::tosca::grammar::written;
use crate::front::tosca::types::artifact::misplaced_host;
use crate::front::tosca::types::definition::{Definition, Definitions};
use crate::front::tosca::types::flat::Type;
use crate::front::tosca::types::interface::{InterfaceDefinition, Interfaces, Level, Operations};
use crate::front::tosca::types::values::scope::Scope;
use crate::front::tosca::types::{Types, artifact, definition, interface, values};
use crate::ir::{Artifact, Interface, Named, Operation, Slot};
use crate::syntax::grammar::Fields;

/// What a template's operations can refer to.
pub struct Owner<'a, 'd> {
    pub ty: &'a Type<'d>,
    pub artifacts: &'a Named<Artifact>,
}

/// A type's interfaces, with what a template assigns to them.
pub(super) fn assigned_interfaces<'a, 'd>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    ty: &'a Type<'d>,
    layers: &[Fields<'d>],
) -> Cow<'a, Interfaces<'d>> {
    let mut all = Cow::Borrowed(&ty.interfaces);
    for (key, body) in layers.iter().flat_map(|layer| layer.entries("interfaces")) {
        interface::apply(types, all.to_mut(), key, body, Level::Template(scope), ty.heritage());
    }
    all
}

pub(super) fn interfaces<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    owner: &Owner<'_, 'd>,
    layers: &[Fields<'d>],
) -> Named<Interface> {
    let all = assigned_interfaces(types, scope, owner.ty, layers);
    let lowered = all.iter().filter(|(_, interface)| !interface.is_blank()).filter_map(|(name, interface)| {
        let operations = lower_operations(types, scope, owner, interface, &interface.operations);
        let notifications = lower_operations(types, scope, owner, interface, &interface.notifications);
        let is_idle = operations.is_empty() && notifications.is_empty();
        let inputs = if is_idle {
            operation_inputs(types, scope, &interface.inputs, &Named::default())
        } else {
            Named::default()
        };
        (!is_idle || !inputs.is_empty()).then(|| {
            let ty = interface.type_id.map(|id| types.flatten(id));
            let (type_name, description) = (ty.map(|ty| types.publish(&ty)), interface.description.clone());
            let details = interface.details.clone();
            (name.clone(), Interface { type_name, description, inputs, operations, notifications, details })
        })
    });
    lowered.collect()
}

fn lower_operations<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    owner: &Owner<'_, 'd>,
    interface: &InterfaceDefinition<'d>,
    all: &Operations<'d>,
) -> Named<Operation> {
    let lowered = all.iter().filter_map(|(name, definition)| {
        let implementation =
            definition.implementation.as_ref().map(|it| artifact::implementation(types, scope, it, owner.artifacts));
        if let Some((host, id)) = definition.implementation.as_ref().and_then(|it| it.host()).zip(owner.ty.id) {
            types.reader.extend(misplaced_host(host, types.names[id].category));
        }
        let inputs = operation_inputs(types, scope, &interface.inputs, &definition.inputs);
        types.reader.spend(definition.outputs.len());
        let mapped = definition.outputs.iter().filter_map(|(name, output)| Some((name, output.mapping?)));
        let places = mapped.clone().map(|(_, path)| path.items().map(|step| step.span()).collect()).collect();
        let outputs: Named<_> = mapped
            .map(|(name, path)| {
                output_mapping::check_of_operation(types, scope, owner.ty, path);
                (name.clone(), path.items().map(written).collect())
            })
            .collect();
        (implementation.is_some() || !inputs.is_empty() || !outputs.is_empty()).then(|| {
            let unset = unbound(interface.inputs.iter().chain(&definition.inputs), &inputs);
            let sections = [("inputs", unset), ("outputs", unbound(definition.outputs.iter(), &outputs))];
            let (description, details) =
                (definition.description.clone(), extended(definition.details.as_ref(), sections));
            (name.clone(), Operation { description, implementation, inputs, outputs, places, details })
        })
    });
    lowered.collect()
}

/// An operation's own value wins, unless it is only a default and a template has assigned the interface's.
fn operation_inputs<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    shared: &Definitions<'d>,
    own: &Definitions<'d>,
) -> Named<Slot> {
    types.reader.spend(1 + shared.len() + own.len());
    let names = shared.keys().chain(own.keys().filter(|name| !shared.contains_key(*name)));
    let slots = names.filter_map(|name| {
        let (shared, own) = (shared.get(name), own.get(name));
        let rank = |it: &&Rc<Definition<'d>>| (it.value.is_some(), it.is_assigned || it.is_fixed);
        let source = shared.into_iter().chain(own).max_by_key(rank)?;
        let typed = own.into_iter().chain(shared).find(|it| it.ty.id().is_some()).unwrap_or(source);
        let slot = if Rc::ptr_eq(source, typed) {
            definition::default_of(types, scope, source)?
        } else {
            values::slot(types, scope, source.value?, &typed.ty)
        };
        Some((name.clone(), slot))
    });
    slots.collect()
}

/// What is said of the parameters that are not among the `bound` ones, by name.
fn unbound<'a, 'd: 'a, T>(
    parameters: impl Iterator<Item = (&'a Text, &'a Rc<Definition<'d>>)>,
    bound: &Named<T>,
) -> Option<Value> {
    let described = parameters.filter(|(name, _)| !bound.contains_key(*name)).map(|(name, parameter)| {
        let typing =
            [("type", parameter.type_name.clone().map(Value::from)), ("required", Some(parameter.is_required.into()))];
        (name.as_str(), extended(parameter.details.as_ref(), typing))
    });
    extended(None, described)
}
