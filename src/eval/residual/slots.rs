//! What remains of slots.

use super::Residual;
use crate::base::work;
use crate::eval::engine::scope::Scope;
use crate::eval::engine::slot::Subject;
use crate::eval::engine::trace::Answer;
use crate::eval::engine::{control, fold};
use crate::ir::{Expr, Named, Slot};

impl Residual<'_, '_, '_> {
    pub(super) fn slot(&mut self, scope: Scope, slot: &Slot, subject: Subject<'_>) -> Slot {
        // Without a schema, only an editor's index has a use for the value.
        let is_wanted = slot.schema.is_some() || self.ev.session.index.is_some();
        let answer = if is_wanted { Some(self.ev.slot(scope, slot, subject)) } else { None };
        let expr = match slot.schema.and(answer) {
            // Conversion may have filled in a secret, which the source does not show.
            Some(answer) if answer.is_secret() && answer.value.is_known() => answer.into_constant(),
            answer => fold::remainder_as(self.ev, scope, &slot.expr, answer.as_ref().map(|answer| &answer.value)),
        };
        let schema = slot.schema.filter(|_| expr.has_calls()).map(|schema| self.keep_schema(schema));
        self.kept_slot(Slot { expr, schema, ..*slot })
    }

    fn kept_slot(&mut self, slot: Slot) -> Slot {
        if !self.ev.is_viewing() {
            self.ev.spend(work::SLOT, slot.at);
        }
        slot
    }

    pub(super) fn slots(&mut self, scope: Scope, slots: &Named<Slot>, role: &str) -> Named<Slot> {
        if self.ev.budget.is_exhausted() {
            return Named::default();
        }
        let mut kept = Named::with_capacity(slots.len());
        for (name, slot) in slots {
            if control::presence(self.ev, scope, &slot.expr) != Some(false) {
                kept.insert(name.clone(), self.slot(scope, slot, Subject(role, name)));
            }
        }
        kept
    }

    pub(super) fn setting(&mut self, scope: Scope, slot: &Option<Box<Slot>>, keyname: &str) -> Option<Box<Slot>> {
        let slot = slot.as_ref().filter(|slot| control::presence(self.ev, scope, &slot.expr) != Some(false))?;
        Some(Box::new(self.slot(scope, slot, Subject("the value of", keyname))))
    }

    /// A value that was settled elsewhere if it is known, and otherwise what remains of its source.
    pub(super) fn settled_slot(&mut self, scope: Scope, source: &Slot, settled: &Answer) -> Slot {
        let expr = if settled.value.is_known() {
            settled.clone().into_constant()
        } else {
            fold::remainder(self.ev, scope, &source.expr)
        };
        let is_shown = self.ev.is_viewing() && settled.value.depth() > 0;
        self.kept_slot(Slot::untyped(if is_shown { Expr::Const(settled.value.clone()) } else { expr }, source.at))
    }
}
