//! The tree of a program's inputs, with where each gets its value. No secret is shown, even if it was revealed.

use std::io::{self, Write};

use super::build::{self, Builder};
use super::tree::Tree;
use super::write::{brief, indented};
use crate::base::printable::printable;
use crate::base::source::Span;
use crate::base::value::{Text, Value};
use crate::ir::{Binding, Expr, Input, Program, Slot, Unit};
use crate::session::Session;

const HEADINGS: [&str; 5] = ["INPUT", "TYPE", "BINDING", "FROM", "VALUE"];
/// A longer cell does not widen its column.
const WIDEST_COLUMN: usize = 48;
const VALUE_ROOM: usize = 60;

/// For each unit: `file`, `inputs` by name, and the units under `nested` by their nodes' names.
pub struct Inputs(Tree);

impl Inputs {
    pub fn of(session: &Session<'_>, program: &Program) -> Self {
        let file = program.source.files.first();
        Self(Lister { session, builder: Builder::default() }.unit(&program.unit, file))
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        indented(&self.0, out)?;
        writeln!(out)
    }

    pub fn write_table(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut rows = vec![HEADINGS.map(str::to_owned).to_vec()];
        add_rows(&self.0, "", &mut rows);
        let widths: [usize; HEADINGS.len()] = std::array::from_fn(|column| {
            let cells = rows.iter().filter(|row| row.len() > 1).map(|row| row[column].chars().count());
            cells.max().unwrap_or_default().min(WIDEST_COLUMN)
        });
        rows.iter().try_for_each(|row| {
            let line: String = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
            writeln!(out, "{}", line.trim_end())
        })
    }
}

/// A unit's heading is a row of one cell.
fn add_rows(unit: &Tree, indent: &str, rows: &mut Vec<Vec<String>>) {
    let text = |tree: &Tree, name| printable(tree.field(name).and_then(Tree::as_str).unwrap_or_default());
    let section = |name| unit.field(name).map_or(&[][..], Tree::entries);
    for (name, input) in section("inputs") {
        let value = match (input.field("hidden"), input.field("value"), input.field("default")) {
            (Some(_), ..) => "(secret)".to_owned(),
            (_, Some(value), _) if value.field("$call").is_some() => "(not known yet)".to_owned(),
            (_, Some(value), _) => brief(value, VALUE_ROOM),
            (_, _, Some(default)) => format!("(default: {})", brief(default, VALUE_ROOM)),
            _ => String::new(),
        };
        let from = format!("{} {}", text(input, "from"), text(input, "place"));
        let name = format!("{indent}{}", printable(name));
        rows.push(vec![name, text(input, "type"), text(input, "binding"), from.trim().to_owned(), value]);
    }
    for (name, nested) in section("nested") {
        rows.push(vec![format!("{indent}{}/ {}", printable(name), text(nested, "file"))]);
        add_rows(nested, &format!("{indent}  "), rows);
    }
}

struct Lister<'a, 'l> {
    session: &'a Session<'l>,
    builder: Builder,
}

impl Lister<'_, '_> {
    fn unit(&mut self, unit: &Unit, file: Option<&Text>) -> Tree {
        // A group's own inputs only carry its properties to its members.
        let own = if file.is_some() { unit.inputs.iter() } else { Default::default() };
        let inputs = Tree::map(own.map(|(name, input)| (name.clone(), self.input(name, input))));
        let nested = Tree::map(
            super::nodes(unit)
                .filter_map(|(name, node)| Some((name, self.unit(node.nested.as_ref()?, super::nested_file(node))))),
        );
        let file = file.map(|file| ("file", Tree::text(file.clone())));
        Tree::map(file.into_iter().chain([("inputs", inputs), ("nested", nested)]))
    }

    fn input(&mut self, name: &str, input: &Input) -> Tree {
        let source = input.value.as_ref().or(input.default.as_ref());
        let origin = source.map(|slot| self.origin(name, input.binding, slot.at));
        let place = if origin == Some("flag") { None } else { source.and_then(|slot| self.place(slot.at)) };
        let mut shown = |slot: &Option<Slot>| if input.hidden { None } else { Some(self.expr(&slot.as_ref()?.expr)) };
        let fields = [
            ("type", input.type_name.clone().map(Tree::text)),
            ("binding", Some(Tree::text(super::word(input.binding)))),
            ("hidden", input.hidden.then_some(Tree::Scalar(true.into()))),
            ("from", origin.map(Tree::text)),
            ("place", place.map(Tree::text)),
            ("value", shown(&input.value)),
            ("default", shown(&input.default)),
            ("description", input.description.clone().map(Tree::text)),
        ];
        Tree::map(fields.into_iter().filter_map(|(key, value)| Some((key, value?))))
    }

    /// The kind of source that the value at `at` has, which the file that holds it tells.
    fn origin(&self, name: &str, binding: Binding, at: Span) -> &'static str {
        let is_top_level = || {
            let entry = self.session.document(at.file).and_then(|document| document.root().get(name));
            entry.is_some_and(|value| value.span() == at)
        };
        match binding {
            Binding::Passed => "parent",
            Binding::Given if !at.file.is_data() => "declaration",
            Binding::Given if self.session.is_flag(at) => "flag",
            Binding::Given if is_top_level() => "inputs",
            Binding::Given => "parameters",
            _ if at.file.is_data() => "parameter_defaults",
            _ => "default",
        }
    }

    fn place(&self, at: Span) -> Option<String> {
        let file = self.session.sources.display_name(at.file);
        (!file.is_empty()).then(|| format!("{file}:{}", at.line))
    }

    /// Looks through no reference, as what lies behind one may hold a secret.
    fn expr(&mut self, expr: &Expr) -> Tree {
        match expr {
            Expr::Const(value) => self.builder.value(value),
            Expr::Secret(_) => Tree::map([("$secret", Tree::Scalar(Value::Bool(true)))]),
            Expr::List(items) => Tree::list(items.iter().map(|item| self.expr(item))),
            Expr::Map(entries) => build::map(entries.iter().map(|(key, it)| (self.expr(key), self.expr(it))).collect()),
            Expr::Call(call) => Tree::map([
                ("$call", Tree::text(call.op.spelling().0)),
                ("args", Tree::list(call.args.iter().map(|arg| self.expr(arg)))),
            ]),
        }
    }
}
