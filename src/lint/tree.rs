//! The tree of a program's units, and the way from an unresolved call to what it reads.

use crate::base::diag::{Diagnostic, nested_in};
use crate::base::source::{FileId, Span};
use crate::base::value::Value;
use crate::eval::descend;
use crate::eval::heat::resource::{BY_MEMBER, MEMBER_PREFIX, STACK_ID};
use crate::ir::{Behaviour, Binding, Call, Expr, Node, Op, Unit};
use crate::session::Session;

/// How many calls are followed for one value. They may form a cycle, or branch again and again.
pub const MOST_HOPS: u32 = 64;

/// Takes an expression that a call has led to, with its place.
type Then<'t, T> = dyn FnMut(&Place<'_>, &Expr) -> Option<T> + 't;

/// A unit, with the way to it.
#[derive(Clone, Copy)]
pub struct Place<'p> {
    pub unit: &'p Unit,
    parent: Option<(&'p Place<'p>, &'p str, &'p Node)>,
}

impl<'p> Place<'p> {
    pub fn top(unit: &'p Unit) -> Self {
        Self { unit, parent: None }
    }

    /// With the member that an empty group would have.
    pub fn nodes(&self) -> impl Iterator<Item = (&'p str, &'p Node)> + use<'p> {
        let named = self.unit.nodes.iter().map(|(name, node)| (name.as_str(), node));
        named.chain(self.unit.member.as_deref().map(|member| ("*", member)))
    }

    pub fn inside<'i>(&'i self, name: &'i str, node: &'i Node) -> Option<Place<'i>> {
        Some(Place { unit: node.nested.as_deref()?, parent: Some((self, name, node)) })
    }

    /// This unit, and all that are nested in it.
    pub fn visit(&self, visit: &mut dyn FnMut(&Place<'_>)) {
        visit(self);
        self.nodes().filter_map(|(name, node)| self.inside(name, node)).for_each(|nested| nested.visit(visit));
    }

    /// The unit in whose file its nodes are written, which is another for the members of a group.
    pub fn template(&self) -> &Self {
        match self.parent {
            Some((around, _, node)) if is_group(node) => around.template(),
            _ => self,
        }
    }

    /// Nothing for the members of a group, and for a file that declares nothing.
    pub fn file(&self) -> Option<FileId> {
        let Some((_, _, parent)) = self.parent else { return Some(FileId::ENTRY) };
        let Unit { inputs, nodes, outputs, conditions, .. } = self.unit;
        let mut places = (inputs.values().filter(|input| !input.pseudo).map(|input| input.at))
            .chain(outputs.values().map(|output| output.at))
            .chain(nodes.values().map(|node| node.at))
            .chain(conditions.values().map(|condition| condition.at));
        places.next().filter(|_| !is_group(parent)).map(|at| at.file)
    }

    /// Reports a warning about values, which may differ for each use of a template.
    pub fn report(&self, session: &mut Session<'_>, mut warning: Diagnostic) {
        let parents = std::iter::successors(self.parent, |(around, ..)| around.parent);
        warning.trail = parents.map(|(_, name, node)| nested_in(node.at, name)).collect();
        session.sink.push(warning);
    }

    /// Hands `then` the expression that a call only passes on, and the place in which that stands.
    pub fn follow<T>(&self, call: &Call, then: &mut Then<'_, T>) -> Option<T> {
        let name = |index: usize| call.args.get(index)?.as_known()?.as_text();
        if call.op == Op::MemberIndex {
            return then(self, call.args.first()?);
        }
        if matches!(call.op, Op::GetParam | Op::GetInput) {
            let passed = self.unit.inputs.get(name(0)?).filter(|input| input.binding == Binding::Passed)?;
            return then(self.parent?.0, part(&passed.value.as_ref()?.expr, &call.args[1..]));
        }
        let (node_name, node) = self.unit.nodes.get_key_value(name(0)?)?;
        let (member, steps) = (name(1), call.args.get(2..).unwrap_or_default());
        match call.op {
            Op::GetAttr | Op::GetAttrThenSelect => self.attribute((node_name, node), &call.args[1..], then),
            Op::GetResource => self.id((node_name, node), then),
            Op::GetProperty | Op::GetPropertyByPath => then(self, part(&node.properties.get(member?)?.expr, steps)),
            Op::GetAttribute | Op::GetAttributeByPath => {
                then(self, part(&node.attributes.get(member?).or(node.properties.get(member?))?.expr, steps))
            }
            _ => None,
        }
    }

    /// The same for what `get_attr` reads of a resource. Of a group, each member is tried until one gives something.
    fn attribute<T>(&self, (name, node): (&str, &Node), steps: &[Expr], then: &mut Then<'_, T>) -> Option<T> {
        let (attribute, rest) = match steps {
            [first, rest @ ..] => (Some(first.as_known()?.as_str()?), rest),
            [] => (None, steps),
        };
        if node.behaviour == Behaviour::Value {
            return then(self, part(&node.properties.get(attribute.unwrap_or("value"))?.expr, rest));
        }
        let inside = self.inside(name, node)?;
        if let Some(path) = attribute.and_then(|attribute| attribute.strip_prefix(MEMBER_PREFIX)) {
            let (member, first) = path.split_once('.').map_or((path, None), |(member, first)| (member, Some(first)));
            let member = (member, inside.unit.nodes.get(member).or(inside.unit.member.as_deref())?);
            let steps = Vec::from_iter(first.map(Expr::constant).into_iter().chain(rest.iter().cloned()));
            return if steps.is_empty() { inside.id(member, then) } else { inside.attribute(member, &steps, then) };
        }
        let (outputs, mut members) = (&inside.unit.outputs, inside.nodes());
        match (node.behaviour, attribute) {
            (Behaviour::Template, Some(output)) => then(&inside, part(&outputs.get(output)?.value.expr, rest)),
            (Behaviour::Template, None) => outputs.values().find_map(|output| then(&inside, &output.value.expr)),
            (_, None | Some("refs" | "refs_map")) => members.find_map(|member| inside.id(member, then)),
            (Behaviour::ScalingGroup, Some("outputs" | "outputs_list")) | (_, Some(BY_MEMBER)) => {
                members.find_map(|member| inside.attribute(member, rest, then))
            }
            _ => members.find_map(|member| inside.attribute(member, steps, then)),
        }
    }

    /// The same for the id of a resource, which a nested template may give as an output.
    fn id<T>(&self, (name, node): (&str, &Node), then: &mut Then<'_, T>) -> Option<T> {
        let inside = self.inside(name, node)?;
        then(&inside, &inside.unit.outputs.get(STACK_ID)?.value.expr)
    }
}

fn is_group(node: &Node) -> bool {
    matches!(node.behaviour, Behaviour::Group | Behaviour::Chain | Behaviour::ScalingGroup)
}

static UNTOLD: Expr = Expr::INVALID;

/// What steps lead to in an expression. Nothing is told of a part of what a call gives.
fn part<'e>(whole: &'e Expr, steps: &[Expr]) -> &'e Expr {
    let step_into = |whole: &'e Expr, step: &Expr| match (whole, step.as_known()?) {
        (Expr::List(items), step) => items.get(usize::try_from(step.as_int()?).ok()?),
        (Expr::Map(entries), step) => entries.iter().find(|(key, _)| key.as_known() == Some(step)).map(|(_, it)| it),
        _ => None,
    };
    steps.iter().try_fold(whole, step_into).unwrap_or(&UNTOLD)
}

/// The place of a part of the value at `at`, by a path whose innermost step is first. An IR records no such places.
pub fn place_in(session: &Session<'_>, at: Span, path: &[Value]) -> Option<Span> {
    Some(descend(session.document(at.file)?.node_at(at)?, at, path, false))
}
