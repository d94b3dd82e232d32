//! The tables of keynames as a dialect has them.
//!
//! No orchestrator tells the grammars of 1.0 to 1.3 apart, so a dialect takes the keynames of all four in each.

use std::cell::RefCell;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{ALL, Dialect};
use crate::base::diag::{Diagnostic, Leniency, Severity, nearest};
use crate::base::source::Span;
use crate::front::tosca::Version;
use crate::front::tosca::grammar::tables::{FILE, Table};
use crate::syntax::grammar::{self, Fields, Keyname, Presence, Shape, key};
use crate::syntax::yaml::Node;

pub type Row = Keyname<Version>;

/// Takes from a property definition the fixed value of 1.3, which no orchestrator has.
pub const NO_FIXED_VALUE: Row = key("value", Shape::Value).since(Version::V2_0);

#[derive(Clone, Copy)]
pub struct Keynames {
    /// Rows for some tables. Each takes the place of those that have its name.
    pub rows: &'static [(&'static [&'static Table], &'static [Row])],
    pub passed_over: PassedOver,
    /// Those that bear on no value, and that the IR keeps under `details`.
    pub details: &'static [&'static str],
}

/// Where the orchestrator ignores a keyname that it does not know.
#[derive(Clone, Copy)]
pub enum PassedOver {
    In(&'static [&'static Table]),
    Everywhere,
}

/// By the address of the standard's table.
type Tables = FxHashMap<usize, Table>;

/// For each of [`ALL`], once it is used.
static TABLES: [OnceLock<Tables>; 5] = [const { OnceLock::new() }; 5];

impl Keynames {
    pub const NONE: Self = Self { rows: &[], passed_over: PassedOver::In(&[]), details: &[] };

    pub fn added_to(&self, table: &Table) -> impl Iterator<Item = &'static Row> + Clone {
        self.rows.iter().filter(move |(tables, _)| is_among(table, tables)).flat_map(|(_, rows)| *rows)
    }

    fn passes_over(&self, table: &Table) -> bool {
        match self.passed_over {
            PassedOver::In(tables) => is_among(table, tables),
            PassedOver::Everywhere => true,
        }
    }

    fn tables(&self) -> Tables {
        let (mut tables, mut pending) = (Tables::default(), vec![&FILE]);
        while let Some(table) = pending.pop() {
            tables.entry(address(table)).or_insert_with(|| {
                let added = self.added_to(table);
                let kept = table.rows.iter().filter(|row| added.clone().all(|other| other.name != row.name));
                let mut rows = Vec::from_iter(kept.map(in_all_of_1_x).chain(added.clone().copied()));
                rows.dedup_by_key(|row| row.name);
                pending.extend(rows.iter().filter_map(|row| row.children));
                Table { entity: table.entity, rows: rows.leak() }
            });
        }
        tables
    }
}

impl Dialect {
    /// What stands for a table of the standard in a file of this version.
    pub fn table<'t>(&self, table: &'t Table, version: Version) -> &'t Table {
        if self.is_standard() || version == Version::V2_0 {
            return table;
        }
        let own = ALL.iter().zip(&TABLES).find(|(other, _)| std::ptr::eq(**other, self));
        own.and_then(|(_, tables)| tables.get_or_init(|| self.keynames.tables()).get(&address(table))).unwrap_or(table)
    }

    /// As [`grammar::read_among`]. A keyname that the orchestrator passes over is not read, whatever it resembles.
    pub fn read<'d>(
        &self,
        standard: &Table,
        version: Version,
        owner: Span,
        body: Node<'d>,
        is_keyname: impl Fn(Node<'d>) -> bool,
        out: &mut impl Extend<Diagnostic>,
    ) -> Fields<'d> {
        let table = self.table(standard, version);
        if version == Version::V2_0 || !self.keynames.passes_over(standard) {
            return grammar::read_among(table, version, owner, body, is_keyname, out);
        }
        let strays = RefCell::new(Vec::new());
        let is_read = |key: Node<'d>| {
            let is_stray = key.text().is_some_and(|name| is_stray(table, version, name, body));
            let is_keyname = is_keyname(key);
            strays.borrow_mut().extend((is_keyname && is_stray).then_some(key));
            is_keyname && !is_stray
        };
        let fields = grammar::read_among(table, version, owner, body, is_read, out);
        out.extend(strays.take().into_iter().map(|key| {
            let severity = Severity::Lenient(Leniency::IgnoredKeyname);
            Diagnostic { severity, ..grammar::unknown_keyname(table, version, key) }
        }));
        fields
    }
}

/// A slip for a keyname that is required is none, as the orchestrator cannot do without that.
fn is_stray(table: &Table, version: Version, name: &str, entity: Node<'_>) -> bool {
    let mut rows = table.rows_in(version);
    if rows.clone().any(|row| row.name == name) {
        return false;
    }
    let meant = nearest(name, rows.clone().map(|row| row.name));
    !rows.any(|row| Some(row.name) == meant && row.presence != Presence::Optional && entity.get(row.name).is_none())
}

fn in_all_of_1_x(row: &Row) -> Row {
    let is_slip = row.since.zip(row.until).is_some_and(|(first, last)| first > last);
    let is_known = row.since.is_none_or(|first| first < Version::V2_0) || row.tolerated_until.is_some();
    // A description, say, is read as text even if it looks like a number.
    let shape = if row.shape == Shape::Text { Shape::Name } else { row.shape };
    if is_known && !is_slip { Row { since: None, until: None, shape, ..*row } } else { *row }
}

fn is_among(table: &Table, tables: &[&Table]) -> bool {
    tables.iter().any(|other| std::ptr::eq(*other, table))
}

fn address(table: &Table) -> usize {
    std::ptr::from_ref(table).addr()
}
