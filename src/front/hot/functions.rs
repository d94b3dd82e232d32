//! The intrinsic functions of each version, and the outer form of their arguments.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Version::{
    Icehouse, Juno, Kilo, Liberty, Mitaka, Newton, Ocata, Pike, Rocky, Wallaby, {self},
};
use crate::ir::{HeatFn, Op, ToscaFn};

/// What a call lowers to.
#[derive(Debug)]
pub enum Meaning {
    Op(Op),
    /// A resource's id or a parameter, whichever has the name.
    Ref,
    /// The content of a file, which is read at once.
    File,
}

/// What Heat asks of an argument before it evaluates anything.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    Any,
    /// A name, or a call that gives one.
    Name,
    /// One of these words.
    Word(&'static [&'static str]),
    /// A list that is written out, with at least and at most so many items.
    List(usize, usize),
    /// Such a list, or a call that gives one.
    ListOrCall(usize, usize),
    /// A map that is written out.
    Map(Keys),
}

#[derive(Clone, Copy, Debug)]
pub struct Keys {
    pub required: &'static [&'static str],
    pub optional: &'static [&'static str],
    /// Whether Heat refuses any other key, rather than ignoring it.
    pub closed: bool,
}

/// One row. A function whose behaviour changed has a row for each range of versions.
#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub meaning: Meaning,
    pub form: Form,
    /// How its argument is written.
    pub usage: &'static str,
    pub since: Version,
    pub until: Version,
    pub in_values: bool,
    /// The first version in which a condition may call it.
    pub in_conditions: Option<Version>,
    /// What to write once it is removed.
    pub successor: Option<&'static str>,
}

const MANY: usize = usize::MAX;
const REPLACEMENT: Form = Form::Map(Keys { required: &["template", "params"], optional: &[], closed: false });
const REPLACEMENT_USAGE: &str = "{template: TEXT, params: {PLACEHOLDER: VALUE}}";
const LOOP: Keys = Keys { required: &["for_each", "template"], optional: &[], closed: false };
const LOOP_USAGE: &str = "{for_each: {PLACEHOLDER: LIST}, template: VALUE}";
const URL: Keys = Keys {
    required: &[],
    optional: &["scheme", "username", "password", "host", "port", "path", "query", "fragment"],
    closed: true,
};
const YAQL: Keys = Keys { required: &["expression"], optional: &["data"], closed: true };

pub static FUNCTIONS: LazyLock<Vec<Function>> = LazyLock::new(|| {
    let attribute = "[RESOURCE, ATTRIBUTE, KEY…]";
    let (parts, old_parts) =
        (&["metadata", "deletion_policy", "update_policy"], &["Metadata", "DeletionPolicy", "UpdatePolicy"]);
    vec![
        row("get_param", Op::GetParam, Form::Any, "PARAMETER").in_conditions(Newton),
        row("get_resource", Op::GetResource, Form::Name, "RESOURCE"),
        row("get_attr", Op::GetAttrThenSelect, Form::List(2, MANY), attribute).until(Icehouse),
        row("get_attr", Op::GetAttr, Form::List(2, MANY), attribute).since(Juno).until(Kilo),
        row("get_attr", Op::GetAttr, Form::List(1, MANY), attribute).since(Liberty),
        row("get_file", Meaning::File, Form::Name, "PATH"),
        row("resource_facade", Op::ResourceFacade, Form::Word(parts), "metadata"),
        row("list_join", HeatFn::ListJoinStrings, Form::List(2, 2), "[DELIMITER, LIST]").until(Kilo),
        row("list_join", HeatFn::ListJoin, Form::List(2, MANY), "[DELIMITER, LIST…]").since(Liberty),
        row("str_replace", HeatFn::StrReplaceScalars, REPLACEMENT, REPLACEMENT_USAGE).until(Kilo),
        row("str_replace", HeatFn::StrReplace, REPLACEMENT, REPLACEMENT_USAGE).since(Liberty),
        row("str_replace_strict", HeatFn::StrReplaceStrict, REPLACEMENT, REPLACEMENT_USAGE).since(Ocata),
        row("str_replace_vstrict", HeatFn::StrReplaceVeryStrict, REPLACEMENT, REPLACEMENT_USAGE).since(Pike),
        row("repeat", HeatFn::RepeatLists, Form::Map(LOOP), LOOP_USAGE).since(Kilo).until(Mitaka),
        row("repeat", HeatFn::RepeatMaps, Form::Map(LOOP), LOOP_USAGE).since(Newton).until(Ocata),
        row("repeat", HeatFn::Repeat, Form::Map(Keys { optional: &["permutations"], ..LOOP }), LOOP_USAGE).since(Pike),
        row("digest", HeatFn::Digest, Form::ListOrCall(2, 2), "[ALGORITHM, TEXT]").since(Kilo),
        row("str_split", HeatFn::StrSplit, Form::ListOrCall(2, MANY), "[DELIMITER, TEXT, INDEX?]").since(Liberty),
        row("map_merge", HeatFn::MapMerge, Form::ListOrCall(0, MANY), "[MAP…]").since(Mitaka),
        row("map_replace", HeatFn::MapReplace, Form::ListOrCall(2, 2), "[MAP, {keys: MAP, values: MAP}]").since(Newton),
        row("yaql", Op::Yaql, Form::Map(YAQL), "{expression: TEXT, data: VALUE}").since(Newton).in_conditions(Pike),
        row("if", Op::If, Form::List(3, 3), "[CONDITION, THEN, ELSE]").since(Newton).until(Rocky),
        row("if", Op::If, Form::List(2, 3), "[CONDITION, THEN, ELSE?]").since(Wallaby),
        row("filter", HeatFn::Filter, Form::List(2, 2), "[UNWANTED, LIST]").since(Ocata),
        row("make_url", HeatFn::MakeUrl, Form::Map(URL), "{scheme: TEXT, host: TEXT, path: TEXT}").since(Pike),
        row("list_concat", HeatFn::ListConcat, Form::ListOrCall(0, MANY), "[LIST…]").since(Pike),
        row("list_concat_unique", HeatFn::ListConcatUnique, Form::ListOrCall(0, MANY), "[LIST…]").since(Pike),
        row("contains", HeatFn::Contains, Form::List(2, 2), "[VALUE, LIST]").since(Pike).in_conditions(Pike),
        row("equals", HeatFn::Equals, Form::List(2, 2), "[VALUE, VALUE]").only_in_conditions(),
        row("not", Op::from(ToscaFn::Not), Form::Name, "CONDITION").only_in_conditions(),
        row("and", Op::And, Form::List(2, MANY), "[CONDITION, CONDITION…]").only_in_conditions(),
        row("or", Op::Or, Form::List(2, MANY), "[CONDITION, CONDITION…]").only_in_conditions(),
        row("Fn::Select", HeatFn::Select, Form::List(2, 2), "[INDEX, LIST]")
            .replaced_by("a path in `get_param` or `get_attr`")
            .until(Kilo),
        row("Ref", Meaning::Ref, Form::Name, "NAME").replaced_by("`get_param` or `get_resource`"),
        row("Fn::Join", HeatFn::ListJoinStrings, Form::List(2, 2), "[DELIMITER, LIST]").replaced_by("`list_join`"),
        row("Fn::Split", HeatFn::Split, Form::List(2, 2), "[DELIMITER, TEXT]").replaced_by("`str_split`"),
        row("Fn::Replace", HeatFn::Replace, Form::List(2, 2), "[MAP, TEXT]").replaced_by("`str_replace`"),
        row("Fn::Base64", HeatFn::Base64, Form::Name, "TEXT").replaced_by("the text itself"),
        row("Fn::GetAZs", HeatFn::GetAzs, Form::Any, "REGION").replaced_by("a parameter"),
        row("Fn::MemberListToMap", HeatFn::MemberListToMap, Form::List(3, 3), "[KEY, VALUE, LIST]")
            .replaced_by("a `json` parameter"),
        row("Fn::ResourceFacade", Op::ResourceFacade, Form::Word(old_parts), "Metadata")
            .replaced_by("`resource_facade`"),
    ]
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

fn row(name: &'static str, meaning: impl Into<Meaning>, form: Form, usage: &'static str) -> Function {
    Function {
        name,
        meaning: meaning.into(),
        form,
        usage,
        since: Icehouse,
        until: Version::LATEST,
        in_values: true,
        in_conditions: None,
        successor: None,
    }
}

impl Function {
    fn since(self, since: Version) -> Self {
        Self { since, ..self }
    }

    fn until(self, until: Version) -> Self {
        Self { until, ..self }
    }

    fn in_conditions(self, since: Version) -> Self {
        Self { in_conditions: Some(since), ..self }
    }

    fn only_in_conditions(self) -> Self {
        Self { in_values: false, ..self.since(Newton).in_conditions(Newton) }
    }

    /// For the functions that the first version took over from CloudFormation.
    fn replaced_by(self, successor: &'static str) -> Self {
        Self { successor: Some(successor), ..self.until(Icehouse) }
    }

    pub fn is(&self, op: &Op) -> bool {
        matches!(&self.meaning, Meaning::Op(own) if own == op)
    }

    /// The help line that shows a call.
    pub fn how_to_call(&self) -> String {
        format!("write `{}: {}`", self.name, self.usage)
    }
}

impl From<Op> for Meaning {
    fn from(op: Op) -> Self {
        Self::Op(op)
    }
}

impl From<HeatFn> for Meaning {
    fn from(function: HeatFn) -> Self {
        Self::Op(function.into())
    }
}
