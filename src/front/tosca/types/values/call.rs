//! Decides whether a map of TOSCA 1.x is a call or a literal.
//!
//! Sees a key, an argument's outer shape and an expected type. It never looks a name up, so a misspelt input cannot
//! turn a call into data.

use super::Expected;
use super::scope::Scope;
use crate::base::diag::{Code, Diagnostic, Habit, Leniency, message};
use crate::base::value::Kind;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::functions::{Function, PLAIN, plain};
use crate::front::tosca::grammar::text;
use crate::front::tosca::types::{Types, interface, values};
use crate::ir::{Expr, Op};
use crate::syntax::yaml::{Node, Shape};

enum Reading {
    Call,
    Literal,
    DoubtfulCall,
    DoubtfulLiteral,
}

/// Whether a map is a call where no type says otherwise.
pub fn looks_like_call(reader: &Reader<'_, '_>, node: Node<'_>) -> bool {
    let is_call = |name: &str| {
        if reader.has(Feature::MarkedCalls, node) { name.starts_with('$') } else { named(reader, name).is_some() }
    };
    node.single().is_some_and(|(key, _)| is_call(&text(key)))
}

/// A function of 1.x, or of the dialect.
fn named(reader: &Reader<'_, '_>, name: &str) -> Option<&'static Function> {
    plain(name).or_else(|| reader.files.dialect.functions.iter().find(|function| function.name == name))
}

/// The call that a map is, or nothing for a literal.
pub(super) fn inferred<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    node: Node<'d>,
    expected: &Expected<'d>,
) -> Option<Expr> {
    let candidate = node.single().and_then(|(key, argument)| Some((named(&types.reader, key.text()?)?, key, argument)));
    let Some((function @ Function { name, op, versions, shapes }, key, argument)) = candidate else {
        warn_of_near_calls(&mut types.reader, node, expected);
        return None;
    };
    let fits = shapes.contains(&argument.shape());
    match reading(types, name, function.is_lookup(), fits, expected) {
        Reading::Call => {}
        Reading::Literal => return None,
        Reading::DoubtfulCall => {
            let message = message!("{} is read as a call, though the expected type has a property of that name", name);
            let help = format!("to set the property, compute its name: `{{concat: [{name}]}}: …`");
            types.reader.report(Diagnostic::warning(Code::AmbiguousCall, key.span(), message).help(help));
        }
        Reading::DoubtfulLiteral => {
            let message = message!("{} is read as a key of a map, not as a call", name);
            let advice =
                if fits { "a call would give a string, where a map is expected" } else { "a call takes a list" };
            let help = format!("{advice}; to say that a key is meant, compute it: `{{concat: [{name}]}}: …`");
            types.reader.report(Diagnostic::warning(Code::AmbiguousCall, key.span(), message).help(help));
            return None;
        }
    }
    if types.reader.version(key) < *versions.start() {
        let since = versions.start().number();
        let early =
            Diagnostic::lenient(Leniency::EarlyFunction, key.span(), message!("`{name}` came with TOSCA {since}"));
        types.reader.report(early.help("use `concat`, or a later `tosca_definitions_version`"));
    }
    if !fits && argument.shape() != Shape::List || argument.is_null() {
        let wanted = if shapes.contains(&Shape::Scalar) { "a name" } else { "a list of arguments" };
        let found = argument.described();
        let message = message!("{} takes {wanted}, but this is {found}", name);
        types.reader.report(Diagnostic::error(Code::BadArgument, argument.span(), message));
        return Some(Expr::INVALID);
    }
    Some(lower(types, scope, op.clone(), argument, Kind::Any))
}

/// The precedence table. `fits` tells whether the argument has a shape that the function takes.
fn reading<'d>(types: &Types<'d, '_>, name: &str, is_lookup: bool, fits: bool, expected: &Expected<'d>) -> Reading {
    match expected {
        Expected::Record(record) if record.properties.contains_key(name) => {
            if is_lookup && fits {
                Reading::DoubtfulCall
            } else {
                Reading::Literal
            }
        }
        _ if is_lookup => Reading::Call,
        Expected::Map { .. } | Expected::Unknown if !fits => Reading::Literal,
        Expected::Map { entry, .. } if entry.as_ref().is_none_or(|entry| types.kind(entry) == Kind::List) => {
            Reading::DoubtfulLiteral
        }
        Expected::Untyped if !fits => Reading::DoubtfulLiteral,
        _ => Reading::Call,
    }
}

/// Warns of an undeclared key that is a lookup beside other keys, that stands alone and is nearly one, or
/// that has run together with its argument.
fn warn_of_near_calls<'d>(reader: &mut Reader<'d, '_>, node: Node<'d>, expected: &Expected<'d>) {
    let is_declared = |name: &str| matches!(expected, Expected::Record(record) if record.properties.contains_key(name));
    let most_edits = if node.len() == 1 { 2 } else { 0 };
    for (key, value) in node.entries() {
        let Some(name) = key.text().filter(|name| !is_declared(name)) else { continue };
        let unspaced = name.split_once(':').filter(|(function, _)| value.is_null() && plain(function).is_some());
        let is_near = |lookup: &&str| match most_edits {
            0 => name == lookup,
            _ => lookup.len().abs_diff(name.len()) <= most_edits && strsim::osa_distance(name, lookup) <= most_edits,
        };
        let help = match PLAIN.iter().filter(|it| it.is_lookup()).map(|lookup| lookup.name).find(is_near) {
            _ if unspaced.is_some() => message!("put a space after the colon: {}", name.replacen(':', ": ", 1)),
            None => continue,
            Some(lookup) if lookup == name => "a call must be the only entry of its map".into(),
            Some(lookup) if name.starts_with('$') => message!("TOSCA 1.x writes {}, without `$`", lookup),
            Some(lookup) => message!("did you mean {}?", lookup),
        };
        let message = message!("{} is read as a key of a map, not as a call", name);
        reader.report(Diagnostic::warning(Code::AmbiguousCall, key.span(), message).help(help));
    }
}

/// A call in any version. `tested` is the kind of `$value`.
pub fn lower<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    mut op: Op,
    argument: Node<'d>,
    tested: Kind,
) -> Expr {
    let expected = Expected::Argument(tested);
    let first = argument.items().next().unwrap_or(argument);
    let mut args: Vec<_> = match argument.shape() {
        Shape::List => argument.items().map(|item| values::lower(types, scope, item, &expected)).collect(),
        _ if argument.is_null() => Vec::new(),
        _ => vec![values::lower(types, scope, argument, &expected)],
    };
    if op == Op::GetInput {
        let is_index = |step: Node<'_>| step.text().is_some_and(|it| it == "INDEX") && scope.counts_instances();
        for (arg, step) in args.iter_mut().zip(argument.items()).skip(1).filter(|(_, step)| is_index(*step)) {
            *arg = Expr::call(Op::NodeIndex, Vec::new(), step.span());
        }
    }
    respell_names(&types.reader, &op, &mut args);
    match (&op, first.text()) {
        (Op::GetNodesOfType, Some(_)) => {
            let Some(id) = types.resolve(Category::Node, first) else { return Expr::INVALID };
            args[0] = Expr::constant(&types.names[id].name);
        }
        (Op::GetInput, Some(name)) => match scope.workflow_input(name) {
            Some(input) => {
                types.reader.link(first, input.key);
                op = Op::GetWorkflowInput;
            }
            None => link_into(&mut types.reader, scope, "inputs", first),
        },
        (Op::Tosca(_) | Op::Custom(_), _) | (_, None) => {}
        _ => {
            link_into(&mut types.reader, scope, "node_templates", first);
            link_into(&mut types.reader, scope, "relationship_templates", first);
        }
    }
    Expr::call(op, args, argument.span())
}

/// Puts the standard's words in place of a dialect's.
fn respell_names(reader: &Reader<'_, '_>, op: &Op, args: &mut [Expr]) {
    let name = |arg: &Expr| arg.as_const()?.as_text().cloned();
    match (op, args) {
        (Op::GetProperty | Op::GetAttribute, [entity, ..]) if reader.follows(Habit::TargetsOfNodes) => {
            match name(entity).as_deref() {
                Some("REQ_TARGET") => *entity = Expr::constant("SELF"),
                Some("R_TARGET" | "RTARGET") => *entity = Expr::constant("TARGET"),
                _ => {}
            }
        }
        (Op::GetOperationOutput, [_, interface, ..]) => {
            if let Some(short) = name(interface).and_then(|name| interface::short_name(reader, &name)) {
                *interface = Expr::constant(short);
            }
        }
        _ => {}
    }
}

/// Only an editor pays for this search.
fn link_into<'d>(reader: &mut Reader<'d, '_>, scope: Scope<'_, 'd>, section: &str, name: Node<'d>) {
    if reader.session.index.is_some()
        && let Some(defined) = scope.declaration(section, &text(name))
    {
        reader.link(name, defined);
    }
}
