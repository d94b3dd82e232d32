//! Variables and defined functions. A scope never changes once it is made.

use std::rc::Rc;
use std::sync::Arc;

use super::machine::{Machine, Run};
use super::object::{Object, release};
use super::syntax::Node;
use crate::base::value::Text;

/// The bindings that a search passes in one step.
const BINDINGS_PER_STEP: usize = 16;

#[derive(Default)]
pub struct Bindings {
    /// `$1`, `$2` and so on.
    pub positional: Vec<Object>,
    pub named: Vec<(Text, Object)>,
    pub function: Option<(Text, Lambda)>,
}

impl From<Vec<Object>> for Bindings {
    fn from(positional: Vec<Object>) -> Self {
        Self { positional, ..Self::default() }
    }
}

#[derive(Clone)]
pub struct Scope(Rc<Frame>);

struct Frame {
    bindings: Bindings,
    parent: Option<Scope>,
    /// The frames and names that a search from here may pass.
    reach: usize,
}

impl Drop for Frame {
    fn drop(&mut self) {
        release((self.parent.take(), std::mem::take(&mut self.bindings)));
    }
}

impl Scope {
    pub fn root(dollar: Object) -> Self {
        Self(Rc::new(Frame { bindings: vec![dollar].into(), parent: None, reach: 1 }))
    }

    pub fn with(&self, machine: &mut Machine, bindings: Bindings) -> Run<Self> {
        let mut values = bindings.positional.iter().chain(bindings.named.iter().map(|(_, value)| value));
        values.try_for_each(|value| machine.share(value))?;
        machine.spend(1 + bindings.named.len())?;
        let reach = self.0.reach + 1 + bindings.named.len();
        Ok(Self(Rc::new(Frame { bindings, parent: Some(self.clone()), reach })))
    }

    fn search<T>(&self, machine: &mut Machine, find: impl Fn(&Self) -> Option<T>) -> Run<Option<T>> {
        machine.spend(self.0.reach / BINDINGS_PER_STEP)?;
        Ok(std::iter::successors(Some(self), |scope| scope.0.parent.as_ref()).find_map(find))
    }

    pub fn positional(&self, machine: &mut Machine, index: usize) -> Run<Option<Object>> {
        self.search(machine, |scope| scope.0.bindings.positional.get(index).cloned())
    }

    pub fn named(&self, machine: &mut Machine, name: &str) -> Run<Option<Object>> {
        self.search(machine, |scope| {
            scope.0.bindings.named.iter().rfind(|(other, _)| other == name).map(|(_, value)| value.clone())
        })
    }

    /// A function that `def` made. It runs in the scope that holds it, so it can call itself.
    pub fn function(&self, machine: &mut Machine, name: &str) -> Run<Option<Lambda>> {
        self.search(machine, |scope| {
            let (_, body) = scope.0.bindings.function.as_ref().filter(|(other, _)| other == name)?;
            Some(if let Lambda::Written(node, _) = body { Lambda::new(node, scope) } else { body.clone() })
        })
    }

    pub fn function_names(&self) -> impl Iterator<Item = &str> {
        let scopes = std::iter::successors(Some(self), |scope| scope.0.parent.as_ref());
        scopes.filter_map(|scope| scope.0.bindings.function.as_ref()).map(|(name, _)| name.as_str())
    }

    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }
}

/// An argument that is evaluated when, and as often as, its function likes.
#[derive(Clone)]
pub enum Lambda {
    Written(Arc<Node>, Scope),
    Fixed(Object),
}

impl Lambda {
    pub fn new(node: &Arc<Node>, scope: &Scope) -> Self {
        Self::Written(node.clone(), scope.clone())
    }

    /// Evaluates it with `$` left as it is.
    pub fn force(&self, machine: &mut Machine) -> Run<Object> {
        match self {
            Self::Written(node, scope) => machine.eval(node, scope),
            Self::Fixed(object) => Ok(object.clone()),
        }
    }

    pub fn apply(&self, machine: &mut Machine, bindings: Bindings) -> Run<Object> {
        let Self::Written(node, scope) = self else { return self.force(machine) };
        let scope = scope.with(machine, bindings)?;
        machine.eval(node, &scope)
    }

    pub fn call<const N: usize>(&self, machine: &mut Machine, arguments: [&Object; N]) -> Run<Object> {
        self.apply(machine, Vec::from(arguments.map(Object::clone)).into())
    }

    pub fn test(&self, machine: &mut Machine, item: &Object) -> Run<bool> {
        self.call(machine, [item])?.truth()
    }

    /// What an optional selector makes of an item: without one, the item.
    pub fn select(selector: Option<&Self>, machine: &mut Machine, item: &Object) -> Run<Object> {
        selector.map_or_else(|| Ok(item.clone()), |selector| selector.call(machine, [item]))
    }
}
