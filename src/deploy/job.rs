//! A task before its values are known, and what keeps work from going on.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::id::{Deed, Series, TaskId, Tie};
use super::secrets;
use crate::base::address::Address;
use crate::base::diag::{Code, Diagnostic, message};
use crate::base::source::Span;
use crate::base::value::{Fact, Text, Value, Wait};
use crate::eval::engine::arguments::Arguments;
use crate::eval::engine::scope::{NodeId, NodeIndex, Owner, Scope};
use crate::eval::engine::{Evaluator, waits};
use crate::eval::live;
use crate::eval::tosca::lookup::entity;
use crate::eval::tosca::pairing;
use crate::ir::{Named, Op, Slot};

/// A message names so many of the things that a value waits for.
const MOST_WAITS: usize = 5;

#[derive(Clone)]
pub struct Job {
    /// Of an instance of a node, a relationship, a group, or a unit.
    pub scope: Scope,
    pub deed: Deed,
    /// See [`TaskId::place`].
    pub place: Text,
    /// What a step passes, over the operation's own inputs.
    pub passed: Option<Rc<Named<Slot>>>,
    /// Of the workflow that it is a part of.
    pub arguments: Option<Rc<Arguments>>,
}

impl Job {
    pub fn new(scope: Scope, deed: Deed) -> Self {
        Self { scope, deed, place: Text::default(), passed: None, arguments: None }
    }

    pub fn id(&self, ev: &mut Evaluator, series: &Series) -> TaskId {
        let relationship = match (self.scope.owner, self.scope.node()) {
            (Owner::Relationship(_, index), Some(node)) => Some(Tie {
                requirement: ev[node].requirements[index as usize].name.clone(),
                rank: rank(ev, node, index),
                repeat: self.scope.repeat,
            }),
            _ => None,
        };
        let (place, deed) = (self.place.clone(), self.deed.clone());
        TaskId { series: series.clone(), place, node: address(ev, self.scope), relationship, deed }
    }

    /// The job that an id speaks of, whichever IR it came from. Nothing if this one lacks its node or relationship.
    pub fn of_id(ev: &mut Evaluator, id: &TaskId) -> Option<Self> {
        let node = live::find(ev, &id.node)?;
        let scope = match &id.relationship {
            Some(Tie { requirement, rank, repeat }) => {
                let unit = ev.unit(node.instance);
                let index = entity::requirements_named(&unit, node.index, requirement).nth(*rank as usize)?;
                pairing::relationship_at(node, index, *repeat)
            }
            None => node.scope(),
        };
        Some(Self::new(scope, id.deed.clone()))
    }

    /// For a message, as in "`Standard.create` of `web[1]`".
    pub fn described(&self, ev: &Evaluator) -> String {
        match address(ev, self.scope) {
            top if top.steps().is_empty() => format!("`{}`", self.deed),
            node => format!("`{}` of `{node}`", self.deed),
        }
    }
}

/// For each node that was asked, the position of each of its requirements among those of that name.
#[derive(Default)]
struct Ranks(FxHashMap<NodeIndex, Vec<u32>>);

/// As [`entity::rank`], but in constant time, as a node may have a task for each of thousands.
fn rank(ev: &mut Evaluator, node: NodeId, index: u32) -> u32 {
    let unit = ev.unit(node.instance);
    let all = || {
        let mut counts = FxHashMap::<_, u32>::default();
        let rank = |name| *counts.entry(name).and_modify(|count| *count += 1).or_default();
        node.index.of(&unit).requirements.iter().map(|requirement| &requirement.name).map(rank).collect()
    };
    ev[node.instance].notes::<Ranks>().0.entry(node.index).or_insert_with(all)[index as usize]
}

/// That of the node, or else of the group or the unit.
pub fn address(ev: &Evaluator, scope: Scope) -> Address {
    let unit = || ev.instances.address_of_unit(scope.instance);
    match (scope.node(), scope.owner) {
        (Some(node), _) => ev.instances.address(node),
        (None, Owner::Group(index)) => unit().join(ev[scope.instance].unit.groups.key_at(index as usize)),
        _ => unit(),
    }
}

/// Where the source declares the thing that a scope belongs to, as nearly as the IR tells.
pub fn place(ev: &Evaluator, scope: Scope) -> Span {
    match (scope.node(), scope.owner) {
        (Some(node), Owner::Relationship(_, index)) => ev[node].requirements[index as usize].at,
        (node, _) => node.or(ev[scope.instance].parent).map(|node| ev[node].at).unwrap_or_default(),
    }
}

/// A value that is needed, and not known.
#[derive(Clone)]
pub struct Stall {
    /// As in "the `count` of `web`".
    pub subject: String,
    pub value: Value,
    pub at: Span,
}

impl Stall {
    /// For a setting of a node, such as its `count`.
    pub fn of(ev: &Evaluator, node: NodeId, setting: &str, value: Value) -> Self {
        Self { subject: format!("{setting} of `{}`", ev.instances.address(node)), value, at: ev[node].at }
    }

    /// The error for when nothing else can start either.
    pub fn diagnostic(&self, ev: &mut Evaluator) -> Diagnostic {
        let (subject, all) = (&self.subject, waits::of(ev, &self.value));
        let mut words = Vec::from_iter(all.iter().take(MOST_WAITS).map(worded));
        words.extend((all.len() > MOST_WAITS).then(|| "more".to_owned()));
        let message = match secrets::scrubbed(ev, &words.join(" and ")) {
            none if none.is_empty() => message!("nothing can start: {subject} cannot be worked out"),
            words => message!("nothing can start: {subject} waits for {words}"),
        };
        Diagnostic::error(Code::WorkflowStuck, self.at, message).help_if(all.iter().find_map(advice))
    }
}

fn worded(wait: &Wait) -> String {
    match wait {
        Wait::Input { unit, name } => format!("the input `{}`", unit.join(name)),
        Wait::Secret { unit, name } => format!("the secret `{}`", unit.join(name)),
        Wait::Fact(Fact { node, path }) => {
            let (node, path) = match &path[..] {
                [instances, index, rest @ ..] if instances == "instances" => (format!("{node}[{index}]"), rest),
                path => (node.to_string(), path),
            };
            match path {
                [id] => format!("the {id} of `{node}`"),
                [section, name] if section == "attributes" => format!("the attribute `{name}` of `{node}`"),
                [section, name] if section == "properties" => format!("the property `{name}` of `{node}`"),
                steps => format!("`{}` of `{node}`", steps.join(".")),
            }
        }
        Wait::Function(name) if name == Op::Withheld.name() => "a secret that the IR leaves out".to_owned(),
        Wait::Function(name) => format!("the result of `{name}`"),
        other => other.to_string(),
    }
}

fn advice(wait: &Wait) -> Option<&'static str> {
    match wait {
        Wait::Secret { unit, .. } if !unit.steps().is_empty() => {
            Some("the IR leaves its default out: compile it again with `--reveal`, or give it with `-e`")
        }
        Wait::Input { .. } | Wait::Secret { .. } => Some("give it with `--input`, on every call"),
        Wait::Fact(_) => {
            Some("no task that can still run sets it; if a report has left it out, report that task again")
        }
        Wait::Function(name) if name == Op::Withheld.name() => Some("compile it again with `--reveal`"),
        _ => None,
    }
}
