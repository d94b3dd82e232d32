//! Whether a group may lose or gain members, where its size is open in one of the IRs, or in both.

use std::cmp::Ordering;

use super::groups;
use crate::base::value::{Value, python};
use crate::deploy::plan::Planner;
use crate::deploy::plan::model::{Action, Reason};
use crate::deploy::plan::shown::Seen;
use crate::deploy::plan::walk::Pair;
use crate::eval::engine::scope::NodeId;
use crate::eval::engine::{Evaluator, nested};
use crate::eval::heat::properties;
use crate::ir::Behaviour;

const LOWER_LIMIT: &str = "min_size";
const UPPER_LIMIT: &str = "max_size";
const DECIDERS: &[&str] =
    &["count", "removal_policies", "removal_policies_mode", "desired_capacity", LOWER_LIMIT, UPPER_LIMIT];

#[derive(Default)]
pub struct Resizing {
    /// Why each of the members that are compared may go, or may be new.
    pub reasons: Vec<Reason>,
    /// Whether OLD may have further members, which go.
    pub loses_others: bool,
    /// Whether NEW may have further members, which come.
    pub gains_others: bool,
}

pub fn of(p: &mut Planner, pair: Pair) -> Resizing {
    let was_open = nested::expand_once(p.old, pair.old).size_is_open;
    let is_open = nested::expand_once(p.new, pair.new).size_is_open;
    let is_capped = has_open_cap(p.new, pair.new);
    let deciders = match (was_open || is_open, is_capped) {
        (true, _) => DECIDERS,
        (false, true) => &[UPPER_LIMIT],
        (false, false) => return Resizing::default(),
    };
    let owner = p.new.instances.address(pair.new);
    let is_guessed = was_open && groups::members_before(p, pair.old, &owner).is_none();
    let mut resizing = Resizing::default();
    for &name in deciders {
        let property = |ev: &mut Evaluator, node| Seen::asked(ev, |ev| properties::property(ev, node, name));
        let (before, after) = (property(p.old, pair.old), property(p.new, pair.new));
        let (shrinks, grows) = ways(name, &before.value, &after.value);
        let drops_any = shrinks && (is_open || is_capped);
        let effect = if drops_any { Action::Delete } else { Action::Create };
        let reasons = p.differences(&["properties", name], Some(before), Some(after), effect);
        if reasons.is_empty() {
            continue;
        }
        resizing.loses_others |= shrinks && is_guessed;
        resizing.gains_others |= grows && is_open;
        if drops_any || grows && is_guessed {
            let doubtful = |reason| Reason { owner: Some(owner.clone()), certain: false, ..reason };
            resizing.reasons.extend(reasons.into_iter().map(doubtful));
        }
    }
    resizing
}

/// Whether a scaling group keeps its size up to a limit that is not known.
fn has_open_cap(ev: &mut Evaluator, group: NodeId) -> bool {
    ev[group].behaviour == Behaviour::ScalingGroup
        && !properties::property(ev, group, UPPER_LIMIT).is_known()
        && python::int(&properties::property(ev, group, "desired_capacity")).is_none_or(|size| size == 0)
}

/// Whether a change of this property may take members away, and whether it may add some.
fn ways(name: &str, before: &Value, after: &Value) -> (bool, bool) {
    let order = python::int(after).zip(python::int(before)).map(|(after, before)| after.cmp(&before));
    (name != LOWER_LIMIT && order != Some(Ordering::Greater), name != UPPER_LIMIT && order != Some(Ordering::Less))
}
