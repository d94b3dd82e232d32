//! The unresolved calls of a program, for comparing. Two unknowns look alike in a view if they wait for the same, though
//! an edit to the text around an open input changes what they will be.

use super::build::{self, Builder};
use super::section::Section;
use super::tree::Tree;
use crate::base::value::Value;
use crate::ir;
use crate::ir::{Expr, Unit};

/// Each slot that holds calls, by its JSON Pointer. What is known in it outside those calls is left out.
pub fn collect(unit: &mut Unit) -> Tree {
    let (mut builder, mut slots) = (Builder::default(), Vec::new());
    ir::each_expression(unit, |expr, pointer| {
        if expr.has_calls() && is_compared(pointer) {
            slots.push((pointer.to_owned(), outline(&mut builder, expr, false)));
        }
    });
    Tree::map(slots)
}

/// Edges are a set, so a pointer into one says nothing.
fn is_compared(pointer: &str) -> bool {
    let step = |section: Section, key| section.under(key).filter(|section| *section != Section::Edge);
    pointer.split('/').skip(1).try_fold(Section::Unit, step).is_some()
}

fn outline(builder: &mut Builder, expr: &Expr, in_call: bool) -> Tree {
    match expr {
        Expr::Const(value) => builder.value(if in_call { value } else { &Value::Null }),
        Expr::Secret(value) => builder.value(if in_call { value } else { &Value::Null }),
        Expr::List(items) => Tree::list(items.iter().map(|item| outline(builder, item, in_call))),
        Expr::Map(entries) => {
            let kept = entries.iter().filter(|(key, value)| in_call || key.has_calls() || value.has_calls());
            build::map(kept.map(|(key, it)| (outline(builder, key, true), outline(builder, it, in_call))).collect())
        }
        Expr::Call(call) => {
            let args = Tree::list(call.args.iter().map(|arg| outline(builder, arg, true)));
            Tree::map([("$call", Tree::text(call.op.name())), ("args", args)])
        }
    }
}
