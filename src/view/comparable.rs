//! What `diff` and `corpus` compare of a program: its values, and what decides about those that are still to come.

use std::collections::{BTreeMap, BTreeSet};

use super::diff::{Difference, compare};
use super::section::Section;
use super::tree::Tree;
use super::{Outline, build, calls, constraints, fields};
use crate::base::stack::with_large_stack;
use crate::ir::Program;

#[derive(Clone)]
pub struct Comparable {
    pub values: Outline,
    /// By the pointer to their slot.
    pub calls: Outline,
    /// By the pointer to what they constrain. Nothing if a snapshot does not record them.
    pub constraints: Option<Outline>,
}

impl Comparable {
    /// `show` evaluates the program for its values.
    pub fn of(mut program: Program, show: impl FnOnce(Program) -> Option<Outline>) -> Option<Self> {
        let calls = Outline(calls::collect(&mut program.unit));
        let constraints = Some(Outline(constraints::collect(&program)));
        Some(Self { values: show(program)?, calls, constraints })
    }

    /// Reads what [`Outline::write_json`] wrote of each part.
    pub fn parse(values: &str, calls: &str, constraints: Option<&str>) -> serde_json::Result<Self> {
        let parse = |json| with_large_stack(|| build::from_json(json)).map(Outline);
        Ok(Self { values: parse(values)?, calls: parse(calls)?, constraints: constraints.map(parse).transpose()? })
    }

    /// As it would be if the IR lacked some of its [`ADDED_FIELDS`](super::ADDED_FIELDS).
    pub fn without(&self, lacking: &BTreeSet<String>) -> Self {
        if lacking.is_empty() {
            return self.clone();
        }
        Self { values: Outline(with_large_stack(|| fields::without(&self.values.0, lacking))), ..self.clone() }
    }

    /// Hands `report` each way in which `new` differs, in a fixed order, until that fails. A changed call or constraint
    /// is told only where no value shows the change.
    pub fn diff<E>(&self, new: &Self, mut report: impl FnMut(Difference<'_>) -> Result<(), E>) -> Result<(), E> {
        with_large_stack(|| {
            let mut changed = BTreeSet::new();
            compare(&self.values.0, &new.values.0, Section::Unit, "", |change| {
                changed.insert(change.path.to_owned());
                report(change)
            })?;
            let none = Tree::list([]);
            // A call that comes or goes changes its slot's value too.
            let calls = by_pointer(&self.calls, &new.calls).filter_map(|(at, [old, new])| Some((at, [old?, new?])));
            let constraints = self.constraints.iter().zip(&new.constraints).flat_map(|(old, new)| by_pointer(old, new));
            let constraints = constraints.map(|(at, sides)| (at, sides.map(|side| side.unwrap_or(&none))));
            let mut untold = calls.chain(constraints).filter(|(at, _)| !is_touched(at, &changed));
            untold.try_for_each(|(at, [old, new])| compare(old, new, Section::Data, at, &mut report))
        })
    }
}

/// What each of two maps has under each key, in the order of the keys.
fn by_pointer<'v>(old: &'v Outline, new: &'v Outline) -> impl Iterator<Item = (&'v str, [Option<&'v Tree>; 2])> {
    let mut all = BTreeMap::<_, [_; 2]>::new();
    for (side, view) in [old, new].into_iter().enumerate() {
        view.0.entries().iter().for_each(|(pointer, tree)| all.entry(pointer.as_str()).or_default()[side] = Some(tree));
    }
    all.into_iter()
}

/// Whether one of the `changed` paths lies in the part at `pointer`, or around it.
fn is_touched(pointer: &str, changed: &BTreeSet<String>) -> bool {
    let inside = format!("{pointer}/");
    changed.range(inside.clone()..).next().is_some_and(|path| path.starts_with(&inside))
        || inside.match_indices('/').any(|(end, _)| changed.contains(&inside[..end]))
}
