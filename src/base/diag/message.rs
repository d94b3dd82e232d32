//! The words of a diagnostic, which know which of their parts are values, so that a secret can be taken out of them.
//!
//! It fails safe. Text that was put together in any other way than by [`message!`] may hold anything, and so nothing
//! of it is shown where it concerns a secret.

use crate::base::value::{Text, Value};

/// What stands for a value that derives from a secret.
const MASK: &str = "`***`";
const NOT_SHOWN: &str = "the reason is not shown, as it may hold a secret";

/// A sentence, or a part of one. It is not `Display`, so that it cannot pass for the own words of another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    text: Box<str>,
    masked: Masked,
}

/// What a message comes to without its values.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Masked {
    Unchanged,
    As(Box<str>),
    /// Nobody has said where its values are.
    Nothing,
}

/// The two ways to write a message.
#[derive(Clone, Copy)]
pub enum Form {
    Whole,
    Masked,
}

impl Form {
    /// A value as `write` has it, or its mask.
    pub fn value(self, write: impl FnOnce() -> String) -> String {
        match self {
            Self::Whole => write(),
            Self::Masked => MASK.to_owned(),
        }
    }
}

/// Words a [`Message`] as `format!` does, where each positional argument is a value and all else is public.
///
/// `message!("the {what} has no key {}", step)` puts `step` in backticks, or masks it. What it captures by name, as
/// `what`, is always shown: that is for toscac's own words and for what a template declares. A name that a call has
/// computed is a value. An argument may be a further message, and is evaluated once for each [`Form`].
macro_rules! message {
    ($words:literal) => {
        $crate::base::diag::Message::public(format!($words))
    };
    ($words:literal, $($value:expr),+ $(,)?) => {
        $crate::base::diag::Message::worded(|form| {
            format!($words, $($crate::base::diag::Part::written(&$value, form)),+)
        })
    };
}
pub(crate) use message;

impl Message {
    /// Text that is known to hold no value.
    pub fn public(text: impl Into<Box<str>>) -> Self {
        Self { text: text.into(), masked: Masked::Unchanged }
    }

    /// What [`message!`] expands to.
    pub fn worded(write: impl Fn(Form) -> String) -> Self {
        let (text, masked) = (write(Form::Whole), write(Form::Masked));
        if text == masked { Self::public(text) } else { Self { text: text.into(), masked: Masked::As(masked.into()) } }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_public(&self) -> bool {
        self.masked == Masked::Unchanged
    }

    /// The message without its values.
    pub fn masked(&self) -> Self {
        Self::public(self.written(Form::Masked))
    }
}

impl From<&'static str> for Message {
    fn from(words: &'static str) -> Self {
        Self::public(words)
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { text: text.into(), masked: Masked::Nothing }
    }
}

impl From<Message> for String {
    fn from(message: Message) -> Self {
        message.text.into()
    }
}

/// What may be a positional argument of [`message!`].
pub trait Part {
    fn written(&self, form: Form) -> String;
}

impl Part for Message {
    fn written(&self, form: Form) -> String {
        match (form, &self.masked) {
            (Form::Whole, _) | (Form::Masked, Masked::Unchanged) => self.text.to_string(),
            (Form::Masked, Masked::As(text)) => text.to_string(),
            (Form::Masked, Masked::Nothing) => NOT_SHOWN.to_owned(),
        }
    }
}

impl Part for Value {
    fn written(&self, form: Form) -> String {
        form.value(|| self.quoted())
    }
}

impl Part for str {
    fn written(&self, form: Form) -> String {
        form.value(|| format!("`{self}`"))
    }
}

impl Part for String {
    fn written(&self, form: Form) -> String {
        self.as_str().written(form)
    }
}

impl Part for Text {
    fn written(&self, form: Form) -> String {
        self.as_str().written(form)
    }
}

/// A number stands without backticks.
impl Part for usize {
    fn written(&self, form: Form) -> String {
        form.value(|| self.to_string())
    }
}

impl<T: Part + ?Sized> Part for &T {
    fn written(&self, form: Form) -> String {
        T::written(self, form)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn forms(message: &Message) -> [String; 2] {
        [Form::Whole, Form::Masked].map(|form| message.written(form))
    }

    #[test]
    fn only_values_are_masked_whatever_they_hold() {
        let what = "`ports`";
        let message = message!("{what} has no key {}", "a`b");
        assert_eq!(forms(&message), ["`ports` has no key `a`b`", "`ports` has no key `***`"]);
    }

    #[test]
    fn a_message_within_another_keeps_its_values_apart() {
        let message = message!("it fails: {}", message!("{} is odd", Value::Int(7)));
        assert_eq!(forms(&message), ["it fails: `7` is odd", "it fails: `***` is odd"]);
    }

    #[test]
    fn nothing_shows_of_text_that_was_not_worded_as_a_message() {
        let message = message!("it fails: {}", Message::from("7 is odd".to_owned()));
        assert_eq!(forms(&message), ["it fails: 7 is odd".to_owned(), format!("it fails: {NOT_SHOWN}")]);
    }
}
