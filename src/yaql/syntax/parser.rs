//! Builds the tree by operator precedence, and stops at the first fault.

use std::ops::Range;
use std::sync::Arc;

use super::lexer::{Lexer, Token};
use super::{Binding, Call, Link, Node, OPERATOR_WORDS, OPERATORS, Operands, Operator};
use crate::base::value::Value;
use crate::yaql::SyntaxError;

/// More than Python's own stack lets yaql evaluate.
const MOST_NESTING: usize = 200;

type Parsed<T> = Result<T, SyntaxError>;

pub fn parse(text: &str) -> Parsed<Arc<Node>> {
    let mut parser = Parser { lexer: Lexer { text, span: 0..0 }, token: Token::End, previous: 0..0, nesting: 0 };
    parser.advance()?;
    let root = parser.value(Binding::None)?;
    if matches!(parser.token, Token::End) { Ok(root) } else { Err(parser.unexpected("an operator")) }
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    token: Token,
    /// The bytes of the token before this one.
    previous: Range<usize>,
    nesting: usize,
}

impl Parser<'_> {
    fn advance(&mut self) -> Parsed<Token> {
        self.previous = self.lexer.span.clone();
        Ok(std::mem::replace(&mut self.token, self.lexer.next_token()?))
    }

    fn at(&self, wanted: &str) -> bool {
        matches!(self.token, Token::Symbol(symbol) if symbol == wanted)
    }

    fn eat(&mut self, wanted: &str) -> Parsed<bool> {
        Ok(self.at(wanted) && self.advance().map(|_| true)?)
    }

    fn unexpected(&self, wanted: &str) -> SyntaxError {
        let advice = match (&self.token, &self.lexer.text[self.previous.clone()]) {
            (Token::End, "") => return self.lexer.error_at(0..0, "the expression is empty"),
            (Token::End, _) => return self.lexer.error_at(self.previous.clone(), format!("{wanted} must follow this")),
            (Token::Symbol("="), "=") => "; one `=` compares",
            (Token::Symbol("("), _) => "; no blank may stand between a function's name and its `(`",
            (Token::Symbol(word), "." | "?.") if OPERATOR_WORDS.contains(word) => "; write this key as `['key']`",
            (Token::Function(word), _) if OPERATOR_WORDS.contains(&word.as_str()) => "; put a blank before the `(`",
            _ => "",
        };
        let found = Value::from(self.lexer.spelling()).quoted();
        self.lexer.error(format!("expected {wanted}, found {found}{advice}"))
    }

    /// A value with all the operators that bind more tightly than `outer`.
    fn value(&mut self, outer: Binding) -> Parsed<Arc<Node>> {
        if self.nesting == MOST_NESTING {
            return Err(self.lexer.error_at(self.previous.clone(), format!("nested more than {MOST_NESTING} deep")));
        }
        self.nesting += 1;
        let first = Arc::new(self.operand()?);
        let mut links = Vec::new();
        while let Some(link) = self.link(outer)? {
            links.push(link);
        }
        self.nesting -= 1;
        Ok(if links.is_empty() { first } else { Arc::new(Node::Chain(first, links)) })
    }

    fn link(&mut self, outer: Binding) -> Parsed<Option<Link>> {
        let Token::Symbol(symbol) = self.token else { return Ok(None) };
        let (binding, link): (_, &dyn Fn(Arc<Node>) -> Link) = match symbol {
            "[" if Binding::Index > outer => {
                return self.advance().and_then(|_| self.operands("]")).map(|index| Some(Link::Index(index)));
            }
            "." | "?." => (Binding::Dot, &|right| Link::Dot { right, null_passes: symbol == "?." }),
            "and" => (Binding::And, &Link::And),
            "or" => (Binding::Or, &Link::Or),
            "->" => (Binding::Within, &Link::Within),
            _ => match OPERATORS.iter().find(|(other, ..)| *other == symbol) {
                Some(&(_, operator, binding)) => (binding, &move |right| Link::Binary(operator, right)),
                None => return Ok(None),
            },
        };
        if binding <= outer {
            return Ok(None);
        }
        self.advance()?;
        Ok(Some(link(self.value(binding)?)))
    }

    fn operand(&mut self) -> Parsed<Node> {
        if !matches!(
            self.token,
            Token::Leaf(_) | Token::Function(_) | Token::Symbol("(" | "[" | "{" | "+" | "-" | "not")
        ) {
            return Err(self.unexpected("a value"));
        }
        Ok(match self.advance()? {
            Token::Leaf(node) => node,
            Token::Function(name) => Node::Call(Call { name, operands: self.operands(")")? }),
            Token::Symbol("[") => Node::List(self.operands("]")?),
            Token::Symbol("{") => Node::Map(self.operands("}")?),
            Token::Symbol("+") => Node::Sign(Operator::Plus, self.value(Binding::Sign)?),
            Token::Symbol("-") => Node::Sign(Operator::Minus, self.value(Binding::Sign)?),
            Token::Symbol("not") => Node::Not(self.value(Binding::Not)?),
            _ => {
                let open = self.previous.end;
                let inner = self.value(Binding::None)?;
                self.close(open, ")", "`)`")?;
                Node::Chain(inner, Vec::new())
            }
        })
    }

    /// All from the bracket just read to the one that closes it.
    fn operands(&mut self, close: &str) -> Parsed<Operands> {
        let open = self.previous.end;
        let mut operands = Operands::default();
        let mut more = !self.at(close) && !matches!(self.token, Token::End);
        while more {
            self.operand_into(&mut operands)?;
            more = self.eat(",")?;
        }
        self.close(open, close, &format!("`,` or `{close}`")).map(|()| operands)
    }

    fn operand_into(&mut self, operands: &mut Operands) -> Parsed<()> {
        if self.at(",") && operands.pairs.is_empty() {
            operands.positional.push(None);
            return Ok(());
        }
        let value = self.value(Binding::None)?;
        if self.eat("=>")? {
            operands.pairs.push((value, self.value(Binding::None)?));
        } else if operands.pairs.is_empty() {
            operands.positional.push(Some(value));
        } else {
            return Err(self.unexpected("`=>`, as only pairs may follow a pair"));
        }
        Ok(())
    }

    /// `open` is the byte after the opening bracket.
    fn close(&mut self, open: usize, close: &str, wanted: &str) -> Parsed<()> {
        match self.token {
            Token::End => Err(self.lexer.error_at(open - 1..open, format!("no `{close}` closes this bracket"))),
            _ if self.at(close) => self.advance().map(drop),
            _ => Err(self.unexpected(wanted)),
        }
    }
}
