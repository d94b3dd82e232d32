//! Heat's pure functions and constraints, with the results and the failures of Heat 27.
//!
//! Where Heat takes null for an empty value, an unknown is never taken for null.

mod argument;
mod cloudformation;
mod compare;
mod constraint;
mod cron;
mod digest;
mod format;
mod function;
mod join;
mod list;
mod map;
mod query;
mod repeat;
mod replace;
mod spelling;
mod split;
#[cfg(test)]
mod tests;
mod url;

use argument::Argument;
pub use function::Function;
pub use spelling::{Form, Keys, MANY, Spelling, spelling};

use crate::base::value::{Kind, Value};

const SOME_BOOLEAN: Value = Value::unknown(Kind::Boolean);
const SOME_STRING: Value = Value::unknown(Kind::String);
const SOME_LIST: Value = Value::unknown(Kind::List);
const SOME_MAP: Value = Value::unknown(Kind::Map);

super::functions! {
    /// In the order in which the manual lists them, and so the meanings of one name stand together, oldest first.
    HeatFn {
        ListJoinStrings = join::LIST_JOIN_STRINGS,
        ListJoin = join::LIST_JOIN,
        StrReplaceScalars = replace::STR_REPLACE_SCALARS,
        StrReplace = replace::STR_REPLACE,
        StrReplaceStrict = replace::STR_REPLACE_STRICT,
        StrReplaceVeryStrict = replace::STR_REPLACE_VERY_STRICT,
        RepeatLists = repeat::REPEAT_LISTS,
        RepeatMaps = repeat::REPEAT_MAPS,
        Repeat = repeat::REPEAT,
        Digest = digest::DIGEST,
        StrSplit = split::STR_SPLIT,
        MapMerge = map::MAP_MERGE,
        MapMergeComputed = map::MAP_MERGE_COMPUTED,
        MapReplace = map::MAP_REPLACE,
        Yaql = query::YAQL,
        Filter = list::FILTER,
        MakeUrl = url::MAKE_URL,
        ListConcat = list::LIST_CONCAT,
        ListConcatComputed = list::LIST_CONCAT_COMPUTED,
        ListConcatUnique = list::LIST_CONCAT_UNIQUE,
        ListConcatUniqueComputed = list::LIST_CONCAT_UNIQUE_COMPUTED,
        Contains = compare::CONTAINS,
        Equals = compare::EQUALS,
        Select = cloudformation::SELECT,
        Split = split::SPLIT,
        Replace = replace::REPLACE,
        Base64 = cloudformation::BASE64,
        GetAzs = cloudformation::GET_AZS,
        MemberListToMap = cloudformation::MEMBER_LIST_TO_MAP,
        Length = constraint::LENGTH,
        Range = constraint::RANGE,
        Modulo = constraint::MODULO,
        AllowedValues = constraint::ALLOWED_VALUES,
        AllowedPattern = constraint::ALLOWED_PATTERN,
        CustomConstraint = format::CUSTOM_CONSTRAINT,
    }
}
