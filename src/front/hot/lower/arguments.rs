//! Checks the outer form of a call's argument, as far as it is written out.

use super::Lowering;
use crate::base::diag::{Code, Diagnostic, did_you_mean, listed, message, nearest};
use crate::base::source::Span;
use crate::base::value::Value;
use crate::front::hot::functions::{Function, Meaning};
use crate::front::hot::{Version, reading};
use crate::functions::heat::{Form, Keys};
use crate::ir::Op;
use crate::syntax::yaml::{Node, Shape, Typing};

type Checked = Result<(), Box<Diagnostic>>;

impl Lowering<'_, '_> {
    pub(super) fn check_argument(&mut self, function: &Function, argument: Node<'_>) -> Checked {
        let is_call = self.is_call(argument);
        let refuse = |wanted: &str| {
            let found = if is_call { "a call" } else { argument.described() };
            bad(function, argument.span(), format!("`{}` takes {wanted}, but this is {found}", function.name))
        };
        match (function.form, argument.shape()) {
            (Form::Any, _) => Ok(()),
            (Form::Name | Form::ListOrCall(..), _) if is_call => Ok(()),
            (Form::Name, Shape::Scalar) if !argument.is_null() => Ok(()),
            (Form::Name, _) => Err(refuse("one name or call")),
            (Form::Word(words), _) => check_word(function, words, argument),
            (Form::List(least, most) | Form::ListOrCall(least, most), Shape::List) => {
                self.check_length(function, argument, least, most)
            }
            (Form::List(..), _) => Err(refuse("a list that is written out")),
            (Form::ListOrCall(..), _) => Err(refuse("a list")),
            (Form::Map(keys), Shape::Map) if !is_call => self.check_keys(function, keys, argument),
            (Form::Map(_), _) => Err(refuse("a map that is written out")),
        }
    }

    fn check_length(&self, function: &Function, list: Node<'_>, least: usize, most: usize) -> Checked {
        let wanted = match list.len() {
            length if (least..=most).contains(&length) => return Ok(()),
            _ if least == most => least.to_string(),
            length if length < least => format!("at least {least}"),
            _ => format!("at most {most}"),
        };
        let message = format!("`{}` takes {wanted} arguments, but has {}", function.name, list.len());
        let error = bad(function, list.span(), message);
        if matches!(function.meaning, Meaning::Op(Op::If)) && list.len() == 2 {
            let help = format!("add the value for a false condition; it is optional from {}", Version::Wallaby.date());
            return Err(Box::new(error.help(help)));
        }
        Err(error)
    }

    fn check_keys(&mut self, function: &Function, keys: Keys, map: Node<'_>) -> Checked {
        let known = || keys.required.iter().chain(keys.optional);
        let missing = || keys.required.iter().filter(|name| map.get(name).is_none());
        for (key, value) in map.entries() {
            let name = reading::name(key);
            if known().any(|known| *known == name) {
                self.check_entry(function, &name, value)?;
                continue;
            }
            let error = bad(function, key.span(), format!("`{}` takes no key `{name}`", function.name))
                .help(format!("its keys are {}", listed(known())))
                .help_if(did_you_mean(&name, known()));
            if keys.closed || nearest(&name, missing()).is_some() {
                return Err(Box::new(error));
            }
            let message = message!("{}, so Heat ignores it", error.message);
            self.found.push(Diagnostic::warning(error.code, error.span, message).help_if(error.help));
        }
        match missing().next() {
            Some(name) => Err(bad(function, map.span(), format!("`{}` needs `{name}`", function.name))),
            None => Ok(()),
        }
    }

    fn check_entry(&self, function: &Function, key: &str, value: Node<'_>) -> Checked {
        let scalar = value.scalar(Typing::Heat);
        let wanted = match key {
            "params" | "for_each" if value.shape() != Shape::Map => "a map",
            "permutations" if !matches!(scalar, Value::Bool(_)) => "`true` or `false`",
            "expression" if !matches!(scalar, Value::Str(_)) && !self.is_call(value) => "a string",
            _ => return Ok(()),
        };
        Err(bad(function, value.span(), format!("`{key}` must be {wanted}, but this is {}", value.described())))
    }
}

fn check_word(function: &Function, words: &[&str], argument: Node<'_>) -> Checked {
    let written = reading::word(argument);
    if words.contains(&written) {
        return Ok(());
    }
    let error = bad(function, argument.span(), format!("`{}` takes one of {}", function.name, listed(words)));
    Err(Box::new(error.help_if(did_you_mean(written, words))))
}

fn bad(function: &Function, at: Span, message: String) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(Code::BadArgument, at, message).help(function.how_to_call()))
}
