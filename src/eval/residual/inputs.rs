//! The entries of a unit's `inputs`.

use super::Residual;
use crate::base::value::{Fact, Text};
use crate::eval::check::bindings;
use crate::eval::engine::inputs;
use crate::eval::engine::scope::{InstanceId, Owner};
use crate::ir::{Binding, Input, Named, NeededInput};

impl Residual<'_, '_, '_> {
    pub(super) fn inputs(&mut self, instance: InstanceId) -> Named<Input> {
        let unit = self.ev.unit(instance);
        let mut kept = Named::with_capacity(unit.inputs.len());
        for (index, (name, input)) in unit.inputs.iter().enumerate() {
            let given = self.ev[instance].parent.is_none() && self.ev.setting.bindings.given.contains_key(name);
            if !input.pseudo || self.ev.is_resolving() || given || self.ev[instance].inputs[index].is_some() {
                kept.insert(name.clone(), self.input(instance, index, name, input));
            }
        }
        kept
    }

    fn input(&mut self, instance: InstanceId, index: usize, name: &Text, input: &Input) -> Input {
        let bound = inputs::bind(self.ev, instance, index);
        let parent = self.ev[instance].parent;
        let hidden = self.ev.is_hidden(name, input);
        bindings::check_binding(self.ev, instance, name, input, bound.binding);
        let default = bindings::checked_default(self.ev, instance, name, input, bound.binding);
        let default = default.map(|(source, answer)| self.settled_slot(instance.scope(Owner::Unit), &source, &answer));
        if let (Binding::Open, Some(parent), true) = (bound.binding, parent, input.pseudo) {
            self.ev
                .awaited
                .add_fact(Fact { node: self.ev.instances.address(parent), path: vec!["inputs".into(), name.clone()] });
        }
        if matches!(bound.binding, Binding::Open | Binding::Missing) && !(input.pseudo && parent.is_some()) {
            let required = !input.optional && !input.pseudo && default.is_none();
            self.kept.inputs.push((
                NeededInput {
                    unit: self.ev.instances.address_of_unit(instance).names(),
                    name: name.clone(),
                    required,
                    hidden,
                },
                input.at,
            ));
        }
        let value = bound.source.map(|(scope, source)| self.settled_slot(scope, &source, &bound.answer));
        let schema = input.schema.map(|schema| self.keep_schema(schema));
        Input { binding: bound.binding, value, default, schema, hidden, ..input.clone() }
    }
}
