//! Leaves open what an operation reads of the workflows that call it (TOSCA 1.3 §7.3.6).
//!
//! In 1.x, `get_input` in an operation's inputs reads the running workflow's input, and else the service's. A workflow
//! of 2.0 passes its inputs by name instead.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::value::Text;
use crate::ir::{Activity, Expr, Interface, Named, Op, Step, Unit, Workflow};

/// The names of the inputs that are in force in a workflow.
type Names<'w> = FxHashSet<&'w Text>;

pub(super) fn leave_open(unit: &mut Unit) {
    let workflows = std::mem::take(&mut unit.workflows);
    for (name, names) in in_force(&workflows) {
        for step in workflows[name].steps.values() {
            for activity in &step.activities {
                if let Activity::CallOperation { interface, operation, .. } = activity {
                    Called { interface, operation, names: &names }.open_in_target(unit, step);
                }
            }
        }
    }
    unit.workflows = workflows;
}

/// An inlined workflow stands in its caller's place, and so has that one's inputs beside its own.
fn in_force(workflows: &Named<Workflow>) -> FxHashMap<&Text, Names<'_>> {
    let mut all = FxHashMap::<_, Names<'_>>::default();
    for (name, workflow) in workflows.iter().filter(|(_, workflow)| !workflow.parameters.is_empty()) {
        let (mut pending, mut seen) = (vec![name], FxHashSet::default());
        while let Some(name) = pending.pop() {
            let Some(reached) = workflows.get(name) else { continue };
            if seen.insert(name) {
                all.entry(name).or_default().extend(workflow.parameters.keys());
                pending.extend(reached.steps.values().flat_map(|step| &step.activities).filter_map(inlined));
            }
        }
    }
    all
}

fn inlined(activity: &Activity) -> Option<&Text> {
    if let Activity::Inline { workflow, .. } = activity { Some(workflow) } else { None }
}

/// An operation that a workflow calls.
struct Called<'a> {
    interface: &'a Text,
    operation: &'a Text,
    names: &'a Names<'a>,
}

impl Called<'_> {
    fn open_in_target(&self, unit: &mut Unit, step: &Step) {
        if let Some(node) = unit.nodes.get_mut(&step.target) {
            let Some(name) = &step.target_relationship else { return self.open_in(&mut node.interfaces) };
            for requirement in node.requirements.iter_mut().filter(|requirement| requirement.name == *name) {
                let relationship = &mut requirement.relationship;
                self.open_in(&mut Arc::make_mut(relationship).interfaces);
                if let Some(template) =
                    relationship.template.as_ref().and_then(|it| unit.relationship_templates.get_mut(it))
                {
                    self.open_in(&mut template.interfaces);
                }
            }
        } else if let Some(group) = unit.groups.get_mut(&step.target) {
            self.open_in(&mut group.interfaces);
            for member in &group.members {
                if let Some(node) = unit.nodes.get_mut(member) {
                    self.open_in(&mut node.interfaces);
                }
            }
        }
    }

    fn open_in(&self, interfaces: &mut Named<Interface>) {
        let meant = interfaces
            .iter_mut()
            .filter(|(name, it)| *name == self.interface || it.type_name.as_ref() == Some(self.interface));
        for operation in meant.filter_map(|(_, interface)| interface.operations.get_mut(self.operation)) {
            for slot in operation.inputs.values_mut() {
                slot.expr = self.opened(&slot.expr);
            }
        }
    }

    fn opened(&self, expr: &Expr) -> Expr {
        let each = |parts: &[Expr]| parts.iter().map(|part| self.opened(part)).collect();
        match expr {
            Expr::Const(_) | Expr::Secret(_) => expr.clone(),
            Expr::List(items) => Expr::list(each(items)),
            Expr::Map(entries) => {
                Expr::map(entries.iter().map(|(key, value)| (self.opened(key), self.opened(value))).collect())
            }
            Expr::Call(call) => {
                let name = call.args.first().and_then(|name| name.as_const()?.as_text());
                let is_hidden = call.op == Op::GetInput && name.is_some_and(|name| self.names.contains(name));
                Expr::call(if is_hidden { Op::GetWorkflowInput } else { call.op.clone() }, each(&call.args), call.at)
            }
        }
    }
}
