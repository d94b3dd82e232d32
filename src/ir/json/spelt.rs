//! Spells a large constant out once, however many slots share it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::value::{RawValue, to_raw_value};

use crate::base::value::Value;

/// A smaller value is written faster than it is looked up.
const SMALLEST: u64 = 512;
/// The most that is kept in all, by the values' sizes.
const ROOM: u64 = 16 << 20;

#[derive(Default)]
struct Spellings {
    by_address: FxHashMap<usize, Progress>,
    size: u64,
}

#[derive(Clone)]
enum Progress {
    /// Most that are shared in memory stand in the IR only once.
    MetOnce,
    MetTwice,
    /// Its text is being made, part by part.
    Spelling,
    Spelt(Rc<RawValue>),
}

thread_local! {
    /// Derived serializers pass no context down, so this lies beside them.
    static SPELLINGS: RefCell<Option<Spellings>> = const { RefCell::new(None) };
}

/// Runs `write`, which must make compact JSON of values that outlive it.
pub(super) fn remembering<T>(write: impl FnOnce() -> T) -> T {
    /// Also ends it if the caller's writer panics.
    struct Ending;

    impl Drop for Ending {
        fn drop(&mut self) {
            SPELLINGS.set(None);
        }
    }

    SPELLINGS.set(Some(Spellings::default()));
    let _ending = Ending;
    write()
}

/// The JSON of a large list or map that was written before.
pub(super) fn again(value: &Value) -> Option<Rc<RawValue>> {
    let owners = match value {
        Value::List(list) => Arc::strong_count(list),
        Value::Map(map) => Arc::strong_count(map),
        _ => return None,
    };
    let address = value.address().filter(|_| owners > 1 && value.size() >= SMALLEST)?;
    match SPELLINGS.with_borrow_mut(|spellings| Some(spellings.as_mut()?.meet(address, value.size())))? {
        Progress::MetOnce | Progress::Spelling => None,
        Progress::Spelt(text) => Some(text),
        Progress::MetTwice => {
            let text = Rc::<RawValue>::from(to_raw_value(value).ok()?);
            let spelt = Progress::Spelt(text.clone());
            SPELLINGS.with_borrow_mut(|spellings| spellings.as_mut()?.by_address.insert(address, spelt));
            Some(text)
        }
    }
}

impl Spellings {
    /// Moves a value on by one stage, and gives that.
    fn meet(&mut self, address: usize, size: u64) -> Progress {
        let next = match self.by_address.get(&address) {
            None => Progress::MetOnce,
            Some(Progress::MetOnce) if self.size + size <= ROOM => {
                self.size += size;
                Progress::MetTwice
            }
            Some(Progress::MetTwice) => Progress::Spelling,
            Some(last) => return last.clone(),
        };
        self.by_address.insert(address, next.clone());
        next
    }
}
