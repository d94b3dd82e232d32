//! Runs serde_json over text of any depth, which the caller must have checked.

use std::cell::RefCell;

use serde::de::{DeserializeOwned, IgnoredAny};

use super::repeats::Condensed;
use crate::base::value::Value;
use crate::base::value::json::{Floats, tag_numbers};

thread_local! {
    /// Derived deserializers pass no context down, so these lie beside them while a condensed text is read.
    static CONSTANTS: RefCell<Vec<Value>> = const { RefCell::new(Vec::new()) };
}

pub fn from_json<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    parse(&tag_numbers(text, Floats::Finite)).map_err(|error| {
        // Tags move what follows them, so a fault of syntax is placed in the text as it is.
        let untagged = if error.is_data() { None } else { parse::<IgnoredAny>(text).err() };
        untagged.filter(|other| reason(other) == reason(&error)).unwrap_or(error)
    })
}

fn parse<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    deserializer.disable_recursion_limit();
    let value = T::deserialize(&mut deserializer)?;
    deserializer.end().map(|()| value)
}

impl Condensed {
    /// Nothing after a fault, whose place only the [restored](Self::restored) text can tell.
    pub fn parse<T: DeserializeOwned>(&self) -> Option<T> {
        let keep = |text: &String| {
            let value = from_json::<Value>(text).ok()?;
            CONSTANTS.with_borrow_mut(|constants| constants.push(value));
            Some(())
        };
        let read = self.constants.iter().try_for_each(keep).and_then(|()| from_json(&self.text).ok());
        CONSTANTS.take();
        read
    }
}

/// The constant that a condensed text refers to.
pub(super) fn constant(number: usize) -> Option<Value> {
    CONSTANTS.with_borrow(|constants| constants.get(number).cloned())
}

/// What an error says, without its place.
pub fn reason(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.trim_end_matches(&format!(" at line {} column {}", error.line(), error.column())).to_owned()
}
