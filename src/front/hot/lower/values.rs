//! Lowers values, and decides whether a map is a call or a literal.
//!
//! As in Heat, that depends on the map's only key, the version, and whether it stands in a condition; on nothing else.

use super::Lowering;
use crate::base::diag::{Code, Diagnostic};
use crate::front::hot::functions::{self, FUNCTIONS, Standing};
use crate::front::hot::reading;
use crate::functions::heat::Form;
use crate::ir::{Expr, Named, Slot};
use crate::syntax::grammar::Version as _;
use crate::syntax::yaml::{Node, Shape, Typing};

/// What Heat leaves undone to a part of a template if a condition rules that part out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Guard {
    Unguarded,
    /// A resource is parsed, but not validated.
    Unvalidated,
    /// A branch of `if` and an output are not even parsed.
    Unparsed,
}

/// The shortest name of a function that a key is taken to be a slip for. Shorter ones are everyday words.
const SHORTEST_MISSPELT: usize = 8;

impl Lowering<'_, '_> {
    pub(super) fn guarded<T>(&mut self, guard: Guard, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.guard;
        self.guard = outer.max(guard);
        let lowered = lower(self);
        self.guard = outer;
        lowered
    }

    /// Reports an error now, or leaves it to evaluation if a guard as strong as `spared_by` may rule it out.
    pub(super) fn fault(&mut self, spared_by: Guard, error: Diagnostic) -> Expr {
        if self.guard >= spared_by {
            return Expr::fault(error);
        }
        self.found.push(error);
        Expr::INVALID
    }

    pub(super) fn slot(&mut self, node: Node<'_>) -> Slot {
        Slot::untyped(self.value(node), node.span())
    }

    pub(super) fn value(&mut self, node: Node<'_>) -> Expr {
        match node.shape() {
            Shape::Scalar => Expr::Const(node.scalar(Typing::Heat)),
            Shape::List => Expr::list(node.items().map(|item| self.value(item)).collect()),
            Shape::Map => self.call_in(node).unwrap_or_else(|| self.map(node)),
        }
    }

    fn map(&mut self, node: Node<'_>) -> Expr {
        let entries: Named<Expr> = node.entries().map(|(key, value)| (reading::name(key), self.value(value))).collect();
        Expr::map(entries.into_iter().map(|(key, value)| (Expr::constant(key), value)).collect())
    }

    /// Whether Heat reads a node as a call, sound or not.
    pub(super) fn is_call(&self, node: Node<'_>) -> bool {
        let name = node.single().and_then(|(key, _)| key.text());
        name.is_some_and(|name| match functions::standing(name, self.version) {
            Standing::Function(function) => function.in_values || self.in_condition(),
            Standing::Removed(_) => true,
            Standing::Later(_) | Standing::Data => false,
        })
    }

    /// The call that a map is, if it is one.
    fn call_in(&mut self, map: Node<'_>) -> Option<Expr> {
        let Some((key, argument)) = map.single() else {
            self.warn_of_siblings(map);
            return None;
        };
        let (name, at) = (key.text()?, key.span());
        match functions::standing(name, self.version) {
            Standing::Function(function) if self.in_condition() && !self.may_decide(function) => {
                let help = match function.in_conditions {
                    Some(since) => format!("it can from {} on", since.described()),
                    None => "a condition compares parameters, with `get_param`, `equals`, `not`, `and` and `or`".into(),
                };
                let error = Diagnostic::error(Code::UnknownFunction, at, format!("a condition cannot call `{name}`"));
                return Some(self.fault(Guard::Unparsed, error.help(help)));
            }
            Standing::Function(function) if function.in_values || self.in_condition() => {
                return Some(self.call(function, argument));
            }
            Standing::Removed(function) => {
                let message = format!("{} no longer has the function `{name}`", self.version.described());
                let help = function.successor.map(|successor| format!("use {successor}"));
                let error = Diagnostic::error(Code::UnknownFunction, at, message).help_if(help);
                return Some(self.fault(Guard::Unvalidated, error));
            }
            Standing::Later(function) if function.in_values => {
                let message = format!("`{name}` is plain data in {}", self.version.described());
                let help = format!("to call it, raise `heat_template_version` to {}", function.since.date());
                self.found.push(Diagnostic::warning(Code::AmbiguousCall, at, message).help(help));
            }
            Standing::Data if argument.is_null() && name.contains([' ', ':']) => self.warn_of_run_together(name, key),
            Standing::Data => self.warn_of_slip(name, key),
            Standing::Function(_) | Standing::Later(_) => {}
        }
        None
    }

    fn warn_of_slip(&mut self, name: &str, key: Node<'_>) {
        let is_near = |other: &&str| {
            other.len() >= SHORTEST_MISSPELT
                && other.len().abs_diff(name.len()) <= 1
                && (other.as_bytes().first() == name.as_bytes().first()
                    || other.ends_with(&name[name.ceil_char_boundary(2)..]))
                && strsim::osa_distance(other, name) == 1
        };
        let current = FUNCTIONS.iter().filter(|it| (it.since..=it.until).contains(&self.version));
        if let Some(meant) = current.map(|function| function.name).find(is_near) {
            let message = format!("no function is named `{name}`, so this map is plain data");
            let help = format!("did you mean `{meant}`?");
            self.found.push(Diagnostic::warning(Code::UnknownFunction, key.span(), message).help(help));
        }
    }

    /// For `{get_param:size}` and `{get_param size}`, which are one key without a value.
    fn warn_of_run_together(&mut self, written: &str, key: Node<'_>) {
        if let Some((name, _)) = written.split_once([' ', ':'])
            && let Standing::Function(function) = functions::standing(name, self.version)
            && is_distinctive(name)
        {
            let message = format!("`{name}` and its argument are read as one key, so this map is plain data");
            self.found.push(Diagnostic::warning(Code::AmbiguousCall, key.span(), message).help(function.how_to_call()));
        }
    }

    fn warn_of_siblings(&mut self, map: Node<'_>) {
        for (key, argument) in map.entries() {
            let Some(name) = key.text() else { continue };
            let Standing::Function(function) = functions::standing(name, self.version) else { continue };
            // An everyday word counts only with a part of the function's argument, under it or beside it.
            let has_part = |part: &&str| map.get(part).or(argument.get(part)).is_some();
            if is_distinctive(name) || matches!(function.form, Form::Map(keys) if keys.required.iter().any(has_part)) {
                let message = format!("`{name}` is plain data here, as its map has other keys");
                let help = "a call is a map with just one key; check the indentation";
                self.found.push(Diagnostic::warning(Code::AmbiguousCall, key.span(), message).help(help));
            }
        }
    }
}

/// Whether a function's name is no everyday word, as `filter` and `repeat` are.
fn is_distinctive(name: &str) -> bool {
    name.contains('_')
}
