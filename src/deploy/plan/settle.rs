//! Decides a HOT resource whose change a plan was not certain of, once the deployment has come to it.

use super::model::{Action, Reason};
use super::restrictions::Restrictions;
use super::walk::{Pair, Within};
use super::{Guide, Past, Planner, hot, outcome, walk};
use crate::base::address::Address;
use crate::eval::engine::scope::NodeId;
use crate::eval::engine::{Evaluator, nested};
use crate::eval::live;
use crate::ir::{Behaviour, Language};

/// What Heat would refuse, and why.
pub struct Refusal {
    pub node: Address,
    pub because: Vec<Reason>,
}

/// Nothing if the resource stays as it is. Its properties in NEW are known by now.
pub fn resource(
    old: &mut Evaluator,
    new: &mut Evaluator,
    node: NodeId,
    guide: &mut Guide,
) -> Result<Option<Action>, Refusal> {
    let address = new.instances.address(node);
    if live::find(old, &address).is_none_or(|earlier| old[earlier].behaviour != Behaviour::Runtime) {
        return Ok(Some(Action::Create));
    }
    let way = Vec::from_iter(std::iter::once(node).chain(new.instances.parents(node.instance)));
    let mut within = Within::top(Restrictions::of(&new[way[way.len() - 1].instance].unit.restrictions));
    let past = Past::default();
    let p = &mut Planner::new((old, new), Language::Hot, &past, guide);
    let mut action = None;
    for new in way.into_iter().rev() {
        let (node, name) = (p.new.instances.address(new), p.new.instances.name(new));
        let Some(old) = live::find(p.old, &node) else { return Ok(Some(Action::Create)) };
        let restricted = within.restrictions.actions(&name);
        let because = hot::compare(p, Pair { old, new }, &restricted).reasons;
        action = outcome::of(&because, &restricted).action;
        match action {
            Some(Action::Refuse) => {
                return Err(Refusal { node, because: outcome::with_bans(because, &restricted, true) });
            }
            Some(Action::Replace) => break,
            _ => within.restrictions = within.restrictions.inside(&name),
        }
        let units = nested::expand_once(p.old, old).instance.zip(nested::expand_once(p.new, new).instance);
        if units.is_some_and(|(old, new)| walk::is_refused(p, old, new, &within)) {
            return Err(Refusal { node, because: p.changes.pop().map(|change| change.because).unwrap_or_default() });
        }
    }
    Ok(action)
}
