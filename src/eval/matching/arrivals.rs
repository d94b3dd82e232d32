//! Finds the requirements that end at a capability, for a path that follows relationships backwards.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::MOST_CANDIDATES;
use crate::eval::Evaluator;
use crate::eval::scope::{InstanceId, NodeId, NodeIndex, Target};

/// A node, and the position of one of its requirements.
type Origin = (NodeIndex, u32);

#[derive(Default)]
pub(super) struct Arrivals {
    by_target: FxHashMap<Target, Vec<Origin>>,
    /// The nodes at which a requirement may still come to end.
    candidates: FxHashSet<NodeIndex>,
    /// The requirements that may have more candidates than were looked for.
    crowded: Vec<Origin>,
}

impl Evaluator<'_, '_> {
    /// The requirements of its unit that end at a capability of `node`; nothing while one more may come to.
    pub(in crate::eval) fn arriving_at(&mut self, node: NodeId, capability: u32) -> Option<Vec<Origin>> {
        let (unit, arrivals) = (self.unit(node.instance), self.arrivals(node.instance));
        let may_fit = |&(source, index): &Origin| {
            !self.capabilities_for(&self[node], &source.of(&unit).requirements[index as usize]).is_empty()
        };
        if arrivals.candidates.contains(&node.index) || arrivals.crowded.iter().any(may_fit) {
            return None;
        }
        self.spend(arrivals.crowded.len() as u64, self[node].at);
        let target = Target { node: node.index, capability: Some(capability) };
        Some(arrivals.by_target.get(&target).cloned().unwrap_or_default())
    }

    fn arrivals(&mut self, instance: InstanceId) -> Rc<Arrivals> {
        if let Some(arrivals) = &self[instance].matcher.arrivals {
            return arrivals.clone();
        }
        let (unit, mut arrivals) = (self.unit(instance), Arrivals::default());
        for source in NodeIndex::all(&unit) {
            self.spend(1 + source.of(&unit).requirements.len() as u64, source.of(&unit).at);
            for index in 0..source.of(&unit).requirements.len() as u32 {
                let found = self.target(instance.node(source), index);
                match found.target {
                    Some(target) if found.waits => arrivals.candidates.extend([target.node]),
                    Some(target) => arrivals.by_target.entry(target).or_default().push((source, index)),
                    None if found.candidates.len() == MOST_CANDIDATES => arrivals.crowded.push((source, index)),
                    None => arrivals.candidates.extend(found.candidates),
                }
            }
        }
        let arrivals = Rc::new(arrivals);
        if self[instance].matcher.unfinished == 0 {
            self[instance].matcher.arrivals = Some(arrivals.clone());
        }
        arrivals
    }
}
