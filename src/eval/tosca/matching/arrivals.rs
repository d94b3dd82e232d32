//! Finds the requirements that end at a capability, for a path that follows relationships backwards.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::search;
use super::search::{MOST_CANDIDATES, Matcher};
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{InstanceId, NodeId, NodeIndex, Target};

/// A node, and the position of one of its requirements.
type Origin = (NodeIndex, u32);

#[derive(Default)]
pub struct Arrivals {
    by_target: FxHashMap<Target, Vec<Origin>>,
    /// The nodes at which a requirement may still come to end.
    candidates: FxHashSet<NodeIndex>,
    /// The requirements that may have more candidates than were looked for.
    crowded: Vec<Origin>,
}

/// The requirements of its unit that end at a capability of `node`; nothing while one more may come to.
pub fn arriving_at(ev: &mut Evaluator, node: NodeId, capability: u32) -> Option<Vec<Origin>> {
    let (unit, arrivals) = (ev.unit(node.instance), all_arrivals(ev, node.instance));
    let may_fit = |&(source, index): &Origin| {
        !search::capabilities_for(ev, &ev[node], &source.of(&unit).requirements[index as usize]).is_empty()
    };
    if arrivals.candidates.contains(&node.index) || arrivals.crowded.iter().any(may_fit) {
        return None;
    }
    ev.spend(arrivals.crowded.len() as u64, ev[node].at);
    let target = Target { node: node.index, capability: Some(capability) };
    Some(arrivals.by_target.get(&target).cloned().unwrap_or_default())
}

fn all_arrivals(ev: &mut Evaluator, instance: InstanceId) -> Rc<Arrivals> {
    if let Some(arrivals) = &ev[instance].notes::<Matcher>().arrivals {
        return arrivals.clone();
    }
    let (unit, mut arrivals) = (ev.unit(instance), Arrivals::default());
    for source in NodeIndex::all(&unit) {
        ev.spend(1 + source.of(&unit).requirements.len() as u64, source.of(&unit).at);
        for index in 0..source.of(&unit).requirements.len() as u32 {
            let found = search::find_target(ev, instance.node(source), index);
            match found.target {
                Some(target) if found.waits => arrivals.candidates.extend([target.node]),
                Some(target) => arrivals.by_target.entry(target).or_default().push((source, index)),
                None if found.candidates.len() == MOST_CANDIDATES => arrivals.crowded.push((source, index)),
                None => arrivals.candidates.extend(found.candidates),
            }
        }
    }
    let arrivals = Rc::new(arrivals);
    if ev[instance].notes::<Matcher>().unfinished == 0 {
        ev[instance].notes::<Matcher>().arrivals = Some(arrivals.clone());
    }
    arrivals
}
