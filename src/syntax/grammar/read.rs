//! Checks one map against its table. It does not descend: whoever reads a child checks it against the child's table.

use super::{Keyname, Presence, Shape, Table, Version};
use crate::base::diag::{Code, Diagnostic, Leniency, Severity, listed, message, nearest};
use crate::base::source::Span;
use crate::base::value::{Text, Value};
use crate::syntax::yaml::{self, Node, Typing};

/// The keynames of an entity that can be used. A misspelt one is here under the name that was meant.
#[derive(Clone, Debug, Default)]
pub struct Fields<'d> {
    usable: Vec<(&'static str, Node<'d>, Node<'d>)>,
    /// Those that were written, but reported as unusable.
    broken: Vec<&'static str>,
    /// Whether the entity was no map, so that nothing can be said of what it lacks.
    unreadable: bool,
}

impl<'d> Fields<'d> {
    /// A short notation, which stands for the entity with just one keyname.
    pub fn short(name: &'static str, value: Node<'d>) -> Self {
        Self { usable: vec![(name, value, value)], ..Self::default() }
    }

    /// The same, with a keyname that is written elsewhere in place of its own.
    pub fn with(mut self, name: &'static str, entry: Option<(Node<'d>, Node<'d>)>) -> Self {
        self.usable.splice(..0, entry.map(|(key, value)| (name, key, value)));
        self
    }

    /// The same, where a fault that was reported has cost these keynames some of their entries.
    pub fn with_broken(mut self, names: &[&'static str]) -> Self {
        self.broken.extend(names);
        self
    }

    /// The value, which has the shape of its row.
    pub fn get(&self, name: &str) -> Option<Node<'d>> {
        self.entry(name).map(|(_, value)| value)
    }

    /// The key and the value.
    pub fn entry(&self, name: &str) -> Option<(Node<'d>, Node<'d>)> {
        self.usable.iter().find(|(other, ..)| *other == name).map(|&(_, key, value)| (key, value))
    }

    pub fn text(&self, name: &str) -> Option<Text> {
        self.get(name)?.text().cloned()
    }

    /// The entries of a map, or of the maps in a list; none if the keyname is absent.
    pub fn entries(&self, name: &str) -> impl Iterator<Item = (Node<'d>, Node<'d>)> + Clone + use<'d> {
        self.get(name).into_iter().flat_map(|node| node.entries().chain(node.items().filter_map(Node::single)))
    }

    /// The items of a list; none if the keyname is absent.
    pub fn items(&self, name: &str) -> impl Iterator<Item = Node<'d>> + Clone + use<'d> {
        self.get(name).into_iter().flat_map(Node::items)
    }

    /// Whether the keyname's value is lost to a fault that was reported, so that its absence must not be.
    pub fn is_broken(&self, name: &str) -> bool {
        self.unreadable || self.broken.contains(&name)
    }

    fn mentions(&self, name: &str) -> bool {
        self.is_broken(name) || self.entry(name).is_some()
    }
}

/// Reports the unknown, missing and misshapen keynames of an entity. Null is an entity without keynames.
///
/// `owner` is where a missing keyname is reported: the entity's name, if it has one.
pub fn read<'d, V: Version>(
    table: &Table<V>,
    version: V,
    owner: Span,
    node: Node<'d>,
    out: &mut impl Extend<Diagnostic>,
) -> Fields<'d> {
    read_among(table, version, owner, node, |_| true, out)
}

/// As [`read`], for a map that also holds names of the author's choice: it passes over a key that is no keyname.
pub fn read_among<'d, V: Version>(
    table: &Table<V>,
    version: V,
    owner: Span,
    node: Node<'d>,
    is_keyname: impl Fn(Node<'d>) -> bool,
    out: &mut impl Extend<Diagnostic>,
) -> Fields<'d> {
    let mut reader = Reader { table, version, node, fields: Fields::default(), out };
    if node.shape() != yaml::Shape::Map && !node.is_null() {
        let (entity, found) = (table.entity, node.described());
        let message = message!("{entity} must be a map, but this is {found}");
        reader.out.extend([Diagnostic::error(Code::WrongShape, node.span(), message).help(reader.choices())]);
        return Fields { unreadable: true, ..Fields::default() };
    }
    reader.fields.usable.reserve_exact(node.len().min(table.rows.len()));
    node.entries().filter(|&(key, _)| is_keyname(key)).for_each(|(key, value)| reader.entry(key, value));
    reader.report_missing(owner);
    reader.fields
}

/// A short notation, whose value must have the shape of the keyname that it stands for.
pub fn read_short<'d, V: Version>(
    table: &Table<V>,
    version: V,
    keyname: &str,
    node: Node<'d>,
    out: &mut impl Extend<Diagnostic>,
) -> Fields<'d> {
    let mut reader = Reader { table, version, node, fields: Fields::default(), out };
    if let Some(row) = table.rows_in(version).find(|row| row.name == keyname) {
        reader.accept(row, node, node);
    }
    reader.fields
}

/// Whether a value has a shape. If not, that is reported of `subject`, as in "`imports`".
///
/// A list whose items have the wrong shape is reported item by item, and still has its shape.
pub fn expect(
    shape: Shape,
    typing: Typing,
    subject: impl std::fmt::Display,
    node: Node<'_>,
    out: &mut impl Extend<Diagnostic>,
) -> bool {
    if !shape.admits(node, typing) {
        let (wanted, found) = (shape.described(), node.described());
        let message = message!("{subject} must be {wanted}, but this is {found}");
        out.extend([Diagnostic::error(Code::WrongShape, node.span(), message).help_if(advice(shape, typing, node))]);
        return false;
    }
    for item in node.items() {
        let (wanted, advice) = match shape {
            Shape::Names if !Shape::Name.admits(item, typing) => ("a name", None),
            Shape::NamedList | Shape::NamedListOrMap if item.single().is_none() => (
                "a map with one entry",
                (item.len() > 1).then_some("start each entry with `- `, and indent what belongs to it"),
            ),
            _ => continue,
        };
        let message = message!("each item of {subject} must be {wanted}");
        out.extend([Diagnostic::error(Code::WrongShape, item.span(), message).help_if(advice)]);
    }
    true
}

fn advice(shape: Shape, typing: Typing, node: Node<'_>) -> Option<&'static str> {
    Some(match (shape, node.shape()) {
        (Shape::Text, yaml::Shape::Scalar) if !node.is_null() => "put it in quotes",
        (Shape::Boolean | Shape::Integer, _) if !node.is_plain() && matches!(node.scalar(typing), Value::Str(_)) => {
            "write it without quotes"
        }
        (Shape::List | Shape::NamedList, yaml::Shape::Map) => "start each entry with `- `",
        (Shape::List | Shape::Names, yaml::Shape::Scalar) => "put it in brackets, to make a list of one",
        (Shape::Map, yaml::Shape::List) => "write the entries without `- `",
        _ => return None,
    })
}

struct Reader<'a, 'd, V: 'static, Out> {
    table: &'a Table<V>,
    version: V,
    node: Node<'d>,
    fields: Fields<'d>,
    out: &'a mut Out,
}

impl<'d, V: Version, Out: Extend<Diagnostic>> Reader<'_, 'd, V, Out> {
    fn entry(&mut self, key: Node<'d>, value: Node<'d>) {
        let Some(name) = key.text() else {
            let found = key.described();
            let message = message!("a keyname cannot be {found}");
            return self.out.extend([Diagnostic::error(Code::WrongShape, key.span(), message)]);
        };
        let mut rows = self.table.rows.iter().filter(|row| row.name == name);
        if let Some(row) = rows.clone().find(|row| row.holds_in(self.version)) {
            self.accept(row, key, value);
        } else if let Some(row) = rows.next() {
            self.of_another_version(row, key, value);
        } else {
            self.unknown(name, key, value);
        }
    }

    fn accept(&mut self, row: &Keyname<V>, key: Node<'d>, value: Node<'d>) {
        if row.shape != Shape::Value && value.is_null() {
            if let Some(mut severity) = self.version.empty_keyname() {
                if row.presence != Presence::Optional {
                    severity = Severity::Error;
                    self.fields.broken.push(row.field());
                }
                let message = format!("`{}` has no value", row.name);
                let help = format!("give it {}", row.shape.described());
                self.out.extend([Diagnostic::new(severity, Code::WrongShape, key.span(), message).help(help)]);
            }
        } else if row.shape == Shape::Boolean
            && let Some(leniency) = self.version.loose_boolean(value)
        {
            self.out.extend([leniency]);
            self.fields.usable.push((row.field(), key, value));
        } else if expect(row.shape, V::DIALECT, format_args!("`{}`", row.name), value, self.out) {
            self.fields.usable.push((row.field(), key, value));
        } else {
            self.fields.broken.push(row.field());
        }
    }

    /// Goes on as if the author had written the keyname of `row`, and tells whether that leaves it without a value.
    fn assume(&mut self, row: &Keyname<V>, key: Node<'d>, value: Node<'d>) -> bool {
        if self.node.get(row.name).is_some() {
            return false;
        }
        let fits = row.shape.admits(value, V::DIALECT);
        if fits {
            self.fields.usable.push((row.field(), key, value));
        } else {
            self.fields.broken.push(row.field());
        }
        !fits
    }

    fn of_another_version(&mut self, row: &Keyname<V>, key: Node<'d>, value: Node<'d>) {
        let is_tolerated = row.tolerated_until.is_some_and(|last| self.version <= last);
        let severity = if is_tolerated { Severity::Lenient(Leniency::ToleratedKeyname) } else { Severity::Error };
        let (name, version) = (row.name, self.version.described());
        let help = match (row.elsewhere, row.since, row.until) {
            (Some(spelling), ..) => format!("{version} writes `{spelling}`"),
            (_, Some(first), _) if self.version < first => format!("it came with {}", first.described()),
            (.., Some(last)) => format!("the last version that has it is {}", last.described()),
            _ => self.choices(),
        };
        let entity = self.table.entity;
        let message = message!("{entity} has no keyname {} in {version}", name);
        let mut unknown = Diagnostic::new(severity, Code::UnknownKeyname, key.span(), message).help(help);
        let is_lost = match self.table.rows_in(self.version).find(|other| Some(other.name) == row.elsewhere) {
            Some(other) if other.shape == row.shape => {
                if is_tolerated && self.node.get(other.name).is_none() {
                    unknown = unknown.mend(name, other.name);
                }
                self.assume(other, key, value)
            }
            _ if is_tolerated => {
                self.out.extend([unknown]);
                return self.accept(row, key, value);
            }
            other => {
                self.fields.broken.push(other.map_or(name, |other| other.name));
                true
            }
        };
        self.out.extend([unknown.plain_if(!is_lost)]);
    }

    fn unknown(&mut self, name: &str, key: Node<'d>, value: Node<'d>) {
        let rows = self.table.rows_in(self.version);
        let meant = nearest(name, rows.clone().map(|row| row.name));
        let unknown = unknown_keyname(self.table, self.version, key);
        let is_lost =
            rows.into_iter().find(|row| Some(row.name) == meant).is_some_and(|row| self.assume(row, key, value));
        self.out.extend([unknown.plain_if(!is_lost)]);
    }

    fn report_missing(&mut self, owner: Span) {
        for row in self.table.rows_in(self.version) {
            let alternative = match row.presence {
                Presence::Required => String::new(),
                Presence::RequiredUnless(other) if !self.fields.mentions(other) => format!(" or `{other}`"),
                _ => continue,
            };
            if !self.fields.mentions(row.name) {
                let message = format!("{} needs `{}`{alternative}", self.table.entity, row.name);
                let help = format!("add `{}` with {}", row.name, row.shape.described());
                self.out.extend([Diagnostic::error(Code::MissingKeyname, owner, message).help(help)]);
                self.fields.broken.push(row.field());
            }
        }
    }

    fn choices(&self) -> String {
        choices(self.table, self.version)
    }
}

/// The error for a scalar key that no row has.
pub fn unknown_keyname<V: Version>(table: &Table<V>, version: V, key: Node<'_>) -> Diagnostic {
    let (name, entity) = (key.text().map_or("", Text::as_str), table.entity);
    let meant = nearest(name, table.rows_in(version).map(|row| row.name));
    let help = meant.map_or_else(|| choices(table, version), |meant| format!("did you mean `{meant}`?"));
    Diagnostic::error(Code::UnknownKeyname, key.span(), message!("{entity} has no keyname {}", name)).help(help)
}

fn choices<V: Version>(table: &Table<V>, version: V) -> String {
    format!("its keynames are {}", listed(table.rows_in(version).map(|row| row.name)))
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::*;
    use crate::base::limits::Limits;
    use crate::base::source::FileId;
    use crate::syntax::grammar::key;

    impl Version for u8 {
        const DIALECT: Typing = Typing::Tosca;

        fn described(self) -> String {
            format!("version {self}")
        }

        fn empty_keyname(self) -> Option<Severity> {
            Some(Severity::Warning)
        }
    }

    static PET: Table<u8> = Table {
        entity: "a pet",
        rows: &[
            key("species", Shape::Name).required(),
            key("tricks", Shape::Names).until(1).elsewhere("skills"),
            key("skills", Shape::Names).since(2),
            key("friends", Shape::Map).each(&PET),
        ],
    };

    fn check(text: &str, expected: Expect) {
        let mut found = Vec::new();
        let document = yaml::parse(text, FileId::ENTRY, &Limits::default(), &mut found).unwrap();
        let fields = read(&PET, 2, Span::default(), document.root(), &mut found);
        let lines = found
            .iter()
            .map(|it| format!("{} ({})\n", it.message.as_str(), it.help.as_ref().map_or("", |help| help.as_str())));
        let usable = listed(fields.usable.iter().map(|(name, ..)| name));
        expected.assert_eq(&format!("{}usable: {usable}", lines.collect::<String>()));
    }

    #[test]
    fn a_misspelt_required_keyname_is_one_error() {
        check(
            "speceis: cat",
            expect![[r"
                a pet has no keyname `speceis` (did you mean `species`?)
                usable: `species`"]],
        );
    }

    #[test]
    fn a_keyname_of_another_version_gets_the_right_spelling() {
        check(
            "{species: cat, tricks: [sit]}",
            expect![[r"
                a pet has no keyname `tricks` in version 2 (version 2 writes `skills`)
                usable: `species`, `skills`"]],
        );
    }

    #[test]
    fn missing_and_misshapen_keynames_are_all_reported() {
        check(
            "{skills: [[sit]], friends: [tom]}",
            expect![[r"
                each item of `skills` must be a name ()
                `friends` must be a map, but this is a list (write the entries without `- `)
                a pet needs `species` (add `species` with a name)
                usable: `skills`"]],
        );
    }
}
