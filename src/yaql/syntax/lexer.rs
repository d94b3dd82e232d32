//! Cuts an expression into tokens.

use std::ops::Range;

use super::{Node, OPERATOR_WORDS};
use crate::base::value::pattern::control_character;
use crate::base::value::{Text, Value, integer};
use crate::yaql::SyntaxError;

/// The longer of two that start alike comes first.
const SYMBOLS: &[&str] = &[
    "=>", "=~", "!~", "!=", ">=", "<=", "->", "?.", ".", ",", "(", ")", "[", "]", "{", "}", "+", "-", "*", "/", ">",
    "<", "=",
];

#[derive(Debug)]
pub enum Token {
    Leaf(Node),
    /// A name and the `(` that follows it at once.
    Function(Text),
    Symbol(&'static str),
    End,
}

pub struct Lexer<'a> {
    pub text: &'a str,
    /// The bytes of the last token.
    pub span: Range<usize>,
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl<'a> Lexer<'a> {
    pub fn error_at(&self, span: Range<usize>, message: impl Into<String>) -> SyntaxError {
        let offset = self.text[..span.start].chars().count();
        SyntaxError { offset, len: self.text[span].chars().count(), message: message.into() }
    }

    pub fn error(&self, message: impl Into<String>) -> SyntaxError {
        self.error_at(self.span.clone(), message)
    }

    pub fn spelling(&self) -> &'a str {
        &self.text[self.span.clone()]
    }

    fn rest(&self) -> &'a str {
        &self.text[self.span.end..]
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) {
        self.span.end = self.text.len() - self.rest().trim_start_matches(wanted).len();
    }

    fn take(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|character| self.span.end += character.len_utf8())
    }

    pub fn next_token(&mut self) -> Result<Token, SyntaxError> {
        self.take_while(|character| " \t\r\n".contains(character));
        self.span.start = self.span.end;
        if let Some(symbol) = SYMBOLS.iter().find(|symbol| self.rest().starts_with(**symbol)) {
            self.span.end += symbol.len();
            return Ok(Token::Symbol(symbol));
        }
        let constant = |value| Token::Leaf(Node::Constant(value));
        match self.take() {
            None => Ok(Token::End),
            Some('$') => Ok(Token::Leaf(self.variable())),
            Some('0'..='9') => self.number().map(constant),
            Some(quote @ ('\'' | '"' | '`')) => self.string(quote).map(constant),
            Some(first) if is_word(first) => self.word(),
            Some(other) => {
                let advice = match other {
                    '&' => "; write `and`",
                    '|' => "; write `or`",
                    '!' => "; write `not`",
                    '%' => "; write `mod`",
                    ':' => "; write `=>` between a key and its value",
                    _ => "",
                };
                Err(self.error(format!("`{}` has no meaning in yaql{advice}", other.escape_debug())))
            }
        }
    }

    fn variable(&mut self) -> Node {
        self.take_while(is_word);
        let name = &self.spelling()[1..];
        match name.parse::<usize>() {
            _ if name.is_empty() => Node::Position(0),
            Ok(position) if !name.starts_with('0') => Node::Position(position - 1),
            _ => Node::Variable(name.into()),
        }
    }

    fn number(&mut self) -> Result<Value, SyntaxError> {
        self.take_while(is_word);
        if self.rest().strip_prefix('.').is_some_and(|rest| rest.starts_with(|digit: char| digit.is_ascii_digit())) {
            self.take();
            self.take_while(is_word);
        }
        let digits = self.spelling();
        if !digits.chars().all(|character| character.is_ascii_digit() || character == '.') {
            return Err(self.error("a number has only digits and a point; put text in quotes"));
        }
        let number =
            if digits.contains('.') { digits.parse().ok().map(Value::Float) } else { integer::read(digits, 10) };
        number.ok_or_else(|| self.error("this is no number"))
    }

    fn word(&mut self) -> Result<Token, SyntaxError> {
        self.take_while(is_word);
        let word = self.spelling();
        if self.rest().starts_with('(') {
            self.take();
            return Ok(Token::Function(word.into()));
        }
        if let Some(symbol) = OPERATOR_WORDS.iter().find(|symbol| **symbol == word) {
            return Ok(Token::Symbol(symbol));
        }
        Ok(Token::Leaf(match word {
            "true" | "false" => Node::Constant(Value::Bool(word == "true")),
            "null" => Node::Constant(Value::Null),
            _ if word.starts_with("__") => return Err(self.error("a word that starts with `__` needs quotes")),
            _ => Node::Word(word.into()),
        }))
    }

    fn string(&mut self, quote: char) -> Result<Value, SyntaxError> {
        loop {
            match self.take() {
                Some(character) if character == quote => break,
                Some('\\') if self.take() == Some('\n') => {
                    return Err(self.error_at(self.span.end - 2..self.span.end - 1, "a backslash cannot end a line"));
                }
                Some(_) => {}
                None => return Err(self.error_at(self.span.start..self.span.start + 1, "this quote is never closed")),
            }
        }
        let inside = self.span.start + 1..self.span.end - 1;
        Ok(if quote == '`' { self.text[inside].replace("\\`", "`") } else { self.unescape(inside)? }.into())
    }

    fn unescape(&self, inside: Range<usize>) -> Result<String, SyntaxError> {
        let mut text = String::new();
        let mut rest = &self.text[inside.clone()];
        while let Some((before, after)) = rest.split_once('\\') {
            let at = inside.end - after.len();
            let (character, length) = escape(after).map_err(|message| self.error_at(at - 1..at + 1, message))?;
            text.push_str(before);
            text.push(character);
            rest = &after[length..];
        }
        Ok(text + rest)
    }
}

/// The character that follows a backslash, and the bytes that spell it. A backslash that starts no escape stays.
fn escape(after: &str) -> Result<(char, usize), &'static str> {
    let code = |digits: Range<usize>, radix| {
        let valid = after.get(digits.clone()).filter(|text| text.chars().all(|digit| digit.is_digit(radix)));
        let character = valid.and_then(|text| u32::from_str_radix(text, radix).ok()).and_then(char::from_u32);
        character.map(|character| (character, digits.end)).ok_or("this escape names no character")
    };
    let has = |count| after.chars().skip(1).take(count).filter(|&character| character != '\n').count() == count;
    match after.chars().next() {
        Some('x') if has(2) => code(1..3, 16),
        Some('u') if has(4) => code(1..5, 16),
        Some('U') if has(8) => code(1..9, 16),
        Some('0'..='7') => code(0..after.chars().take(3).take_while(|digit| digit.is_digit(8)).count(), 8),
        Some('N') if after.starts_with("N{") => Err("characters cannot be called by name here; write `\\u` and a code"),
        Some(itself @ ('\\' | '\'' | '"')) => Ok((itself, 1)),
        letter => Ok(letter.and_then(control_character).map_or(('\\', 0), |character| (character, 1))),
    }
}
