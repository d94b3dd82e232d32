//! How many instances or relationships there may be.

use crate::base::diag::{Code, Diagnostic, Habit};
use crate::base::value::Value;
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

    /// As the standard writes it.
    pub fn to_value(self) -> Value {
        let bound = |count| i64::try_from(count).map_or_else(|_| "UNBOUNDED".into(), Value::Int);
        Value::list([bound(self.lower), bound(self.upper)])
    }
}

pub fn read<'d>(reader: &mut Reader<'d, '_>, node: Node<'d>) -> Option<CountRange> {
    let is_loose = reader.follows(Habit::LooseRanges);
    let bound = |item| {
        let bare = written(item).as_int().and_then(|bound| u64::try_from(bound).ok());
        bare.or_else(|| text(item).parse().ok().filter(|_| is_loose))
    };
    let is_unbounded = |name: &str| name == "UNBOUNDED" || is_loose && name.eq_ignore_ascii_case("UNBOUNDED");
    let upper = |item| if is_unbounded(&text(item)) { Some(u64::MAX) } else { bound(item) };
    let bounds = match node.items().collect::<Vec<_>>()[..] {
        [first, last] => bound(first).zip(upper(last)),
        [] if is_loose => bound(node).map(|count| (count, count)),
        _ => None,
    };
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
