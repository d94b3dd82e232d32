//! Sums a node's reasons up to one action.

use super::fates::{Fate, Odds};
use super::model::{Action, Reason};

pub struct Outcome {
    /// Nothing if the node stays as it is.
    pub action: Option<Action>,
    pub certain: bool,
    /// What becomes of the node if the update is not refused.
    pub fate: Fate,
}

/// Adds a reason for each of the `restricted` actions that the others ask for.
pub fn with_bans(mut reasons: Vec<Reason>, restricted: &[Action], certain: bool) -> Vec<Reason> {
    for action in restricted {
        if reasons.iter().any(|reason| *action == if reason.is_late { Action::Update } else { reason.effect }) {
            let note = format!("the environment's `restricted_actions` forbid `{}`", action.name());
            reasons.push(Reason { certain, ..Reason::new(&[], Action::Refuse).noted(note) });
        }
    }
    reasons
}

/// The actions that are `restricted` are refused.
pub fn of(reasons: &[Reason], restricted: &[Action]) -> Outcome {
    let weight = |reason: &Reason| Some((reason.effect, !reason.is_late));
    let sure = reasons.iter().filter(|reason| reason.certain).filter_map(weight).max();
    let further = reasons.iter().map(weight).filter(|weight| *weight > sure);
    let allowed = |(action, is_early)| {
        if restricted.contains(if is_early { &action } else { &Action::Update }) { Action::Refuse } else { action }
    };
    let possible = Vec::from_iter(further.chain([sure]).map(|weight| weight.map(allowed)));
    let action = possible.iter().copied().max().flatten();
    let certain = possible.iter().all(|other| *other == action);
    let renewed = match possible.contains(&Some(Action::Replace)) {
        true if certain => Odds::Sure,
        true => Odds::Maybe,
        false => Odds::No,
    };
    Outcome { action, certain, fate: Fate { renewed, is_altered: possible.contains(&Some(Action::Update)) } }
}
