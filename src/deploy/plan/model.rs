//! What a plan says. It holds no secret, and nothing of an evaluator.

use serde::Serialize;

use super::shown::Shown;
use crate::base::address::Address;
use crate::base::source::Span;
use crate::base::value::{Text, Value};
use crate::eval::engine::Evaluator;
use crate::ir::Pointer;

/// What a change does to a node. Of two that may happen, a plan names the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// It is changed in place, and keeps its id.
    Update,
    /// It is new.
    Create,
    /// It is no longer needed.
    Delete,
    /// A new one takes its place.
    Replace,
    /// Heat would refuse the update.
    Refuse,
}

impl Action {
    /// As `--fail-on` and the JSON form spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Update => "update",
            Self::Create => "create",
            Self::Delete => "delete",
            Self::Replace => "replace",
            Self::Refuse => "refuse",
        }
    }
}

#[derive(Default)]
pub struct Plan {
    /// In NEW's order, and then what is deleted.
    pub changes: Vec<Change>,
    /// The inputs of the top level that both have, and that differ.
    pub inputs: Vec<Reason>,
    /// The secrets that are read and that neither IR holds, which count as the same.
    pub unseen_secrets: Vec<String>,
}

impl Plan {
    pub fn listed(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.is_listed)
    }
}

pub struct Change {
    pub node: Address,
    pub action: Action,
    pub certain: bool,
    /// Empty for the top level.
    pub type_name: Text,
    /// In OLD for what only that has, and else in NEW.
    pub at: Place,
    pub because: Vec<Reason>,
    /// Not a nested unit, nor what toscac folds itself. Their changes only explain those of others.
    pub is_listed: bool,
    /// Whether the thing that is deleted or replaced stays in the cloud.
    pub is_retained: bool,
    /// If nothing else changes of a TOSCA node: the relationships that go, come or differ.
    pub only_relationships: Option<Vec<Relationship>>,
}

impl Change {
    /// One that is not certain names only its gravest action, and may come to what any of its reasons asks for.
    pub fn may_be(&self, action: Action) -> bool {
        let is_asked_for = || self.because.iter().any(|reason| reason.effect == action);
        self.action == action || !self.certain && action < self.action && is_asked_for()
    }
}

/// Tells a node's relationships apart, in OLD and NEW alike.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Relationship {
    pub requirement: Text,
    pub target: Option<Address>,
}

#[derive(Clone, Serialize)]
pub struct Place {
    pub file: Text,
    pub line: u32,
    #[serde(skip)]
    pub span: Span,
}

impl Place {
    pub fn of(ev: &Evaluator, at: Span) -> Self {
        Self { file: ev.session.sources.ir_name(at.file).into(), line: at.line, span: at }
    }
}

/// One difference, and what it alone would do to its node.
#[derive(Clone)]
pub struct Reason {
    /// The node around the one that changes, if the difference lies in that.
    pub owner: Option<Address>,
    /// The way to the difference in the node's entry of the IR.
    pub steps: Vec<Value>,
    pub before: Option<Shown>,
    pub after: Option<Shown>,
    pub effect: Action,
    pub certain: bool,
    /// Whether Heat takes it for an update until that is under way, and so when it looks for restrictions.
    pub is_late: bool,
    /// The name of the requirement that the `steps` lead into.
    pub requirement: Option<Text>,
    /// The node whose change has led to this one.
    pub follows: Option<Address>,
    /// The rule, where it is not the general one.
    pub note: Option<Text>,
    /// The call that gives the new value.
    pub at: Option<Place>,
}

impl Reason {
    /// One that is certain, and shows no values.
    pub fn new(steps: &[&str], effect: Action) -> Self {
        Self {
            owner: None,
            steps: steps.iter().copied().map(Value::from).collect(),
            before: None,
            after: None,
            effect,
            certain: true,
            is_late: false,
            requirement: None,
            follows: None,
            note: None,
            at: None,
        }
    }

    pub fn noted(self, note: impl Into<Text>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    /// About as many bytes as its values and names take, if it belongs to a change of `node`.
    pub fn size(&self, node: &Address) -> u64 {
        let nodes = [node].into_iter().chain(&self.owner).chain(&self.follows).flat_map(Address::steps);
        let names = nodes.map(|step| step.node.len() as u64).chain(self.steps.iter().map(Value::size));
        self.before.iter().chain(&self.after).map(Shown::size).chain(names).fold(0, u64::saturating_add)
    }

    /// Where it lies in the IR, if it belongs to a change of `node`.
    pub fn pointer(&self, node: &Address) -> String {
        let nodes = self.owner.as_ref().unwrap_or(node).steps().iter().map(|step| Pointer::escaped(&step.node));
        let nodes = Vec::from_iter(nodes.map(|name| format!("/nodes/{name}"))).join("/nested");
        self.steps.iter().fold(nodes, |pointer, step| format!("{pointer}/{}", Pointer::escaped(&step.to_string())))
    }
}
