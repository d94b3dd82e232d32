//! Hands text to saphyr, in less time than its own `StrInput` takes.
//!
//! That decodes a character anew for each question about it, and makes the scanner grow the buffer of every plain scalar.

use saphyr_parser::Input;

/// The scanner starts a plain scalar with room for 32 bytes, and after each word's first letter asks for this much more.
const LOOKAHEAD: usize = 8;

pub(super) struct Cursor<'t> {
    text: &'t str,
    /// In bytes.
    at: usize,
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, at: 0 }
    }

    /// YAML's signs are all ASCII, so a byte tells whether one stands there. It is 0 past the end.
    #[inline]
    fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    #[cold]
    fn decoded(&self, ahead: usize) -> char {
        self.text[self.at..].chars().nth(ahead).unwrap_or('\0')
    }
}

fn is_blank_or_end(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | 0)
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b',' | b'[' | b']' | b'{' | b'}')
}

impl Input for Cursor<'_> {
    fn lookahead(&mut self, _: usize) {}

    fn buflen(&self) -> usize {
        LOOKAHEAD
    }

    fn bufmaxlen(&self) -> usize {
        LOOKAHEAD
    }

    fn raw_read_ch(&mut self) -> char {
        let character = self.peek();
        self.skip();
        character
    }

    fn raw_read_non_breakz_ch(&mut self) -> Option<char> {
        (!self.next_is_breakz() && self.peek() != '\u{feff}').then(|| self.raw_read_ch())
    }

    #[inline]
    fn skip(&mut self) {
        self.at += match self.text.as_bytes().get(self.at) {
            Some(byte) if byte.is_ascii() => 1,
            Some(_) => self.decoded(0).len_utf8(),
            None => 0,
        };
    }

    fn skip_n(&mut self, count: usize) {
        (0..count).for_each(|_| self.skip());
    }

    #[inline]
    fn peek(&self) -> char {
        self.peek_nth(0)
    }

    #[inline]
    fn peek_nth(&self, ahead: usize) -> char {
        if (0..=ahead).all(|it| self.byte(it).is_ascii()) { self.byte(ahead).into() } else { self.decoded(ahead) }
    }

    fn peek_opt(&self) -> Option<char> {
        (self.at < self.text.len()).then(|| self.peek())
    }

    #[inline]
    fn next_can_be_plain_scalar(&self, in_brackets: bool) -> bool {
        match self.byte(0) {
            b':' => !(is_blank_or_end(self.byte(1)) || in_brackets && is_separator(self.byte(1))),
            0x80.. => self.decoded(0) != '\u{feff}',
            byte => !(in_brackets && is_separator(byte)),
        }
    }

    #[inline]
    fn next_is_blank_or_breakz(&self) -> bool {
        is_blank_or_end(self.byte(0))
    }

    #[inline]
    fn next_is_blank_or_break(&self) -> bool {
        matches!(self.byte(0), b' ' | b'\t' | b'\n' | b'\r')
    }

    #[inline]
    fn next_is_blank(&self) -> bool {
        matches!(self.byte(0), b' ' | b'\t')
    }
}

#[cfg(test)]
mod tests {
    use saphyr_parser::Parser;

    use super::Cursor;

    #[test]
    fn gives_the_events_and_errors_that_saphyr_s_own_input_gives() {
        let pieces = [
            "a",
            "a-longer-word-than-any-buffer-has-room-for",
            "é",
            "主",
            "\u{feff}",
            " ",
            "          ",
            "\t",
            "\n",
            "\r\n",
            ": ",
            ":",
            "- ",
            "? ",
            ",",
            "[",
            "]",
            "{",
            "}",
            "#",
            "'",
            "\"",
            "\\",
            "|\n",
            ">-\n",
            "&x ",
            "*x",
            "!t ",
            "---",
            "...",
        ];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let text = String::from_iter((0..rng.usize(..12)).map(|_| pieces[rng.usize(..pieces.len())]));
            let (mut ours, theirs) = (Parser::new(Cursor::new(&text)), Parser::new_from_str(&text));
            for event in theirs {
                assert_eq!(ours.next().as_ref(), Some(&event), "{text:?}");
                if event.is_err() {
                    break;
                }
            }
        }
    }
}
