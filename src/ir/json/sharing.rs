//! Reads a large constant once, however many slots spell it out.
//!
//! A value that is passed down through hundreds of nested units is shared in memory, and written out in each. Without
//! this, reading it back would cost more time and memory than compiling it did.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::base::value::Value;
use crate::base::value::json::{Floats, tag_numbers};
use crate::ir::Expr;

/// Shorter text is read faster than it is looked up.
const SHORTEST: usize = 128;

thread_local! {
    /// By their text. Derived deserializers pass no context down, so this lies beside them while [`from_json`] runs.
    static CONSTANTS: RefCell<FxHashMap<Box<str>, Value>> = RefCell::default();
}

/// Reads JSON of any depth, which the caller must have checked.
pub fn from_json<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    let read = parse(&tag_numbers(text, Floats::Finite));
    CONSTANTS.take();
    read
}

fn parse<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    deserializer.disable_recursion_limit();
    let value = T::deserialize(&mut deserializer)?;
    deserializer.end().map(|()| value)
}

/// What an error says, without its place.
pub fn reason(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.trim_end_matches(&format!(" at line {} column {}", error.line(), error.column())).to_owned()
}

/// The whole expression of a slot. One with calls is never shared, as a call's address is its identity.
pub(super) struct Shared(pub Expr);

impl<'de> Deserialize<'de> for Shared {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = <&RawValue>::deserialize(deserializer)?.get();
        let is_large = text.len() >= SHORTEST;
        if is_large && let Some(known) = CONSTANTS.with_borrow(|constants| constants.get(text).cloned()) {
            return Ok(Self(Expr::Const(known)));
        }
        let expr = parse(text).map_err(|error| D::Error::custom(reason(&error)))?;
        if is_large && let Expr::Const(value) = &expr {
            CONSTANTS.with_borrow_mut(|constants| constants.insert(text.into(), value.clone()));
        }
        Ok(Self(expr))
    }
}

impl From<Shared> for Expr {
    fn from(Shared(expr): Shared) -> Self {
        expr
    }
}
