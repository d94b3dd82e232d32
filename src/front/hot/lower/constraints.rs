//! Lowers a parameter's constraints to rules, and refuses those that Heat cannot set up.

use super::Lowering;
use crate::base::diag::{Code, Diagnostic, Leniency, Message, Severity, did_you_mean, listed};
use crate::base::source::Span;
use crate::base::value::pattern::Syntax;
use crate::base::value::{Entries, Kind, Metered, Value, python};
use crate::front::hot::keynames::{BOUNDS, CONSTRAINT, MODULO};
use crate::front::hot::{Version, reading, resource_types, schemas};
use crate::functions::HeatFn;
use crate::ir::{Expr, Rule};
use crate::syntax::grammar::Table;
use crate::syntax::yaml::{Node, Typing};

/// The kinds of parameter that a constraint can test. A `json` parameter has the kind `Any`.
fn testable(constraint: &HeatFn) -> &'static [Kind] {
    match constraint {
        HeatFn::Range | HeatFn::Modulo => &[Kind::Number],
        HeatFn::Length => &[Kind::String, Kind::List, Kind::Any],
        HeatFn::AllowedPattern => &[Kind::String],
        _ => &[Kind::String, Kind::Number, Kind::Boolean, Kind::List],
    }
}

impl Lowering<'_, '_> {
    pub(super) fn constraint(&mut self, node: Node<'_>, (type_name, kind): (&str, Kind)) -> Option<Rule> {
        let reported = self.found.len();
        let fields = self.read(&CONSTRAINT, node.span(), node);
        let known = || CONSTRAINT.rows.iter().filter_map(|row| schemas::constraint(row.name));
        let mut written = known().filter_map(|it| Some((fields.entry(it.name())?, it)));
        let Some(((key, argument), constraint)) = written.next() else {
            if self.found.len() == reported {
                let help = format!("add one of {}", listed(known().map(|it| it.name().to_owned())));
                let error = Diagnostic::error(Code::MissingKeyname, node.span(), "this constraint tests nothing");
                self.found.push(error.help(help));
            }
            return None;
        };
        for ((other, _), ignored) in written {
            let message = format!("Heat ignores `{}` beside `{}`", ignored.name(), constraint.name());
            let warning = Diagnostic::warning(Code::BadConstraint, other.span(), message);
            self.found.push(warning.help("start each constraint with `- `"));
        }
        if !testable(&constraint).contains(&kind) {
            let message = format!("`{}` cannot test a parameter of type `{type_name}`", constraint.name());
            return self.refuse(key.span(), message, "change the type, or remove the constraint");
        }
        let value = match constraint {
            HeatFn::Range => self.numbers(&BOUNDS, key, argument, Kind::Number)?,
            HeatFn::Length => self.numbers(&BOUNDS, key, argument, Kind::Integer)?,
            HeatFn::Modulo => self.modulo(key, argument)?,
            _ => argument.to_value(Typing::Heat),
        };
        // Heat compiles a pattern as it reads the template, whether or not there is a value to test.
        if let (HeatFn::AllowedPattern, Some(source)) = (&constraint, value.as_str())
            && let Err(why) = Metered::new(source, Syntax::Python, &self.session.limits, &mut 0)
        {
            let message = format!("the pattern {} cannot be checked: {why}", value.quoted());
            self.found.push(Diagnostic::error(Code::BadPattern, argument.span(), message));
            return None;
        }
        let unknown = (constraint == HeatFn::CustomConstraint).then(|| self.unknown_custom(argument)).flatten();
        let rule = schemas::rule(constraint, value, Some(argument.span()));
        let description = reading::prose(fields.get("description"));
        Some(Rule { description, test: unknown.unwrap_or(rule.test), ..rule })
    }

    fn refuse<T>(&mut self, at: Span, message: impl Into<Message>, help: &'static str) -> Option<T> {
        self.found.push(Diagnostic::error(Code::BadConstraint, at, message).help(help));
        None
    }

    /// A map of numbers, each of which may be written as text.
    fn numbers(&mut self, table: &Table<Version>, key: Node<'_>, map: Node<'_>, kind: Kind) -> Option<Value> {
        let whole = kind == Kind::Integer;
        let reported = self.found.len();
        let fields = self.read(table, key.span(), map);
        let mut numbers = Entries::default();
        for (name, node) in table.rows.iter().filter_map(|row| Some((row.name, fields.get(row.name)?))) {
            match python::read_number(&node.scalar(Typing::Heat)) {
                Some(number) if !whole || number.kind() == Kind::Integer => drop(numbers.insert(name.into(), number)),
                _ => {
                    let wanted = if whole { "an integer" } else { "a number" };
                    return self.refuse(node.span(), format!("`{name}` must be {wanted}"), "write it in digits");
                }
            }
        }
        (self.found.len() == reported).then(|| numbers.into())
    }

    fn modulo(&mut self, key: Node<'_>, map: Node<'_>) -> Option<Value> {
        let numbers = self.numbers(&MODULO, key, map, Kind::Number)?;
        let part = |name| Some(numbers.field(name)?.as_number()?.as_f64());
        let (step, offset) = (part("step")?, part("offset")?);
        if step.fract() != 0.0 || offset.fract() != 0.0 || offset.abs() >= step.abs() || step * offset < 0.0 {
            let help = "give two integers of one sign, with `offset` nearer to 0 than `step`";
            return self.refuse(map.span(), "no number leaves this `offset` when divided by this `step`", help);
        }
        Some(numbers)
    }

    /// The test for a custom constraint that Heat does not have. That is an error only once there is a value to test.
    fn unknown_custom(&mut self, node: Node<'_>) -> Option<Expr> {
        let name = node.text().filter(|name| resource_types::custom_constraints().all(|known| known != *name))?;
        let error = Diagnostic::error(Code::BadConstraint, node.span(), format!("Heat has no constraint `{name}`"))
            .help("use a built-in one, such as `ip_addr` or `nova.flavor`")
            .help_if(did_you_mean(name, resource_types::custom_constraints()));
        self.found.push(Diagnostic { severity: Severity::Lenient(Leniency::UnknownCustomConstraint), ..error.clone() });
        Some(Expr::fault(error))
    }
}
