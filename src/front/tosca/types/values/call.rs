//! Decides whether a map of TOSCA 1.x is a call or a literal.
//!
//! Sees a key, an argument's outer shape and an expected type. It never looks a name up, so a misspelt input cannot
//! turn a call into data.

use super::Expected;
use super::scope::Scope;
use crate::base::diag::{Code, Diagnostic};
use crate::base::value::Kind;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::text;
use crate::front::tosca::grammar::version::Version;
use crate::front::tosca::types::{Types, values};
use crate::ir::{Expr, Op, ToscaFn};
use crate::syntax::yaml::{Node, Shape};

const LIST: &[Shape] = &[Shape::List];

/// The functions that may give any type, with the shapes that their arguments take (TOSCA 1.3 §4.4 to §4.8).
pub const LOOKUPS: &[(&str, Op, &[Shape])] = &[
    ("get_input", Op::GetInput, &[Shape::Scalar, Shape::List]),
    ("get_property", Op::GetProperty, LIST),
    ("get_attribute", Op::GetAttribute, LIST),
    ("get_operation_output", Op::GetOperationOutput, LIST),
    ("get_nodes_of_type", Op::GetNodesOfType, &[Shape::Scalar]),
    ("get_artifact", Op::GetArtifact, LIST),
];

/// The functions that give a string (§4.3).
pub const WORDS: &[(&str, Op, &[Shape])] = &[
    ("concat", Op::Tosca(ToscaFn::Concat), LIST),
    ("join", Op::Tosca(ToscaFn::Join), LIST),
    ("token", Op::Tosca(ToscaFn::Token), LIST),
];

enum Reading {
    Call,
    Literal,
    DoubtfulCall,
    DoubtfulLiteral,
}

/// Whether a map is a call where no type says otherwise.
pub fn looks_like_call(reader: &Reader<'_, '_>, node: Node<'_>) -> bool {
    let is_call = |name: &str| if reader.is_2_0(node) { name.starts_with('$') } else { is_function(name) };
    node.single().is_some_and(|(key, _)| is_call(&text(key)))
}

/// The call that a map is, or nothing for a literal.
pub(super) fn inferred<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    node: Node<'d>,
    expected: &Expected<'d>,
) -> Option<Expr> {
    let candidate = node.single().and_then(|(key, argument)| {
        let function = LOOKUPS.iter().chain(WORDS).find(|(name, ..)| key.text().is_some_and(|key| key == name))?;
        Some((function, key, argument))
    });
    let Some(((name, op, shapes), key, argument)) = candidate else {
        warn_of_near_calls(&mut types.reader, node, expected);
        return None;
    };
    let fits = shapes.contains(&argument.shape());
    match reading(types, name, !matches!(op, Op::Tosca(_)), fits, expected) {
        Reading::Call => {}
        Reading::Literal => return None,
        Reading::DoubtfulCall => {
            let message = format!("`{name}` is read as a call, though the expected type has a property of that name");
            let help = format!("to set the property, compute its name: `{{concat: [{name}]}}: …`");
            types.reader.report(Diagnostic::warning(Code::AmbiguousCall, key.span(), message).help(help));
        }
        Reading::DoubtfulLiteral => {
            let message = format!("`{name}` is read as a key of a map, not as a call");
            let advice =
                if fits { "a call would give a string, where a map is expected" } else { "a call takes a list" };
            let help = format!("{advice}; to say that a key is meant, compute it: `{{concat: [{name}]}}: …`");
            types.reader.report(Diagnostic::warning(Code::AmbiguousCall, key.span(), message).help(help));
            return None;
        }
    }
    if *name == "join" && types.reader.version(key) < Version::V1_2 {
        let early = Diagnostic::lenient(Code::UnknownFunction, key.span(), "`join` came with TOSCA 1.2");
        types.reader.report(early.help("use `concat`, or a later `tosca_definitions_version`"));
    }
    if !fits && argument.shape() != Shape::List || argument.is_null() {
        let wanted = if shapes.contains(&Shape::Scalar) { "a name" } else { "a list of arguments" };
        let message = format!("`{name}` takes {wanted}, but this is {}", argument.described());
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
        let unspaced = name.split_once(':').filter(|(function, _)| value.is_null() && is_function(function));
        let is_near = |lookup: &&str| match most_edits {
            0 => name == lookup,
            _ => lookup.len().abs_diff(name.len()) <= most_edits && strsim::osa_distance(name, lookup) <= most_edits,
        };
        let help = match LOOKUPS.iter().map(|(lookup, ..)| *lookup).find(is_near) {
            _ if unspaced.is_some() => format!("put a space after the colon: `{}`", name.replacen(':', ": ", 1)),
            None => continue,
            Some(lookup) if lookup == name => "a call must be the only entry of its map".to_owned(),
            Some(lookup) if name.starts_with('$') => format!("TOSCA 1.x writes `{lookup}`, without `$`"),
            Some(lookup) => format!("did you mean `{lookup}`?"),
        };
        let message = format!("`{name}` is read as a key of a map, not as a call");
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

/// Only an editor pays for this search.
fn link_into<'d>(reader: &mut Reader<'d, '_>, scope: Scope<'_, 'd>, section: &str, name: Node<'d>) {
    if reader.session.index.is_some()
        && let Some(defined) = scope.declaration(section, &text(name))
    {
        reader.link(name, defined);
    }
}

pub(super) fn is_function(name: &str) -> bool {
    LOOKUPS.iter().chain(WORDS).any(|(other, ..)| *other == name)
}
