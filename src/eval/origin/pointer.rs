//! Finds the values that a question means, and the part of one that a pointer means.

use super::Question;
use super::hop::{Hop, Kind, Role};
use super::seen;
use super::site::{self, Lead, Site};
use super::walk::{self, Found};
use crate::base::source::Span;
use crate::base::value::{Text, Value};
use crate::eval::engine::scope::{InstanceId, Scope};
use crate::eval::engine::{Evaluator, control, report};
use crate::ir::{Expr, Pointer};

/// A template has a value in each of its uses.
const MOST_USES: usize = 5;

pub fn find(ev: &mut Evaluator, root: InstanceId, question: Question<'_>) -> Option<Lead> {
    match question {
        Question::Pointer(pointer) => at_pointer(ev, root, pointer),
        Question::Places(places) => {
            let (found, _) = walk::search(ev, root, &[], places);
            let rank = found.iter().map(|it| it.rank).min()?;
            Some(section(None, found.into_iter().filter(|it| it.rank == rank).take(MOST_USES)))
        }
    }
}

fn at_pointer(ev: &mut Evaluator, root: InstanceId, pointer: &str) -> Option<Lead> {
    let wanted = Vec::from_iter(pointer.strip_prefix('/')?.split('/').map(|step| Pointer::unescaped(step).into()));
    let (found, around) = walk::search(ev, root, &wanted, &[]);
    if let Some(Found { way, site, .. }) = found.iter().find(|it| it.way.len() <= wanted.len()) {
        return within(ev, site, &wanted[way.len()..]);
    }
    // An input or an output stands for its value.
    if let Some(Found { site, .. }) = found.iter().find(|it| it.way[wanted.len()..] == ["value"] && it.is_declared) {
        return Some(site.clone().lead(Role::Source, &[]));
    }
    let at = around.map(|(name_at, depth)| {
        let innermost_first = Vec::from_iter(wanted[depth..].iter().rev().map(Value::from));
        report::place_in_definition(ev, name_at, &innermost_first, false)
    });
    Some(section(at, found.into_iter()))
}

fn section(at: Option<Span>, found: impl Iterator<Item = Found>) -> Lead {
    let parts = found.map(|it| it.site.lead(Role::Part, &[])).collect();
    Site::Told(Box::new(Hop::new(Kind::Section, "", at)), parts).lead(Role::Source, &[])
}

/// A list or map whose items or keys are undecided is one unknown, but `show` prints it as it is written. If `steps`
/// lead into such a one, this gives the part that they come to, and the steps that are left.
fn as_written<'s>(
    ev: &mut Evaluator,
    scope: Scope,
    expr: &Expr,
    at: Span,
    steps: &'s [Text],
) -> Option<(Site, &'s [Text])> {
    let is_open = ev.eval(scope, expr).is_opaque();
    let mut stays = |part: &Expr| control::presence(ev, scope, part) != Some(false);
    let (part, rest) = match (expr, steps) {
        (Expr::Map(entries), [tag, index, side, rest @ ..]) if tag == "$map" => {
            let (key, part) = entries.iter().filter(|(_, part)| stays(part)).nth(index.parse().ok()?)?;
            ([key, part].get(side.parse::<usize>().ok()?).copied()?.clone(), rest)
        }
        (Expr::List(items), [index, rest @ ..]) => {
            (items.iter().filter(|it| stays(it)).nth(index.parse().ok()?)?.clone(), rest)
        }
        (Expr::Map(_), [key, rest @ ..]) => (seen::part_of(expr, &key.into())?.1, rest),
        _ => return None,
    };
    as_written(ev, scope, &part, at, rest).or_else(|| is_open.then_some((Site::Written(scope, part, at), rest)))
}

/// The part of a site's value that the rest of a pointer means, unless that leads nowhere.
fn within(ev: &mut Evaluator, site: &Site, mut steps: &[Text]) -> Option<Lead> {
    let mut lead = site.clone().lead(Role::Source, &[]);
    let mut part = site::open(ev, &lead).hop.value?;
    if let Site::Held(held) = site
        && !part.as_const().is_some_and(Value::is_known)
        && let Some((written, rest)) = as_written(ev, held.scope, &held.slot.expr, held.slot.at, steps)
    {
        return within(ev, &written, rest);
    }
    while !steps.is_empty() && !matches!(part, Expr::Secret(_)) {
        let step;
        (step, steps) = match (steps, part.opened()) {
            ([tag, index, side, rest @ ..], Expr::Map(entries)) if tag == "$map" && side == "1" => {
                (entries.get(index.parse::<usize>().ok()?)?.0.as_const()?.clone(), rest)
            }
            ([field], Expr::Const(Value::Quantity(_))) if field == "$scalar" || field == "unit" => break,
            ([step, rest @ ..], _) => (step.into(), rest),
            ([], _) => break,
        };
        let reach = seen::follow(ev, part, &[step]);
        if reach.lacks.is_some() {
            return None;
        }
        part = reach.part;
        lead.path.extend(reach.steps);
    }
    Some(lead)
}
