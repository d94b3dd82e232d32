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
        if reasons.iter().any(|reason| reason.effect == *action) {
            let note = format!("the environment's `restricted_actions` forbid `{}`", action.name());
            reasons.push(Reason { certain, ..Reason::new(&[], Action::Refuse).noted(note) });
        }
    }
    reasons
}

/// The actions that are `restricted` are refused.
pub fn of(reasons: &[Reason], restricted: &[Action]) -> Outcome {
    let sure = reasons.iter().filter(|reason| reason.certain).map(|reason| reason.effect).max();
    let further = reasons.iter().map(|reason| Some(reason.effect)).filter(|effect| *effect > sure);
    let allowed = |action: Action| if restricted.contains(&action) { Action::Refuse } else { action };
    let possible = Vec::from_iter(further.chain([sure]).map(|action| action.map(allowed)));
    let action = possible.iter().copied().max().flatten();
    let certain = possible.iter().all(|other| *other == action);
    let renewed = match possible.contains(&Some(Action::Replace)) {
        true if certain => Odds::Sure,
        true => Odds::Maybe,
        false => Odds::No,
    };
    Outcome { action, certain, fate: Fate { renewed, is_altered: possible.contains(&Some(Action::Update)) } }
}
