//! JSON Pointers (RFC 6901) into an IR.

use std::fmt::{Display, Write};

/// The pointer to where a walk has got. Keys stand in it as they are, so it may hold any character.
#[derive(Default)]
pub struct Pointer(String);

impl Pointer {
    /// `start` is a pointer already.
    pub fn new(start: &str) -> Self {
        Self(start.to_owned())
    }

    /// A key as a pointer spells it.
    pub fn escaped(key: &str) -> String {
        key.replace('~', "~0").replace('/', "~1")
    }

    /// The key that a step spells.
    pub fn unescaped(step: &str) -> String {
        step.replace("~1", "/").replace("~0", "~")
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Runs `work` one step further down.
    pub fn under<T>(&mut self, step: impl Display, work: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.0.len();
        self.push(&step);
        let result = work(self);
        self.0.truncate(length);
        result
    }

    fn push(&mut self, step: &dyn Display) {
        let start = self.0.len() + 1;
        self.0.push('/');
        write!(self.0, "{step}").expect("writing to a string does not fail");
        if self.0.as_bytes()[start..].iter().any(|byte| matches!(byte, b'~' | b'/')) {
            let key = self.0.split_off(start);
            self.0.push_str(&Self::escaped(&key));
        }
    }
}
