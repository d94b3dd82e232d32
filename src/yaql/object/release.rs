//! Drops long chains without the call stack. An expression can link a million streams or scopes, each holding the last.

use std::any::Any;
use std::cell::{Cell, RefCell};

/// The links that are dropped at once. Between two of them lie at most as many lists as a value may have levels.
const MOST_LEVELS: u8 = 4;

thread_local! {
    static LEVEL: Cell<u8> = const { Cell::new(0) };
    static WAITING: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

/// Drops what a link holds: now, or if many drops are under way, before the outermost of them returns.
pub fn release(held: impl Any) {
    let level = LEVEL.get();
    if level == MOST_LEVELS {
        return WAITING.with_borrow_mut(|waiting| waiting.push(Box::new(held)));
    }
    LEVEL.set(level + 1);
    drop(held);
    while level == 0
        && let Some(next) = WAITING.with_borrow_mut(Vec::pop)
    {
        drop(next);
    }
    LEVEL.set(level);
}
