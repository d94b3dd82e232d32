//! The properties and attributes of a template: what it assigns, and the defaults of the rest.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Expected;
use super::scope::Scope;
use crate::base::diag::{Code, Diagnostic, Habit, Leniency, Severity, listed, nearest};
use crate::base::value::{Kind, Text, Value};
use crate::front::tosca::files::is_built_in;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::{is_set, text};
use crate::front::tosca::types::definition::Definition;
use crate::front::tosca::types::flat::Type;
use crate::front::tosca::types::member::Member;
use crate::front::tosca::types::{Types, definition, member, values};
use crate::ir::{Expr, Named, Slot, TypeInfo};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

/// How grave an unset required property is and whose name to report it at; nothing if none need be set.
pub type Demand<'d> = Option<(Severity, Node<'d>)>;

/// `layers` are a template's keynames, after those of the templates that it copies.
pub fn properties<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    ty: &Type<'d>,
    layers: &[Fields<'d>],
    demand: Demand<'d>,
) -> Named<Slot> {
    let mut slots = assigned(types, scope, ty, layers, Member::Property);
    for (name, slot) in slots.iter_mut().filter(|(_, slot)| slot.expr.as_call().is_some()) {
        slot.required = ty.properties.get(name).is_some_and(|it| it.is_required && types.kind(&it.ty) != Kind::Null);
    }
    let is_whole = !layers.iter().any(|layer| layer.is_broken("properties"));
    let mut unset = ty.properties.iter().filter(|(name, it)| it.is_required && !slots.contains_key(*name)).peekable();
    if let Some((severity, owner)) = demand
        && is_whole
        && unset.peek().is_some()
    {
        let unset: Vec<_> = unset.collect();
        let severity = if severity == Severity::Error { of_unset(types, ty) } else { severity };
        let (noun, names) =
            (if unset.len() == 1 { "property" } else { "properties" }, listed(unset.iter().map(|it| it.0)));
        let message = format!("`{}` requires the {noun} {names}", ty.name);
        let mut missing = Diagnostic::new(severity, Code::MissingProperty, owner.span(), message).plain_if(true);
        if let [(_, definition)] = unset[..]
            && !is_built_in(definition.key.span().file)
        {
            missing = missing.label(definition.key.span(), "it has no default, and no `required: false`");
        }
        types.reader.report(missing.help(format!("set {names} under `properties`")));
    }
    slots
}

/// How grave it is that a required property has no value.
fn of_unset(types: &Types<'_, '_>, ty: &Type<'_>) -> Severity {
    let is_abstract = ty.id.is_some_and(|id| is_set(&types.names[id].fields, "abstract"));
    if is_abstract && types.reader.follows(Habit::AbstractTypes) {
        Severity::Warning
    } else {
        Severity::Lenient(Leniency::UnsetProperty)
    }
}

pub fn attributes<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    ty: &Type<'d>,
    layers: &[Fields<'d>],
) -> Named<Slot> {
    assigned(types, scope, ty, layers, Member::Attribute)
}

fn assigned<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    ty: &Type<'d>,
    layers: &[Fields<'d>],
    member: Member,
) -> Named<Slot> {
    let (section, own) =
        if member == Member::Property { ("properties", &ty.properties) } else { ("attributes", &ty.attributes) };
    if types.reader.is_exhausted() {
        return Named::default();
    }
    let entries = layers.iter().flat_map(|layer| layer.entries(section));
    let most = entries.clone().count() + own.values().filter(|it| it.value.is_some()).count();
    let mut slots = Named::<Slot>::with_capacity(most.min(own.len()));
    for (key, value) in entries {
        let name = text(key);
        let slot = match ty.definition(member, &name) {
            Some(definition) => assign(types, scope, definition, key, value, member),
            None if ty.is_broken => {
                Some(Slot::untyped(values::lower(types, scope, value, &Expected::Unknown), value.span()))
            }
            None => {
                let meant = report_unknown_member(&mut types.reader, ty, member, key);
                if let Some(meant) = meant {
                    slots.get_or_insert_with(meant, || Slot::untyped(Expr::INVALID, value.span()));
                }
                None
            }
        };
        if let Some(mut slot) = slot {
            if let Some(copied) = slots.get(&name) {
                slot.expr = merged(&copied.expr, slot.expr, Some(value));
            }
            slots.insert(name, slot);
        }
    }
    // A slot takes twice the memory of a definition, which is shared.
    types.reader.spend(own.len() + most);
    for (name, definition) in own {
        if definition.value.is_some() && !slots.contains_key(name) {
            let default = definition::default_of(types, scope, definition);
            slots.extend(default.map(|slot| (name.clone(), without_idle_schema(types, ty, name, slot))));
        }
    }
    slots
}

/// A default that plainly fits needs no check in each template, and can then be shared with the result.
fn without_idle_schema(types: &Types<'_, '_>, ty: &Type<'_>, name: &Text, slot: Slot) -> Slot {
    let (Some(value @ (Value::Str(_) | Value::Int(_) | Value::Bool(_))), Some(id)) =
        (slot.expr.as_const(), slot.schema)
    else {
        return slot;
    };
    let catalog = &types.reader.session.catalog;
    // What a refinement has added or changed, only the slot can tell a lookup.
    let is_declared = |info: &Arc<TypeInfo>| info.attributes.get(name).or(info.properties.get(name)) == Some(&id);
    let schema = catalog.schema(id);
    if schema.kind == value.kind() && schema.rules.is_empty() && catalog.types.get(&ty.name).is_some_and(is_declared) {
        Slot { schema: None, ..slot }
    } else {
        slot
    }
}

/// Nothing for a null that leaves the default in place.
fn assign<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    definition: &Definition<'d>,
    key: Node<'d>,
    mut value: Node<'d>,
    member: Member,
) -> Option<Slot> {
    types.reader.link(key, definition.key);
    if member == Member::Attribute && types.reader.has(Feature::DescribedAttributes, value) {
        value = without_description(types, value, definition);
    }
    definition::check_not_fixed(&mut types.reader, definition, value);
    if value.is_null()
        && definition.is_required
        && member == Member::Property
        && types.kind(&definition.ty) != Kind::Null
    {
        let leniency = if definition.value.is_some() { Leniency::NullForDefault } else { Leniency::UnsetProperty };
        let severity = Severity::Lenient(leniency);
        let message = format!("the property `{}` is required, so it cannot be null", text(key));
        types
            .reader
            .report(Diagnostic::new(severity, Code::TypeMismatch, value.span(), message).help("give it a value"));
        let left = if types.reader.refuses(leniency, value) { Value::Invalid } else { Value::Null };
        return definition.value.is_none().then(|| Slot::untyped(Expr::Const(left), value.span()));
    }
    Some(values::slot(types, scope, value, &definition.ty))
}

/// TOSCA 1.3 §3.6.13.2.2 lets an attribute's value stand under `value`, beside an optional `description`.
fn without_description<'d>(types: &Types<'d, '_>, body: Node<'d>, definition: &Definition<'d>) -> Node<'d> {
    let is_extended = match body.len() {
        1 => !matches!(types.kind(&definition.ty), Kind::Map | Kind::Any),
        len => len == 2 && body.get("description").is_some(),
    };
    if is_extended { body.get("value").unwrap_or(body) } else { body }
}

/// Gives the name that was probably meant.
fn report_unknown_member<'d>(
    reader: &mut Reader<'d, '_>,
    ty: &Type<'d>,
    member: Member,
    key: Node<'d>,
) -> Option<Text> {
    let name = text(key);
    let is_attribute =
        ty.attributes.contains_key(&name).then(|| "it is an attribute: set it under `attributes`".to_owned());
    let holder = ty.capabilities.iter().find(|(_, capability)| capability.properties.contains_key(&name));
    let elsewhere =
        holder.map(|(holder, _)| format!("it is a property of the capability `{holder}`: set it under `capabilities`"));
    let unknown = member::lacking(reader, ty, member, key).map(|unknown| unknown.help_if(is_attribute.or(elsewhere)));
    let may_search = reader.session.sink.may_search(ty.properties.len() + ty.attributes.len());
    let meant = if may_search { nearest(&name, ty.names(member)).cloned() } else { None };
    reader.extend(unknown.map(|unknown| unknown.plain_if(meant.is_none())));
    meant
}

/// What a template says of a value on top of the one it copies: literal maps merge at any depth.
///
/// `own` is what the `written` node was lowered to. The defaults that this has filled in replace nothing.
fn merged(copied: &Expr, own: Expr, written: Option<Node<'_>>) -> Expr {
    let Some((mut entries, overrides)) = entries_of(copied).zip(entries_of(&own)) else { return own };
    let places: FxHashMap<_, _> =
        entries.iter().enumerate().filter_map(|(index, (key, _))| Some((key.as_const()?.clone(), index))).collect();
    for (key, value) in overrides {
        let name = key.as_const().and_then(Value::as_str).filter(|name| !name.starts_with('$'));
        let part = name.zip(written).map(|(name, written)| written.get(name));
        match key.as_const().and_then(|key| places.get(key)) {
            Some(_) if part.is_some_and(|part| part.is_none()) && value.has_calls() => {}
            Some(&index) => entries[index].1 = merged(&entries[index].1, value, part.flatten()),
            None => entries.push((key, value)),
        }
    }
    Expr::map(entries)
}

fn entries_of(expr: &Expr) -> Option<Vec<(Expr, Expr)>> {
    match expr {
        Expr::Map(entries) => Some(entries.to_vec()),
        Expr::Const(Value::Map(map)) => {
            Some(map.iter().map(|(key, value)| (Expr::Const(key.clone()), Expr::Const(value.clone()))).collect())
        }
        _ => None,
    }
}
