//! Regular expressions, with Python's rules for replacement templates.

use std::ops::Range;
use std::rc::Rc;

use super::at_most;
use crate::base::diag::message;
use crate::base::value::pattern::{Groups, control_character};
use crate::base::value::{Text, Value};
use crate::yaql::call::{Truth, functions};
use crate::yaql::machine::{Machine, Run, Stop, fail};
use crate::yaql::object::regex::{Regex, compile};
use crate::yaql::object::{Entries, Key, Known, Mutable, Object, Stream};
use crate::yaql::scope::Lambda;

functions! { |machine|
    Function "regex" (
        pattern: Text,
        ignore_case: Truth = Truth(false), multi_line: Truth = Truth(false), dot_all: Truth = Truth(false)
    ) => {
        let flags = [(ignore_case, "(?i)"), (multi_line, "(?m)"), (dot_all, "(?s)")];
        compile(machine, &(String::from_iter(flags.iter().filter(|(on, _)| on.0).map(|flag| flag.1)) + &pattern))?
    };
    Function "isRegex" (value: Known) => matches!(value, Known::Regex(_));
    Function "escapeRegex" (string: Text) => escape(&string);

    Method "matches" (regexp: Rc<Regex>, string: Text) => regexp.matches(machine, &string)?;
    Method "matches" (string: Text, regexp: Text) => compile(machine, &regexp)?.matches(machine, &string)?;
    Method "search" (regexp: Rc<Regex>, string: Text, selector: Option<Lambda>) =>
        search_all(Matches::new(regexp, string, 0), selector).next(machine)?;
    Method "searchAll" (regexp: Rc<Regex>, string: Text, selector: Option<Lambda>) =>
        search_all(Matches::new(regexp, string, 0), selector);
    Method "split" (regexp: Rc<Regex>, string: Text, max_split: i64 = 0) =>
        split(machine, Matches::new(regexp, string, max_split))?;
    Method "split" (string: Text, regexp: Rc<Regex>, max_split: i64 = 0) =>
        split(machine, Matches::new(regexp, string, max_split))?;
    Method "replace" (regexp: Rc<Regex>, string: Text, repl: Text, count: i64 = 0) =>
        replace(machine, Matches::new(regexp, string, count), &repl)?;
    Method "replace" (string: Text, regexp: Rc<Regex>, repl: Text, count: i64 = 0) =>
        replace(machine, Matches::new(regexp, string, count), &repl)?;
    Method "replaceBy" (regexp: Rc<Regex>, string: Text, repl: Lambda, count: i64 = 0) =>
        replace_by(machine, Matches::new(regexp, string, count), &repl)?;
    Method "replaceBy" (string: Text, regexp: Rc<Regex>, repl: Lambda, count: i64 = 0) =>
        replace_by(machine, Matches::new(regexp, string, count), &repl)?;
}

fn whole(groups: &Groups) -> Range<usize> {
    groups.first().cloned().flatten().unwrap_or_default()
}

/// The matches in a text. An empty one may follow another directly, and a longer one may start where it did.
struct Matches {
    regex: Rc<Regex>,
    text: Text,
    last: Option<Range<usize>>,
    remaining: usize,
}

impl Matches {
    /// A count of 0 means all, and a negative one none.
    fn new(regex: Rc<Regex>, text: Text, count: i64) -> Self {
        Self { regex, text, last: None, remaining: if count == 0 { usize::MAX } else { at_most(count.max(0)) } }
    }

    fn next(&mut self, machine: &mut Machine) -> Run<Option<Groups>> {
        if self.remaining == 0 {
            return Ok(None);
        }
        let Some(groups) = self.regex.find(machine, &self.text, self.last.as_ref())? else { return Ok(None) };
        (self.last, self.remaining) = (Some(whole(&groups)), self.remaining - 1);
        Ok(Some(groups))
    }

    fn group(&self, groups: &Groups, index: usize) -> Option<&str> {
        groups.get(index)?.clone().map(|bytes| &self.text[bytes])
    }

    /// Evaluates `selector` with the match as `$1`, its first group as `$2`, and so on.
    fn select(&self, machine: &mut Machine, groups: &Groups, selector: &Lambda) -> Run<Object> {
        if self.regex.names.iter().any(Option::is_some) {
            return fail(
                "yaql cannot pass named groups to an expression; drop the names, and read `$2`, `$3` and so on",
            );
        }
        let mut records = Vec::new();
        for (index, bytes) in groups.iter().enumerate() {
            machine.spend_bytes(whole(groups).end as u64 / 8)?;
            let place = |byte: usize| self.text[..byte].chars().count() as i64;
            let [start, end] = bytes.as_ref().map_or([-1; 2], |bytes| [bytes.start, bytes.end].map(place));
            let value = machine.make(self.group(groups, index))?;
            let fields = [("value", value), ("start", machine.make(start)?), ("end", machine.make(end)?)];
            records.push(machine.make(Mutable(Entries::from_iter(fields.map(|(name, it)| (Key::text(name), it)))))?);
        }
        selector.apply(machine, records.into())
    }

    /// The text with what `write` adds in the place of each match.
    fn substitute(
        mut self,
        machine: &mut Machine,
        write: impl Fn(&mut Machine, &Self, &Groups, &mut String) -> Run<()>,
    ) -> Run<String> {
        let (mut out, mut done) = (String::new(), 0);
        while let Some(groups) = self.next(machine)? {
            out.push_str(&self.text[done..whole(&groups).start]);
            write(machine, &self, &groups, &mut out)?;
            done = whole(&groups).end;
        }
        Ok(out + &self.text[done..])
    }
}

fn search_all(mut matches: Matches, selector: Option<Lambda>) -> Stream {
    Stream::new(move |machine| {
        let Some(groups) = matches.next(machine)? else { return Ok(None) };
        match &selector {
            Some(selector) => matches.select(machine, &groups, selector).map(Some),
            None => machine.make(matches.group(&groups, 0)).map(Some),
        }
    })
}

/// The pieces between the matches, and the groups of each match.
fn split(machine: &mut Machine, mut matches: Matches) -> Run<Mutable<Vec<Object>>> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    while let Some(groups) = matches.next(machine)? {
        pieces.push(machine.make(&matches.text[done..whole(&groups).start])?);
        pieces.extend(machine.gather((1..groups.len()).map(|index| matches.group(&groups, index)))?);
        done = whole(&groups).end;
    }
    pieces.push(machine.make(&matches.text[done..])?);
    Ok(Mutable(pieces))
}

fn replace_by(machine: &mut Machine, matches: Matches, replacement: &Lambda) -> Run<String> {
    matches.substitute(machine, |machine, matches, groups, out| {
        match matches.select(machine, groups, replacement)?.look()? {
            Known::Null => Ok(()),
            Known::Str(text) => machine.append(out, text),
            other => fail(format!("`replaceBy` needs a string for each match, not {}", other.described())),
        }
    })
}

fn replace(machine: &mut Machine, matches: Matches, template: &str) -> Run<String> {
    let pieces = parse_template(template, &matches.regex)?;
    matches.substitute(machine, |machine, matches, groups, out| {
        machine.spend(pieces.len())?;
        pieces.iter().try_for_each(|(text, group)| {
            machine.append(out, text)?;
            machine.append(out, group.and_then(|index| matches.group(groups, index)).unwrap_or(""))
        })
    })
}

/// Cuts a replacement into texts, each but the last followed by a group: `\1`, `\g<1>` or `\g<name>`.
fn parse_template(mut rest: &str, regex: &Regex) -> Run<Vec<(String, Option<usize>)>> {
    let (mut pieces, mut text) = (Vec::new(), String::new());
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        let digits = |most, radix| after.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        let number = after.split_at(digits(2, 10));
        let group = after.strip_prefix("g<").and_then(|rest| rest.split_once('>'));
        if after.starts_with('0') || digits(3, 8) == 3 {
            let code;
            (code, rest) = after.split_at(digits(3, 8));
            text.push(u8::from_str_radix(code, 8).map_err(|_| bad_escape(after))?.into());
        } else if let Some((name, after)) = group.or(Some(number).filter(|(digits, _)| !digits.is_empty())) {
            pieces.push((std::mem::take(&mut text), Some(group_index(name, regex)?)));
            rest = after;
        } else {
            let letter = after.chars().next().ok_or_else(|| bad_escape(after))?;
            match control_character(letter) {
                Some(control) => text.push(control),
                None if letter.is_ascii_alphabetic() => return Err(bad_escape(after)),
                None if letter == '\\' => text.push(letter),
                None => text.extend(['\\', letter]),
            }
            rest = &after[letter.len_utf8()..];
        }
    }
    pieces.push((text + rest, None));
    Ok(pieces)
}

fn bad_escape(after: &str) -> Stop {
    Stop::Failed(message!("the replacement has a bad escape at {}", Value::from(format!("\\{after}"))))
}

fn group_index(name: &str, regex: &Regex) -> Run<usize> {
    let named = || regex.names.iter().position(|other| other.as_deref() == Some(name));
    let index = name.parse().ok().filter(|index| *index < regex.names.len()).or_else(named);
    index.map_or_else(|| fail(message!("the pattern has no group {}", Value::from(name))), Ok)
}

fn escape(text: &str) -> String {
    let backslash = |character| "()[]{}?*+-|^$\\.&~# \t\n\r\u{b}\u{c}".contains(character).then_some('\\');
    text.chars().flat_map(|character| backslash(character).into_iter().chain([character])).collect()
}
