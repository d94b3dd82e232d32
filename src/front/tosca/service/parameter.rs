//! The inputs and outputs of a service, and the inputs of a workflow.

use crate::base::diag::{Diagnostic, Habit, Leniency};
use crate::base::value::{Kind, Value};
use crate::front::tosca::grammar::{is_set, text};
use crate::front::tosca::types::definition::{Definition, Definitions};
use crate::front::tosca::types::values::call;
use crate::front::tosca::types::values::scope::Scope;
use crate::front::tosca::types::{Types, definition};
use crate::ir::{Binding, Expr, Input, Named, Op, Output, Slot};

pub(super) fn inputs<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    definitions: &Definitions<'d>,
) -> Named<Input> {
    let inputs = definitions.iter().map(|(name, definition)| {
        let (fields, slot) = (&definition.fields, definition::default_of(types, scope, definition));
        types.usage.note_input(&definition.ty);
        let (value, default) = if definition.is_fixed { (slot, None) } else { (None, slot) };
        let input = Input {
            type_name: definition.type_name.clone(),
            description: fields.text("description"),
            binding: if value.is_some() { Binding::Given } else { Binding::Open },
            default,
            value,
            schema: types.schema_if_any(&definition.ty),
            optional: !definition.is_required,
            hidden: types.reader.follows(Habit::HiddenInputs) && is_set(fields, "hidden"),
            details: definition.details.clone(),
            at: definition.key.span(),
            ..Input::default()
        };
        (name.clone(), input)
    });
    inputs.collect()
}

pub(super) fn output<'d>(types: &mut Types<'d, '_>, scope: Scope<'_, 'd>, definition: &Definition<'d>) -> Output {
    let (key, fields) = (definition.key, &definition.fields);
    let mapped = definition
        .mapping
        .map(|path| Slot::untyped(call::lower(types, scope, Op::GetAttributeByPath, path, Kind::Any), path.span()));
    let value = definition::default_of(types, scope, definition).or(mapped).unwrap_or_else(|| {
        if definition.is_required && fields.get("value").is_none() && !fields.is_broken("value") {
            let message = format!("the output `{}` has no `value`", text(key));
            types
                .reader
                .report(Diagnostic::lenient(Leniency::OutputWithoutValue, key.span(), message).help("add `value`"));
        }
        Slot::untyped(Expr::Const(Value::Null), key.span())
    });
    Output {
        type_name: definition.type_name.clone(),
        description: fields.text("description"),
        value,
        condition: None,
        details: definition.details.clone(),
        at: key.span(),
    }
}
