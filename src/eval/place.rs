//! Finds the place of a problem in the source of the value at fault.

use crate::base::source::Span;
use crate::base::value::Value;
use crate::syntax::yaml;

/// Follows a path, innermost step first as in a [`Problem`](crate::base::diag::Problem), as far as the source spells it out.
pub fn descend(mut node: yaml::Node<'_>, mut span: Span, path: &[Value], shows_key: bool) -> Span {
    for (remaining, step) in path.iter().enumerate().rev() {
        let index = step.as_int().and_then(|index| usize::try_from(index).ok());
        let (key, part) = match (index.and_then(|index| node.item(index)), node.entry(&step.to_string())) {
            (Some(item), _) => (item, item),
            (None, Some(entry)) => entry,
            (None, None) => break,
        };
        (node, span) = (part, if remaining == 0 && shows_key { key.span() } else { part.span() });
    }
    span
}
