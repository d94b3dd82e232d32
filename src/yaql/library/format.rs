//! Python's `str.format`, which yaql offered until version 3. Fields may index, but not read attributes.

use crate::base::diag::message;
use crate::base::value::{Number, Text, Value, python};
use crate::yaql::call::{Named, functions};
use crate::yaql::machine::{Machine, Run, Stop, fail};
use crate::yaql::object::{Known, Object};
use crate::yaql::operators;

functions! { |machine|
    Both "format" (template: Text, args: Vec<Object>, named: Named) =>
        Formatter { args, named, numbering: None }.format(machine, &template, 2)?;
}

struct Formatter {
    args: Vec<Object>,
    named: Named,
    numbering: Option<Numbering>,
}

#[derive(Clone, Copy)]
enum Numbering {
    /// `{0}`.
    Written,
    /// `{}`, with the number that the last one had.
    Counted(usize),
}

impl Formatter {
    /// A field's specification may hold fields itself, for as many `levels` as are left.
    fn format(&mut self, machine: &mut Machine, mut rest: &str, levels: u8) -> Run<String> {
        let mut out = String::new();
        while let Some(at) = rest.find(['{', '}']) {
            machine.spend(4)?;
            out.push_str(&rest[..at]);
            rest = &rest[at..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                out.push_str(&rest[..1]);
                rest = &rest[2..];
                continue;
            }
            let Some(end) = closing_brace(rest).filter(|_| levels > 0) else {
                return fail("a brace in the format is not part of a field; write it twice to keep it");
            };
            let text = self.field(machine, &rest[1..end], levels - 1)?;
            machine.append(&mut out, &text)?;
            rest = &rest[end + 1..];
        }
        Ok(out + rest)
    }

    fn field(&mut self, machine: &mut Machine, field: &str, levels: u8) -> Run<String> {
        let (head, specification) = field.split_once(':').unwrap_or((field, ""));
        let (path, conversion) = head.split_at(head.find('!').unwrap_or(head.len()));
        let value = self.argument(machine, path)?;
        let value = match conversion {
            "" => value,
            "!s" => value.python_str(machine).and_then(|text| machine.make(text))?,
            "!r" => value.repr(machine).and_then(|text| machine.make(text))?,
            _ => return Err(unreadable(field)),
        };
        let specification = self.format(machine, specification, levels)?;
        if specification.is_empty() {
            return value.python_str(machine).map(String::from);
        }
        if let Known::Moment(moment) = value.look()? {
            return moment.format(machine, &specification);
        }
        let layout = Layout::parse(&specification).ok_or_else(|| unreadable(field))?;
        machine.allow(layout.width as u64 * 4).and_then(|()| machine.spend(layout.width / 8))?;
        let value = value.look()?;
        layout.apply(value).ok_or_else(|| {
            Stop::Failed(
                format!("the format {} does not suit {}", Value::from(specification).quoted(), value.described())
                    .into(),
            )
        })
    }

    fn argument(&mut self, machine: &mut Machine, path: &str) -> Run<Object> {
        let (name, mut keys) = path.split_at(path.find(['[', '.']).unwrap_or(path.len()));
        let (numbering, position) = match (name.parse::<usize>().ok(), self.numbering) {
            (Some(position), None | Some(Numbering::Written)) => (Some(Numbering::Written), Some(position)),
            (None, numbering) if !name.is_empty() => (numbering, None),
            (None, None) => (Some(Numbering::Counted(0)), Some(0)),
            (None, Some(Numbering::Counted(last))) => (Some(Numbering::Counted(last + 1)), Some(last + 1)),
            _ => return fail("a format cannot have both `{}` and numbered fields"),
        };
        self.numbering = numbering;
        let named = || self.named.0.iter().rfind(|(other, _)| other == name).map(|(_, value)| value);
        let Some(mut value) = position.map_or_else(named, |position| self.args.get(position)).cloned() else {
            return fail(message!("`format` has no argument for {}", Value::from(format!("{{{path}}}"))));
        };
        while !keys.is_empty() {
            let key;
            (key, keys) =
                keys.strip_prefix('[').and_then(|keys| keys.split_once(']')).ok_or_else(|| unreadable(path))?;
            let key = key.parse::<u32>().map_or_else(|_| Known::Str(key.into()), |index| Known::Int(index.into()));
            value = operators::index(machine, &value, &[key.into()])?;
        }
        Ok(value)
    }
}

fn unreadable(field: &str) -> Stop {
    Stop::Failed(message!("cannot read the field {} of the format", Value::from(field)))
}

/// Where the brace that starts `text` is closed.
fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    for (at, brace) in text.match_indices(['{', '}']) {
        depth = if brace == "{" { depth + 1 } else { depth.checked_sub(1)? };
        if depth == 0 {
            return Some(at);
        }
    }
    None
}

/// `[[fill]align][sign][#][0][width][grouping][.precision][kind]`.
struct Layout {
    fill: Option<char>,
    align: Option<char>,
    sign: Option<char>,
    alternate: bool,
    zeros: bool,
    width: usize,
    grouping: Option<char>,
    precision: Option<usize>,
    kind: Option<char>,
}

/// Rust's formatter takes no precision near 65,536, and no float has a digit past this one.
const MOST_DIGITS: usize = 1100;

impl Layout {
    fn parse(specification: &str) -> Option<Self> {
        let mut rest = specification.chars().peekable();
        let fill = specification.chars().nth(1).filter(|align| "<>=^".contains(*align)).and_then(|_| rest.next());
        let mut one_of = |choices: &str| rest.next_if(|character| choices.contains(*character));
        let number = |one_of: &mut dyn FnMut(&str) -> Option<char>| {
            String::from_iter(std::iter::from_fn(|| one_of("0123456789"))).parse::<u32>().ok().map(|n| n as usize)
        };
        let layout = Self {
            fill,
            align: one_of("<>=^"),
            sign: one_of("+- "),
            alternate: one_of("#").is_some(),
            zeros: one_of("0").is_some(),
            width: number(&mut one_of).unwrap_or(0),
            grouping: one_of(",_"),
            precision: if one_of(".").is_some() { Some(number(&mut one_of)?) } else { None },
            kind: one_of("bcdeEfFgGnosxX%"),
        };
        rest.next().is_none().then_some(layout)
    }

    fn apply(&self, value: &Known) -> Option<String> {
        if let Known::Str(text) = value {
            let plain = self.sign.or(self.grouping).is_none() && !self.alternate && self.align != Some('=');
            let cut = String::from_iter(text.chars().take(self.precision.unwrap_or(usize::MAX)));
            return (plain && matches!(self.kind, None | Some('s'))).then(|| self.pad("", &cut, '<'));
        }
        let number = value.integer().map(Number::Int).or_else(|| value.number())?;
        let (prefix, digits) = match (number, self.kind) {
            (Number::Int(number), None | Some('b' | 'c' | 'd' | 'n' | 'o' | 'x' | 'X')) => self.integer(number)?,
            _ => ("", self.float(number.as_f64().abs())?),
        };
        let sign = if number.as_f64().is_sign_negative() { Some('-') } else { self.sign.filter(|sign| *sign != '-') };
        let lead = String::from_iter(sign) + if self.alternate { prefix } else { "" };
        let padded = if self.zeros && self.align.is_none() { self.width.saturating_sub(lead.len()) } else { 0 };
        let cased = |text: String| if self.kind.is_some_and(char::is_uppercase) { text.to_uppercase() } else { text };
        Some(self.pad(&cased(lead), &cased(self.grouped(&digits, prefix.is_empty(), padded)), '>'))
    }

    fn integer(&self, number: i64) -> Option<(&'static str, String)> {
        let magnitude = number.unsigned_abs();
        let spelt = match self.kind {
            Some('b') => ("0b", format!("{magnitude:b}")),
            Some('o') => ("0o", format!("{magnitude:o}")),
            Some('x' | 'X') => ("0x", format!("{magnitude:x}")),
            Some('c') => ("", char::from_u32(number.try_into().ok()?)?.into()),
            _ => ("", magnitude.to_string()),
        };
        self.precision.is_none().then_some(spelt)
    }

    fn float(&self, magnitude: f64) -> Option<String> {
        let precision = Some(self.precision.unwrap_or(6)).filter(|precision| *precision <= MOST_DIGITS)?;
        Some(match self.kind.map(|kind| kind.to_ascii_lowercase()) {
            Some('b' | 'c' | 'd' | 'o' | 's' | 'x') => return None,
            _ if !magnitude.is_finite() => python::float_repr(magnitude),
            None if self.precision.is_none() => python::float_repr(magnitude),
            Some('e') => python::signed_exponent(format!("{magnitude:.precision$e}")),
            Some('f') => format!("{magnitude:.precision$}"),
            Some('%') => format!("{:.precision$}%", magnitude * 100.0),
            _ => self.significant(magnitude, precision.max(1) - 1)?,
        })
    }

    /// With at most `further` digits after the first. Without a kind, a digit always follows the point.
    fn significant(&self, magnitude: f64, further: usize) -> Option<String> {
        let scientific = format!("{magnitude:.further$e}");
        let (mantissa, exponent) = scientific.split_once('e')?;
        let exponent: isize = exponent.parse().ok()?;
        let trimmed = |digits: &str| match digits.contains('.') && !self.alternate {
            true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => digits.to_owned(),
        };
        if !(-4..further as isize + isize::from(self.kind.is_some())).contains(&exponent) {
            return Some(format!("{}e{exponent:+03}", trimmed(mantissa)));
        }
        let fixed = trimmed(&format!("{magnitude:.0$}", further.checked_add_signed(-exponent)?));
        Some(if self.kind.is_none() && !fixed.contains('.') { fixed + ".0" } else { fixed })
    }

    /// With marks between the groups of digits, and zeros in front up to `width`, which are grouped too.
    fn grouped(&self, digits: &str, decimal: bool, width: usize) -> String {
        let (radix, run) = if decimal { (10, 3) } else { (16, 4) };
        let (whole, rest) = digits.split_at(digits.find(|digit: char| !digit.is_digit(radix)).unwrap_or(digits.len()));
        let mut backwards = String::new();
        for (at, digit) in whole.chars().rev().chain(std::iter::repeat('0')).enumerate() {
            if at >= whole.len() && backwards.len() + rest.len() >= width {
                break;
            }
            backwards.extend(self.grouping.filter(|_| at > 0 && at.is_multiple_of(run)).into_iter().chain([digit]));
        }
        backwards.chars().rev().chain(rest.chars()).collect()
    }

    fn pad(&self, lead: &str, body: &str, usual_align: char) -> String {
        let room = self.width.saturating_sub(lead.len() + body.chars().count());
        let fill = |count| self.fill.unwrap_or(if self.zeros { '0' } else { ' ' }).to_string().repeat(count);
        match self.align.unwrap_or(usual_align) {
            '<' => [lead, body, &fill(room)].concat(),
            '^' => [&fill(room / 2), lead, body, &fill(room - room / 2)].concat(),
            '=' => [lead, &fill(room), body].concat(),
            _ => [&fill(room), lead, body].concat(),
        }
    }
}
