//! Walks the tree. Each node and each link of a chain turns a stop at an unknown into an unknown result.

use std::sync::Arc;

use super::call::{Arguments, Pairs};
use super::library::dicts;
use super::machine::{Machine, Run, Stop, fail};
use super::object::{Entries, Known, Object};
use super::operators;
use super::scope::{Lambda, Scope};
use super::syntax::{Link, Node, Operands};
use crate::base::diag::message;

impl Machine<'_> {
    pub fn eval(&mut self, node: &Node, scope: &Scope) -> Run<Object> {
        let start = self.begin();
        let result = self.nested(|machine| machine.node(node, scope));
        self.conclude(start, result)
    }

    fn node(&mut self, node: &Node, scope: &Scope) -> Run<Object> {
        match node {
            Node::Constant(value) => Ok(value.into()),
            Node::Word(word) => self.make(word.clone()),
            Node::Position(index) => Ok(scope.positional(self, *index)?.unwrap_or(Object::NULL)),
            Node::Variable(name) => Ok(scope.named(self, name)?.unwrap_or(Object::NULL)),
            Node::List(operands) => self.values(operands, scope).and_then(|items| self.make(items)),
            Node::Map(operands) => self.entries(operands, scope).and_then(|entries| self.make(entries)),
            Node::Call(call) => self.call(&call.name, Arguments::written(None, &call.operands, scope)),
            Node::Not(operand) => self.eval(operand, scope)?.truth().and_then(|truth| self.make(!truth)),
            Node::Sign(sign, operand) => operators::signed(*sign, self.eval(operand, scope)?.look()?),
            Node::Chain(first, links) => {
                let start = self.begin();
                links.iter().try_fold(self.eval(first, scope)?, |left, link| {
                    let result = self.spend(1).and_then(|()| self.link(left, link, scope));
                    self.conclude(start, result)
                })
            }
        }
    }

    fn link(&mut self, left: Object, link: &Link, scope: &Scope) -> Run<Object> {
        match link {
            Link::Dot { null_passes: true, .. } if left.is_null()? => Ok(left),
            Link::Dot { right, .. } => match &**right {
                Node::Word(name) => operators::member(self, &left, name),
                Node::Call(call) => self.call(&call.name, Arguments::written(Some(left), &call.operands, scope)),
                _ => Err(Stop::Misfit("only a bare word or a method may follow `.`; put other keys in `[…]`".into())),
            },
            Link::Index(operands) => self.values(operands, scope).and_then(|keys| operators::index(self, &left, &keys)),
            Link::Binary(operator, right) => {
                self.eval(right, scope).and_then(|right| operators::binary(self, *operator, &left, &right))
            }
            Link::And(right) => self.unless(false, left, right, scope),
            Link::Or(right) => self.unless(true, left, right, scope),
            Link::Within(right) => match left.look()? {
                Known::Scope(inner) => self.eval(right, inner),
                other => {
                    let found = other.described();
                    Err(Stop::Misfit(message!(
                        "`->` needs a context on its left, as `let` or `with` makes, not {found}"
                    )))
                }
            },
        }
    }

    /// `left` if its truth is `decisive`, or else `right`.
    fn unless(&mut self, decisive: bool, left: Object, right: &Arc<Node>, scope: &Scope) -> Run<Object> {
        match left.truth() {
            Ok(truth) if truth == decisive => Ok(left),
            Ok(_) => self.eval(right, scope),
            Err(_) => {
                let truth = self.tentatively(|machine| machine.eval(right, scope)?.truth())?;
                Ok(if truth == decisive { Object::unknown_with_truth(truth) } else { Object::UNKNOWN })
            }
        }
    }

    fn values(&mut self, operands: &Operands, scope: &Scope) -> Run<Vec<Object>> {
        if !operands.pairs.is_empty() {
            return fail("`=>` cannot stand in `[…]`; a map is written `{key => value}`");
        }
        let value = |node: &Option<Arc<Node>>| match node {
            Some(node) => self.eval(node, scope),
            None => fail("a value is missing before a comma"),
        };
        operands.positional.iter().map(value).collect()
    }

    fn entries(&mut self, operands: &Operands, scope: &Scope) -> Run<Entries> {
        if !operands.positional.is_empty() {
            return fail("each entry of a map is written `key => value`");
        }
        let pairs = operands.pairs.iter().map(|(key, value)| (Lambda::new(key, scope), Lambda::new(value, scope)));
        dicts::with_pairs(self, Entries::default(), Pairs(pairs.collect()))
    }
}
