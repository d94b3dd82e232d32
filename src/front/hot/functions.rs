//! The intrinsic functions of each version: the rows of those that look at the template or choose what to evaluate,
//! and those that the pure functions declare for themselves.

use std::cmp::Reverse;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::base::sort;
use crate::base::versions::hot::Version::{self, Icehouse, Juno, Kilo, Liberty, Newton, Rocky, Wallaby};
use crate::functions::heat::{Form, MANY, Spelling, spelling};
use crate::functions::{HeatFn, ToscaFn};
use crate::ir::Op;

/// One row. A function whose behaviour changed has a row for each range of versions.
pub type Function = Spelling<Meaning>;

/// What a call lowers to.
#[derive(Debug)]
pub enum Meaning {
    Op(Op),
    /// A resource's id or a parameter, whichever has the name.
    Ref,
    /// The content of a file, which is read at once.
    File,
}

fn lookups() -> [Function; 8] {
    let attribute = |least| spelling("get_attr", Form::List(least, MANY), "[RESOURCE, ATTRIBUTE, KEY…]");
    let parts = Form::Word(&["metadata", "deletion_policy", "update_policy"]);
    [
        spelling("get_param", Form::Any, "PARAMETER").in_conditions(Newton).means(Op::GetParam),
        spelling("get_resource", Form::Name, "RESOURCE").means(Op::GetResource),
        attribute(2).until(Icehouse).means(Op::GetAttrThenSelect),
        attribute(2).since(Juno).until(Kilo).means(Op::GetAttr),
        attribute(1).since(Liberty).means(Op::GetAttr),
        spelling("get_file", Form::Name, "PATH").means(Meaning::File),
        spelling("resource_facade", parts, "metadata").means(Op::ResourceFacade),
        spelling("Ref", Form::Name, "NAME").replaced_by("`get_param` or `get_resource`").means(Meaning::Ref),
    ]
}

fn old_facade() -> Function {
    let parts = Form::Word(&["Metadata", "DeletionPolicy", "UpdatePolicy"]);
    spelling("Fn::ResourceFacade", parts, "Metadata").replaced_by("`resource_facade`").means(Op::ResourceFacade)
}

fn choices() -> [Function; 2] {
    [
        spelling("if", Form::List(3, 3), "[CONDITION, THEN, ELSE]").since(Newton).until(Rocky).means(Op::If),
        spelling("if", Form::List(2, 3), "[CONDITION, THEN, ELSE?]").since(Wallaby).means(Op::If),
    ]
}

fn connectives() -> [Function; 3] {
    let of_many = |name| spelling(name, Form::List(2, MANY), "[CONDITION, CONDITION…]").only_in_conditions();
    [
        spelling("not", Form::Name, "CONDITION").only_in_conditions().means(Op::from(ToscaFn::Not)),
        of_many("and").means(Op::And),
        of_many("or").means(Op::Or),
    ]
}

/// In the order of the manual, which has `if` after `yaql`, and ends with those that were removed, the last to go first.
pub static FUNCTIONS: LazyLock<Vec<Function>> = LazyLock::new(|| {
    let mut rows = Vec::from(lookups());
    for &function in HeatFn::ALL {
        rows.extend(function.declared().spellings.iter().map(|spelling| spelling.means(Op::from(function))));
        if function == HeatFn::Yaql {
            rows.extend(choices());
        }
    }
    rows.extend(connectives());
    rows.push(old_facade());
    sort::by_key(&mut rows, |row| row.successor.map(|_| Reverse(row.until)));
    rows
});

static BY_NAME: LazyLock<FxHashMap<&str, &[Function]>> =
    LazyLock::new(|| FUNCTIONS.chunk_by(|a, b| a.name == b.name).map(|rows| (rows[0].name, rows)).collect());

/// What a map's only key is to a version.
pub enum Standing {
    Function(&'static Function),
    Removed(&'static Function),
    /// A function of a later version, and so still data.
    Later(&'static Function),
    Data,
}

pub fn standing(name: &str, version: Version) -> Standing {
    let Some(rows) = BY_NAME.get(name) else { return Standing::Data };
    match rows.iter().rfind(|row| row.since <= version) {
        Some(row) if version <= row.until => Standing::Function(row),
        Some(row) => Standing::Removed(row),
        None => Standing::Later(&rows[0]),
    }
}

impl From<Op> for Meaning {
    fn from(op: Op) -> Self {
        Self::Op(op)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rows_of_a_name_stand_together_and_follow_each_other_in_time() {
        for (name, rows) in BY_NAME.iter() {
            assert_eq!(rows.len(), FUNCTIONS.iter().filter(|row| row.name == *name).count(), "{name}");
            assert!(rows.windows(2).all(|pair| pair[0].until < pair[1].since), "{name}");
        }
    }
}
