//! The tree of the units in use, and the addresses in it.

use std::any::{Any, TypeId};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Evaluator;
use super::dropped::Loose;
use super::inputs::Bound;
use super::nested::Expansion;
use super::scope::{InstanceId, NodeId, NodeIndex};
use crate::base::address::{Address, Step};
use crate::base::value::{Text, Value};
use crate::ir::{Assertion, Edge, Node, Unit};

/// One use of a unit. A template is lowered once, however often it is nested.
pub struct Instance {
    pub unit: Arc<Unit>,
    pub parent: Option<NodeId>,
    /// Absent for the members of a group.
    pub file: Option<Text>,
    /// Whether it lies within an undecided node, so that its faults only warn.
    pub tentative: bool,
    /// Whether it belongs to the second tree of instances, which has its defaults bound and reports nothing.
    pub shadow: bool,
    /// The `nodes` of this unit in the state.
    pub state: Value,
    pub inputs: Vec<Option<Bound>>,
    pub expansions: FxHashMap<(NodeIndex, Option<u32>), Expansion>,
    /// The edges of kind `reference` that evaluation has come across.
    pub references: Vec<Edge>,
    pub assertions: Vec<Assertion>,
    pub loose: Vec<Loose>,
    notes: FxHashMap<TypeId, Box<dyn Any>>,
}

impl Instance {
    /// One that is nested in no node.
    pub fn new(unit: Arc<Unit>, file: Option<Text>, state: Value) -> Self {
        Self {
            inputs: vec![None; unit.inputs.len()],
            unit,
            parent: None,
            file,
            tentative: false,
            shadow: false,
            state,
            expansions: FxHashMap::default(),
            references: Vec::new(),
            assertions: Vec::new(),
            loose: Vec::new(),
            notes: FxHashMap::default(),
        }
    }

    /// What a language keeps of its own about this instance, by its type.
    pub fn notes<T: Any + Default>(&mut self) -> &mut T {
        let notes = self.notes.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        notes.downcast_mut().expect("notes are kept under their own type")
    }
}

#[derive(Default)]
pub struct Instances {
    all: Vec<Instance>,
    shadow_root: Option<InstanceId>,
}

impl Instances {
    pub fn add(&mut self, instance: Instance) -> InstanceId {
        let id = InstanceId(self.all.len() as u32);
        if instance.shadow && instance.parent.is_none() {
            self.shadow_root = Some(id);
        }
        self.all.push(instance);
        id
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Instance> + Clone {
        self.all.iter()
    }

    pub fn shadow_root(&self) -> Option<InstanceId> {
        self.shadow_root
    }

    fn get(&self, id: InstanceId) -> &Instance {
        &self.all[id.0 as usize]
    }

    pub fn name(&self, node: NodeId) -> Text {
        node.index.name(&self.get(node.instance).unit)
    }

    /// The last step of a node's address.
    pub fn step(&self, node: NodeId) -> Step {
        Step { node: self.name(node), index: node.copy }
    }

    /// The nodes that an instance is nested in, innermost first.
    pub fn parents(&self, instance: InstanceId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.get(instance).parent, |node| self.get(node.instance).parent)
    }

    pub fn address(&self, node: NodeId) -> Address {
        let way = Vec::from_iter(std::iter::once(node).chain(self.parents(node.instance)));
        way.into_iter().rev().map(|node| self.step(node)).collect()
    }

    pub fn address_of_unit(&self, instance: InstanceId) -> Address {
        self.get(instance).parent.map(|node| self.address(node)).unwrap_or_default()
    }
}

impl Index<InstanceId> for Evaluator<'_, '_> {
    type Output = Instance;

    fn index(&self, id: InstanceId) -> &Instance {
        self.instances.get(id)
    }
}

impl IndexMut<InstanceId> for Evaluator<'_, '_> {
    fn index_mut(&mut self, id: InstanceId) -> &mut Instance {
        &mut self.instances.all[id.0 as usize]
    }
}

impl Index<NodeId> for Evaluator<'_, '_> {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        id.index.of(&self[id.instance].unit)
    }
}
