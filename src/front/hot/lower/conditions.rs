//! Lowers conditions, where they are defined and where they are used.

use super::Lowering;
use super::values::Guard;
use crate::base::diag::{Code, Diagnostic, Severity, did_you_mean, message};
use crate::base::value::Value;
use crate::front::hot::functions::{FUNCTIONS, Function};
use crate::ir::{Expr, Op, Slot};
use crate::syntax::grammar::Version as _;
use crate::syntax::yaml::{Node, Typing};

/// What the expression at hand is a part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Context {
    Value,
    /// A condition that is written where it is used.
    Condition,
    /// An entry of the section `conditions`, which Heat evaluates only if it is used.
    Definition,
}

impl Lowering<'_, '_> {
    pub(super) fn in_condition(&self) -> bool {
        self.context != Context::Value
    }

    /// Whether a condition may call the function in this version.
    pub(super) fn may_decide(&self, function: &Function) -> bool {
        function.in_conditions.is_some_and(|since| since <= self.version)
    }

    /// As [`fault`](Self::fault), for an error that Heat finds only by evaluating.
    pub(super) fn late_fault(&mut self, spared_by: Guard, error: Diagnostic) -> Expr {
        if self.context == Context::Definition { Expr::fault(error) } else { self.fault(spared_by, error) }
    }

    /// An entry of the section `conditions`.
    pub(super) fn definition(&mut self, node: Node<'_>) -> Slot {
        let expr = self.within(Context::Definition, |this| match node.scalar(Typing::Heat) {
            Value::Bool(truth) => Expr::constant(truth),
            Value::Str(_) | Value::Null => {
                let error = no_condition(node).help("write `true`, `false`, or a call such as `equals: [A, B]`");
                this.fault(Guard::Unparsed, error)
            }
            _ if this.is_call(node) => this.value(node),
            _ => this.fault(Guard::Unparsed, this.misshapen_condition(node)),
        });
        Slot::untyped(expr, node.span())
    }

    /// A condition where it is used: by name, or written out.
    pub(super) fn condition(&mut self, node: Node<'_>) -> Expr {
        self.within(Context::Condition, |this| match node.scalar(Typing::Heat) {
            Value::Null => Expr::constant(true),
            Value::Bool(truth) => Expr::constant(truth),
            Value::Str(name) => match this.unknown_condition(&name, node) {
                Some(error) => this.late_fault(Guard::Unparsed, error),
                None => this.named_condition(&name, node),
            },
            _ if this.is_call(node) => this.value(node),
            _ => this.late_fault(Guard::Unparsed, this.misshapen_condition(node)),
        })
    }

    /// A later argument of `and` or `or`. Heat looks its name up only if those before it have not settled the call.
    pub(super) fn later_condition(&mut self, node: Node<'_>) -> Expr {
        let Value::Str(name) = node.scalar(Typing::Heat) else { return self.condition(node) };
        if let Some(error) = self.unknown_condition(&name, node)
            && self.guard < Guard::Unparsed
        {
            self.found.push(Diagnostic { severity: Severity::Warning, ..error });
        }
        self.named_condition(&name, node)
    }

    fn within(&mut self, context: Context, lower: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let outer = self.context;
        self.context = outer.max(context);
        let lowered = lower(self);
        self.context = outer;
        lowered
    }

    fn named_condition(&mut self, name: &str, node: Node<'_>) -> Expr {
        if self.declared.lacks_conditions {
            return Expr::INVALID;
        }
        if let Some(&declared_at) = self.declared.conditions.get(name) {
            self.session.link(node.span(), declared_at);
        }
        Expr::call(Op::Condition, vec![Expr::constant(name)], node.span())
    }

    fn unknown_condition(&self, name: &str, node: Node<'_>) -> Option<Diagnostic> {
        if self.declared.lacks_conditions || self.declared.conditions.contains_key(name) {
            return None;
        }
        let as_parameter = format!("to test the parameter, write `{{get_param: {name}}}`");
        let error = Diagnostic::error(Code::UnknownCondition, node.span(), format!("no condition is named `{name}`"))
            .help("declare it under `conditions`")
            .help_if(self.declared.parameters.contains_key(name).then_some(as_parameter));
        Some(error.help_if(self.session.sink.suggest(name, self.declared.conditions.keys())))
    }

    fn misshapen_condition(&self, node: Node<'_>) -> Diagnostic {
        let usable = || FUNCTIONS.iter().filter(|function| self.may_decide(function)).map(|function| function.name);
        let error = no_condition(node).help("write a condition's name, `true`, `false`, or one call");
        let Some(name) = node.single().and_then(|(key, _)| key.text()) else { return error };
        let since = FUNCTIONS.iter().find(|function| function.name == name).and_then(|function| function.in_conditions);
        Diagnostic { message: message!("a condition has no function {}", name), code: Code::UnknownFunction, ..error }
            .help_if(did_you_mean(name, usable()))
            .help_if(since.map(|since| format!("it came with {}", since.described())))
    }
}

fn no_condition(node: Node<'_>) -> Diagnostic {
    Diagnostic::error(Code::WrongShape, node.span(), format!("this must be a condition, but is {}", node.described()))
}
