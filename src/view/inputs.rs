//! The tree of a program's inputs, with where each gets its value. No secret is shown, even if it was revealed.

use std::io::{self, Write};

use super::build::Builder;
use super::tree::Tree;
use super::write::{brief, indented, some_of};
use crate::base::diag::did_you_mean;
use crate::base::printable::printable;
use crate::base::source::Span;
use crate::base::value::Text;
use crate::eval::Shown;
use crate::ir::{Binding, Input, Program, Slot, Unit};
use crate::session::Session;

const HEADINGS: [&str; 5] = ["INPUT", "TYPE", "BINDING", "FROM", "VALUE"];
/// A longer cell does not widen its column.
const WIDEST_COLUMN: usize = 48;
const VALUE_ROOM: usize = 60;
const MOST_WAITS: usize = 3;

/// For each unit: `file`, `inputs` by name, and the units under `nested` by their nodes' names.
pub struct Inputs(Tree);

impl Inputs {
    /// `shown` is the same program evaluated for a view, which tells what values wait for.
    pub fn of(session: &Session<'_>, program: &Program, shown: Option<Shown>) -> Self {
        let (shown, waits) = shown.map(|shown| (shown.program, shown.waits)).unzip();
        let mut lister = Lister { session, builder: Builder::new(waits.unwrap_or_default()) };
        Self(lister.unit(&program.unit, shown.as_ref().map(|it| &it.unit), program.source.files.first()))
    }

    /// Whether some input has a value that is not wholly known.
    pub fn wait_in(unit: &Unit) -> bool {
        unit.inputs.values().flat_map(|input| &input.value).any(|value| value.expr.has_calls())
            || super::nodes(unit).flat_map(|(_, node)| &node.nested).any(|nested| Self::wait_in(nested))
    }

    /// Only the inputs whose names hold one of the `texts`, in any letter case, and the units that lead to them.
    /// The error says which text fits no name.
    pub fn named(&self, texts: &[String]) -> Result<Self, String> {
        let holds = |name: &str, text: &str| name.to_lowercase().contains(&text.to_lowercase());
        let mut names = Vec::new();
        let kept = filtered(&self.0, &mut |name| {
            names.push(name.clone());
            texts.is_empty() || texts.iter().any(|text| holds(name, text))
        });
        match texts.iter().find(|text| !names.iter().any(|name| holds(name, text))) {
            Some(text) => {
                let advice = did_you_mean(text, &names).map(|advice| format!("; {advice}")).unwrap_or_default();
                Err(format!("no input has `{text}` in its name{advice}"))
            }
            None => Ok(Self(kept.filter(|_| !texts.is_empty()).unwrap_or_else(|| self.0.clone()))),
        }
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

/// Nothing if no input is left in it.
fn filtered(unit: &Tree, keeps: &mut dyn FnMut(&Text) -> bool) -> Option<Tree> {
    let section = |name| unit.field(name).map_or(&[][..], Tree::entries).iter();
    let inputs = Tree::map(section("inputs").filter(|(name, _)| keeps(name)).cloned());
    let nested = Tree::map(section("nested").filter_map(|(name, it)| Some((name.clone(), filtered(it, keeps)?))));
    let file = unit.field("file").map(|file| ("file", file.clone()));
    let is_empty = inputs.is_leaf() && nested.is_leaf();
    (!is_empty).then(|| Tree::map(file.into_iter().chain([("inputs", inputs), ("nested", nested)])))
}

/// A unit's heading is a row of one cell.
fn add_rows(unit: &Tree, indent: &str, rows: &mut Vec<Vec<String>>) {
    let text = |tree: &Tree, name| printable(tree.field(name).and_then(Tree::as_str).unwrap_or_default());
    let section = |name| unit.field(name).map_or(&[][..], Tree::entries);
    for (name, input) in section("inputs") {
        let waits = input.field("waits").map(|waits| {
            some_of(&Vec::from_iter(waits.items().iter().filter_map(Tree::as_str).map(Text::from)), MOST_WAITS)
        });
        let value = match (input.field("hidden"), input.field("value"), input.field("default")) {
            (Some(_), ..) => "(secret)".to_owned(),
            (_, Some(value), _) if let Some(waits) = waits => {
                format!("({}waits for {waits})", if value.field("$call").is_some() { "" } else { "a part " })
            }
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
    fn unit(&mut self, unit: &Unit, shown: Option<&Unit>, file: Option<&Text>) -> Tree {
        // A group's own inputs only carry its properties to its members.
        let own = unit.inputs.iter().filter(|_| file.is_some());
        let inputs =
            Tree::map(own.map(|(name, input)| {
                (name.clone(), self.input(name, input, shown.and_then(|it| it.inputs.get(name))))
            }));
        let nested = Tree::map(super::nodes(unit).filter_map(|(name, node)| {
            let twin = shown.and_then(|it| it.nodes.get(name).or(it.member.as_deref())?.nested.as_deref());
            Some((name, self.unit(node.nested.as_ref()?, twin, super::nested_file(node))))
        }));
        let file = file.map(|file| ("file", Tree::text(file.clone())));
        Tree::map(file.into_iter().chain([("inputs", inputs), ("nested", nested)]))
    }

    fn input(&mut self, name: &str, input: &Input, shown: Option<&Input>) -> Tree {
        let waits = shown.and_then(|it| it.value.as_ref()).map(|value| self.builder.waits_in(&value.expr));
        let waits = waits.filter(|waits| !waits.is_empty()).map(|waits| Tree::list(waits.into_iter().map(Tree::text)));
        let source = input.value.as_ref().or(input.default.as_ref());
        let origin = source.map(|slot| self.origin(name, input.binding, slot.at));
        let place = if origin == Some("flag") { None } else { source.and_then(|slot| self.place(slot.at)) };
        let mut shown = |slot: &Option<Slot>| {
            if input.hidden { None } else { Some(self.builder.without_secrets(&slot.as_ref()?.expr)) }
        };
        let fields = [
            ("type", input.type_name.clone().map(Tree::text)),
            ("binding", Some(Tree::text(super::word(input.binding)))),
            ("hidden", input.hidden.then_some(Tree::Scalar(true.into()))),
            ("from", origin.map(Tree::text)),
            ("place", place.map(Tree::text)),
            ("value", shown(&input.value)),
            ("waits", waits),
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
}
