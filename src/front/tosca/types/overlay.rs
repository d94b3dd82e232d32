//! Keeps the refinements of a capability, a relationship or an interface when its type is narrowed.
//!
//! Both the refinement and the narrower type started from the former type, so each keeps what it has changed. Where both
//! have changed one thing, the refinement wins, unless the type has fixed it.

use std::rc::Rc;

use super::Types;
use super::definition::{Definition, Definitions};
use super::flat::Type;
use super::interface::{InterfaceDefinition, OperationDefinition};
use crate::ir::Named;
use crate::syntax::yaml::Node;

/// A type with what `refined` adds to its own type, if it derives from that.
pub fn with_refinements<'d>(types: &mut Types<'d, '_>, ty: Rc<Type<'d>>, refined: &Rc<Type<'d>>) -> Rc<Type<'d>> {
    let Some((id, base)) = ty.id.zip(refined.id).filter(|&(id, base)| types.names.derives(id, base)) else { return ty };
    if id == base {
        return refined.clone();
    }
    let former = types.flatten(base);
    let with_default = |own: &_, former: Option<&_>, narrower: &_| {
        interface(own, former.unwrap_or(&InterfaceDefinition::default()), narrower)
    };
    Rc::new(Type {
        properties: definitions(&refined.properties, &former.properties, &ty.properties),
        attributes: definitions(&refined.attributes, &former.attributes, &ty.attributes),
        interfaces: each(&refined.interfaces, &former.interfaces, &ty.interfaces, with_default),
        occurrences: refined.occurrences.clone(),
        ..Type::clone(&ty)
    })
}

pub(super) fn interface<'d>(
    own: &InterfaceDefinition<'d>,
    former: &InterfaceDefinition<'d>,
    narrower: &InterfaceDefinition<'d>,
) -> InterfaceDefinition<'d> {
    let typed = if own.type_id == former.type_id { narrower } else { own };
    InterfaceDefinition {
        type_id: typed.type_id,
        is_open: typed.is_open,
        description: changed(&own.description, &former.description, &narrower.description),
        details: changed(&own.details, &former.details, &narrower.details),
        inputs: definitions(&own.inputs, &former.inputs, &narrower.inputs),
        operations: each(&own.operations, &former.operations, &narrower.operations, operation),
        notifications: each(&own.notifications, &former.notifications, &narrower.notifications, operation),
    }
}

fn operation<'d>(
    own: &OperationDefinition<'d>,
    former: Option<&OperationDefinition<'d>>,
    narrower: &OperationDefinition<'d>,
) -> OperationDefinition<'d> {
    let former = former.cloned().unwrap_or_default();
    let [own_script, former_script] = [own, &former].map(|it| it.implementation.as_ref().map(Rc::as_ptr));
    OperationDefinition {
        key: own.key,
        description: changed(&own.description, &former.description, &narrower.description),
        details: changed(&own.details, &former.details, &narrower.details),
        implementation: if own_script == former_script { narrower } else { own }.implementation.clone(),
        inputs: definitions(&own.inputs, &former.inputs, &narrower.inputs),
        outputs: definitions(&own.outputs, &former.outputs, &narrower.outputs),
    }
}

fn definitions<'d>(own: &Definitions<'d>, former: &Definitions<'d>, narrower: &Definitions<'d>) -> Definitions<'d> {
    each(own, former, narrower, |own, former, narrower| {
        former.map_or_else(|| own.clone(), |former| definition(own, former, narrower))
    })
}

fn definition<'d>(own: &Definition<'d>, former: &Definition<'d>, narrower: &Definition<'d>) -> Definition<'d> {
    let is_same = |one: Option<Node<'_>>, other: Option<Node<'_>>| one.map(Node::span) == other.map(Node::span);
    let valued = if narrower.is_fixed || is_same(own.value, former.value) { narrower } else { own };
    let mut merged = valued.with_type(own.ty.narrowed(&former.ty, &narrower.ty));
    merged.type_name = changed(&own.type_name, &former.type_name, &narrower.type_name);
    merged.is_required = changed(&own.is_required, &former.is_required, &narrower.is_required);
    merged.details = changed(&own.details, &former.details, &narrower.details);
    merged.mapping = if is_same(own.mapping, former.mapping) { narrower.mapping } else { own.mapping };
    merged
}

fn changed<T: Clone + PartialEq>(own: &T, former: &T, narrower: &T) -> T {
    if own == former { narrower } else { own }.clone()
}

/// Only a part that both sides have touched needs to be merged; the others stay shared.
fn each<T>(
    own: &Named<Rc<T>>,
    former: &Named<Rc<T>>,
    narrower: &Named<Rc<T>>,
    merge: impl Fn(&T, Option<&T>, &T) -> T,
) -> Named<Rc<T>> {
    let mut all = own.clone();
    for (name, part) in narrower {
        let merged = match (own.get(name), former.get(name)) {
            (None, _) => part.clone(),
            (Some(own), Some(former)) if Rc::ptr_eq(own, former) => part.clone(),
            (Some(_), Some(former)) if Rc::ptr_eq(part, former) => continue,
            (Some(own), former) => Rc::new(merge(own, former.map(Rc::as_ref), part)),
        };
        all.insert(name.clone(), merged);
    }
    all
}
