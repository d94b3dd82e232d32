//! Turns what a function computed into an object, and pays for it.

use std::rc::Rc;

use super::{Dict, Entries, Key, Known, List, Members, Memo, Object, Set, Stream};
use crate::base::value::{Number, Text, Value};
use crate::yaql::machine::{Machine, Run};
use crate::yaql::object::{Moment, Ordered, Regex, Timespan};
use crate::yaql::scope::Scope;

pub trait Make {
    fn make(self, machine: &mut Machine) -> Run<Object>;
}

/// What becomes Python's `list` or `dict`. Without it, items become a tuple and entries a frozen map.
pub struct Mutable<T>(pub T);

impl Machine<'_> {
    pub fn make(&mut self, computed: impl Make) -> Run<Object> {
        computed.make(self)
    }

    /// Collects items, and stops as soon as they are too many.
    pub fn gather<T: Make>(&mut self, items: impl IntoIterator<Item = T>) -> Run<Vec<Object>> {
        items.into_iter().map(|item| self.spend(1).and_then(|()| item.make(self))).collect()
    }
}

macro_rules! make {
    (|$machine:ident| $($from:ty => |$it:ident| $object:expr,)*) => {
        $(impl Make for $from {
            fn make(self, $machine: &mut Machine) -> Run<Object> {
                let $it = self;
                Ok($object)
            }
        })*
    };
}

make! { |_machine|
    Object => |it| it,
    Known => |it| it.into(),
    Key => |it| it.object().clone(),
    bool => |it| Known::Bool(it).into(),
    i64 => |it| Known::Int(it).into(),
    usize => |it| Known::Int(it as i64).into(),
    f64 => |it| Known::Float(it).into(),
    Number => |it| Object::from(&it.into()),
    Value => |it| Object::from(&it),
    Text => |it| Known::Str(it).into(),
    List => |it| Known::List(it).into(),
    Stream => |it| Known::Stream(it).into(),
    Memo => |it| Known::Memo(Rc::new(it)).into(),
    Ordered => |it| Known::Ordered(Rc::new(it)).into(),
    Rc<Regex> => |it| Known::Regex(it).into(),
    Moment => |it| Known::Moment(it).into(),
    Timespan => |it| Known::Timespan(it).into(),
    Scope => |it| Known::Scope(it).into(),
}

make! { |machine|
    &str => |it| {
        machine.allow(it.len() as u64)?;
        machine.spend_bytes(it.len() as u64)?;
        Known::Str(it.into()).into()
    },
    String => |it| it.as_str().make(machine)?,
    Vec<Object> => |it| Known::List(List::new(machine, it, false)?).into(),
    Mutable<Vec<Object>> => |it| Known::List(List::new(machine, it.0, true)?).into(),
    Entries => |it| Known::Dict(Dict::new(machine, it, false)?).into(),
    Mutable<Entries> => |it| Known::Dict(Dict::new(machine, it.0, true)?).into(),
    Members => |it| Known::Set(Set::new(machine, it)?).into(),
}

impl<T: Make> Make for Option<T> {
    fn make(self, machine: &mut Machine) -> Run<Object> {
        self.map_or(Ok(Object::NULL), |computed| computed.make(machine))
    }
}
