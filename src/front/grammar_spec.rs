//! Writes the pages of `grammar-spec/` that list keynames, functions and leniencies, from the compiler's tables.
//!
//! Only tests use it. They fail when a page is stale, and rewrite it under `UPDATE_EXPECT=1`.

use expect_test::expect_file;

use crate::base::diag::{Habit, Leniency};
use crate::base::versions::hot::SPELLINGS;
use crate::front::tosca::dialects::keynames::PassedOver;
use crate::front::tosca::dialects::{self, Dialect, STANDARD, Standing};
use crate::front::tosca::functions::{MARKED, PLAIN};
use crate::front::{hot, tosca};
use crate::ir::Op;
use crate::syntax::grammar::{Keyname, Presence, Table, Version};
use crate::syntax::yaml;

const LEGEND: &str = "\
Generated from the compiler's tables; see the [README](README.md). A keyname or a function that changed has a row for
each span of versions.
";

/// The versions of a dialect, oldest first, each with its short name.
struct Versions<V>(Vec<(V, &'static str)>);

impl<V: Version> Versions<V> {
    fn name(&self, version: V) -> &'static str {
        self.0.iter().find(|(other, _)| *other == version).unwrap().1
    }

    fn span(&self, since: Option<V>, until: Option<V>) -> String {
        if since.zip(until).is_some_and(|(first, last)| first > last) {
            return "none".to_owned();
        }
        let since = since.filter(|since| *since != self.0[0].0);
        let until = until.filter(|until| self.0.iter().any(|(version, _)| version > until));
        match (since.map(|it| self.name(it)), until.map(|it| self.name(it))) {
            (None, None) => "all".to_owned(),
            (Some(first), None) => format!("from {first}"),
            (first, Some(last)) if first.unwrap_or(self.0[0].1) == last => last.to_owned(),
            (first, Some(last)) => format!("{} to {last}", first.unwrap_or(self.0[0].1)),
        }
    }

    /// A section for each table that can be reached from `roots`, breadth first.
    fn keynames(&self, roots: &[&'static Table<V>]) -> String {
        let mut tables = roots.to_vec();
        let mut page = "\n## Keynames\n".to_owned();
        for next in 0.. {
            let Some(table) = tables.get(next).copied() else { break };
            for child in table.rows.iter().filter_map(|row| row.children) {
                if !tables.iter().any(|seen| std::ptr::eq(*seen, child)) {
                    tables.push(child);
                }
            }
            page += &format!("\n### {}\n\n", heading(table));
            let header = ["Keyname", "Versions", "Value", "Required", "In other versions"];
            page += &markdown(header, table.rows.iter().map(|row| self.keyname(row)));
        }
        page
    }

    fn keyname(&self, row: &Keyname<V>) -> [String; 5] {
        let children = row.children.map_or_else(String::new, |table| {
            let anchor = heading(table).to_lowercase().replace(' ', "-").replace('`', "");
            format!("{} [{}](#{anchor})", if row.is_collection { "; each is" } else { ":" }, table.entity)
        });
        let required = match row.presence {
            Presence::Optional => String::new(),
            Presence::Required => "yes".to_owned(),
            Presence::RequiredUnless(other) => format!("unless `{other}` is there"),
        };
        let is_tolerated = |(version, _): &&(V, _)| !row.holds_in(*version) && Some(*version) <= row.tolerated_until;
        let tolerated: Vec<_> = self.0.iter().filter(is_tolerated).map(|(_, name)| *name).collect();
        let tolerated = (!tolerated.is_empty()).then(|| format!("tolerated in {}", tolerated.join(", ")));
        let notes: Vec<_> =
            row.elsewhere.map(|other| format!("write `{other}`")).into_iter().chain(tolerated).collect();
        let value = format!("{}{children}", row.shape.described());
        [format!("`{}`", row.name), self.span(row.since, row.until), value, required, notes.join("; ")]
    }
}

/// The entity without its article.
fn heading<V>(table: &Table<V>) -> String {
    let mut heading = table.entity.split_once(' ').unwrap().1.to_owned();
    heading[..1].make_ascii_uppercase();
    heading
}

fn markdown<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let top = [header, ["---"; N]].map(|row| row.map(str::to_owned));
    top.into_iter().chain(rows).map(|row| format!("| {} |\n", row.join(" | ")).replace("  ", " ")).collect()
}

fn tosca_functions() -> String {
    let simple = PLAIN.iter().map(|function| {
        let shapes: Vec<_> =
            function.shapes.iter().map(|it| if *it == yaml::Shape::List { "a list" } else { "a name" }).collect();
        [
            format!("`{}`", function.name),
            if function.is_lookup() { "lookup" } else { "word" }.to_owned(),
            shapes.join(" or "),
        ]
    });
    let marked = MARKED.iter().map(|function| {
        let count = match function.op {
            Op::Tosca(pure) => match pure.declared().arity.clone().into_inner() {
                (least, usize::MAX) => format!("{least} or more"),
                (least, most) if least == most => least.to_string(),
                (least, most) => format!("{least} or {most}"),
            },
            _ => String::new(),
        };
        [format!("`${}`", function.name), count]
    });
    format!(
        "\n## Functions of 1.0 to 1.3\n\n\
         [Call or literal](call-or-literal.md) says when such a map is a call. `join` came with 1.2.\n\n{}\
         \n## Functions of 2.0\n\nThe number of arguments is given for those functions that compute from their \
         arguments alone.\n\n{}",
        markdown(["Function", "Class", "Argument"], simple),
        markdown(["Function", "Arguments"], marked),
    )
}

fn hot_functions(versions: &Versions<hot::Version>) -> String {
    let rows = hot::functions::FUNCTIONS.iter().map(|function| {
        let span =
            |since: Option<_>| since.map_or_else(String::new, |it| versions.span(Some(it), Some(function.until)));
        [
            format!("`{}: {}`", function.name, function.usage),
            span(function.in_values.then_some(function.since)),
            span(function.in_conditions),
            function.successor.unwrap_or_default().to_owned(),
        ]
    });
    format!("\n## Functions\n\n{}", markdown(["Call", "In values", "In conditions", "Replaced by"], rows))
}

/// The versions in which the standard has a leniency stand so.
fn versions_where(leniency: Leniency, standing: Standing) -> String {
    let versions = tosca::Version::ALL.into_iter().filter(|&version| STANDARD.standing(leniency, version) == standing);
    match Vec::from_iter(versions.map(tosca::Version::number))[..] {
        [first, .., last] => format!("{first} to {last}"),
        ref few => few.concat(),
    }
}

#[test]
fn the_page_of_leniencies_is_current() {
    let mut page = "# Leniencies\n\nGenerated from the compiler's tables; see the [README](README.md).\n\n\
        These break a specification, but have one clear meaning. Each warns, and is an error under `--strict`. In some\n\
        versions of TOSCA it is correct, and in some it is always an error. `toscac explain CODE` says more.\n"
        .to_owned();
    for (topic, leniencies) in Leniency::TOPICS {
        let rows = leniencies.iter().map(|&(leniency, sentence)| {
            let codes = Vec::from_iter(leniency.codes().iter().map(|code| format!("`{}`", code.name())));
            [
                sentence.to_owned(),
                if codes.is_empty() { "that of the fault".to_owned() } else { codes.join(", ") },
                versions_where(leniency, Standing::Forgiven),
                versions_where(leniency, Standing::Refused),
            ]
        });
        page +=
            &format!("\n## {topic}\n\n{}", markdown(["What is let pass", "Code", "Correct in", "An error in"], rows));
    }
    expect_file!["../../grammar-spec/leniencies.md"].assert_eq(&page);
}

#[test]
fn the_tosca_page_is_current() {
    let versions = Versions(tosca::Version::ALL.map(|version| (version, version.number())).into());
    let names = tosca::Version::ALL.map(|version| [version.number().to_owned(), format!("`{}`", version.name())]);
    let page = format!(
        "# TOSCA\n\n{LEGEND}\nA *tolerated* keyname is read with a warning, and refused under `--strict`. \
         Where a refinement may leave `type` out,\nit is not marked as required.\n\n## Versions\n\n{}{}{}",
        markdown(["Version", "`tosca_definitions_version`"], names.into_iter()),
        versions.keynames(&[&tosca::tables::FILE]),
        tosca_functions(),
    );
    expect_file!["../../grammar-spec/tosca.md"].assert_eq(&page);
}

fn other_dialects() -> impl Iterator<Item = &'static Dialect> {
    dialects::ALL.into_iter().filter(|dialect| !dialect.is_standard())
}

fn dialect_section(dialect: &Dialect) -> String {
    let mut section = format!("\n## `{}`\n\n", dialect.name);
    if let Some(base) =
        other_dialects().find(|it| dialect.habits.base.is_some_and(|base| std::ptr::eq(base, &it.habits)))
    {
        return section + &format!("As `{}`.\n", base.name);
    }
    let versions = dialect.versions.iter().map(|(name, version)| [format!("`{name}`"), version.number().to_owned()]);
    section += &markdown(["`tosca_definitions_version`", "Stands for"], versions);
    let entities = |tables: &[&tosca::tables::Table]| Vec::from_iter(tables.iter().map(|it| it.entity)).join(", ");
    let rows = dialect.keynames.rows.iter().flat_map(|(tables, rows)| {
        rows.iter().map(|row| {
            let value = match row.read_as {
                _ if !row.holds_in(tosca::Version::V1_3) => "not read".to_owned(),
                Some(other) => format!("{}, read as `{other}`", row.shape.described()),
                None => row.shape.described().to_owned(),
            };
            [format!("`{}`", row.name), entities(tables), value]
        })
    });
    section += &format!("\n{}", markdown(["Keyname", "In", "Value"], rows));
    section += &match dialect.keynames.passed_over {
        PassedOver::In(tables) => format!("\nAn unknown keyname only warns in {}.\n", entities(tables)),
        PassedOver::Everywhere => "\nAn unknown keyname only warns.\n".to_owned(),
    };
    let functions = Vec::from_iter(dialect.functions.iter().map(|function| format!("`{}`", function.name)));
    if !functions.is_empty() {
        section += &format!("\nThese functions stay calls: {}.\n", functions.join(", "));
    }
    section
}

#[test]
fn the_page_of_dialects_is_current() {
    let page = "# Dialects\n\nGenerated from the compiler's tables; see the [README](README.md).\n\n\
        Each [dialect](../docs/dialects.md) takes the keynames of [TOSCA](tosca.md) 1.0 to 1.3 in all four, and any scalar\n\
        where those ask for a string. A row here adds a keyname, or takes the place of the standard's.\n";
    let sections: String = other_dialects().map(dialect_section).collect();
    expect_file!["../../grammar-spec/dialects.md"].assert_eq(&format!("{page}{sections}"));
}

#[test]
fn the_manuals_tables_of_habits_are_current() {
    const MARK: &str = "<!-- The rest is generated from the compiler's tables. -->\n";
    let table = |title, rows: Vec<(&str, Vec<&str>)>| {
        let header = [title, "`tosca-parser`", "`im`", "`alien4cloud`", "`onap`"];
        assert!(other_dialects().map(|it| it.name).eq(header[1..].iter().map(|name| name.trim_matches('`'))));
        let rows = rows.into_iter().filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()));
        markdown(
            header,
            rows.map(|(sentence, cells)| std::array::from_fn(|at| [&[sentence], &cells[..]].concat()[at].into())),
        )
    };
    let habits = Habit::ALL.iter().map(|&(habit, sentence)| {
        (sentence, other_dialects().map(|it| if it.habits.has(habit) { "yes" } else { "" }).collect())
    });
    let leniencies = Leniency::TOPICS.iter().flat_map(|(_, all)| *all).map(|&(leniency, sentence)| {
        let cell = |it: &Dialect| match (it.habits.forgives(leniency), it.habits.tolerates(leniency)) {
            (true, _) => "correct",
            (_, true) => "warns",
            _ => "",
        };
        (sentence, other_dialects().map(cell).collect())
    });
    let (written, _) = include_str!("../../docs/dialects.md").split_once(MARK).unwrap();
    let page =
        format!("{written}{MARK}\n{}\n{}", table("habit", habits.collect()), table("leniency", leniencies.collect()));
    expect_file!["../../docs/dialects.md"].assert_eq(&page);
}

#[test]
fn the_hot_page_is_current() {
    let spellings = SPELLINGS;
    let versions = Versions(spellings.map(|(version, _)| (version, version.date())).into());
    let names = spellings.map(|(version, names)| [format!("{version:?}"), format!("`{}`", names.join("`, `"))]);
    let page = format!(
        "# HOT\n\n{LEGEND}\n## Versions\n\n{}{}{}",
        markdown(["Release", "`heat_template_version`"], names.into_iter()),
        versions.keynames(&[&hot::keynames::TEMPLATE, &hot::keynames::ENVIRONMENT]),
        hot_functions(&versions),
    );
    expect_file!["../../grammar-spec/hot.md"].assert_eq(&page);
}
