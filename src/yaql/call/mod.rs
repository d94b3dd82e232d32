//! The overloads of functions, and how arguments reach their parameters.
//!
//! An argument is evaluated once, when a parameter first needs its value.

mod parameter;

pub use parameter::{Collection, Lazy, Named, Pairs, SetLike, Take, Truth};

use super::machine::{Machine, Run};
use super::object::Object;
use super::scope::{Lambda, Scope};
use super::syntax::{Node, Operands};
use crate::base::diag::{Message, message};
use crate::base::value::Text;

/// One overload.
pub struct Function {
    pub form: Form,
    pub names: &'static [&'static str],
    pub parameters: &'static [Parameter],
    /// Gives nothing if an argument has the wrong type.
    pub body: fn(&mut Machine, &mut Arguments) -> Run<Option<Object>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// `f(x)`.
    Function,
    /// `x.f()`.
    Method,
    Both,
}

pub struct Parameter {
    /// In snake case. An expression writes it in camel case.
    pub name: &'static str,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Required,
    Optional,
    /// All further positional arguments. A parameter after it can only be named.
    Rest,
    /// All `key => value` pairs.
    Pairs,
    /// Not written in the call.
    Hidden,
}

/// Defines `FUNCTIONS`. A row is an overload: its form, its names, its parameters with their types and defaults, and
/// its result, which may be of any type that is [`Make`](super::object::Make).
macro_rules! functions {
    (|$machine:ident| $($form:ident $($name:literal)|+
        ($($parameter:ident: $type:ty $(= $default:expr)?),*) => $result:expr;)*) => {
        pub const FUNCTIONS: &[$crate::yaql::call::Function] = {
            use $crate::yaql::call::{Form, Function, Parameter, Take};
            &[$(Function {
                form: Form::$form,
                names: &[$($name),+],
                parameters: &[$(Parameter {
                    name: stringify!($parameter),
                    role: functions!(@role $type $(, $default)?),
                }),*],
                body: |$machine, _arguments| {
                    $(let taken = <$type as Take>::take($machine, _arguments, functions!(@default $($default)?))?;
                    let Some($parameter) = taken else { return Ok(None) };)*
                    let result = $result;
                    $machine.make(result).map(Some)
                },
            }),*]
        };
    };
    (@role $type:ty) => { <$type>::ROLE };
    (@role $type:ty, $default:expr) => { $crate::yaql::call::Role::Optional };
    (@default) => { None };
    (@default $default:expr) => { Some($default) };
}
pub(super) use functions;

/// `max_splits` as yaql spells it: `maxSplits`.
pub fn camel_case(name: &str) -> impl Iterator<Item = char> {
    let (first, rest) = name.split_at(name.chars().next().map_or(0, char::len_utf8));
    first.chars().chain(rest.split('_').enumerate().flat_map(|(word, letters)| {
        let capital =
            move |(at, letter): (_, char)| if word > 0 && at == 0 { letter.to_ascii_uppercase() } else { letter };
        letters.char_indices().map(capital)
    }))
}

impl Parameter {
    fn spelling(&self) -> impl Iterator<Item = char> {
        camel_case(self.name.trim_start_matches('_'))
    }

    fn is_single(&self) -> bool {
        matches!(self.role, Role::Required | Role::Optional)
    }
}

impl Function {
    /// How it is called, for a message.
    fn usage(&self, name: &str, as_method: bool) -> String {
        let written = self.parameters.iter().skip(as_method.into()).filter_map(|parameter| {
            let name = String::from_iter(parameter.spelling());
            match parameter.role {
                Role::Required => Some(name),
                Role::Optional => Some(format!("[{name}]")),
                Role::Rest => Some(format!("{name}…")),
                Role::Pairs => Some("key => value…".into()),
                Role::Hidden => None,
            }
        });
        format!("`{name}({})`", Vec::from_iter(written).join(", "))
    }
}

pub struct Argument {
    lambda: Lambda,
    value: Option<Object>,
}

impl Argument {
    fn new(lambda: Lambda) -> Self {
        Self { lambda, value: None }
    }

    fn value(&mut self, machine: &mut Machine) -> Run<&Object> {
        let value = self.value.take().map_or_else(|| self.lambda.force(machine), Ok)?;
        Ok(self.value.insert(value))
    }
}

/// An argument that a parameter did not accept.
struct Refusal {
    parameter: usize,
    wanted: &'static str,
    found: Object,
}

pub struct Arguments {
    pub scope: Scope,
    pub as_method: bool,
    positional: Vec<Option<Argument>>,
    pairs: Vec<(Lambda, Argument)>,
    /// Those of the overload that is being tried, and how many of them have been served.
    parameters: &'static [Parameter],
    served: usize,
    refusals: Vec<Refusal>,
}

impl Arguments {
    pub fn count(&self) -> usize {
        self.positional.len() + self.pairs.len()
    }

    pub fn written(receiver: Option<Object>, operands: &Operands, scope: &Scope) -> Self {
        let lambda = |node| Lambda::new(node, scope);
        let positional = operands.positional.iter().map(|node| node.as_ref().map(lambda));
        Self::new(scope, receiver, positional, operands.pairs.iter().map(|(key, value)| (lambda(key), lambda(value))))
    }

    pub fn new(
        scope: &Scope,
        receiver: Option<Object>,
        positional: impl Iterator<Item = Option<Lambda>>,
        pairs: impl Iterator<Item = (Lambda, Lambda)>,
    ) -> Self {
        let as_method = receiver.is_some();
        let positional = receiver.map(|receiver| Some(Lambda::Fixed(receiver))).into_iter().chain(positional);
        Self {
            scope: scope.clone(),
            as_method,
            positional: positional.map(|lambda| lambda.map(Argument::new)).collect(),
            pairs: pairs.map(|(key, value)| (key, Argument::new(value))).collect(),
            parameters: &[],
            served: 0,
            refusals: Vec::new(),
        }
    }

    fn by_position(&self, index: usize) -> bool {
        self.parameters[..index].iter().all(Parameter::is_single) && matches!(self.positional.get(index), Some(Some(_)))
    }

    fn by_name(&self, index: usize) -> Option<usize> {
        if self.has(Role::Pairs) {
            return None;
        }
        let names = |word: &Text| word.chars().eq(self.parameters[index].spelling());
        self.pairs.iter().rposition(|(key, _)| word(key).is_some_and(names))
    }

    fn has(&self, role: Role) -> bool {
        self.parameters.iter().any(|parameter| parameter.role == role)
    }

    /// Starts on an overload, and tells whether the number and the names of the arguments suit it.
    pub fn suit(&mut self, parameters: &'static [Parameter]) -> bool {
        (self.parameters, self.served) = (parameters, 0);
        let mut named = 0;
        for (index, parameter) in parameters.iter().enumerate().filter(|(_, parameter)| parameter.is_single()) {
            match (self.by_position(index), self.by_name(index)) {
                (true, Some(_)) => return false,
                (false, None) if parameter.role == Role::Required => return false,
                (_, place) => named += usize::from(place.is_some()),
            }
        }
        let room = parameters.iter().take_while(|parameter| parameter.is_single()).count();
        (self.positional.len() <= room || self.has(Role::Rest)) && (named == self.pairs.len() || self.has(Role::Pairs))
    }

    /// The argument for the next parameter, if one was given.
    fn next_single(&mut self) -> Option<&mut Argument> {
        let index = self.served;
        self.served += 1;
        if self.by_position(index) {
            return self.positional[index].as_mut();
        }
        self.by_name(index).map(|place| &mut self.pairs[place].1)
    }

    /// Says what the overloads that got furthest would have liked.
    pub fn complaint(&self, name: &str, overloads: &[&Function]) -> Run<Message> {
        let Some(last) = self.refusals.iter().max_by_key(|refusal| refusal.parameter) else {
            let usages = overloads.iter().map(|function| function.usage(name, self.as_method));
            let usages = alternatives(usages);
            return Ok(message!("these arguments do not suit {usages}"));
        };
        let furthest = self.refusals.iter().filter(|refusal| refusal.parameter == last.parameter);
        let wanted = alternatives(furthest.map(|refusal| refusal.wanted.into()));
        let verb = if self.as_method && last.parameter == 0 { "is a method of" } else { "needs" };
        let found = last.found.look()?;
        let (found, advice) = (found.described(), found.advice());
        Ok(message!("`{name}` {verb} {wanted}, not {found}{advice}"))
    }
}

fn alternatives(choices: impl Iterator<Item = String>) -> String {
    let mut choices = indexmap::IndexSet::<String>::from_iter(choices);
    let last = choices.pop().unwrap_or_default();
    if choices.is_empty() { last } else { format!("{} or {last}", Vec::from_iter(choices).join(", ")) }
}

/// The name that a pair's key gives to an argument.
fn word(key: &Lambda) -> Option<&Text> {
    match key {
        Lambda::Written(node, _) => match &**node {
            Node::Word(word) => Some(word),
            _ => None,
        },
        Lambda::Fixed(key) => key.as_text(),
    }
}
