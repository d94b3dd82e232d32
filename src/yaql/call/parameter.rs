//! The types that a parameter may have. All but [`Object`] and [`Lambda`] look at their argument.

use std::rc::Rc;

use super::{Argument, Arguments, Refusal, Role, word};
use crate::base::value::{Number, Text};
use crate::yaql::machine::{Machine, Run, fail};
use crate::yaql::object::{Dict, Known, List, Moment, Object, Ordered, Regex, Set, Stream, Timespan};
use crate::yaql::scope::{Lambda, Scope};

/// A type of parameter.
pub trait Take: Sized {
    const ROLE: Role;

    /// Serves the next parameter. Gives nothing if the arguments do not fit it.
    fn take(machine: &mut Machine, arguments: &mut Arguments, default: Option<Self>) -> Run<Option<Self>>;
}

/// A type that one argument can have.
pub trait Single: Sized {
    const WANTED: &str;

    fn read(machine: &mut Machine, argument: &mut Argument) -> Run<Option<Self>>;
}

impl Arguments {
    fn refuse<T>(&mut self, wanted: &'static str, found: Object) -> Run<Option<T>> {
        self.refusals.push(Refusal { parameter: self.served - 1, wanted, found });
        Ok(None)
    }
}

impl<T: Single> Take for T {
    const ROLE: Role = Role::Required;

    fn take(machine: &mut Machine, arguments: &mut Arguments, default: Option<Self>) -> Run<Option<Self>> {
        let Some(argument) = arguments.next_single() else { return Ok(default) };
        match T::read(machine, argument)? {
            None => argument.value(machine).cloned().and_then(|found| arguments.refuse(T::WANTED, found)),
            taken => Ok(taken),
        }
    }
}

/// It may be left out, or be null where `T` cannot be.
impl<T: Single> Take for Option<T> {
    const ROLE: Role = Role::Optional;

    fn take(machine: &mut Machine, arguments: &mut Arguments, _: Option<Self>) -> Run<Option<Self>> {
        let Some(argument) = arguments.next_single() else { return Ok(Some(None)) };
        match T::read(machine, argument)? {
            None if !argument.value(machine)?.is_null()? => {
                argument.value(machine).cloned().and_then(|found| arguments.refuse(T::WANTED, found))
            }
            taken => Ok(Some(taken)),
        }
    }
}

impl<T: Single> Take for Vec<T> {
    const ROLE: Role = Role::Rest;

    fn take(machine: &mut Machine, arguments: &mut Arguments, _: Option<Self>) -> Run<Option<Self>> {
        let first = arguments.served;
        let mut taken = Self::new();
        for index in first..arguments.positional.len() {
            arguments.served = index + 1;
            let Some(argument) = &mut arguments.positional[index] else { return Ok(None) };
            match T::read(machine, argument)? {
                Some(value) => taken.push(value),
                None => return argument.value(machine).cloned().and_then(|found| arguments.refuse(T::WANTED, found)),
            }
        }
        arguments.served = first + 1;
        Ok(Some(taken))
    }
}

/// The `key => value` pairs, with neither side evaluated.
pub struct Pairs(pub Vec<(Lambda, Lambda)>);

impl Take for Pairs {
    const ROLE: Role = Role::Pairs;

    fn take(_: &mut Machine, arguments: &mut Arguments, _: Option<Self>) -> Run<Option<Self>> {
        arguments.served += 1;
        Ok(Some(Self(arguments.pairs.iter().map(|(key, value)| (key.clone(), value.lambda.clone())).collect())))
    }
}

/// The `name => value` pairs, evaluated.
pub struct Named(pub Vec<(Text, Object)>);

impl Take for Named {
    const ROLE: Role = Role::Pairs;

    fn take(machine: &mut Machine, arguments: &mut Arguments, _: Option<Self>) -> Run<Option<Self>> {
        arguments.served += 1;
        let named = arguments.pairs.iter_mut().map(|(key, value)| match word(key) {
            Some(name) => Ok((name.clone(), value.value(machine)?.clone())),
            None => fail("the name before `=>` must be a bare word"),
        });
        named.collect::<Run<_>>().map(|named| Some(Self(named)))
    }
}

/// The scope of the call.
impl Take for Scope {
    const ROLE: Role = Role::Hidden;

    fn take(_: &mut Machine, arguments: &mut Arguments, _: Option<Self>) -> Run<Option<Self>> {
        arguments.served += 1;
        Ok(Some(arguments.scope.clone()))
    }
}

impl Single for Lambda {
    const WANTED: &str = "an expression";

    fn read(_: &mut Machine, argument: &mut Argument) -> Run<Option<Self>> {
        Ok(Some(argument.lambda.clone()))
    }
}

impl Single for Object {
    const WANTED: &str = "a value";

    fn read(machine: &mut Machine, argument: &mut Argument) -> Run<Option<Self>> {
        argument.value(machine).cloned().map(Some)
    }
}

/// Any value, taken for its truth.
pub struct Truth(pub bool);

impl Single for Truth {
    const WANTED: &str = "a value";

    fn read(machine: &mut Machine, argument: &mut Argument) -> Run<Option<Self>> {
        argument.value(machine)?.truth().map(|truth| Some(Self(truth)))
    }
}

impl Single for Text {
    const WANTED: &str = "a string";

    fn read(machine: &mut Machine, argument: &mut Argument) -> Run<Option<Self>> {
        let Known::Str(text) = argument.value(machine)?.look()? else { return Ok(None) };
        machine.spend_bytes(text.len() as u64).map(|()| Some(text.clone()))
    }
}

/// A collection as yaql hands it to a function: a list or a set as it is, and any other as a lazy sequence.
pub struct Collection {
    pub whole: Known,
    pub items: Stream,
}

impl Collection {
    fn of(known: &Known) -> Option<Self> {
        let items = known.items()?;
        let stays = known.is_set() || matches!(known, Known::List(_));
        Some(Self { whole: if stays { known.clone() } else { Known::Stream(items.clone()) }, items })
    }
}

/// What Python calls an iterator. `values()` and the result of `orderBy` are none.
pub struct Lazy(pub Stream);

/// A set, or the keys or items of a map.
pub struct SetLike(pub Known);

macro_rules! single {
    ($($type:ty, $wanted:literal: $pattern:pat => $read:expr;)*) => {
        $(impl Single for $type {
            const WANTED: &str = $wanted;

            fn read(machine: &mut Machine, argument: &mut Argument) -> Run<Option<Self>> {
                Ok(Some(argument.value(machine)?.look()?).and_then(|known| match Some(known) {
                    Some($pattern) => $read,
                    _ => None,
                }))
            }
        })*
    };
}

single! {
    Known, "a value": known => Some(known.clone());
    bool, "a boolean": Known::Bool(truth) => Some(*truth);
    i64, "an integer": known => known.integer();
    Number, "a number": known => known.number();
    List, "a list": Known::List(list) => Some(list.clone());
    Dict, "a map": Known::Dict(dict) => Some(dict.clone());
    Set, "a set": Known::Set(set) => Some(set.clone());
    SetLike, "a set": known => known.is_set().then(|| SetLike(known.clone()));
    Lazy, "a lazy sequence": known @ (Known::Stream(_) | Known::Memo(_)) => known.items().map(Lazy);
    Stream, "a collection": known => known.items();
    Collection, "a collection": known => Collection::of(known);
    Rc<Ordered>, "the result of `orderBy`": Known::Ordered(ordered) => Some(ordered.clone());
    Rc<Regex>, "a regular expression": Known::Regex(regex) => Some(regex.clone());
    Moment, "a datetime": Known::Moment(moment) => Some(*moment);
    Timespan, "a timespan": Known::Timespan(timespan) => Some(*timespan);
}
