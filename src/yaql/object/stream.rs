//! Lazy sequences. As in Python, all who hold one share its place in it, and what was read is gone.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::{Known, Make, Object, Part, release};
use crate::yaql::machine::{Machine, Run, Stop};

type Source = Box<dyn FnMut(&mut Machine) -> Run<Option<Object>>>;

/// It may be known only up to a point, from which every read stops with [`Stop::Unknown`].
#[derive(Clone)]
pub struct Stream(Rc<Inner>);

struct Inner {
    rest: Cell<Rest>,
    shared: Cell<bool>,
}

#[derive(Default)]
enum Rest {
    From(Source),
    Nothing,
    #[default]
    Unknown,
}

impl Drop for Inner {
    fn drop(&mut self) {
        release(self.rest.take());
    }
}

/// A stream that an unknown may put in doubt.
pub struct SharedStream(Weak<Inner>);

impl SharedStream {
    pub fn forget(self) {
        if let Some(inner) = self.0.upgrade() {
            inner.rest.set(Rest::Unknown);
        }
    }
}

impl Stream {
    /// `source` is not called again once it has ended or stopped.
    pub fn new(source: impl FnMut(&mut Machine) -> Run<Option<Object>> + 'static) -> Self {
        Self(Rc::new(Inner { rest: Cell::new(Rest::From(Box::new(source))), shared: Cell::new(false) }))
    }

    pub fn of<T: Make>(items: impl IntoIterator<Item = T, IntoIter: 'static>) -> Self {
        let mut items = items.into_iter();
        Self::new(move |machine| items.next().map(|item| item.make(machine)).transpose())
    }

    /// The items of each stream that `next` gives, one after the other.
    pub fn joined(mut next: impl FnMut(&mut Machine) -> Run<Option<Self>> + 'static) -> Self {
        let mut current: Option<Self> = None;
        Self::new(move |machine| {
            loop {
                if let Some(item) = current.as_ref().map(|stream| stream.next(machine)).transpose()?.flatten() {
                    return Ok(Some(item));
                }
                let Some(stream) = next(machine)? else { return Ok(None) };
                current = Some(stream);
            }
        })
    }

    pub fn chain(streams: Vec<Self>) -> Self {
        let mut streams = streams.into_iter();
        Self::joined(move |_| Ok(streams.next()))
    }

    /// A stream that is worked out only when it is first read.
    pub fn deferred(start: impl FnOnce(&mut Machine) -> Run<Self> + 'static) -> Self {
        let mut start = Some(start);
        Self::joined(move |machine| start.take().map(|start| start(machine)).transpose())
    }

    fn indexed(mut get: impl FnMut(&mut Machine, usize) -> Run<Option<Object>> + 'static) -> Self {
        let mut count = 0;
        Self::new(move |machine| {
            count += 1;
            get(machine, count - 1)
        })
    }

    pub fn next(&self, machine: &mut Machine) -> Run<Option<Object>> {
        let mut source = match self.0.rest.take() {
            Rest::From(source) => source,
            Rest::Nothing => {
                self.0.rest.set(Rest::Nothing);
                return machine.spend(1).map(|()| None);
            }
            Rest::Unknown => return Err(Stop::Unknown),
        };
        let doubts = machine.doubts();
        let item = machine.nested(&mut source)?;
        // A doubt that arose meanwhile found no source here to take away.
        if !self.0.shared.get() || doubts == machine.doubts() {
            self.0.rest.set(if item.is_some() { Rest::From(source) } else { Rest::Nothing });
        }
        Ok(item)
    }

    pub fn map<T: Make>(self, mut change: impl FnMut(&mut Machine, Object) -> Run<T> + 'static) -> Self {
        Self::new(move |machine| self.next(machine)?.map(|item| change(machine, item)?.make(machine)).transpose())
    }

    pub fn filter(self, mut keep: impl FnMut(&mut Machine, &Object) -> Run<bool> + 'static) -> Self {
        Self::new(move |machine| {
            while let Some(item) = self.next(machine)? {
                if keep(machine, &item)? {
                    return Ok(Some(item));
                }
            }
            Ok(None)
        })
    }

    pub fn take(self, count: usize) -> Self {
        Self::indexed(move |machine, index| if index < count { self.next(machine) } else { Ok(None) })
    }

    pub fn each(&self, machine: &mut Machine, mut visit: impl FnMut(&mut Machine, Object) -> Run<()>) -> Run<()> {
        while let Some(item) = self.next(machine)? {
            visit(machine, item)?;
        }
        Ok(())
    }

    pub fn collect(&self, machine: &mut Machine) -> Run<Vec<Object>> {
        let (mut items, mut size) = (Vec::new(), 0);
        self.each(machine, |machine, item| {
            size += item.size();
            items.push(item);
            machine.allow(size)
        })?;
        Ok(items)
    }

    /// Whether an item passes a test. One that does settles it, even after others that are undecided.
    pub fn any(&self, machine: &mut Machine, mut test: impl FnMut(&mut Machine, &Object) -> Run<bool>) -> Run<bool> {
        while let Some(item) = self.next(machine)? {
            match test(machine, &item) {
                Ok(false) => {}
                Err(Stop::Unknown) => return machine.tentatively(|machine| self.any_for_certain(machine, test)),
                verdict => return verdict,
            }
        }
        Ok(false)
    }

    fn any_for_certain(
        &self,
        machine: &mut Machine,
        mut test: impl FnMut(&mut Machine, &Object) -> Run<bool>,
    ) -> Run<bool> {
        loop {
            let item = self.next(machine)?.ok_or(Stop::Unknown)?;
            match test(machine, &item) {
                Ok(false) | Err(Stop::Unknown) => {}
                verdict => return verdict,
            }
        }
    }

    pub(super) fn share(&self, shared: &mut Vec<SharedStream>) -> usize {
        if !self.0.shared.replace(true) {
            shared.push(SharedStream(Rc::downgrade(&self.0)));
        }
        1
    }

    pub(super) fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }
}

/// A lazy sequence that remembers what it read, so that each reader starts from the beginning.
pub struct Memo {
    source: Stream,
    read: RefCell<Vec<Object>>,
}

impl Drop for Memo {
    fn drop(&mut self) {
        release(self.read.take());
    }
}

impl Memo {
    pub fn new(source: Stream) -> Self {
        Self { source, read: RefCell::default() }
    }

    pub(super) fn source(&self) -> &Stream {
        &self.source
    }

    pub fn replay(self: &Rc<Self>) -> Stream {
        let memo = self.clone();
        Stream::indexed(move |machine, index| {
            if let Some(item) = memo.read.borrow().get(index) {
                return Ok(Some(item.clone()));
            }
            let Some(item) = memo.source.next(machine)? else { return Ok(None) };
            machine.share(&item)?;
            memo.read.borrow_mut().push(item.clone());
            Ok(Some(item))
        })
    }
}

impl Known {
    /// Its items, if it is a collection. Strings and maps are none.
    pub fn items(&self) -> Option<Stream> {
        Some(match self.clone() {
            Self::Stream(stream) => stream,
            Self::Memo(memo) => memo.replay(),
            Self::Ordered(ordered) => ordered.sorted().replay(),
            Self::List(list) => Stream::indexed(move |_, index| Ok(list.get(index))),
            Self::Set(set) => Stream::indexed(move |_, index| Ok(set.get_index(index).map(|key| key.object().clone()))),
            Self::View(part, dict) => Stream::indexed(move |machine, index| {
                let Some((key, value)) = dict.entry(index) else { return Ok(None) };
                Ok(Some(match part {
                    Part::Keys => key.make(machine)?,
                    Part::Values => value,
                    Part::Items => vec![key.make(machine)?, value].make(machine)?,
                }))
            }),
            _ => return None,
        })
    }
}
