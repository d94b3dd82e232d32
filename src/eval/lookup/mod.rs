//! The calls that read the program: inputs, properties, attributes and the like.

mod entity;
mod members;
mod path;
mod reference;
mod relationship;
mod resource;
mod runtime;
mod select;
mod tosca;

pub(super) use members::Gathered;
pub(super) use reference::Readings;
pub(super) use select::{select_attribute, select_parameter};

use super::problem::Problem;
use super::scope::{NodeId, Owner, Scope};
use super::{Evaluator, work};
use crate::base::diag::{Code, Diagnostic, choices, did_you_mean};
use crate::base::source::Span;
use crate::base::value::{Kind, Text, Value};
use crate::ir::{Call, Edge, EdgeKind, Expr, Op};

impl Evaluator<'_, '_> {
    pub(super) fn look_up(&mut self, scope: Scope, call: &Call, args: &[Value]) -> Result<Value, Problem> {
        match &call.op {
            Op::Value if scope.owner == Owner::Trigger && self.frame.subject.is_none() => {
                let message =
                    "`$value` has no meaning outside a `validation` clause, so it is left to the orchestrator";
                self.report(
                    scope,
                    Diagnostic::warning(Code::BadArgument, call.at, message).help("use `$get_attribute`"),
                );
                Ok(Value::UNKNOWN)
            }
            Op::Value => {
                let Some((subject, schema)) = self.frame.subject.clone() else {
                    return Err(Problem::argument("`$value` means something only in a `validation` clause"));
                };
                let value = self.read(subject);
                self.select(value, Some(schema), args, 0)
            }
            _ if scope.owner == Owner::Definition => Ok(Value::UNKNOWN),
            Op::GetInput | Op::GetParam => self.get_input(scope, &call.op, args),
            Op::Condition => match name_at(args, 0, "a condition")? {
                Some(name) => self.condition(scope, name),
                None => Ok(Value::unknown(Kind::Boolean)),
            },
            Op::GetAttr | Op::GetAttrThenSelect | Op::GetResource => self.get_from_resource(scope, call, args),
            Op::ResourceFacade => self.resource_facade(scope, args),
            Op::MemberIndex => Ok(self.member_index(scope, args)),
            Op::GetWorkflowInput => Ok(Value::UNKNOWN),
            Op::NodeIndex => Ok(self.node_index(scope)),
            Op::RelationshipIndex => Ok(self.relationship_index(scope)),
            Op::GetNodesOfType => self.nodes_of_type(scope, args),
            _ => self.get_from_entity(scope, call, args),
        }
    }

    /// The call that reads a property by a path from `SELF`, and what it gives: null if the path leads nowhere.
    pub(super) fn property_by_path(&mut self, scope: Scope, path: &[Value], at: Span) -> (Expr, Value) {
        let args = [&[path::SELF.into()], path].concat();
        let expr = Expr::call(Op::GetPropertyByPath, args.iter().cloned().map(Expr::Const).collect(), at);
        let value = expr.as_call().and_then(|call| self.afresh(|this| this.look_up(scope, call, &args).ok()));
        (expr, value.unwrap_or_default())
    }

    /// Records that the node around a call waits for another one.
    fn refer(&mut self, scope: Scope, to: NodeId, at: Span) {
        let Some(from) = scope.node().filter(|_| !matches!(scope.owner, Owner::Candidate(..))) else { return };
        let edge = Edge::new(self.node_name(from), self.node_name(to), EdgeKind::Reference, at);
        let conditions = self.frame.guards.clone();
        self.owe(work::SLOT + work::PART * conditions.len() as u64);
        self[scope.instance].references.push(Edge { conditions, ..edge });
    }

    pub(super) fn no_such<'n>(
        &self,
        code: Code,
        what: &str,
        name: &str,
        names: impl Iterator<Item = &'n Text> + Clone,
    ) -> Problem {
        self.advise(Problem::new(code, format!("no {what} is named `{name}`")), name, names)
    }

    /// Offers the nearest name, or else the choices.
    pub(super) fn advise<'n>(
        &self,
        problem: Problem,
        name: &str,
        names: impl Iterator<Item = &'n Text> + Clone,
    ) -> Problem {
        if !self.session.sink.may_search(names.size_hint().1.unwrap_or_default()) {
            return problem;
        }
        problem.help_if(did_you_mean(name, names.clone()).or_else(|| choices(names)))
    }
}

/// The argument that names `what`; nothing while it is not known.
pub(super) fn name_at<'v>(args: &'v [Value], index: usize, what: &str) -> Result<Option<&'v Text>, Problem> {
    match args.get(index) {
        Some(Value::Str(name)) => Ok(Some(name)),
        Some(opaque) if opaque.is_opaque() => Ok(None),
        Some(other) => {
            let message = format!("this must be the name of {what}, but is {}", other.kind().described());
            Err(Problem::argument(message).at_index(index))
        }
        None => Err(Problem::argument(format!("the name of {what} is missing here"))),
    }
}
