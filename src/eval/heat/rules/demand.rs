//! Tells how the values of a resource fail a rule.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::part::Part;
use super::seen::{METADATA, UPDATE_POLICY};
use super::words::{name, names, proviso, state};
use crate::base::diag::{Code, Problem, Severity, message};
use crate::base::value::{Value, python};
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::NodeId;
use crate::eval::heat::plugin::schema_of;
use crate::ir::{Demand, Path, Test, TypeRule};

pub struct Judge<'e, 'a, 'l, 'v> {
    pub ev: &'e mut Evaluator<'a, 'l>,
    pub node: NodeId,
    pub resource: Part<'v>,
    /// Whether a rule waits for something other than the properties.
    pub is_open: bool,
}

impl Judge<'_, '_, '_, '_> {
    /// The paths of the problems start at the resource.
    pub fn apply(&mut self, rule: &TypeRule) -> Vec<Problem> {
        let mut problems = Vec::new();
        let resource = self.resource;
        resource.visit(rule.within, &mut |part| {
            match part.passes_all(rule.when) {
                Some(true) => problems.extend(self.failures(rule, part)),
                Some(false) => {}
                None => self.is_open |= self.resource.get(METADATA).is_some_and(Value::is_opaque),
            }
            self.is_open |= rule.within.starts_with(UPDATE_POLICY) && !part.value.is_known();
        });
        let worded = |mut problem: Problem| {
            rule.words.inspect(|words| problem.diagnostic.message = (*words).into());
            problem.help_if(rule.help)
        };
        problems.into_iter().map(worded).collect()
    }

    fn failures(&mut self, rule: &TypeRule, part: &Part<'_>) -> Vec<Problem> {
        let failure = match rule.demand {
            Demand::Forbids(tests) => return tests.iter().filter_map(|it| forbidden(part, it, rule.when)).collect(),
            Demand::Needs(tests) => lacking(part, tests, rule.when),
            Demand::Exclusive(tests) => clashing(part, tests),
            Demand::Ordered(smaller, larger) => misordered(part, smaller, larger),
            Demand::Between(path, least, most) => beyond(part, path, (least, most), rule.when),
            Demand::Equal(path, other) => unequal(part, path, other),
            Demand::Covers(path, others) => uncovered(part, path, others),
            Demand::Distinct(paths) => repeated(part, paths),
            Demand::Among(path, others) => return strays(part, path, others),
            Demand::Spelt(path, is_sound, demand) => misspelt(part, path, is_sound, demand),
            Demand::FurtherKeys(path, others) => return self.taken_keys(part, path, others),
            Demand::EndsWithin(most) => too_long(part, most),
            Demand::NamesResource(path) => {
                return part.each(path).iter().filter_map(|it| self.resource_at(it).err()).collect();
            }
            Demand::RefersTo(path, types) => part.at(path).and_then(|it| self.misreferred(&it, types)),
            Demand::TargetHas(path, property, value) => {
                part.at(path).and_then(|it| self.unfit_target(&it, property, value))
            }
        };
        Vec::from_iter(failure)
    }

    fn taken_keys(&self, part: &Part<'_>, path: Path, others: &[&str]) -> Vec<Problem> {
        let catalog = &self.ev.session.catalog;
        let (Some(schema), Some(map)) = (schema_of(catalog, &self.ev[self.node]), part.at(path)) else {
            return Vec::new();
        };
        let schema = catalog.schema(schema);
        let keys = map.value.as_map().into_iter().flat_map(|map| map.keys()).filter_map(Value::as_str);
        let problems = keys.filter_map(|key| {
            let is_property = schema.fields.as_ref().is_some_and(|fields| fields.contains_key(key));
            let problem = (is_property || others.contains(&key))
                .then(|| Problem::new(Code::ConflictingProperties, message!("{} cannot be set here", key)))?;
            Some(map.blame(problem.help_if(is_property.then_some("set the property of that name")).at_key(key)))
        });
        problems.collect()
    }
}

fn conflict(cause: &Part<'_>, words: String) -> Problem {
    let problem = Problem::new(Code::ConflictingProperties, message!("{words}"));
    Problem { on_key: true, ..cause.blame(problem) }
}

fn violated(part: &Part<'_>, path: Path, demand: &str) -> Option<Problem> {
    let found = part.at(path)?;
    let name = found.subject(path);
    Some(found.blame(Problem::new(Code::ConstraintViolated, message!("{name} must {demand}"))))
}

fn forbidden(part: &Part<'_>, test: &Test, when: &[Test]) -> Option<Problem> {
    let cause = part.passes(test)?.then(|| part.cause(test))??;
    Some(conflict(&cause, format!("{} cannot be {}{}", names(&[*test]), state(test), proviso(when))))
}

fn lacking(part: &Part<'_>, tests: &'static [Test], when: &[Test]) -> Option<Problem> {
    if part.passes(&Test::Any(tests))? {
        return None;
    }
    let (names, proviso) = (names(tests), proviso(when));
    let is_empty = tests.iter().any(|test| matches!(test, Test::Filled(path) if part.get(path).is_some()));
    let problem = Problem::new(Code::MissingProperty, message!("{names} must be set{proviso}"));
    Some(part.blame(problem.help_if(is_empty.then_some("an empty value does not count"))))
}

fn clashing(part: &Part<'_>, tests: &[Test]) -> Option<Problem> {
    let mut holding = tests.iter().filter(|test| part.passes(test) == Some(true));
    let (first, second) = holding.next().zip(holding.next())?;
    let words = format!("{} cannot be set beside {}", names(&[*second]), names(&[*first]));
    let is_empty = |test: &Test| matches!(test, Test::Set(path) if part.passes(&Test::Filled(path)) == Some(false));
    let help = if is_empty(first) || is_empty(second) {
        "here even null or an empty value counts: leave one out, or use an `if` with two arguments"
    } else {
        "remove one of them"
    };
    Some(conflict(&part.cause(second)?, words).help(help))
}

fn misordered(part: &Part<'_>, smaller: Path, larger: Path) -> Option<Problem> {
    let is_greater = python::compare(part.get(smaller)?, part.get(larger)?)? == Ordering::Greater;
    is_greater.then(|| violated(part, smaller, &format!("not be greater than {}", name(larger))))?
}

fn beyond(part: &Part<'_>, path: Path, (least, most): (i64, i64), when: &[Test]) -> Option<Problem> {
    let bound = match python::int(part.get(path)?)? {
        number if number < least => format!("least {least}"),
        number if number > most => format!("most {most}"),
        _ => return None,
    };
    violated(part, path, &format!("be at {bound}{}", proviso(when)))
}

fn unequal(part: &Part<'_>, path: Path, other: Path) -> Option<Problem> {
    let (one, two) = (part.get(path)?, part.get(other)?);
    (one.is_known() && two.is_known() && one != two)
        .then(|| violated(part, path, &format!("be the same as {}", name(other))))?
}

/// No amount is negative, so those that are not known yet can only add to the sum.
fn uncovered(part: &Part<'_>, path: Path, others: &[Path]) -> Option<Problem> {
    let amounts = others.iter().flat_map(|other| part.each(other)).filter_map(|amount| amount.value.as_int());
    let (sum, found) = (amounts.fold(0, i64::saturating_add), part.at(path)?);
    let name = found.subject(path);
    let problem = || Problem::new(Code::ConstraintViolated, message!("{name} must be at least {}", Value::Int(sum)));
    (found.value.as_int()? < sum).then(|| found.blame(problem()))
}

fn repeated(part: &Part<'_>, paths: &[Path]) -> Option<Problem> {
    let mut earlier = FxHashSet::default();
    paths.iter().flat_map(|path| part.each(path)).find_map(|found| {
        let values = found.value.as_list().unwrap_or(std::slice::from_ref(found.value));
        let again = values.iter().find(|value| value.is_known() && earlier.contains(value));
        earlier.extend(values);
        again.map(|it| found.blame(Problem::new(Code::ConflictingProperties, message!("{} is given twice", it))))
    })
}

fn strays(part: &Part<'_>, path: Path, others: Path) -> Vec<Problem> {
    let allowed = FxHashSet::from_iter(part.each(others).into_iter().map(|other| other.value));
    if !allowed.iter().all(|value| value.is_known()) {
        return Vec::new();
    }
    let strays = part.each(path).into_iter().filter(|it| it.value.is_known() && !allowed.contains(it.value));
    let others = name(others);
    strays.map(|it| it.blame(Problem::new(Code::ConstraintViolated, message!("it must be one of {others}")))).collect()
}

fn misspelt(part: &Part<'_>, path: Path, is_sound: fn(&str) -> bool, demand: &str) -> Option<Problem> {
    let value = part.get(path).filter(|value| value.is_known() && !value.is_null())?;
    (!is_sound(&python::str(value))).then(|| violated(part, path, demand))?
}

fn too_long(part: &Part<'_>, most: u32) -> Option<Problem> {
    let number = |path| Some(python::number(part.get(path)?)?.as_f64());
    let longest = number("min_wait")? + number("max_jitter")? * number("jitter_multiplier")?;
    let message = message!("it may wait longer than the {most} seconds that a stack has by default");
    let problem = Problem::new(Code::ConstraintViolated, message).severity(Severity::Warning);
    (longest > most.into()).then(|| Problem { on_key: true, ..part.blame(problem) })
}
