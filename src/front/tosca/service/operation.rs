//! The interfaces of a template, with each operation ready to run.

use std::borrow::Cow;
use std::rc::Rc;

use crate::base::value::{Text, Value};
use crate::front::tosca::grammar::details::extended;
use crate::front::tosca::lowerer::Lowerer;
use crate::front::tosca::types::Type;
use crate::front::tosca::types::artifact::misplaced_host;
use crate::front::tosca::types::definition::{Definition, Definitions};
use crate::front::tosca::types::interface::{InterfaceDefinition, Interfaces, Operations, Place};
use crate::front::tosca::written;
use crate::ir::{Artifact, Interface, Named, Operation, Slot};
use crate::syntax::grammar::Fields;

/// What a template's operations can refer to.
pub struct Owner<'a, 'd> {
    pub ty: &'a Type<'d>,
    pub artifacts: &'a Named<Artifact>,
}

impl<'d> Lowerer<'d, '_> {
    /// A type's interfaces, with what a template assigns to them.
    pub fn assigned_interfaces<'a>(&mut self, ty: &'a Type<'d>, layers: &[Fields<'d>]) -> Cow<'a, Interfaces<'d>> {
        let mut all = Cow::Borrowed(&ty.interfaces);
        for (key, body) in layers.iter().flat_map(|layer| layer.entries("interfaces")) {
            self.apply_interface(all.to_mut(), key, body, Place::Template, ty.is_broken);
        }
        all
    }

    pub fn interfaces(&mut self, owner: &Owner<'_, 'd>, layers: &[Fields<'d>]) -> Named<Interface> {
        let all = self.assigned_interfaces(owner.ty, layers);
        let lowered = all.iter().filter_map(|(name, interface)| {
            let operations = self.operations(owner, interface, &interface.operations);
            let notifications = self.operations(owner, interface, &interface.notifications);
            let is_idle = operations.is_empty() && notifications.is_empty();
            let inputs =
                if is_idle { self.operation_inputs(&interface.inputs, &Named::default()) } else { Named::default() };
            (!is_idle || !inputs.is_empty()).then(|| {
                let ty = interface.type_id.map(|id| self.flatten(id));
                let (type_name, description) = (ty.map(|ty| self.publish(&ty)), interface.description.clone());
                let details = interface.details.clone();
                (name.clone(), Interface { type_name, description, inputs, operations, notifications, details })
            })
        });
        lowered.collect()
    }

    fn operations(
        &mut self,
        owner: &Owner<'_, 'd>,
        interface: &InterfaceDefinition<'d>,
        all: &Operations<'d>,
    ) -> Named<Operation> {
        let lowered = all.iter().filter_map(|(name, definition)| {
            let implementation = definition.implementation.as_ref().map(|it| self.implementation(it, owner.artifacts));
            if let Some((host, id)) = definition.implementation.as_ref().and_then(|it| it.host()).zip(owner.ty.id) {
                self.extend(misplaced_host(host, self.names[id].category));
            }
            let inputs = self.operation_inputs(&interface.inputs, &definition.inputs);
            self.made += definition.outputs.len();
            let mapped = definition.outputs.iter().filter_map(|(name, output)| Some((name, output.mapping?)));
            let places = mapped.clone().map(|(_, path)| path.items().map(|step| step.span()).collect()).collect();
            let outputs: Named<_> = mapped
                .map(|(name, path)| {
                    self.check_operation_output(owner.ty, path);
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
    fn operation_inputs(&mut self, shared: &Definitions<'d>, own: &Definitions<'d>) -> Named<Slot> {
        self.made += 1 + shared.len() + own.len();
        let names = shared.keys().chain(own.keys().filter(|name| !shared.contains_key(*name)));
        let slots = names.filter_map(|name| {
            let (shared, own) = (shared.get(name), own.get(name));
            let rank = |it: &&Rc<Definition<'d>>| (it.value.is_some(), it.is_assigned || it.is_fixed);
            let source = shared.into_iter().chain(own).max_by_key(rank)?;
            let typed = own.into_iter().chain(shared).find(|it| it.ty.id().is_some()).unwrap_or(source);
            let slot =
                if Rc::ptr_eq(source, typed) { self.default_of(source)? } else { self.slot(source.value?, &typed.ty) };
            Some((name.clone(), slot))
        });
        slots.collect()
    }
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
