//! The constraints of 1.x and the validation clauses of 2.0, both as boolean expressions.

use std::cmp::Ordering;
use std::sync::Arc;

use super::scope::Scope;
use super::{Expected, call};
use crate::base::diag::{Code, Diagnostic, Leniency, Severity, listed};
use crate::base::source::Span;
use crate::base::value::{Kind, Text, Value, Version, integer, timestamp};
use crate::front::tosca::dialects::normative;
use crate::front::tosca::files::is_built_in;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::tables::definitions::CONSTRAINT;
use crate::front::tosca::grammar::{one_or_more, text, written};
use crate::front::tosca::types::schema::Ty;
use crate::front::tosca::types::{Types, values};
use crate::functions::ToscaFn;
use crate::ir::{Check, Expr, Op, Rule, Slot};
use crate::syntax::grammar::{self, Fields};
use crate::syntax::yaml::{Node, Shape};

/// Each operator with its function, and the words that come before its operand in "it must …".
const OPERATORS: &[(&str, ToscaFn, &str)] = &[
    ("equal", ToscaFn::Equal, "be"),
    ("greater_than", ToscaFn::GreaterThan, "be greater than"),
    ("greater_or_equal", ToscaFn::GreaterOrEqual, "be at least"),
    ("less_than", ToscaFn::LessThan, "be less than"),
    ("less_or_equal", ToscaFn::LessOrEqual, "be at most"),
    ("in_range", ToscaFn::InRange, "lie in the range"),
    ("valid_values", ToscaFn::ValidValues, "be one of"),
    ("length", ToscaFn::Equal, "have a length of"),
    ("min_length", ToscaFn::GreaterOrEqual, "have a length of at least"),
    ("max_length", ToscaFn::LessOrEqual, "have a length of at most"),
    ("pattern", ToscaFn::MatchesWhole, "match the pattern"),
];

/// A boolean expression, with what it asks in words.
pub struct Test {
    pub expr: Expr,
    pub demand: String,
}

pub fn lower_all<'d>(types: &mut Types<'d, '_>, scope: Scope<'_, 'd>, ty: &Ty, fields: &Fields<'d>) -> Vec<Rule> {
    let mut tests = Vec::new();
    for clause in one_or_more(fields.get("constraints")).filter(|clause| clause.single().is_some()) {
        let value = Expr::call(Op::Value, Vec::new(), place(clause));
        let clause_fields = types.reader.read(&CONSTRAINT, clause, clause);
        tests.extend(constraint(types, scope, &clause_fields, value, ty).map(|test| (test, clause)));
    }
    if let Some(clause) = fields.get("validation") {
        let expr = condition(types, scope, clause, types.kind(ty));
        // The clause is tried on an unknown value, which shows its faults even if no value ever meets it.
        let trial = Expr::call(Op::And, vec![without_value(&expr, types.kind(ty))], clause.span());
        types.checks.push(Check { subject: Text::default(), slot: Slot::untyped(trial, clause.span()) });
        let demand = worded(&expr).unwrap_or_else(|| "pass its validation clause".to_owned());
        tests.push((Test { demand, expr }, clause));
    }
    let rule = |(test, clause): (Test, Node<'_>)| {
        let at = Some(clause.span()).filter(|at| !is_built_in(at.file));
        Rule { test: test.expr, demand: test.demand.into(), description: None, at }
    };
    tests.into_iter().map(rule).collect()
}

/// A 2.0 condition clause. `tested` is the kind of `$value` in it.
pub fn condition<'d>(types: &mut Types<'d, '_>, scope: Scope<'_, 'd>, clause: Node<'d>, tested: Kind) -> Expr {
    match values::lower(types, scope, clause, &Expected::Argument(tested)) {
        expr @ (Expr::Call(_) | Expr::Const(Value::Bool(_) | Value::Invalid)) => expr,
        _ => {
            let message = format!("a condition must be a call of a function, but this is {}", clause.described());
            let help = "write it like `{$greater_than: [$value, 0]}`, and join several with `$and`";
            types.reader.report(Diagnostic::error(Code::WrongShape, clause.span(), message).help(help));
            Expr::INVALID
        }
    }
}

/// A 1.x constraint on `subject`, which has the type `ty`. A `schema` is left to the orchestrator.
pub fn constraint<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    fields: &Fields<'d>,
    subject: Expr,
    ty: &Ty,
) -> Option<Test> {
    let ((operator, function, words), operand) = OPERATORS.iter().find_map(|row| Some((row, fields.get(row.0)?)))?;
    let (kind, at, is_length) = (types.kind(ty), place(operand), operator.ends_with("length"));
    if let Some(fault) = unusable(operator, operand, kind) {
        types.reader.report(fault);
        return None;
    }
    if *operator == "valid_values" && kind == Kind::List && operand.items().all(|item| item.text().is_some()) {
        return Some(valid_entries(&mut types.reader, operand, subject));
    }
    let argument = match *operator {
        "pattern" => Expr::constant(text(operand)),
        "in_range" | "valid_values" => {
            Expr::list(operand.items().map(|item| lower_operand(types, scope, item, ty)).collect())
        }
        _ if is_length => Expr::Const(length(&mut types.reader, operator, operand)),
        _ => lower_operand(types, scope, operand, ty),
    };
    if argument.as_const().is_some_and(|value| !value.is_known()) {
        return None;
    }
    let subject = if is_length { Expr::call(ToscaFn::Length, vec![subject], at) } else { subject };
    let demand = format!("{words} {}", spelt(function, &argument));
    Some(Test { expr: Expr::call(*function, vec![subject, argument], at), demand })
}

/// The operand of a constraint on a length, which a dialect may have in quotes.
fn length<'d>(reader: &mut Reader<'d, '_>, operator: &str, operand: Node<'d>) -> Value {
    let value = written(operand);
    values::unquoted(reader, operand, &value, Kind::Integer).unwrap_or_else(|| {
        if reader.expect(grammar::Shape::Integer, format_args!("`{operator}`"), operand) {
            value
        } else {
            Value::Invalid
        }
    })
}

/// Tools for 1.x hold each entry of a list to `valid_values` that are no lists themselves.
fn valid_entries<'d>(reader: &mut Reader<'d, '_>, operand: Node<'d>, subject: Expr) -> Test {
    let message = "these `valid_values` are no lists, so they are taken as the valid entries of the list";
    let misplaced = Diagnostic::lenient(Leniency::ValidEntries, operand.span(), message);
    reader.report(misplaced.help("move the constraint into the `entry_schema`"));
    let entries = Expr::Const(written(operand));
    let demand = format!("have no other entries than {}", spelt(&ToscaFn::ValidValues, &entries));
    Test { expr: Expr::call(ToscaFn::HasAllEntries, vec![entries, subject], place(operand)), demand }
}

/// A value to compare with, which must be of the primitive type that `ty` derives from.
fn lower_operand<'d>(types: &mut Types<'d, '_>, scope: Scope<'_, 'd>, node: Node<'d>, ty: &Ty) -> Expr {
    let kind = types.kind(ty);
    if call::looks_like_call(&types.reader, node) {
        return values::lower(types, scope, node, &Expected::Argument(kind));
    }
    if node.text().is_none() && (node.shape() == Shape::List || matches!(kind, Kind::Any | Kind::Map)) {
        return Expr::Const(written(node));
    }
    let value = written(node);
    let value = values::unquoted(&mut types.reader, node, &value, kind).unwrap_or(value);
    let spelt = node.text().cloned().unwrap_or_else(|| value.to_string().into());
    let primitive = ty.id().and_then(|id| types.names.lineage(id).last()).map(|id| &types.names[id].name);
    let fits = match kind {
        _ if node.shape() == Shape::Map => false,
        _ if spelt == "UNBOUNDED" || is_built_in(node.span().file) => true,
        Kind::Integer | Kind::Float | Kind::Range => value.as_number().is_some(),
        Kind::Boolean => value.as_bool().is_some(),
        Kind::Version => types.reader.is_version(&spelt),
        Kind::Timestamp => timestamp::instant(&spelt).is_some(),
        Kind::Scalar => {
            primitive.and_then(|name| normative::units(name)).is_none_or(|units| Arc::new(units).read(&spelt).is_ok())
        }
        _ => true,
    };
    if !fits {
        let message =
            format!("a value of type `{}` cannot be compared with `{spelt}`", primitive.map_or("", Text::as_str));
        // A bare number is taken in the canonical unit.
        let is_amount = kind == Kind::Scalar && value.as_number().is_some();
        let severity = if is_amount { Severity::Lenient(Leniency::BoundWithoutUnit) } else { Severity::Error };
        types.reader.report(
            Diagnostic::new(severity, Code::BadConstraint, node.span(), message).help("write a value of that type"),
        );
        if !is_amount {
            return Expr::INVALID;
        }
    }
    Expr::Const(match kind {
        // No string compares as a version that only a dialect allows.
        Kind::Version if Version::parse(&spelt).is_none() && spelt != "UNBOUNDED" => Value::Version(spelt.into()),
        Kind::String | Kind::Version => spelt.into(),
        _ => value,
    })
}

/// A clause with an unknown of this kind in place of `$value`.
fn without_value(expr: &Expr, kind: Kind) -> Expr {
    let each = |parts: &[Expr]| parts.iter().map(|part| without_value(part, kind)).collect();
    match expr {
        Expr::Call(call) if call.op == Op::Value && call.args.is_empty() => Expr::Const(Value::unknown(kind)),
        Expr::Call(call) if call.op != Op::Value => Expr::call(call.op.clone(), each(&call.args), call.at),
        Expr::List(items) => Expr::list(each(items)),
        Expr::Call(_) | Expr::Map(_) => Expr::Const(Value::UNKNOWN),
        Expr::Const(_) | Expr::Secret(_) => expr.clone(),
    }
}

/// The IR records no position in the normative types.
fn place(node: Node<'_>) -> Span {
    Some(node.span()).filter(|at| !is_built_in(at.file)).unwrap_or_default()
}

/// Why a constraint cannot be used on a value of this kind.
fn unusable(operator: &str, operand: Node<'_>, kind: Kind) -> Option<Diagnostic> {
    let bounds: Vec<_> = operand.items().map(written).collect();
    let (severity, message, help) = match (operator, &bounds[..]) {
        _ if !applies(operator, kind) => (
            Severity::Lenient(Leniency::InapplicableConstraint),
            format!("`{operator}` does not apply to {}", kind.described()),
            "remove it, or change the type",
        ),
        ("in_range", [lower, upper])
            if integer::compare(lower, upper) == Some(Ordering::Greater) && kind != Kind::Version =>
        {
            (
                Severity::Lenient(Leniency::ReversedRange),
                "no value lies in this range".to_owned(),
                "put the lower bound first",
            )
        }
        ("in_range", bounds) if bounds.len() != 2 => {
            (Severity::Error, "`in_range` takes a lower and an upper bound".to_owned(), "write it like `[1, 10]`")
        }
        _ => return None,
    };
    Some(Diagnostic::new(severity, Code::BadConstraint, operand.span(), message).help(help))
}

/// TOSCA 1.3 §3.6.3.1.
fn applies(operator: &str, kind: Kind) -> bool {
    match operator {
        _ if kind == Kind::Any => true,
        "equal" | "valid_values" => true,
        "pattern" => kind == Kind::String,
        "length" | "min_length" | "max_length" => matches!(kind, Kind::String | Kind::List | Kind::Map),
        _ => !matches!(kind, Kind::Boolean | Kind::Null | Kind::List | Kind::Map),
    }
}

fn spelt(function: &ToscaFn, operand: &Expr) -> String {
    match (function, operand.as_const()) {
        (ToscaFn::ValidValues, Some(Value::List(values))) => listed(values.iter().map(Value::to_string)),
        (_, Some(value)) => value.quoted(),
        (_, None) => "the value that the clause computes".to_owned(),
    }
}

/// Words a condition on `$value`, if it is made of comparisons.
fn worded(test: &Expr) -> Option<String> {
    let call = test.as_call()?;
    let is_value = |expr: &Expr| expr.as_call().is_some_and(|call| call.op == Op::Value && call.args.is_empty());
    match (&call.op, &call.args[..]) {
        (Op::And, parts) => Some(parts.iter().map(worded).collect::<Option<Vec<_>>>()?.join(" and ")),
        (Op::Tosca(function), [subject, operand]) => {
            let measured =
                subject.as_call().filter(|call| call.op == ToscaFn::Length.into()).and_then(|it| it.args.first());
            let function = if *function == ToscaFn::Matches { &ToscaFn::MatchesWhole } else { function };
            let fits =
                |row: &&(&str, ToscaFn, &str)| row.1 == *function && row.0.ends_with("length") == measured.is_some();
            if !is_value(measured.unwrap_or(subject)) {
                return None;
            }
            let (.., words) = OPERATORS.iter().find(fits)?;
            Some(format!("{words} {}", spelt(function, operand)))
        }
        _ => None,
    }
}
