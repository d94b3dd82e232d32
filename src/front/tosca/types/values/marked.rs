//! The calls of TOSCA 2.0, which are marked by `$` (§10.1).

use super::scope::Scope;
use super::{Expected, call};
use crate::base::diag::{Code, Diagnostic, Leniency, message, nearest};
use crate::base::value::{Kind, Text};
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::functions::{self, MARKED};
use crate::front::tosca::names::{advice, lookup};
use crate::front::tosca::types::Types;
use crate::functions::ToscaFn;
use crate::ir::{Expr, Op};
use crate::syntax::yaml::{Node, Shape};

/// A scalar that starts with `$`: an escape, a call without arguments, or just text.
pub(super) fn from_text<'d>(types: &mut Types<'d, '_>, node: Node<'d>, spelt: &Text) -> Expr {
    match marked_name(spelt) {
        Some(name) => Expr::call(op_named(types, name, node), Vec::new(), node.span()),
        None => Expr::constant(if spelt.starts_with("$$") { &spelt[1..] } else { spelt }),
    }
}

/// The call that a map is, or nothing for a literal.
pub(super) fn from_map<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    node: Node<'d>,
    expected: &Expected<'d>,
) -> Option<Expr> {
    let marked = node.entries().find_map(|(key, argument)| Some((marked_name(key.text()?)?, key, argument)));
    let Some((name, key, argument)) = marked else { return unmarked(&mut types.reader, node, expected) };
    if node.len() > 1 {
        let message = message!("the call {} must be the only entry of its map", format!("${name}"));
        let help = format!("for a key that starts with a dollar sign, write `$${name}`");
        types.reader.report(Diagnostic::error(Code::AmbiguousCall, key.span(), message).help(help));
        return Some(Expr::INVALID);
    }
    let op = op_named(types, name, key);
    Some(call::lower(
        types,
        scope,
        op,
        argument,
        if let Expected::Argument(tested) = expected { *tested } else { Kind::Any },
    ))
}

/// A 1.x call is a literal here, which is worth a warning. Where no map can stand, that is the one error.
fn unmarked<'d>(reader: &mut Reader<'d, '_>, node: Node<'d>, expected: &Expected<'d>) -> Option<Expr> {
    let (key, argument) = node.single()?;
    let name = key.text().filter(|name| functions::plain(name).is_some())?;
    let is_declared = matches!(expected, Expected::Record(record) if record.properties.contains_key(name));
    if is_declared || name == "token" && argument.shape() != Shape::List {
        return None;
    }
    let is_misfit = matches!(expected, Expected::Scalar(_) | Expected::Quantity(_) | Expected::List(_));
    let report = if is_misfit { Diagnostic::error } else { Diagnostic::warning };
    let message = message!("{} is read as a key of a map, not as a call", name);
    reader.report(report(Code::AmbiguousCall, key.span(), message).help(format!("TOSCA 2.0 writes `${name}`")));
    is_misfit.then_some(Expr::INVALID)
}

/// A declared function takes the place of a built-in one of its name.
fn op_named<'d>(types: &mut Types<'d, '_>, name: &str, at: Node<'d>) -> Op {
    if let Some(id) = lookup::look_up(&mut types.reader, &mut types.names, Category::Function, &name.into(), at) {
        return Op::Custom(types.names[id].name.clone());
    }
    if let Some(function) = functions::marked(name) {
        return function.op.clone();
    }
    if name == "in_range" {
        let dropped =
            Diagnostic::lenient(Leniency::DroppedFunction, at.span(), "TOSCA 2.0 has no function `$in_range`");
        types.reader.report(dropped.help("join `$greater_or_equal` and `$less_or_equal` with `$and`"));
        return ToscaFn::InRange.into();
    }
    if !types.names.has_gaps() {
        let declared = if types.reader.may_search_types() {
            advice::spellings(&types.reader, &types.names, Category::Function, at)
        } else {
            Vec::new()
        };
        let known = MARKED.iter().map(|function| Text::from(function.name)).chain(declared);
        let unspaced = name.split_once(':').filter(|(function, _)| functions::marked(function).is_some());
        let message = message!(
            "the function {} is neither built in nor declared, so its call stays unresolved",
            format!("${name}")
        );
        types.reader.report(
            Diagnostic::warning(Code::UnknownFunction, at.span(), message)
                .help(format!("declare it under `functions`, or write `$${name}` for text"))
                .help_if(nearest(name, known).map(|meant| format!("did you mean `${meant}`?")))
                .help_if(
                    unspaced.map(|(function, rest)| format!("put a space after the colon: `${function}: {rest}`")),
                ),
        );
    }
    Op::Custom(name.into())
}

/// The name in `$name`, or in `$name$suffix`. Other text that starts with `$`, such as `${HOME}`, names nothing.
fn marked_name(text: &str) -> Option<&str> {
    let rest =
        text.strip_prefix('$').filter(|rest| rest.starts_with(|first: char| first.is_alphabetic() || first == '_'))?;
    let is_name = rest.chars().all(|letter| letter.is_alphanumeric() || "_-.:$".contains(letter));
    if is_name { rest.split('$').next() } else { None }
}
