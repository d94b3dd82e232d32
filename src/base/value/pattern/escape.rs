//! Reads a pattern's text, and the escapes in it that stand for one character.

pub(super) struct Cursor<'a> {
    pub rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn next(&mut self) -> Option<char> {
        self.take(1, |_| true).chars().next()
    }

    pub fn take(&mut self, most: usize, wanted: impl Fn(char) -> bool) -> &'a str {
        let length = self.rest.chars().take(most).take_while(|&character| wanted(character)).map(char::len_utf8).sum();
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// The text before the next `end`, which is passed too.
    pub fn until(&mut self, end: char) -> Result<&'a str, String> {
        let (taken, rest) = self.rest.split_once(end).ok_or_else(|| format!("a `{end}` is missing"))?;
        self.rest = rest;
        Ok(taken)
    }

    /// How many of the next three characters are octal digits.
    pub fn octal_digits(&self) -> usize {
        self.rest.chars().take(3).take_while(|character| character.is_digit(8)).count()
    }

    /// The code point that the escape after a backslash stands for.
    pub fn escaped(&mut self) -> Result<u32, String> {
        let octal = self.octal_digits();
        if octal > 0 {
            return self.number(octal, 8, 0xff);
        }
        match self.next().ok_or("the pattern ends in a backslash")? {
            'x' => self.number(2, 16, 0xff),
            'u' => self.number(4, 16, 0xffff),
            'U' => self.number(8, 16, char::MAX.into()),
            'N' if self.eat("{") => {
                let named = unicode_names2::character(self.until('}')?);
                named.map(u32::from).ok_or_else(|| r"the name in `\N{…}` is that of no character".into())
            }
            letter if letter.is_ascii_alphanumeric() => {
                control_character(letter).map(u32::from).ok_or_else(|| format!(r"`\{letter}` is no escape"))
            }
            other => Ok(other.into()),
        }
    }

    fn number(&mut self, length: usize, radix: u32, most: u32) -> Result<u32, String> {
        let digits = self.take(length, |character| character.is_digit(radix));
        match u32::from_str_radix(digits, radix) {
            Ok(code) if digits.len() == length && code <= most => Ok(code),
            _ => Err("an escape names no character".into()),
        }
    }
}

/// The character that a backslash and this letter stand for in Python.
pub fn control_character(letter: char) -> Option<char> {
    "abtnvfr".find(letter).map(|index| char::from(7 + index as u8))
}
