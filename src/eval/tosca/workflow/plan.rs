//! Links steps so that every order that was asked for holds, with no more links than were asked for.
//!
//! Steps are added in an order in which they could run, and links only lead forward, so no cycle can arise.

use rustc_hash::FxHashMap;

use crate::base::limits::Exceeded;
use crate::base::value::Text;
use crate::eval::graph::topology::sorted;
use crate::ir::{Named, Step, Tally};

/// A step that is not linked yet.
pub(super) struct Task {
    /// The last word of its name.
    pub verb: &'static str,
    pub step: Step,
    pub host: Option<Text>,
}

impl Task {
    fn name(&self) -> String {
        let Self { verb, step: Step { target, target_relationship, .. }, .. } = self;
        match target_relationship {
            Some(requirement) => format!("{target}.{requirement}.{verb}"),
            None => format!("{target}.{verb}"),
        }
    }
}

#[derive(Default)]
pub(super) struct Plan {
    /// Each with the later tasks that wait for it.
    tasks: Vec<(Task, Vec<usize>)>,
    last_on_host: FxHashMap<Text, usize>,
}

impl Plan {
    /// Adds a node's tasks to run in turn, `after` others. Gives the task whose end means that all of them are done.
    ///
    /// With no task of its own the node still passes the order on, through a step without activities if it must.
    pub fn add_sequence(
        &mut self,
        node: &Text,
        after: impl Iterator<Item = usize>,
        tasks: impl Iterator<Item = Task>,
    ) -> Option<usize> {
        let last = tasks.fold(sorted(after), |after, task| vec![self.add(task, after)]);
        if last.len() <= 1 {
            return last.first().copied();
        }
        let step = Step { target: node.clone(), ..Step::default() };
        Some(self.add(Task { verb: "join", step, host: None }, last))
    }

    fn add(&mut self, task: Task, mut after: Vec<usize>) -> usize {
        let index = self.tasks.len();
        // Simple Profile 1.3 §7.2.3.1: a host runs one operation at a time.
        after.extend(task.host.clone().and_then(|host| self.last_on_host.insert(host, index)));
        for earlier in after {
            self.tasks[earlier].1.push(index);
        }
        self.tasks.push((task, Vec::new()));
        index
    }

    pub fn into_steps(mut self, output: &mut Tally) -> Result<Named<Step>, Exceeded> {
        let stand_ins = self.bypass_needless_joins();
        let mut steps = Named::default();
        let mut positions = vec![0; self.tasks.len()];
        let mut successors = Vec::new();
        for (index, (task, next)) in
            self.tasks.into_iter().enumerate().filter(|(index, _)| stand_ins[*index] == Some(*index))
        {
            let mut name = task.name();
            while steps.contains_key(name.as_str()) {
                name = format!("{name}.{}", steps.len());
            }
            output.add(&(&name, &task.step))?;
            positions[index] = steps.insert_full(name.into(), task.step).0;
            successors.push(next);
        }
        for (position, next) in successors.into_iter().enumerate() {
            steps[position].on_success = next.into_iter().map(|task| steps.key_at(positions[task]).clone()).collect();
            output.add(&steps[position].on_success)?;
        }
        Ok(steps)
    }

    /// A join saves links only if several steps follow it. Gives, for each task, the one that links to it now lead to.
    fn bypass_needless_joins(&mut self) -> Vec<Option<usize>> {
        let mut stand_ins = vec![None; self.tasks.len()];
        for (index, (task, next)) in self.tasks.iter_mut().enumerate().rev() {
            *next = sorted(next.iter().filter_map(|&later| stand_ins[later]));
            let is_needless = task.step.activities.is_empty() && next.len() <= 1;
            stand_ins[index] = if is_needless { next.first().copied() } else { Some(index) };
        }
        stand_ins
    }
}
