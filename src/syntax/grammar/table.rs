//! What a table says of each keyname.

use crate::base::diag::{Diagnostic, Severity};
use crate::base::value::Value;
use crate::syntax::yaml::{self, Node, Typing};

/// The versions of a dialect, oldest first.
pub trait Version: Copy + Ord + 'static {
    const DIALECT: Typing;

    /// Its name in a message, such as "TOSCA 1.3".
    fn described(self) -> String;

    /// How grave a keyname without a value is, if it is a fault at all. It is then read as if it were absent.
    fn empty_keyname(self) -> Option<Severity>;

    /// The report of a scalar that is no boolean in this version, but is taken for one.
    fn loose_boolean(self, _: Node<'_>) -> Option<Diagnostic> {
        None
    }
}

/// The outer form of a keyname's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Anything, null included.
    Value,
    /// A scalar that YAML reads as a string.
    Text,
    /// Any scalar, which is taken as it is spelt.
    Name,
    Boolean,
    Integer,
    List,
    Map,
    /// A list of scalars.
    Names,
    /// A list of maps that have one entry each.
    NamedList,
    /// That, or one map with all the entries.
    NamedListOrMap,
    NameOrList,
    NameOrMap,
    ListOrMap,
}

impl Shape {
    /// With its article, for a message.
    pub fn described(self) -> &'static str {
        match self {
            Self::Value => "any value",
            Self::Text => "a string",
            Self::Name => "a name",
            Self::Boolean => "`true` or `false`",
            Self::Integer => "an integer",
            Self::List => "a list",
            Self::Map => "a map",
            Self::Names => "a list of names",
            Self::NamedList => "a list of `- name: …` entries",
            Self::NamedListOrMap => "a map, or a list of `- name: …` entries",
            Self::NameOrList => "a name or a list",
            Self::NameOrMap => "a name or a map",
            Self::ListOrMap => "a list or a map",
        }
    }

    /// Looks at the node itself, not at its items.
    pub(super) fn admits(self, node: Node<'_>, typing: Typing) -> bool {
        let is_name = || node.shape() == yaml::Shape::Scalar && !node.is_null();
        let (is_list, is_map) = (node.shape() == yaml::Shape::List, node.shape() == yaml::Shape::Map);
        match self {
            Self::Value => true,
            Self::Text => matches!(node.scalar(typing), Value::Str(_)),
            Self::Name => is_name(),
            Self::Boolean => matches!(node.scalar(typing), Value::Bool(_)),
            Self::Integer => matches!(node.scalar(typing), Value::Int(_)),
            Self::List | Self::Names | Self::NamedList => is_list,
            Self::Map => is_map,
            Self::NameOrList => is_list || is_name(),
            Self::NameOrMap => is_map || is_name(),
            Self::ListOrMap | Self::NamedListOrMap => is_list || is_map,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Optional,
    Required,
    /// Required if this other keyname is absent.
    RequiredUnless(&'static str),
}

/// The keynames of one kind of entity.
pub struct Table<V: 'static> {
    /// With its article, as in "a node template".
    pub entity: &'static str,
    pub rows: &'static [Keyname<V>],
}

impl<V: Version> Table<V> {
    /// The rows that hold in a version.
    pub fn rows_in(&self, version: V) -> impl Iterator<Item = &'static Keyname<V>> + Clone + use<V> {
        self.rows.iter().filter(move |row| row.holds_in(version))
    }
}

/// One row. A keyname whose shape or presence changed has a row for each range of versions.
#[derive(Clone, Copy)]
pub struct Keyname<V: 'static> {
    pub name: &'static str,
    pub shape: Shape,
    pub presence: Presence,
    /// The first version that has it.
    pub since: Option<V>,
    /// The last version that has it.
    pub until: Option<V>,
    /// What the versions outside that range write in its place.
    pub elsewhere: Option<&'static str>,
    /// The last version in which tools in the field accept it all the same.
    pub tolerated_until: Option<V>,
    /// The keyname that it is another spelling of.
    pub read_as: Option<&'static str>,
    /// The table of its value or, if `is_collection`, of each entity in its value.
    pub children: Option<&'static Table<V>>,
    /// Whether its value holds entities, in a list or under names that the author chooses.
    pub is_collection: bool,
}

/// An optional keyname of every version.
pub const fn key<V>(name: &'static str, shape: Shape) -> Keyname<V> {
    Keyname {
        name,
        shape,
        presence: Presence::Optional,
        since: None,
        until: None,
        elsewhere: None,
        tolerated_until: None,
        read_as: None,
        children: None,
        is_collection: false,
    }
}

impl<V: Version> Keyname<V> {
    pub const fn required(self) -> Self {
        Self { presence: Presence::Required, ..self }
    }

    pub const fn required_unless(self, other: &'static str) -> Self {
        Self { presence: Presence::RequiredUnless(other), ..self }
    }

    pub const fn since(self, first: V) -> Self {
        Self { since: Some(first), ..self }
    }

    pub const fn until(self, last: V) -> Self {
        Self { until: Some(last), ..self }
    }

    pub const fn elsewhere(self, spelling: &'static str) -> Self {
        Self { elsewhere: Some(spelling), ..self }
    }

    pub const fn tolerated_until(self, last: V) -> Self {
        Self { tolerated_until: Some(last), ..self }
    }

    /// No version has it, but it is so common a slip for the keyname `meant` that tools accept it in `first..=last`.
    ///
    /// Its range of versions is empty.
    pub const fn slip_for(self, meant: &'static str, first: V, last: V) -> Self {
        self.since(last).until(first).elsewhere(meant).tolerated_until(last)
    }

    pub const fn read_as(self, other: &'static str) -> Self {
        Self { read_as: Some(other), ..self }
    }

    /// The name under which its value is found.
    pub(super) fn field(&self) -> &'static str {
        self.read_as.unwrap_or(self.name)
    }

    /// Its value is one entity.
    pub const fn of(self, table: &'static Table<V>) -> Self {
        Self { children: Some(table), ..self }
    }

    /// Its value holds any number of entities.
    pub const fn each(self, table: &'static Table<V>) -> Self {
        Self { children: Some(table), is_collection: true, ..self }
    }

    pub fn holds_in(&self, version: V) -> bool {
        self.since.is_none_or(|first| first <= version) && self.until.is_none_or(|last| version <= last)
    }
}
