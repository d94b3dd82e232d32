//! Spells out the text that a call glues together from known and unknown pieces.
//!
//! The function itself does the gluing: it runs again, with a mark in the place of each unknown.

use super::{Term, Terms, hash};
use crate::base::limits::Limits;
use crate::base::value::{Kind, Value};
use crate::functions::{Compiled, Context, HeatFn, ToscaFn};
use crate::ir::Op;

/// A text of more pieces stays one piece of a longer one, so that a chain of texts takes no quadratic space.
const MOST_SPLICED: usize = 32;

/// The result of a call, if all its unknowns can be told as texts or stay what they were.
pub(super) fn made_by(terms: &mut Terms, op: &Op, args: &[Value], result: &Value, limits: &Limits) -> Option<Value> {
    let template = match (op, args) {
        _ if result.kind() != Kind::String => return None,
        (Op::Heat(HeatFn::ListJoin | HeatFn::ListJoinStrings), _) => None,
        (Op::Tosca(ToscaFn::Concat | ToscaFn::ConcatSequences | ToscaFn::Join), _) => None,
        (Op::Heat(HeatFn::Replace), [_, template]) => Some(template),
        (Op::Heat(function), [argument]) if function.name().starts_with("str_replace") => argument.field("template"),
        _ => return None,
    };
    // An unknown template may hold any placeholder.
    if template.is_some_and(Value::is_opaque) {
        return None;
    }
    let (mark, mut unknowns) = (format!("@{:x}@", hash("mark")), Vec::new());
    let marked = Vec::from_iter(args.iter().map(|arg| with_marks(arg, &mark, &mut unknowns)));
    let glued = op.pure()?.apply(&marked, &mut Context::new(limits, &mut Compiled::default())).ok()?;
    let pieces = glued.as_str()?.split(&mark).enumerate().map(|(index, piece)| match index % 2 {
        0 => Some(piece.into()),
        _ => unknowns.get(piece.parse::<usize>().ok()?).cloned(),
    });
    Some(terms.text(pieces.collect::<Option<_>>()?))
}

fn with_marks(value: &Value, mark: &str, unknowns: &mut Vec<Value>) -> Value {
    match value {
        _ if value.is_known() => value.clone(),
        Value::Unknown(_) => {
            unknowns.push(value.clone());
            format!("{mark}{}{mark}", unknowns.len() - 1).into()
        }
        _ => value.map_parts(|part| with_marks(part, mark, unknowns)),
    }
}

impl Terms {
    /// An unknown text with `name` in the place of `placeholder`. Nothing if no known piece of it holds that.
    pub fn replaced(&mut self, unknown: &Value, placeholder: &str, name: &str) -> Option<Value> {
        let Term::Text(pieces) = self.term(unknown)? else { return None };
        pieces.iter().find(|piece| piece.as_str().is_some_and(|text| text.contains(placeholder)))?;
        let filled = |piece: &Value| piece.as_str().map_or(piece.clone(), |it| it.replace(placeholder, name).into());
        Some(self.text(pieces.iter().map(filled).collect()))
    }

    fn text(&mut self, given: Vec<Value>) -> Value {
        let (mut pieces, mut known) = (Vec::new(), String::new());
        for piece in &given {
            let spliced = match self.term(piece) {
                Some(Term::Text(inner)) if inner.len() <= MOST_SPLICED => &inner[..],
                _ => std::slice::from_ref(piece),
            };
            for piece in spliced {
                match piece.as_str() {
                    Some(text) => known.push_str(text),
                    None if known.is_empty() => pieces.push(piece.clone()),
                    None => pieces.extend([std::mem::take(&mut known).into(), piece.clone()]),
                }
            }
        }
        pieces.extend((!known.is_empty()).then(|| known.into()));
        let digest = pieces.iter().fold(hash("text"), |sum, piece| hash((sum, self.digest(piece))));
        self.intern(&Value::unknown(Kind::String), digest, || Term::Text(pieces))
    }
}
