//! The one way from the engine into a language.

use super::Evaluator;
use super::control::no_boolean;
use super::inputs::Source;
use super::nested::Expansion;
use super::scope::{InstanceId, NodeId, Scope};
use super::slot::Subject;
use super::trace::Answer;
use crate::base::diag::{Diagnostic, Problem};
use crate::base::value::{SchemaId, Text, Value};
use crate::eval::graph;
use crate::ir::{Binding, Call, Expr, Input, Node, Op, Slot};

/// An input, and the place that offers it a value.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    pub name: &'a Text,
    pub input: &'a Input,
    pub binding: Binding,
    pub source: &'a Slot,
}

impl<'a> Offer<'a> {
    pub fn subject(self) -> Subject<'a> {
        Subject(if self.binding == Binding::Default { "the default of input" } else { "input" }, self.name)
    }
}

/// What TOSCA and HOT mean by the parts of a program that they do not share. A default body is the plain meaning.
pub trait Semantics: graph::Rules {
    /// The value of a call that reads the program, such as `get_attribute`.
    fn look_up(&self, ev: &mut Evaluator, scope: Scope, call: &Call, args: &[Value]) -> Result<Value, Problem>;

    /// Makes the unit behind a node. It is asked once, and only for a node that may have one.
    fn expand(&self, ev: &mut Evaluator, node: NodeId) -> Expansion;

    /// How the input of a nested unit is bound, unless its own declaration decides that.
    fn pass(&self, ev: &mut Evaluator, parent: NodeId, nested: InstanceId, name: &Text) -> Option<Source>;

    /// Converts the value of an input, and reports what is wrong with it.
    fn admit(&self, ev: &mut Evaluator, scope: Scope, offer: Offer<'_>, raw: Answer) -> Answer;

    /// What an input's default must fit, which may be less if it is not taken.
    fn schema_of_default(&self, ev: &mut Evaluator, instance: InstanceId, default: Offer<'_>) -> Option<SchemaId>;

    /// Reports the faults of a node that lie in no one slot. Tells whether its properties are still to be checked.
    fn check_node(&self, ev: &mut Evaluator, node: NodeId) -> bool;

    /// Whether a call that has not failed yet is sound, whatever its unknowns turn out to be.
    fn never_fails(&self, call: &Call) -> bool;

    /// Whether a call with just these two names is sure to evaluate that property of that node.
    fn reads_property(&self, op: &Op, node: (&str, &Node), property: &str) -> bool;

    /// Whether null from outside the templates gives an input a value.
    fn binds_null(&self) -> bool {
        true
    }

    /// Whether something that a node passes is probably a slip for an input's name, which has been reported.
    fn misspells_input(&self, _ev: &Evaluator, _node: NodeId, _nested: InstanceId, _name: &Text) -> bool {
        false
    }

    /// How a user sets an input of a nested unit, if there is a way.
    fn advice_on_nested_inputs(&self) -> Option<&'static str> {
        None
    }

    /// The node in which a property is written, and the steps to it in that node's properties.
    fn written_at(&self, _ev: &Evaluator, node: NodeId, property: &Text) -> (NodeId, Vec<Text>) {
        (node, vec![property.clone()])
    }

    /// The truth of a `condition` whose `value` is no boolean. Nothing while it is undecided.
    fn truth_of(
        &self,
        _ev: &mut Evaluator,
        _scope: Scope,
        _condition: &Expr,
        value: &Value,
    ) -> Result<Option<bool>, Problem> {
        Err(no_boolean(value))
    }

    /// Whether `not` takes a condition, as `and` and `or` do, and is not just a function of a boolean.
    fn negates_conditions(&self) -> bool {
        false
    }

    /// Whether an operand of `and` or `or` is evaluated even after another has decided.
    fn is_eager(&self, _operand: &Expr) -> bool {
        false
    }

    /// Makes the fault of a call less grave where its result is never looked at.
    fn weigh(&self, _ev: &Evaluator, _scope: Scope, _call: &Call, _fault: &mut Diagnostic) {}
}
