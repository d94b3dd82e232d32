//! TOSCA's pure functions (1.3 §3.6.3 and §4.3, 2.0 §10.2).
//!
//! Null stands for an unset property: a test of it is false, so that a filter passes over such a node.

mod args;
mod arithmetic;
mod collections;
mod compare;
mod function;
mod logic;
#[cfg(test)]
mod tests;
mod text;

pub use function::Function;

super::functions! {
    /// In the order of 2.0 §10.2. The constraints of 1.x lower to these as well, with `$value` as the first argument.
    ToscaFn {
        Not = logic::NOT,
        Xor = logic::XOR,
        Equal = compare::EQUAL,
        GreaterThan = compare::GREATER_THAN,
        GreaterOrEqual = compare::GREATER_OR_EQUAL,
        LessThan = compare::LESS_THAN,
        LessOrEqual = compare::LESS_OR_EQUAL,
        InRange = compare::IN_RANGE,
        ValidValues = compare::VALID_VALUES,
        Matches = text::MATCHES,
        MatchesWhole = text::MATCHES_WHOLE,
        HasSuffix = collections::HAS_SUFFIX,
        HasPrefix = collections::HAS_PREFIX,
        Contains = collections::CONTAINS,
        HasEntry = collections::HAS_ENTRY,
        HasKey = collections::HAS_KEY,
        HasAllEntries = collections::HAS_ALL_ENTRIES,
        HasAllKeys = collections::HAS_ALL_KEYS,
        HasAnyEntry = collections::HAS_ANY_ENTRY,
        HasAnyKey = collections::HAS_ANY_KEY,
        Length = collections::LENGTH,
        Concat = text::CONCAT,
        ConcatSequences = text::CONCAT_SEQUENCES,
        Join = text::JOIN,
        Token = text::TOKEN,
        Union = collections::UNION,
        Intersection = collections::INTERSECTION,
        Sum = arithmetic::SUM,
        Difference = arithmetic::DIFFERENCE,
        Product = arithmetic::PRODUCT,
        Quotient = arithmetic::QUOTIENT,
        Remainder = arithmetic::REMAINDER,
        Round = arithmetic::ROUND,
        Floor = arithmetic::FLOOR,
        Ceil = arithmetic::CEIL,
    }
}
