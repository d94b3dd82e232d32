//! How a value came to be, ready to be written: as a list of hops for programs, or as a tree for people.

mod lines;

use std::io::{self, Write};

use super::build::Builder;
use super::tree::Tree;
use super::write::indented;
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::value::{Text, Value};
use crate::eval::origin::{self, Kind, Link, Role};
use crate::ir::Expr;
use crate::session::Session;

/// How one value came to be. It holds no secret.
#[derive(Clone)]
pub struct Explanation {
    pointer: String,
    /// The first is the value itself.
    pub hops: Vec<Hop>,
    is_whole: bool,
    is_shortened: bool,
    /// The values of so many hops fit into the JSON form.
    with_values: usize,
}

#[derive(Clone)]
pub struct Hop {
    origin: origin::Hop,
    /// The file's name in diagnostics, the line and the column.
    pub place: Option<(String, u32, u32)>,
    value: Option<Tree>,
    waits: Vec<Text>,
}

impl Explanation {
    pub fn of(session: &Session<'_>, pointer: &str, origin: origin::Origin, extent: origin::Extent) -> Self {
        let mut size = 0u64;
        let fits = |hop: &&origin::Hop| {
            size = size.saturating_add(hop.value.as_ref().map_or(0, indented_size));
            session.limits.check(Limit::OutputSize, size).is_ok()
        };
        let with_values = origin.hops.iter().take_while(fits).count();
        let mut builder = Builder::new(origin.waits);
        let hops = origin.hops.into_iter().map(|mut hop| {
            let value = hop.value.take();
            let place = hop.at.map(|at| (session.sources.display_name(at.file), at.line, at.column));
            let waits = value.as_ref().map(|value| builder.waits_in(value)).unwrap_or_default();
            Hop { place, value: value.map(|value| builder.without_secrets(&value)), waits, origin: hop }
        });
        let is_whole = extent == origin::Extent::Whole;
        Self {
            pointer: pointer.to_owned(),
            hops: hops.collect(),
            is_whole,
            is_shortened: origin.is_shortened,
            with_values,
        }
    }

    /// For an editor: where the value at the first of some `places` that holds one starts, in each of its uses.
    pub fn at(session: &mut Session<'_>, places: &[Span]) -> Option<Self> {
        let found = origin::explain(session, origin::Question::Places(places), origin::Extent::Short)?;
        Some(Self::of(session, "", found, origin::Extent::Short))
    }

    /// Whether the pointer has led to nothing that is evaluated, if to anything.
    pub fn is_empty(&self) -> bool {
        self.hops[0].origin.kind == Kind::Section && self.hops[0].origin.links.is_empty()
    }

    /// For what is not evaluated, and so is as the source has it or as the compiler has worked it out.
    pub fn with_value(mut self, value: super::Outline) -> Self {
        self.hops[0].value = Some(value.0);
        self
    }

    /// The hops at which the value starts, without those that only choose it or have lost.
    pub fn sources(&self) -> Vec<&Hop> {
        let (mut found, mut pending, mut seen) = (Vec::new(), vec![0], vec![false; self.hops.len()]);
        while let Some(index) = pending.pop() {
            if std::mem::replace(&mut seen[index], true) {
                continue;
            }
            let (hop, before) = (&self.hops[index], pending.len());
            let links = hop.origin.links.iter().filter(|link| matches!(link.role, Role::Source | Role::Part));
            pending.extend(links.rev().map(|link| link.hop));
            found.extend((pending.len() == before && hop.origin.folded == 0).then_some(hop));
        }
        found
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let hops = self.hops.iter().enumerate().map(|(index, hop)| hop.as_json(index < self.with_values));
        let fields = [
            ("pointer", Tree::text(&*self.pointer)),
            ("shortened", Tree::Scalar((self.is_shortened || self.with_values < self.hops.len()).into())),
            ("hops", Tree::list(hops)),
        ];
        indented(&Tree::map(fields), out)?;
        writeln!(out)
    }
}

impl Hop {
    fn as_json(&self, with_value: bool) -> Tree {
        let origin::Hop { kind, name, path, owner, lacks, links, folded, .. } = &self.origin;
        let text = |text: &str| (!text.is_empty()).then(|| Tree::text(text));
        let number = |number: usize| Tree::Scalar(Value::Int(number as i64));
        let list = |items: Vec<Tree>| (!items.is_empty()).then(|| Tree::list(items));
        let step =
            |step: &Value| step.as_int().map_or_else(|| Tree::text(step.to_string()), |it| Tree::Scalar(it.into()));
        let link = |Link { role, label, hop }: &Link| {
            present([("role", text(&super::word(role))), ("label", text(label)), ("hop", Some(number(*hop)))])
        };
        present([
            ("kind", text(&super::word(kind))),
            ("name", text(name)),
            ("path", list(path.iter().map(step).collect())),
            ("owner", text(owner)),
            ("file", self.place.as_ref().and_then(|(file, ..)| text(file))),
            ("line", self.place.as_ref().map(|(_, line, _)| number(*line as usize))),
            ("column", self.place.as_ref().map(|(.., column)| number(*column as usize))),
            ("value", self.value.clone().filter(|_| with_value)),
            ("lacks", lacks.as_ref().map(step)),
            ("waits", list(self.waits.iter().cloned().map(Tree::text).collect())),
            ("from", list(links.iter().map(link).collect())),
            ("folded", (*folded > 0).then(|| number(*folded))),
        ])
    }
}

/// About as many bytes as it takes with one part a line.
fn indented_size(value: &Expr) -> u64 {
    match value.as_known() {
        Some(value) => value.size().saturating_mul(1 + u64::from(value.depth())),
        None => value.parts().map(indented_size).fold(0, u64::saturating_add),
    }
}

fn present<const N: usize>(fields: [(&str, Option<Tree>); N]) -> Tree {
    Tree::map(fields.into_iter().filter_map(|(key, value)| Some((key, value?))))
}
