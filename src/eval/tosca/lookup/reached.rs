//! Notes which entities each lookup has read, for an evaluator that is to tell where a value comes from.

use rustc_hash::FxHashMap;

use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::Scope;
use crate::ir::Call;

/// By the scope and the address of a call.
#[derive(Default)]
struct Reached(FxHashMap<(Scope, usize), Vec<(Scope, usize)>>);

/// `at` is the argument that names what is read of `holder`.
pub fn note(ev: &mut Evaluator, scope: Scope, call: &Call, holder: Scope, at: usize) {
    if ev.is_viewing() && !ev.is_resolving() {
        let key = (scope, std::ptr::from_ref(call).addr());
        ev[scope.instance].notes::<Reached>().0.entry(key).or_default().push((holder, at));
    }
}

/// What was [noted](note) of a call, in order.
pub fn by(ev: &mut Evaluator, scope: Scope, call: &Call) -> Vec<(Scope, usize)> {
    let key = (scope, std::ptr::from_ref(call).addr());
    ev[scope.instance].notes::<Reached>().0.get(&key).cloned().unwrap_or_default()
}
