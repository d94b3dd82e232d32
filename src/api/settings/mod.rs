//! What a setting is: a flag, perhaps a key of `toscac.toml`, a way of merging, and a method of [`Options`].
//!
//! Each is declared once, in `table.rs`. The command line and the reader of `toscac.toml` go by [`SETTINGS`].

mod merge;
mod table;

use std::path::PathBuf;

pub use table::{SETTINGS, Values};

use super::{Options, Source};

pub struct Setting {
    pub flag: Flag,
    /// Nothing for what `toscac.toml` may not decide. A switch that has a key also has a flag `--no-…`.
    pub key: Option<&'static str>,
    pub form: Form,
    /// Whether it keeps all the values that it is given, and not only the last.
    pub is_repeatable: bool,
}

pub struct Flag {
    pub topic: Topic,
    pub long: &'static str,
    pub short: Option<char>,
    /// What `--help` calls the value. A switch has none.
    pub value_name: &'static str,
    pub help: &'static str,
}

/// A command takes all the flags of a topic, or none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Inputs,
    Checks,
    Limits,
    Sources,
    Facts,
}

/// How one value of a setting is written, and how it is put into options.
#[derive(Clone, Copy)]
pub enum Form {
    Switch(Put<bool>),
    Text(Put<String>),
    /// The name of a diagnostic's code.
    Code(Put<String>),
    /// One of [`DIALECTS`](crate::base::versions::tosca::DIALECTS).
    Dialect(Put<String>),
    /// As a flag's value, `-` is standard input.
    File(Put<Source>),
    Folder(Put<PathBuf>),
    /// `NAME=VALUE`. In `toscac.toml`, this and the forms below are the entries of a table.
    Input(Put<(String, String)>),
    /// `NAME=N`, with the name of a limit.
    Limit(Put<(String, u64)>),
    /// `NAME=DIR`.
    NameAndFolder(Put<(String, PathBuf)>),
    /// `NAME=FILE`, or a name alone, whose entry in `toscac.toml` is `true`.
    NameAndMaybeFile(Put<(String, Option<Source>)>),
}

pub type Put<T> = fn(&mut Options, T);

impl Topic {
    const fn flag(self, long: &'static str, value_name: &'static str, help: &'static str) -> Flag {
        Flag { topic: self, long, short: None, value_name, help }
    }

    const fn switch(self, long: &'static str, help: &'static str) -> Flag {
        self.flag(long, "", help)
    }
}

impl Flag {
    const fn short(self, letter: char) -> Self {
        Self { short: Some(letter), ..self }
    }
}

/// Makes [`SETTINGS`], [`Values`] with its merging, and the methods of [`Options`] from one declaration a setting.
///
/// `merge` names a function of `merge.rs`. After `unless` stand the settings that take an item out of a lower layer's
/// list by naming it too.
macro_rules! settings {
    ($($field:ident: $holder:ty {
        flag: $flag:expr,
        key: $key:expr,
        form: $form:ident,
        merge: $merge:ident $(unless $($rival:ident)|+)?,
        $($(#[$doc:meta])+ fn $method:ident($($parameter:ident: $type:ty),+) => $value:expr;)+
    })*) => {
        /// In the order of `--help`.
        pub const SETTINGS: &[Setting] = &[$(Setting {
            flag: $flag,
            key: $key,
            form: Form::$form(|options, value| options.settings.$field.put(value)),
            is_repeatable: <$holder>::KEEPS_ALL,
        }),*];

        /// What one layer says of each setting: the flags, the top of `toscac.toml`, or one of its entries.
        #[derive(Clone, Default)]
        pub struct Values {
            $(pub $field: $holder,)*
        }

        impl Values {
            pub fn over(&self, mut lower: Self) -> Self {
                $($($(lower.$field.retain(|item| !self.$rival.contains(item));)+)?)*
                Self { $($field: merge::$merge(self.$field.clone(), lower.$field),)* }
            }
        }

        impl Options {
            $($($(#[$doc])+
            pub fn $method(mut self, $($parameter: $type),+) -> Self {
                self.settings.$field.put($value);
                self
            })+)*
        }
    };
}
use settings;
