//! JSON Pointers (RFC 6901) into an IR.

use std::fmt::Write;

use crate::base::value::{Text, Value};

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
    pub fn under<T>(&mut self, step: impl Step, work: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.0.len();
        self.0.push('/');
        step.spell(&mut self.0);
        let result = work(self);
        self.0.truncate(length);
        result
    }
}

/// A key or an index.
pub trait Step {
    fn spell(&self, pointer: &mut String);
}

impl Step for str {
    fn spell(&self, pointer: &mut String) {
        // Without an early exit the test runs on many bytes at once.
        if self.bytes().fold(false, |any, byte| any | matches!(byte, b'~' | b'/')) {
            pointer.push_str(&Pointer::escaped(self));
        } else {
            pointer.push_str(self);
        }
    }
}

impl Step for Text {
    fn spell(&self, pointer: &mut String) {
        self.as_str().spell(pointer);
    }
}

impl Step for Value {
    fn spell(&self, pointer: &mut String) {
        match self.as_str() {
            Some(text) => text.spell(pointer),
            None => self.to_string().spell(pointer),
        }
    }
}

impl Step for usize {
    fn spell(&self, pointer: &mut String) {
        write!(pointer, "{self}").expect("writing to a string does not fail");
    }
}

impl<S: Step + ?Sized> Step for &S {
    fn spell(&self, pointer: &mut String) {
        S::spell(self, pointer);
    }
}
