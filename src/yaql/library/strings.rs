//! Strings. As in Python, a position counts characters.

use std::ops::Range;

use indexmap::IndexSet;

use super::{at_most, bound};
use crate::base::diag::message;
use crate::base::value::{Number, Text, Value, python};
use crate::yaql::call::{Named, Truth, functions};
use crate::yaql::machine::{Machine, Run, fail};
use crate::yaql::object::{Dict, Known, Mutable, Object, Stream};

functions! { |machine|
    Function "str" (value: Object) => value.text(machine)?;
    Both "len" (string: Text) => string.chars().count();
    Function "isString" (arg: Known) => matches!(arg, Known::Str(_));
    Function "hex" (num: Number) => match num {
        Number::Int(number) => format!("{}{:#x}", if number < 0 { "-" } else { "" }, number.unsigned_abs()),
        Number::Float(_) => fail("`hex` needs an integer, not a float")?,
    };
    Function "characters" (flags: Vec<Truth>, named: Named) => characters(machine, &flags, &named)?;
    Function "concat" (args: Vec<Text>) => join(machine, &Stream::of(args), "")?;
    Method "join" (sequence: Stream, separator: Text) => join(machine, &sequence, &separator)?;
    Method "join" (separator: Text, sequence: Stream) => join(machine, &sequence, &separator)?;

    Method "toUpper" (string: Text) => string.to_uppercase();
    Method "toLower" (string: Text) => string.to_lowercase();
    Method "toCharArray" (string: Text) => machine.gather(string.chars().map(String::from))?;
    Method "split" (string: Text, separator: Option<Text>, max_splits: i64 = -1) =>
        Mutable(split(machine, &string, separator.as_deref(), max_splits, Side::Left)?);
    Method "rightSplit" (string: Text, separator: Option<Text>, max_splits: i64 = -1) =>
        Mutable(split(machine, &string, separator.as_deref(), max_splits, Side::Right)?);
    Method "trim" (string: Text, chars: Option<Text>) => string.trim_matches(among(chars));
    Method "trimLeft" (string: Text, chars: Option<Text>) => string.trim_start_matches(among(chars));
    Method "trimRight" (string: Text, chars: Option<Text>) => string.trim_end_matches(among(chars));
    Both "norm" (string: Option<Text>, chars: Option<Text>) =>
        string.as_ref().map(|string| string.trim_matches(among(chars))).filter(|rest| !rest.is_empty());
    Both "isEmpty" (string: Option<Text>, trim: bool = true, chars: Option<Text>) =>
        string.is_none_or(|string| string.is_empty() || (trim && string.chars().all(among(chars))));
    Method "replace" (string: Text, old: Text, new: Text, count: i64 = -1) =>
        replace(machine, &string, &old, &new, count)?;
    Method "replace" (string: Text, replacements: Dict, count: i64 = -1) =>
        replace_each(machine, &string, &replacements, count)?;
    Method "substring" (string: Text, start: i64, length: i64 = -1) => substring(&string, start, length);

    Method "startsWith" (string: Text, prefixes: Vec<Text>) => prefixes.iter().any(|part| string.starts_with(&**part));
    Method "endsWith" (string: Text, suffixes: Vec<Text>) => suffixes.iter().any(|part| string.ends_with(&**part));
    Method "indexOf" (string: Text, sub: Text, start: i64 = 0, length: Option<i64>) =>
        find(&string, &sub, start, length, Side::Left);
    Method "lastIndexOf" (string: Text, sub: Text, start: i64 = 0, length: Option<i64>) =>
        find(&string, &sub, start, length, Side::Right);
}

/// Where a search starts.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
}

/// The test for one of these characters, or without them for a blank.
fn among(characters: Option<Text>) -> impl Fn(char) -> bool {
    let listed = characters.map(|characters| rustc_hash::FxHashSet::from_iter(characters.chars()));
    move |character| listed.as_ref().map_or_else(|| python::is_space(character), |listed| listed.contains(&character))
}

fn join(machine: &mut Machine, items: &Stream, separator: &str) -> Run<String> {
    let (mut joined, mut gap) = (String::new(), "");
    while let Some(item) = items.next(machine)? {
        let text = item.text(machine)?;
        machine.append(&mut joined, std::mem::replace(&mut gap, separator))?;
        machine.append(&mut joined, &text)?;
    }
    Ok(joined)
}

fn split(machine: &mut Machine, text: &str, separator: Option<&str>, splits: i64, side: Side) -> Run<Vec<Object>> {
    let pieces = at_most(splits).saturating_add(1);
    let mut pieces = match (separator, side) {
        (Some(""), _) => fail("the separator is empty; `.toCharArray()` splits a string into its characters"),
        (Some(separator), Side::Left) => machine.gather(text.splitn(pieces, separator)),
        (Some(separator), Side::Right) => machine.gather(text.rsplitn(pieces, separator)),
        (None, _) => machine.gather(words(text, at_most(splits), side)),
    }?;
    if side == Side::Right {
        pieces.reverse();
    }
    Ok(pieces)
}

/// The words from one side. After so many splits the rest is one piece, with the blanks at its far end.
fn words(mut rest: &str, mut splits: usize, side: Side) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (text, parts) = match side {
            Side::Left => {
                let text = rest.trim_start_matches(python::is_space);
                (text, text.split_once(python::is_space))
            }
            Side::Right => {
                let text = rest.trim_end_matches(python::is_space);
                (text, text.rsplit_once(python::is_space).map(|(before, word)| (word, before)))
            }
        };
        let word;
        (word, rest) = parts.filter(|_| splits > 0).unwrap_or((text, ""));
        splits = splits.saturating_sub(1);
        Some(word).filter(|word| !word.is_empty())
    })
}

fn replace(machine: &mut Machine, text: &str, old: &str, new: &str, count: i64) -> Run<String> {
    let count = text.matches(old).take(at_most(count)).count();
    machine.spend(count / 4)?;
    machine.allow((text.len() - count * old.len()).saturating_add(count.saturating_mul(new.len())) as u64)?;
    Ok(text.replacen(old, new, count))
}

fn replace_each(machine: &mut Machine, text: &str, replacements: &Dict, count: i64) -> Run<String> {
    replacements.iter().try_fold(text.to_owned(), |text, (old, new)| {
        let (old, new) = (old.object().text(machine)?, new.text(machine)?);
        machine.spend(1).and_then(|()| machine.spend_bytes(text.len() as u64))?;
        replace(machine, &text, &old, &new, count)
    })
}

/// The bytes of Python's `text[start:end]`, unless that ends before it starts.
fn slice(text: &str, start: i64, end: i64) -> Option<Range<usize>> {
    let length = text.chars().count();
    let byte = |index| text.char_indices().nth(index).map_or(text.len(), |(byte, _)| byte);
    let (first, last) = (bound(start, length), bound(end, length));
    (first <= last && start <= length as i64).then(|| byte(first)..byte(last))
}

fn substring(text: &str, start: i64, length: i64) -> &str {
    let whole = text.chars().count() as i64;
    let start = if start < 0 { start + whole } else { start };
    slice(text, start, start.saturating_add(if length < 0 { whole } else { length })).map_or("", |bytes| &text[bytes])
}

fn find(text: &str, sub: &str, start: i64, length: Option<i64>, side: Side) -> i64 {
    let start = if start < 0 && length.is_some() { start + text.chars().count() as i64 } else { start };
    let end = length.filter(|length| *length >= 0).map_or(i64::MAX, |length| start.saturating_add(length));
    let found = slice(text, start, end).and_then(|bytes| {
        let part = &text[bytes.clone()];
        Some(bytes.start + if side == Side::Left { part.find(sub) } else { part.rfind(sub) }?)
    });
    found.map_or(-1, |byte| text[..byte].chars().count() as i64)
}

type Class = fn(&char) -> bool;

/// The parameters of `characters`, in order. Three name classes that only Python 2 had.
const CLASSES: [(&str, Option<Class>); 12] = [
    ("digits", Some(char::is_ascii_digit)),
    ("hexdigits", Some(char::is_ascii_hexdigit)),
    ("asciiLowercase", Some(char::is_ascii_lowercase)),
    ("asciiUppercase", Some(char::is_ascii_uppercase)),
    ("asciiLetters", Some(char::is_ascii_alphabetic)),
    ("letters", None),
    ("octdigits", Some(|character| character.is_digit(8))),
    ("punctuation", Some(char::is_ascii_punctuation)),
    ("printable", Some(|character| character.is_ascii_graphic() || character.is_whitespace())),
    ("lowercase", None),
    ("uppercase", None),
    ("whitespace", Some(|character| character.is_whitespace())),
];

fn characters(machine: &mut Machine, flags: &[Truth], Named(named): &Named) -> Run<Vec<Object>> {
    let positional = CLASSES.iter().zip(flags).map(|((name, _), flag)| Ok((*name, flag.0)));
    let mut chosen = IndexSet::new();
    for flag in positional.chain(named.iter().map(|(name, flag)| flag.truth().map(|flag| (name.as_str(), flag)))) {
        let (name, wanted) = flag?;
        match CLASSES.iter().find(|(other, _)| *other == name) {
            Some(_) if !wanted => {}
            Some((_, Some(is_member))) => chosen.extend(('\0'..='~').filter(is_member)),
            _ => return fail(message!("`characters` has no class named {}", Value::from(name))),
        }
    }
    machine.gather(chosen.into_iter().map(String::from))
}
