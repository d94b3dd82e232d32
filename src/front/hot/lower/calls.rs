//! Lowers a map that is known to be a call.

use base64::Engine;

use super::Lowering;
use super::early::without_attributes;
use super::values::Guard;
use crate::base::diag::{Code, Diagnostic};
use crate::base::source::{LoadError, Location};
use crate::base::value::{Kind, Text, Value};
use crate::front::hot::functions::{Function, Meaning};
use crate::front::hot::reading;
use crate::functions::heat::Form;
use crate::functions::{HeatFn, ToscaFn};
use crate::ir::{Expr, Op};
use crate::session::Session;
use crate::syntax::yaml::{Node, Shape};
use crate::yaql;

/// The bytes that make one line of MIME's base64.
const BYTES_A_LINE: usize = 57;

impl Lowering<'_, '_> {
    pub(super) fn call(&mut self, function: &Function, argument: Node<'_>) -> Expr {
        if let Err(error) = self.check_argument(function, argument) {
            // Heat looks at the argument of these only when it evaluates the call.
            let is_late = matches!(function.form, Form::Name | Form::ListOrCall(..));
            return if is_late {
                self.late_fault(Guard::Unvalidated, *error)
            } else {
                self.fault(Guard::Unparsed, *error)
            };
        }
        let op = match &function.meaning {
            Meaning::File => return self.file(argument),
            Meaning::Ref if argument.text().is_some_and(|name| self.declared.resources.contains_key(name)) => {
                Op::GetResource
            }
            Meaning::Ref => Op::GetParam,
            Meaning::Op(Op::Heat(function)) if argument.shape() == Shape::Map => {
                function.declared().when_computed.unwrap_or(*function).into()
            }
            Meaning::Op(op) => op.clone(),
        };
        if op == Op::Heat(HeatFn::Yaql)
            && let Some(error) = argument.get("expression").and_then(|it| self.yaql_syntax_error(it))
        {
            return self.fault(Guard::Unvalidated, error);
        }
        self.link_name(&op, argument);
        let args = self.arguments(&op, argument);
        Expr::call(op, args, argument.span())
    }

    fn arguments(&mut self, op: &Op, argument: Node<'_>) -> Vec<Expr> {
        match op {
            Op::If => {
                let mut items = argument.items();
                let mut args = Vec::from_iter(items.next().map(|condition| self.condition(condition)));
                self.guarded(Guard::Unparsed, |this| args.extend(items.map(|branch| this.value(branch))));
                args
            }
            Op::And | Op::Or => {
                let mut items = argument.items();
                let first = items.next().map(|first| self.condition(first));
                first.into_iter().chain(items.map(|later| self.later_condition(later))).collect()
            }
            Op::Tosca(ToscaFn::Not) => vec![self.condition(argument)],
            Op::ResourceFacade => vec![Expr::constant(match reading::word(argument) {
                "Metadata" => "metadata",
                "DeletionPolicy" => "deletion_policy",
                "UpdatePolicy" => "update_policy",
                part => part,
            })],
            // Heat takes these apart before it evaluates them, so a two-argument `if` has no entry to remove.
            Op::Heat(HeatFn::Filter | HeatFn::Contains) => {
                argument.items().map(|it| or_null(&self.value(it))).collect()
            }
            Op::Heat(HeatFn::Yaql | HeatFn::Repeat) => vec![match self.value(argument) {
                Expr::Map(entries) => Expr::map(entries.iter().map(|(key, it)| (key.clone(), or_null(it))).collect()),
                whole => whole,
            }],
            Op::GetAttr | Op::GetAttrThenSelect => {
                let mut args = Vec::from_iter(argument.items().map(|item| self.value(item)));
                for (name, what) in args.iter_mut().zip(["a resource's name", "an attribute's name"]) {
                    *name = without_attributes(name, what);
                }
                args
            }
            Op::GetResource if self.in_resource => vec![without_attributes(&self.value(argument), "a resource's name")],
            Op::Heat(HeatFn::ListJoin) => {
                let mut items = argument.items();
                let delimiter = items.next().map(|delimiter| self.value(delimiter));
                delimiter.into_iter().chain(items.map(|list| self.list_to_join(list))).collect()
            }
            _ if argument.shape() == Shape::List => argument.items().map(|item| self.value(item)).collect(),
            _ => vec![self.value(argument)],
        }
    }

    /// Heat passes over an empty value of any kind here, so only the declared type tells that this is never a list.
    fn list_to_join(&mut self, list: Node<'_>) -> Expr {
        let expr = self.value(list);
        let kind = match expr.as_call().map(|call| (&call.op, &call.args[..])) {
            Some((Op::GetParam, [Expr::Const(Value::Str(name))])) => self.declared.parameter_kinds.get(name).copied(),
            Some((Op::Heat(function), _)) if function.declared().gives_text => Some(Kind::String),
            _ => None,
        };
        let Some(kind @ (Kind::String | Kind::Number | Kind::Boolean)) = kind else { return expr };
        let message = format!("`list_join` needs a list as what it joins, not {}", kind.described());
        Expr::fault(Diagnostic::error(Code::BadArgument, list.span(), message))
    }

    fn link_name(&mut self, op: &Op, argument: Node<'_>) {
        let declared = match op {
            _ if self.session.index.is_none() => return,
            Op::GetParam => &self.declared.parameters,
            Op::GetResource | Op::GetAttr | Op::GetAttrThenSelect => &self.declared.resources,
            _ => return,
        };
        let name = argument.items().next().unwrap_or(argument);
        if let Some(&declared_at) = name.text().and_then(|name| declared.get(name)) {
            self.session.link(name.span(), declared_at);
        }
    }

    fn yaql_syntax_error(&mut self, expression: Node<'_>) -> Option<Diagnostic> {
        let text = expression.text().filter(|text| !self.providers.sound_queries.contains(*text))?;
        let Err(error) = yaql::parse(text) else {
            self.providers.sound_queries.insert(text.clone());
            return None;
        };
        let source = self.session.sources.text(expression.span().file);
        let at = expression.span_within(error.offset, error.len, &source);
        Some(Diagnostic::error(Code::YaqlSyntax, at, error.message))
    }

    /// Heat's client sends the files before any condition is decided, so no guard spares a fault here.
    fn file(&mut self, argument: Node<'_>) -> Expr {
        let at = argument.span();
        let Some(path) = argument.text() else {
            let error = Diagnostic::error(Code::BadArgument, at, "`get_file` takes a path that is written out");
            return self.fault(Guard::Unvalidated, error.help("choose among several `get_file` calls with `if`"));
        };
        match self.session.sources.find(at.file, path).and_then(|file| content(self.session, file)) {
            Ok(text) => Expr::constant(text),
            Err(error) => {
                self.found.push(Diagnostic::unloadable(&error, at));
                Expr::INVALID
            }
        }
    }
}

/// The same expression, but null where an `if` would remove it.
fn or_null(expr: &Expr) -> Expr {
    let Some(call) = expr.as_call().filter(|call| call.op == Op::If) else { return expr.clone() };
    let args = (0..3).map(|index| call.args.get(index).map_or(Expr::Const(Value::Null), or_null));
    Expr::call(Op::If, args.collect(), call.at)
}

/// All calls that name a file share it.
fn content(session: &mut Session<'_>, file: Location) -> Result<Text, LoadError> {
    if let Some(text) = session.embedded.get(&file) {
        return Ok(text.clone());
    }
    let text = String::from_utf8(session.sources.bytes(&file)?).unwrap_or_else(|binary| encoded(binary.as_bytes()));
    Ok(session.embedded.entry(file).or_insert(text.into()).clone())
}

/// How Heat's client sends a file that is not UTF-8.
fn encoded(bytes: &[u8]) -> String {
    bytes.chunks(BYTES_A_LINE).map(|line| base64::prelude::BASE64_STANDARD.encode(line) + "\n").collect()
}
