//! What remains of an expression: a wholly known part becomes its value, a decided `if` its branch, and any other call
//! stays, with its arguments treated likewise.

use std::sync::Arc;

use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::value::{Kind, Text, Value};
use crate::eval::scope::Scope;
use crate::eval::slot::Subject;
use crate::eval::{Evaluator, Outcome, work};
use crate::ir::{Call, Expr, Named, Op, Slot};

/// About what a call's name, type and position take in the IR.
const CALL_SIZE: u64 = 64;

impl Evaluator<'_, '_> {
    pub(in crate::eval) fn residual(&mut self, scope: Scope, expr: &Expr) -> Expr {
        self.residual_as(scope, expr, None)
    }

    /// `converted` is what the slot's schema has made of this part's value.
    fn residual_as(&mut self, scope: Scope, expr: &Expr, converted: Option<&Value>) -> Expr {
        let known = converted.filter(|value| value.is_known());
        match expr {
            _ if self.exhausted => Expr::constant(Value::Null),
            Expr::Const(value) => lift(known.unwrap_or(value)),
            Expr::Secret(value) => Expr::Secret(known.unwrap_or(value).clone()),
            Expr::List(items) => {
                let converted = converted.and_then(Value::as_list).filter(|values| values.len() == items.len());
                Expr::list(self.residual_items(scope, items, converted))
            }
            Expr::Map(entries) => self.residual_map(scope, entries, converted),
            Expr::Call(call) => self.residual_call(scope, call, converted),
        }
    }

    fn residual_items(&mut self, scope: Scope, items: &[Expr], converted: Option<&[Value]>) -> Vec<Expr> {
        let mut kept = Vec::with_capacity(items.len());
        for (index, item) in items.iter().enumerate() {
            if self.presence(scope, item) != Some(false) {
                kept.push(self.residual_as(scope, item, converted.map(|values| &values[index])));
            }
        }
        kept
    }

    /// Conversion keeps the written entries in their order, and puts the defaults that it fills in after them.
    fn residual_map(&mut self, scope: Scope, entries: &[(Expr, Expr)], converted: Option<&Value>) -> Expr {
        let converted = converted.and_then(Value::as_map).filter(|map| map.len() >= entries.len());
        let mut converted = converted.into_iter().flat_map(|map| map.iter());
        let mut kept = Vec::with_capacity(entries.len());
        for (key, value) in entries {
            if self.presence(scope, value) != Some(false) {
                let (new_key, new_value) = converted.next().unzip();
                kept.push((self.residual_as(scope, key, new_key), self.residual_as(scope, value, new_value)));
            }
        }
        kept.extend(converted.filter(|(_, value)| value.is_known()).map(|(key, value)| (lift(key), lift(value))));
        Expr::map(kept)
    }

    fn residual_call(&mut self, scope: Scope, call: &Arc<Call>, converted: Option<&Value>) -> Expr {
        // A condition is copied once for each branch, and in a damaged IR it may hold further `if`s.
        self.spend(work::CALL, call.at);
        if call.op == Op::If
            && let Some(branch) = self.taken(scope, &call.args)
        {
            return self.residual_as(scope, branch, converted);
        }
        let (outcome, note) = self.eval_call(scope, call);
        let value = converted.filter(|value| value.is_known()).unwrap_or(&outcome.value);
        if outcome.value.is_known() {
            return outcome.converted(value.clone()).into_constant();
        }
        let mut args = match (&call.op, &call.args[..]) {
            (Op::If, [condition, branches @ ..]) => {
                let branch =
                    |(branch, truth)| self.guarded(scope, condition, truth, |this| this.residual(scope, branch));
                let branches: Vec<_> = branches.iter().zip([true, false]).map(branch).collect();
                std::iter::once(self.residual(scope, condition)).chain(branches).collect()
            }
            _ => self.residual_items(scope, &call.args, None),
        };
        if let Some(note) = note {
            if let Some((count, name)) = note.head.as_ref().filter(|(count, _)| *count <= args.len()) {
                args.splice(..*count, [Expr::constant(name)]);
            }
            if !self[scope.instance].shadow {
                let unseen = note.shared.iter().filter(|facts| self.kept.shared_facts.insert(facts.as_ptr().addr()));
                self.kept.facts.extend(note.awaited.iter().chain(unseen.flat_map(|facts| facts.iter())).cloned());
            }
        }
        if let Op::Custom(name) = &call.op {
            self.kept.functions.insert(name.clone());
        }
        if self.viewing.is_some() {
            return Expr::Const(converted.cloned().unwrap_or(outcome.value));
        }
        Expr::typed_call(call.op.clone(), args, call.at, outcome.value.kind())
    }

    pub(super) fn residual_slot(&mut self, scope: Scope, slot: &Slot, subject: Subject<'_>) -> Slot {
        // Without a schema, only an editor's index has a use for the value.
        let is_wanted = slot.schema.is_some() || self.session.index.is_some();
        let settled = is_wanted.then(|| self.settle(scope, slot, subject).value).filter(|_| slot.schema.is_some());
        let expr = self.residual_as(scope, &slot.expr, settled.as_ref());
        let schema = slot.schema.filter(|_| expr.has_calls()).map(|schema| self.keep_schema(schema));
        self.kept_slot(Slot { expr, schema, ..*slot })
    }

    /// Counts a slot against the size of the IR, in which shared values are spelt out each time.
    pub(super) fn kept_slot(&mut self, slot: Slot) -> Slot {
        if self.viewing.is_some() {
            return self.set_aside(slot);
        }
        self.keep_expr(&slot.expr, slot.at);
        slot
    }

    pub(in crate::eval) fn keep_expr(&mut self, expr: &Expr, at: Span) {
        if self.spend(work::SLOT, at) {
            self.kept.size = self.kept.size.saturating_add(size(expr));
            self.within(Limit::OutputSize, self.kept.size, at);
        }
    }

    /// Counts a description, which each use of its template or type spells out again. Its node checks the sum.
    pub(super) fn kept_text(&mut self, text: &Option<Text>) -> Option<Text> {
        self.kept.size = self.kept.size.saturating_add(text.as_ref().map_or(0, |text| text.len() as u64));
        text.clone()
    }

    pub(super) fn kept_details(&mut self, details: &Option<Value>) -> Option<Value> {
        self.kept.size = self.kept.size.saturating_add(details.as_ref().map_or(0, Value::size));
        details.clone()
    }

    pub(super) fn residual_slots(&mut self, scope: Scope, slots: &Named<Slot>, role: &str) -> Named<Slot> {
        if self.exhausted {
            return Named::default();
        }
        let mut kept = Named::with_capacity_and_hasher(slots.len(), Default::default());
        for (name, slot) in slots {
            if self.presence(scope, &slot.expr) != Some(false) {
                kept.insert(name.clone(), self.residual_slot(scope, slot, Subject(role, name)));
            }
        }
        kept
    }

    pub(super) fn residual_setting(
        &mut self,
        scope: Scope,
        slot: &Option<Box<Slot>>,
        keyname: &str,
    ) -> Option<Box<Slot>> {
        let slot = slot.as_ref().filter(|slot| self.presence(scope, &slot.expr) != Some(false))?;
        Some(Box::new(self.residual_slot(scope, slot, Subject("the value of", keyname))))
    }

    /// A value that was settled elsewhere if it is known, and otherwise what remains of its source.
    pub(super) fn residual_of(&mut self, scope: Scope, source: &Slot, settled: &Outcome) -> Slot {
        let expr =
            if settled.value.is_known() { settled.clone().into_constant() } else { self.residual(scope, &source.expr) };
        let is_shown = self.viewing.is_some() && settled.value.depth() > 0;
        self.kept_slot(Slot::untyped(if is_shown { Expr::Const(settled.value.clone()) } else { expr }, source.at))
    }
}

/// A constant that can be written. What is invalid in it, under an undecided condition, becomes a silent fault.
fn lift(value: &Value) -> Expr {
    match value {
        _ if value.is_known() => Expr::Const(value.clone()),
        Value::List(items) => Expr::list(items.iter().map(lift).collect()),
        Value::Map(map) => Expr::map(map.iter().map(|(key, value)| (lift(key), lift(value))).collect()),
        _ => Expr::typed_call(Op::Fault, Vec::new(), Span::default(), Kind::Any),
    }
}

fn size(expr: &Expr) -> u64 {
    let sum = |parts: &mut dyn Iterator<Item = &Expr>| parts.map(size).fold(0, u64::saturating_add);
    match expr {
        Expr::Const(value) | Expr::Secret(value) => value.size(),
        Expr::List(items) => sum(&mut items.iter()),
        Expr::Map(entries) => sum(&mut entries.iter().flat_map(|(key, value)| [key, value])),
        Expr::Call(call) => sum(&mut call.args.iter()).saturating_add(CALL_SIZE),
    }
}
