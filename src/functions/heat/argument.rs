//! A part of a function's arguments that knows where it lies, so that a fault can point at it.
//!
//! The typed accessors fail on what cannot fit, and give `None` for an unknown that can.

use crate::base::diag::{Message, Problem, did_you_mean, listed, message};
use crate::base::value::{Kind, Map, Text, Value, python};

static ABSENT: Value = Value::Null;

#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub value: &'a Value,
    function: &'static str,
    /// What holds it, and at which position.
    holder: Option<(&'a Argument<'a>, usize)>,
}

impl<'a> Argument<'a> {
    /// The list of all arguments.
    pub fn root(function: &'static str, value: &'a Value) -> Self {
        Self { value, function, holder: None }
    }

    fn part(&'a self, position: usize, value: &'a Value) -> Self {
        Self { value, function: self.function, holder: Some((self, position)) }
    }

    /// Null, if there is no such item.
    pub fn item(&'a self, index: usize) -> Self {
        self.part(index, self.value.as_list().and_then(|items| items.get(index)).unwrap_or(&ABSENT))
    }

    pub fn items(&'a self) -> impl Iterator<Item = Self> {
        self.value.as_list().unwrap_or_default().iter().enumerate().map(|(index, item)| self.part(index, item))
    }

    pub fn entries(&'a self) -> impl Iterator<Item = (&'a Value, Self)> {
        let entries = self.value.as_map().into_iter().flat_map(|map| map.iter());
        entries.enumerate().map(|(position, (key, value))| (key, self.part(position, value)))
    }

    pub fn field(&'a self, name: &str) -> Option<Self> {
        let (position, _, value) = self.value.as_map()?.get_full(name)?;
        Some(self.part(position, value))
    }

    pub fn required(&'a self, name: &'static str) -> Result<Self, Problem> {
        self.field(name).ok_or_else(|| self.fault(message!("needs the key `{name}`")))
    }

    /// The items of a list that has one for each role.
    pub fn exactly<const N: usize>(&'a self, roles: [&str; N]) -> Result<[Self; N], Problem> {
        if self.value.as_list().is_some_and(|items| items.len() == N) {
            Ok(std::array::from_fn(|index| self.item(index)))
        } else {
            Err(self.misshapen(&roles.join(", ")))
        }
    }

    pub fn only(&'a self) -> Result<Self, Problem> {
        match self.value.as_list() {
            Some([_]) => Ok(self.item(0)),
            _ => Err(self.fault("takes one argument, not a list")),
        }
    }

    /// The list of arguments of a function that needs several. A lone argument stands for that list, and a call may
    /// have computed it.
    pub fn spread(&'a self) -> Self {
        if let Some([_]) = self.value.as_list() { self.item(0) } else { *self }
    }

    pub fn misshapen(&self, roles: &str) -> Problem {
        self.fault(message!("takes a list of the form [{roles}]"))
    }

    /// Refuses a map that has any other key.
    pub fn allow_keys(&'a self, known: &[&str]) -> Result<(), Problem> {
        match self.entries().find(|(key, _)| !key.as_str().is_some_and(|key| known.contains(&key))) {
            Some((key, entry)) => {
                let all = listed(known);
                let help = did_you_mean(&python::str(key), known).map_or_else(|| message!("use {all}"), Message::from);
                Err(entry.key_fault(message!("has no key {}", key)).help(help))
            }
            None => Ok(()),
        }
    }

    /// Refuses a value of any other kind. The first kind is the one that a message asks for.
    pub fn expect(&self, kinds: &[Kind], role: &str) -> Result<(), Problem> {
        let found = self.value.kind();
        if found == Kind::Any || kinds.contains(&found) {
            return Ok(());
        }
        Err(self.unfit(kinds.first().copied().unwrap_or_default().described(), role))
    }

    pub fn unfit(&self, wanted: &str, role: &str) -> Problem {
        let kind = self.value.kind().described();
        self.fault(match self.value {
            Value::Null | Value::Unknown(_) | Value::Invalid => message!("needs {wanted} as {role}, not {kind}"),
            value => message!("needs {wanted} as {role}, but {} is {kind}", value),
        })
    }

    pub fn text(&self, role: &str) -> Result<Option<&'a Text>, Problem> {
        self.expect(&[Kind::String], role).map(|()| self.value.as_text())
    }

    pub fn list(&self, role: &str) -> Result<Option<&'a [Value]>, Problem> {
        self.expect(&[Kind::List], role).map(|()| self.value.as_list())
    }

    pub fn map(&self, role: &str) -> Result<Option<&'a Map>, Problem> {
        self.expect(&[Kind::Map], role).map(|()| self.value.as_map())
    }

    /// What Python's `int` makes of it.
    pub fn integer(&self, role: &str) -> Result<Option<i64>, Problem> {
        match python::int(self.value) {
            None if !self.value.is_opaque() || self.is_collection() => Err(self.unfit("an integer", role)),
            number => Ok(number),
        }
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.value.kind(), Kind::List | Kind::Map)
    }

    /// A fault here. The complaint completes a sentence that starts with the function's name.
    pub fn fault(&self, complaint: impl Into<Message>) -> Problem {
        let (name, complaint): (_, Message) = (self.function, complaint.into());
        let mut problem = Problem::argument(message!("`{name}` {}", complaint));
        let mut place = self.holder;
        while let Some((holder, position)) = place {
            problem = match holder.value.as_map().and_then(|map| map.get_index(position)) {
                Some((key, _)) => problem.under(key.clone()),
                None => problem.at_index(position),
            };
            place = holder.holder;
        }
        problem
    }

    /// A fault in the key that it stands under.
    pub fn key_fault(&self, complaint: impl Into<Message>) -> Problem {
        Problem { on_key: true, ..self.fault(complaint) }
    }
}
