//! Lowers a value, outside in, by the type that is expected of it. It checks no value against that type.

pub mod assignment;
pub mod call;
pub mod filter;
pub mod marked;
pub mod rule;
pub mod scope;

use std::rc::Rc;
use std::sync::Arc;

use self::scope::Scope;
use super::flat::Type;
use super::schema::{Base, Ty};
use super::{Types, definition};
use crate::base::diag::{Code, Diagnostic, Leniency, message};
use crate::base::value::{Kind, Units, Value};
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::{flag, text};
use crate::front::tosca::names::lineage;
use crate::functions::ToscaFn;
use crate::ir::{Expr, Op, Slot};
use crate::syntax::grammar::Version as _;
use crate::syntax::yaml::{Node, Shape, Typing};

/// A type, followed to its base.
#[derive(Clone)]
pub enum Expected<'d> {
    Untyped,
    /// Lost to a fault, so that nothing is worth a warning.
    Unknown,
    /// An argument of a function. The kind is that of the value that a clause tests, if any.
    Argument(Kind),
    Scalar(Kind),
    Quantity(Arc<Units>),
    List(Option<Rc<Ty>>),
    Map {
        key: Option<Rc<Ty>>,
        entry: Option<Rc<Ty>>,
    },
    Record(Rc<Type<'d>>),
}

pub fn slot<'d>(types: &mut Types<'d, '_>, scope: Scope<'_, 'd>, node: Node<'d>, ty: &Rc<Ty>) -> Slot {
    let expected = expected_of(types, Some(ty));
    Slot::new(lower(types, scope, node, &expected), types.schema_if_any(ty), node.span())
}

pub fn untyped_slot<'d>(types: &mut Types<'d, '_>, scope: Scope<'_, 'd>, node: Node<'d>) -> Slot {
    Slot::untyped(lower(types, scope, node, &Expected::Untyped), node.span())
}

fn expected_of<'d>(types: &mut Types<'d, '_>, ty: Option<&Rc<Ty>>) -> Expected<'d> {
    let Some(ty) = ty.filter(|ty| ty.base != Base::Untyped) else { return Expected::Untyped };
    types.usage.note_value(ty);
    let Some(named) = ty.id().map(|id| types.flatten(id)).filter(|it| !it.is_broken) else {
        return Expected::Unknown;
    };
    let entry = || ty.entry.clone().or_else(|| named.data.as_ref()?.entry.clone());
    match types.kind(ty) {
        Kind::List => Expected::List(entry()),
        Kind::Map => Expected::Map { key: ty.key.clone().or_else(|| named.data.as_ref()?.key.clone()), entry: entry() },
        Kind::Any if named.properties.is_empty() => Expected::Untyped,
        Kind::Any => Expected::Record(named),
        kind => named.scalar.as_ref().map_or(Expected::Scalar(kind), |it| Expected::Quantity(it.units.clone())),
    }
}

fn lower<'d>(types: &mut Types<'d, '_>, scope: Scope<'_, 'd>, node: Node<'d>, expected: &Expected<'d>) -> Expr {
    types.reader.spend(1);
    match node.shape() {
        Shape::Scalar => lower_scalar(types, node, expected),
        Shape::List => {
            let expected = match expected {
                Expected::List(entry) => expected_of(types, entry.as_ref()),
                other => inside(other),
            };
            Expr::list(node.items().map(|item| lower(types, scope, item, &expected)).collect())
        }
        Shape::Map => {
            let call = if types.reader.has(Feature::MarkedCalls, node) {
                marked::from_map(types, scope, node, expected)
            } else {
                call::inferred(types, scope, node, expected)
            };
            match (call, expected) {
                (Some(call), Expected::Quantity(units)) => with_units(&call, units),
                (call, _) => call.unwrap_or_else(|| literal_map(types, scope, node, expected)),
            }
        }
    }
}

fn lower_scalar<'d>(types: &mut Types<'d, '_>, node: Node<'d>, expected: &Expected<'d>) -> Expr {
    let value = node.scalar(Typing::Tosca);
    // TOSCA 2.0 §9.1.1.5 and §9.1.2.1.
    if let Some(tag) = node.tag().filter(|tag| matches!(tag.as_str(), "!!binary" | "!!timestamp")) {
        let tagged =
            Diagnostic::lenient(Leniency::TaggedScalar, node.span(), message!("TOSCA 2.0 does not take {}", tag));
        types.reader.report(tagged.help("write the value as a string"));
    }
    if let Expected::Scalar(kind) = expected
        && let Some(meant) = unquoted(&mut types.reader, node, &value, *kind)
    {
        return Expr::Const(meant);
    }
    match (&value, expected) {
        (Value::Str(spelt), _) if spelt.starts_with('$') && types.reader.has(Feature::MarkedCalls, node) => {
            return marked::from_text(types, node, spelt);
        }
        // TOSCA 2.0 §9.1.2.3.
        (Value::Float(_), Expected::Scalar(Kind::Version)) => {
            let number = Diagnostic::lenient(
                Leniency::UnquotedVersion,
                node.span(),
                "a version is a string, but this is a float",
            );
            types.reader.report(in_quotes(number, node));
            return Expr::constant(text(node));
        }
        (Value::Int(_) | Value::BigInt(_), Expected::Scalar(Kind::Version))
        | (Value::Float(_), Expected::Argument(Kind::Version)) => return Expr::constant(text(node)),
        (Value::Int(_) | Value::BigInt(_) | Value::Float(_) | Value::Bool(_), Expected::Scalar(Kind::String))
            if types.reader.has(Feature::LooseScalars, node) =>
        {
            let found = node.described();
            let message = message!("a string is expected, but this is {found}");
            types.reader.report(in_quotes(Diagnostic::lenient(Leniency::NumberForString, node.span(), message), node));
            return Expr::constant(text(node));
        }
        (Value::Str(_), Expected::Scalar(Kind::Boolean)) => {
            if let Some((leniency, truth)) = types.reader.version(node).loose_boolean(node).zip(flag(node)) {
                types.reader.report(leniency);
                return Expr::constant(truth);
            }
        }
        // TOSCA 2.0 §9.1.1.4.
        (Value::Bool(truth), Expected::Scalar(Kind::Boolean)) if text(node) != truth.to_string() => {
            let capitals =
                Diagnostic::lenient(Leniency::CapitalBoolean, node.span(), "a boolean is written in lower case");
            types.reader.report(capitals.help(format!("write `{truth}`")).mend(&text(node), &truth.to_string()));
        }
        _ => {}
    }
    Expr::Const(value)
}

/// The number or the boolean that a string of 1.x spells, where one of that `kind` is expected.
fn unquoted<'d>(reader: &mut Reader<'d, '_>, node: Node<'d>, value: &Value, kind: Kind) -> Option<Value> {
    let meant = kind.spelt_by(value.as_str()?).filter(|_| reader.has(Feature::LooseScalars, node))?;
    let expected = kind.described();
    let message = message!("{expected} is expected, but this is a string");
    reader.report(Diagnostic::lenient(Leniency::QuotedScalar, node.span(), message).help("write it without quotes"));
    Some(meant)
}

fn literal_map<'d>(types: &mut Types<'d, '_>, scope: Scope<'_, 'd>, node: Node<'d>, expected: &Expected<'d>) -> Expr {
    let (keys, values) = match expected {
        Expected::Record(record) => return lower_record(types, scope, node, record),
        Expected::Map { key: Some(key), entry } => (expected_of(types, Some(key)), expected_of(types, entry.as_ref())),
        Expected::Map { key: None, entry } => (Expected::Argument(Kind::Any), expected_of(types, entry.as_ref())),
        Expected::Argument(_) => (Expected::Argument(Kind::Any), Expected::Untyped),
        other => (Expected::Argument(Kind::Any), inside(other)),
    };
    Expr::map(
        node.entries()
            .map(|(key, value)| (map_key(types, scope, key, &keys), lower(types, scope, value, &values)))
            .collect(),
    )
}

/// A key that is text is never a call by itself: a map with such a key is one, or is at fault.
fn map_key<'d>(types: &mut Types<'d, '_>, scope: Scope<'_, 'd>, key: Node<'d>, expected: &Expected<'d>) -> Expr {
    match key.text().filter(|name| name.starts_with('$') && types.reader.has(Feature::MarkedCalls, key)) {
        Some(name) => Expr::constant(if name.starts_with("$$") { &name[1..] } else { name }),
        None => lower(types, scope, key, expected),
    }
}

fn lower_record<'d>(types: &mut Types<'d, '_>, scope: Scope<'_, 'd>, node: Node<'d>, record: &Type<'d>) -> Expr {
    let mut entries = Vec::with_capacity(node.len());
    for (key, value) in node.entries() {
        let name = field_name(types, scope, key);
        let property = name.as_str().and_then(|name| record.properties.get(name));
        let expected = property.map_or(Expected::Unknown, |property| expected_of(types, Some(&property.ty)));
        if let Some(property) = property {
            types.reader.link(key, property.key);
        } else if let Some(misplaced) = of_derived_type(types, key, record) {
            types.reader.report(misplaced);
            entries.push((Expr::Const(name), Expr::INVALID));
            continue;
        }
        entries.push((Expr::Const(name), lower(types, scope, value, &expected)));
    }
    // The evaluator fills in constant defaults, but a call needs the scope of the value that it lands in.
    for (name, property) in &record.properties {
        let is_set = || entries.iter().any(|(key, _)| key.as_const().and_then(Value::as_str) == Some(name));
        if property.value.is_some_and(|default| may_hold_calls(default)) && !is_set() {
            let default = definition::default_of(types, scope, property).filter(|slot| slot.expr.as_const().is_none());
            entries.extend(default.map(|slot| (Expr::constant(name), slot.expr)));
        }
    }
    Expr::map(entries)
}

/// The error for a key that only a derived type has. Such a value fits, but a literal is of the declared type itself.
fn of_derived_type<'d>(types: &mut Types<'d, '_>, key: Node<'d>, record: &Type<'d>) -> Option<Diagnostic> {
    let (parent, name) = (record.id?, key.text()?);
    if !types.reader.may_search_types() {
        return None;
    }
    let derived = types.names.ids().find(|&id| {
        let has_it = types.names[id].source.and_then(|(_, body)| body.get("properties")?.get(name)).is_some();
        if !has_it || types.names[id].category != Category::Data {
            return false;
        }
        lineage::trace(&mut types.reader, &mut types.names, id);
        types.names.lineage(id).any(|id| id == parent)
    })?;
    let owner = &record.name;
    let message = message!("`{owner}` has no property {}", name);
    let help = format!("`{}` has it: declare that type here", types.names[derived].name);
    Some(Diagnostic::error(Code::UnknownProperty, key.span(), message).help(help))
}

/// Its type is needed at once, so a field's name can be computed from nothing but plain strings.
fn field_name<'d>(types: &mut Types<'d, '_>, scope: Scope<'_, 'd>, key: Node<'d>) -> Value {
    let expr = map_key(types, scope, key, &Expected::Argument(Kind::Any));
    let joined = || {
        let call = expr.as_call().filter(|call| call.op.name() == "concat")?;
        call.args.iter().map(|part| part.as_const()?.as_str()).collect::<Option<String>>().map(Value::from)
    };
    expr.as_const().cloned().or_else(joined).unwrap_or_else(|| {
        let computed = Diagnostic::error(Code::BadArgument, key.span(), "the name of a property cannot be computed");
        types.reader.report(computed.help("write the name itself, or a `concat` of plain strings"));
        Value::Invalid
    })
}

fn may_hold_calls(node: Node<'_>) -> bool {
    node.text().is_none_or(|text| text.starts_with('$'))
}

/// Reads the operands of arithmetic that is to give a quantity, as nothing else may tell the units of `2 GB`.
fn with_units(expr: &Expr, units: &Arc<Units>) -> Expr {
    let Some(call) = expr.as_call() else {
        let quantity = expr.as_const().and_then(|value| Some(units.read(value.as_str()?).ok()?.0));
        return quantity.map_or_else(|| expr.clone(), Expr::constant);
    };
    let amounts = match call.op {
        Op::Tosca(ToscaFn::Sum | ToscaFn::Difference) => call.args.len(),
        Op::Tosca(ToscaFn::Product | ToscaFn::Quotient | ToscaFn::Remainder) => 1,
        _ => return expr.clone(),
    };
    let args = call
        .args
        .iter()
        .enumerate()
        .map(|(index, arg)| if index < amounts { with_units(arg, units) } else { arg.clone() });
    Expr::call(call.op.clone(), args.collect(), call.at)
}

/// What is expected of the parts of a list or a map whose type does not say.
fn inside<'d>(expected: &Expected<'d>) -> Expected<'d> {
    match expected {
        Expected::Untyped | Expected::Argument(_) => expected.clone(),
        _ => Expected::Unknown,
    }
}

/// For a scalar that is taken as it is spelt.
fn in_quotes(fault: Diagnostic, node: Node<'_>) -> Diagnostic {
    fault.help("put it in quotes").mend(&text(node), &format!("\"{}\"", text(node)))
}
