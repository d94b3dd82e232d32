//! How many instances or relationships there may be.

use crate::base::diag::{Code, Diagnostic};
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::{text, written};
use crate::syntax::yaml::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CountRange {
    pub lower: u64,
    /// `u64::MAX` for `UNBOUNDED`.
    pub upper: u64,
}

impl CountRange {
    pub const ANY: Self = Self { lower: 0, upper: u64::MAX };
}

pub fn read<'d>(reader: &mut Reader<'d, '_>, node: Node<'d>) -> Option<CountRange> {
    let bound = |item| written(item).as_int().and_then(|bound| u64::try_from(bound).ok());
    let upper = |item| if text(item) == "UNBOUNDED" { Some(u64::MAX) } else { bound(item) };
    let bounds =
        if let [first, last] = node.items().collect::<Vec<_>>()[..] { bound(first).zip(upper(last)) } else { None };
    let range = bounds.filter(|(lower, upper)| lower <= upper).map(|(lower, upper)| CountRange { lower, upper });
    if range.is_none() {
        let message = "a count range is two integers from 0 up, the lower one first";
        reader.report(
            Diagnostic::error(Code::WrongShape, node.span(), message)
                .help("write it like `[1, 1]` or `[0, UNBOUNDED]`"),
        );
    }
    range
}
