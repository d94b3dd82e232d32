//! The mode in which evaluation gives a view: each value as far as it is known, and what each unknown waits for.
//!
//! An unknown that is only moved keeps its label. A new one is labelled by the innermost computation around it, with
//! all that this has read and found unknown. Outside this mode, each hook here costs one test.

use rustc_hash::FxHashSet;

use super::Evaluator;
use super::scope::{InstanceId, NodeId, Owner, qualified};
use crate::base::value::{Text, Value, Waits};
use crate::ir::{Call, Edge, Expr, Input, NeededFact, Op, Program, Slot, Unit};

/// A program in which each slot that holds more than a known scalar is a call of [`Shown::STAND_IN`].
pub struct Shown {
    pub program: Program,
    /// What those calls stand for, by their argument. The constants in these may hold unknowns.
    pub values: Vec<Expr>,
    pub waits: Waits,
}

impl Shown {
    pub const STAND_IN: &str = "<shown>";
}

#[derive(Default)]
pub(super) struct Viewing {
    pub waits: Waits,
    pub values: Vec<Expr>,
    /// For each computation that is running, the values that it has read and that are not wholly known.
    read: Vec<Vec<Value>>,
}

impl Viewing {
    fn meet(&mut self, value: &Value) {
        if let Some(read) = self.read.last_mut().filter(|_| !value.is_known()) {
            read.push(value.clone());
        }
    }

    fn unknown(&mut self, name: String) -> Value {
        Value::UNKNOWN.waiting_for(Some(self.waits.named(name)))
    }
}

impl Evaluator<'_, '_> {
    pub(super) fn note_read(&mut self, value: &Value) {
        if let Some(viewing) = &mut self.viewing {
            viewing.meet(value);
        }
    }

    /// Runs `work`, and labels the unknowns that it makes. If it is a call that reads none, they wait for that call.
    pub(super) fn labelled(&mut self, call: Option<&Call>, work: impl FnOnce(&mut Self) -> Value) -> Value {
        if let Some(viewing) = &mut self.viewing {
            viewing.read.push(Vec::new());
        }
        let mut value = work(self);
        let Some(viewing) = &mut self.viewing else { return value };
        let read = viewing.read.pop().unwrap_or_default();
        if viewing.waits.has_unlabelled(&value) {
            let waits = &mut viewing.waits;
            let cause = waits.of_all(&read);
            let itself = call
                .filter(|call| read.is_empty() || matches!(call.op, Op::Custom(_)))
                .map(|call| waits.named(format!("function {}", call.op.spelling().0)));
            let cause = waits.union(cause.into_iter().chain(itself)).unwrap_or_else(|| waits.named(super::FAULT));
            value = waits.label(&value, cause);
        }
        viewing.meet(&value);
        value
    }

    /// Labels the unknowns that converting `source` has made.
    pub(super) fn converted_from(&mut self, source: &Value, converted: Value) -> Value {
        self.labelled(None, |this| {
            this.note_read(source);
            converted
        })
    }

    /// The value of an input that has none.
    pub(super) fn open_input(&mut self, instance: InstanceId, name: &Text, input: &Input) -> Value {
        let unknown = self.unknown_of(input.schema);
        if self.viewing.is_none() {
            return unknown;
        }
        let word = if self.is_hidden(name, input) { "secret" } else { "input" };
        let name = format!("{word} {}", qualified(&self.path_to(instance), name));
        unknown.waiting_for(self.viewing.as_mut().map(|viewing| viewing.waits.named(name)))
    }

    pub(super) fn note_awaited(&mut self, fact: &NeededFact) {
        let Some(viewing) = &mut self.viewing else { return };
        let node = qualified(&fact.unit, &fact.node);
        let unknown = viewing.unknown(match &fact.path[..] {
            [id] => format!("{id} {node}"),
            [section, name] if section == "attributes" => format!("attribute {node}.{name}"),
            steps => format!("state {node}.{}", steps.join(".")),
        });
        viewing.meet(&unknown);
    }

    /// Reads again what decides the members of a group, as its expansion is worked out only once.
    pub(super) fn note_open_members(&mut self, node: NodeId) {
        if self.viewing.is_some() {
            for name in ["count", "removal_policies", "resources"] {
                self.property(node, name);
            }
        }
    }

    /// Takes a slot's value aside, so that writing the program out does not spell out what values share.
    pub(super) fn set_aside(&mut self, slot: Slot) -> Slot {
        let is_plain = |expr: &Expr| expr.as_const().is_some_and(|value| value.is_known() && value.depth() == 0);
        let Some(viewing) = self.viewing.as_mut().filter(|_| !is_plain(&slot.expr)) else { return slot };
        let index = Expr::constant(viewing.values.len() as i64);
        viewing.values.push(slot.expr);
        Slot::untyped(Expr::call(Op::Custom(Shown::STAND_IN.into()), vec![index], slot.at), slot.at)
    }

    /// Gives `kept` the edges and the order that the IR records, as a view learns nothing that could change them.
    pub(super) fn show_graph(&mut self, instance: InstanceId, kept: &mut Unit) {
        // A group's unit is built anew from its members, and has no order.
        let nested = self[instance].parent.and_then(|node| self[node].nested.clone());
        let recorded = nested.unwrap_or_else(|| self.unit(instance));
        let ends = |edge: &Edge| (edge.from.clone(), edge.to.clone(), edge.kind);
        let certain: FxHashSet<_> = recorded.edges.iter().filter(|edge| edge.conditions.is_empty()).map(ends).collect();
        // Whether an IR holds an undecided edge beside a certain one depends on the order of lines.
        let telling = recorded.edges.iter().filter(|edge| edge.conditions.is_empty() || !certain.contains(&ends(edge)));
        let mut show = |edge: &Edge| {
            let mut show_condition = |condition| {
                let value = self.eval(instance.scope(Owner::Unit), condition);
                self.set_aside(Slot::untyped(Expr::Const(value), edge.at)).expr
            };
            Edge { conditions: edge.conditions.iter().map(&mut show_condition).collect(), ..edge.clone() }
        };
        kept.edges = telling.map(&mut show).collect();
        (kept.order, kept.cycles) = (recorded.order.clone(), recorded.cycles.clone());
        kept.assertions.clear();
        kept.dropped.clear();
    }
}
