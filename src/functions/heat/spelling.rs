//! How a template calls a function: by which name, in which versions, and with an argument of which form.

use crate::base::diag::{Message, message};
use crate::base::versions::hot::Version;

/// Any number of items.
pub const MANY: usize = usize::MAX;

/// What Heat asks of an argument before it evaluates anything.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    Any,
    /// A name, or a call that gives one.
    Name,
    /// One of these words.
    Word(&'static [&'static str]),
    /// A list that is written out, with at least and at most so many items.
    List(usize, usize),
    /// Such a list, or a call that gives one.
    ListOrCall(usize, usize),
    /// A map that is written out.
    Map(Keys),
}

#[derive(Clone, Copy, Debug)]
pub struct Keys {
    pub required: &'static [&'static str],
    pub optional: &'static [&'static str],
    /// Whether Heat refuses any other key, rather than ignoring it.
    pub closed: bool,
}

/// A name in a range of versions. The front end adds what it means, which a pure function need not say of itself.
#[derive(Debug)]
pub struct Spelling<Meaning = ()> {
    pub name: &'static str,
    pub meaning: Meaning,
    pub form: Form,
    /// How its argument is written.
    pub usage: &'static str,
    pub since: Version,
    pub until: Version,
    pub in_values: bool,
    /// The first version in which a condition may call it.
    pub in_conditions: Option<Version>,
    /// What to write once it is removed.
    pub successor: Option<&'static str>,
}

/// One for the values of every version.
pub const fn spelling(name: &'static str, form: Form, usage: &'static str) -> Spelling {
    let (since, until) = (Version::Icehouse, Version::LATEST);
    Spelling { name, meaning: (), form, usage, since, until, in_values: true, in_conditions: None, successor: None }
}

impl Spelling {
    pub const fn since(self, since: Version) -> Self {
        Self { since, ..self }
    }

    pub const fn until(self, until: Version) -> Self {
        Self { until, ..self }
    }

    pub const fn in_conditions(self, since: Version) -> Self {
        Self { in_conditions: Some(since), ..self }
    }

    pub const fn only_in_conditions(self) -> Self {
        Self { in_values: false, ..self.since(Version::Newton).in_conditions(Version::Newton) }
    }

    /// For the functions that the first version took over from CloudFormation.
    pub const fn replaced_by(self, successor: &'static str) -> Self {
        Self { successor: Some(successor), ..self.until(Version::Icehouse) }
    }

    pub fn means<Meaning>(&self, meaning: impl Into<Meaning>) -> Spelling<Meaning> {
        let &Self { name, meaning: (), form, usage, since, until, in_values, in_conditions, successor } = self;
        Spelling { name, meaning: meaning.into(), form, usage, since, until, in_values, in_conditions, successor }
    }
}

impl<Meaning> Spelling<Meaning> {
    /// The help line that shows a call.
    pub fn how_to_call(&self) -> Message {
        let Self { name, usage, .. } = self;
        message!("write `{name}: {usage}`")
    }
}
