//! What it takes to evaluate a run's sources once more, for a question about one value.

use std::mem::take;
use std::sync::Arc;

use super::scope::InstanceId;
use super::secrets::Secrets;
use super::semantics::Semantics;
use super::{Evaluator, Setting};
use crate::base::value::{Value, Waits};
use crate::ir::Unit;
use crate::session::{Bindings, Expand, Request, Session};

pub struct Groundwork {
    unit: Arc<Unit>,
    semantics: &'static dyn Semantics,
    request: Request,
    bindings: Bindings,
    expand: Box<dyn Expand>,
    secrets: Secrets,
}

impl Groundwork {
    /// Leaves it in the session, if that asks for it. `ev` has done its work.
    pub(super) fn keep(ev: &mut Evaluator) {
        let Some(expand) = ev.setting.expand.take_if(|_| ev.session.keeps_evaluation) else { return };
        let (unit, request) = (ev.unit(InstanceId::ROOT), ev.setting.request.clone());
        let (bindings, secrets) = (take(&mut ev.setting.bindings), take(&mut ev.secrets));
        ev.session.evaluation =
            Some(Box::new(Self { unit, semantics: ev.semantics, request, bindings, expand, secrets }));
    }

    /// Lends `work` the entry's unit, and an evaluator for a view that has evaluated nothing yet.
    pub fn resume<T>(self, session: &mut Session<'_>, work: impl FnOnce(&mut Evaluator, Arc<Unit>) -> T) -> (T, Waits) {
        let Self { unit, semantics, request, bindings, expand, secrets } = self;
        let (overridden, state) = Default::default();
        let setting = Setting { request: &request, bindings, overridden, state, expand: Some(expand) };
        let mut ev = Evaluator { secrets, ..Evaluator::new(session, semantics, setting).for_a_view() };
        let result = work(&mut ev, unit);
        // It has reported all that it has to.
        ev.setting.expand = None;
        (result, ev.finish())
    }
}

/// For an undecided map, what all its cases agree on. Any other value stays as it is.
pub fn agreed(ev: &mut Evaluator, value: Value) -> Value {
    value.cases().zip(ev.viewing.as_mut()).map_or(value, |(cases, viewing)| viewing.waits.agreed(cases))
}
