//! The definitions of properties, attributes and parameters, and their refinement.

use std::cell::RefCell;
use std::rc::Rc;

use super::flat::Heritage;
use super::schema::{Base, Ty};
use super::values::call;
use super::values::scope::Scope;
use super::{Types, schema, values};
use crate::base::diag::{Code, Diagnostic, Habit, Leniency, Severity, nearest};
use crate::base::value::{Kind, Text, Value};
use crate::front::tosca::files::is_built_in;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::details::{details, with_external_schema};
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::tables::Table;
use crate::front::tosca::grammar::tables::definitions::{ATTRIBUTE, PARAMETER, PROPERTY};
use crate::front::tosca::grammar::{flag, text, written};
use crate::ir::{Check, Named, Slot};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::{Node, Shape};

/// A default may hold values whose types have defaults in turn, to any depth.
const STACK_RESERVE: usize = 256 << 10;

const STACK_STEP: usize = 4 << 20;

/// TOSCA 1.3 §3.6.10.3.
const STATUSES: [&str; 4] = ["supported", "unsupported", "experimental", "deprecated"];

pub type Definitions<'d> = Named<Rc<Definition<'d>>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Property,
    Attribute,
    /// An input of a service.
    Input,
    /// An output of a service, which may be just a value.
    Output,
    /// An input of a workflow or in an interface type.
    Signature,
    /// An input of an operation in any other type, which may be just a value.
    Parameter,
    /// An input of an operation in a template, which is a value unless it is evidently a definition.
    Argument,
    /// An output of an operation: it may be just the attribute that takes it.
    Result,
}

impl Role {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Property => "property",
            Self::Attribute => "attribute",
            Self::Input | Self::Signature | Self::Parameter | Self::Argument => "input",
            Self::Output | Self::Result => "output",
        }
    }

    /// Whether nothing but a check may ever look at its default.
    fn is_of_type(self) -> bool {
        matches!(self, Self::Property | Self::Attribute | Self::Parameter | Self::Signature)
    }

    /// The inputs and outputs of a service have a field of their own for a description.
    fn detail_keynames(self) -> &'static [&'static str] {
        match self {
            Self::Input | Self::Output => &["status", "metadata", "external-schema"],
            _ => &["description", "status", "metadata", "external-schema"],
        }
    }

    fn table(self) -> &'static Table {
        match self {
            Self::Property => &PROPERTY,
            Self::Attribute => &ATTRIBUTE,
            _ => &PARAMETER,
        }
    }
}

#[derive(Clone)]
pub struct Definition<'d> {
    pub key: Node<'d>,
    pub ty: Rc<Ty>,
    /// As written.
    pub type_name: Option<Text>,
    pub is_required: bool,
    /// Its default, its fixed value, or what a template assigns to it.
    pub value: Option<Node<'d>>,
    pub is_fixed: bool,
    pub is_assigned: bool,
    /// The attribute that takes an output.
    pub mapping: Option<Node<'d>>,
    /// Those of its last refinement.
    pub fields: Fields<'d>,
    pub details: Option<Value>,
    lowered: RefCell<Lowered>,
}

impl Definition<'_> {
    pub fn needs_value(&self) -> bool {
        self.is_required && self.value.is_none()
    }

    pub fn with_type(&self, ty: Rc<Ty>) -> Self {
        Self { ty, lowered: RefCell::default(), ..self.clone() }
    }
}

#[derive(Clone, Default)]
enum Lowered {
    #[default]
    Pending,
    Active,
    Done(Slot),
}

/// Adds the definitions in a map to those that are inherited.
pub fn define_all<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    all: &mut Definitions<'d>,
    map: Option<Node<'d>>,
    role: Role,
    heritage: Heritage,
) {
    for (key, body) in map.into_iter().flat_map(Node::entries) {
        let name = types.reader.name(key);
        let definition = define(types, scope, all.get(&name).map(Rc::as_ref), key, body, role, heritage);
        all.insert(name, definition);
    }
}

/// Definitions that inherit nothing.
pub fn define_each<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    entries: Vec<(Node<'d>, Node<'d>)>,
    role: Role,
) -> Definitions<'d> {
    let define = |(key, body)| (types.reader.name(key), define(types, scope, None, key, body, role, Heritage::Whole));
    entries.into_iter().map(define).collect()
}

fn define<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    inherited: Option<&Definition<'d>>,
    key: Node<'d>,
    body: Node<'d>,
    role: Role,
    heritage: Heritage,
) -> Rc<Definition<'d>> {
    let is_short = is_short(types, inherited, body, role, heritage);
    let fields = match role {
        _ if !is_short => types.reader.read(role.table(), key, body),
        Role::Result => Fields::short("mapping", body),
        // Only a property that 1.3 or later refines in one line is final (1.3 §3.6.10.6, 2.0 §9.4 and §9.8).
        Role::Property if types.reader.has(Feature::Refinement, body) => Fields::short("value", body),
        Role::Parameter if types.reader.has(Feature::FinalParameters, body) => Fields::short("value", body),
        _ => Fields::short("default", body),
    };
    types.reader.check_exclusive(&fields, ["value", "mapping"]);
    let mut ty = schema::read(types, scope, inherited.map(|it| &it.ty), &fields, body);
    let needs_type =
        role == Role::Property || role == Role::Attribute && !types.reader.follows(Habit::CallsAsAttributes);
    if ty.base == Base::Untyped && needs_type && inherited.is_none() {
        if heritage == Heritage::Whole {
            types.reader.report_missing(role.table(), "type", key, Severity::Error);
        }
        ty = Ty::plain(Base::Broken, types.reader.version(body));
    }
    let given = given_value(types, &fields, &ty, role);
    let stated = fields.get("required").and_then(flag);
    let is_lost = ["default", "value", "required"].into_iter().any(|keyname| fields.is_broken(keyname));
    let is_optional =
        role == Role::Attribute || types.reader.follows(Habit::OptionalByDefault) && !is_built_in(key.span().file);
    let details = details(inherited.and_then(|it| it.details.as_ref()), &fields, role.detail_keynames());
    let definition = Rc::new(Definition {
        key,
        is_required: stated.or(inherited.map(|it| it.is_required)).unwrap_or(!is_optional) && !is_lost,
        ty,
        type_name: fields.text("type").or_else(|| inherited?.type_name.clone()),
        value: given.or(inherited.and_then(|it| it.value)),
        is_fixed: fields.get("value").is_some() || inherited.is_some_and(|it| it.is_fixed),
        is_assigned: role == Role::Argument,
        mapping: fields.get("mapping").or(inherited.and_then(|it| it.mapping)),
        details: types.reader.with_dialect_details(with_external_schema(details, &fields), &fields),
        fields,
        lowered: RefCell::default(),
    });
    types.reader.metadata(definition.fields.get("metadata"));
    check_status(&mut types.reader, definition.fields.get("status"));
    if let Some(inherited) = inherited {
        check_refinement(&mut types.reader, inherited, &definition, given);
    }
    if given.is_some() && role.is_of_type() && !is_built_in(key.span().file) {
        types.unchecked.push((format!("{} `{}`", role.noun(), text(key)).into(), definition.clone()));
    }
    definition
}

/// The fixed value or the default. A null says that there is none, unless the type has that value.
fn given_value<'d>(types: &mut Types<'d, '_>, fields: &Fields<'d>, ty: &Ty, role: Role) -> Option<Node<'d>> {
    let (given, kind) = (fields.get("value").or(fields.get("default"))?, types.kind(ty));
    if !given.is_null() || role == Role::Argument || kind == Kind::Null {
        return Some(given);
    }
    // TOSCA 2.0 §9.1.1.6. The OASIS suite writes `default: null`, so this is no error under `--strict`.
    if types.reader.has(Feature::TypedNull, given) && kind != Kind::Any {
        let message = format!("{} cannot be null", kind.described());
        let null = Diagnostic::warning(Code::TypeMismatch, given.span(), message);
        types.reader.report(null.help("give a value, or leave the keyname out"));
    }
    None
}

fn check_status<'d>(reader: &mut Reader<'d, '_>, status: Option<Node<'d>>) {
    let is_known = |status: &str| {
        let has_any_case = reader.follows(Habit::StatusInAnyCase);
        STATUSES.iter().any(|it| *it == status || has_any_case && it.eq_ignore_ascii_case(status))
    };
    if let Some(status) = status.filter(|&it| !reader.forgives(Leniency::UnknownStatus, it) && !is_known(&text(it))) {
        let unknown =
            reader.unknown(Code::UnknownKeyname, status, format!("`{}` is no status", text(status)), STATUSES);
        reader.report(Diagnostic { severity: Severity::Lenient(Leniency::UnknownStatus), ..unknown });
    }
}

/// Whether a value stands in place of the definition's keynames.
fn is_short<'d>(
    types: &mut Types<'d, '_>,
    inherited: Option<&Definition<'d>>,
    body: Node<'d>,
    role: Role,
    heritage: Heritage,
) -> bool {
    let table = types.reader.files.dialect.table(role.table(), types.reader.version(body));
    let is_keyname = |(key, _): (Node<'_>, _)| table.rows.iter().any(|row| row.name == text(key));
    let may_be_map = inherited.is_none_or(|it| matches!(types.kind(&it.ty), Kind::Map | Kind::Any));
    match role {
        Role::Result => body.shape() == Shape::List,
        Role::Argument => {
            let has_value = body.get("value").or(body.get("default")).is_some();
            let is_definition =
                has_value && body.entries().all(is_keyname) && types.reader.has(Feature::DefinitionsInTemplates, body);
            let names_type = |name| is_definition && types.find(Category::Data, name).is_some();
            !(body.get("type").is_some_and(names_type) || is_definition && !may_be_map)
        }
        _ if body.is_null() => false,
        Role::Attribute
            if types.reader.follows(Habit::CallsAsAttributes) && call::looks_like_call(&types.reader, body) =>
        {
            true
        }
        Role::Property | Role::Attribute | Role::Input | Role::Signature
            if inherited.is_none() && heritage == Heritage::Whole =>
        {
            false
        }
        _ if body.shape() != Shape::Map || call::looks_like_call(&types.reader, body) => true,
        _ if inherited.is_some() => may_be_map && !body.entries().all(is_keyname) && body.get("type").is_none(),
        _ => !body.entries().any(is_keyname) && !body.entries().all(|(key, _)| is_slip(role.table(), key)),
    }
}

fn check_refinement<'d>(
    reader: &mut Reader<'d, '_>,
    inherited: &Definition<'d>,
    refined: &Definition<'d>,
    given: Option<Node<'d>>,
) {
    if let Some(value) = given {
        check_not_fixed(reader, inherited, value);
    }
    if let Some((old, new)) = inherited.mapping.zip(refined.mapping)
        && written(old) != written(new)
    {
        let message = format!("`{}` is already mapped to an attribute", text(refined.key));
        reader.report(
            Diagnostic::lenient(Leniency::ChangedOutputMapping, new.span(), message)
                .label(old.span(), "it is mapped here"),
        );
    }
    if let Some(stated) = refined.fields.get("required")
        && inherited.needs_value()
        && !refined.is_required
    {
        let message = format!("`{}` is inherited as required, and cannot become optional", text(refined.key));
        let relaxed = Diagnostic::lenient(Leniency::RequiredMadeOptional, stated.span(), message);
        reader.report(relaxed.help("give it a default instead"));
    }
}

/// Saying a fixed value again changes nothing, and is let pass.
pub fn check_not_fixed<'d>(reader: &mut Reader<'d, '_>, definition: &Definition<'d>, value: Node<'d>) {
    let Some(fixed) = definition.value else { return };
    if !definition.is_fixed || written(fixed) == written(value) {
        return;
    }
    let message = format!("the value of `{}` is fixed by its definition", text(definition.key));
    reader.report(
        Diagnostic::new(Severity::Lenient(Leniency::ChangedFixedValue), Code::FixedValue, value.span(), message)
            .label(fixed.span(), "it is fixed here")
            .help("leave it unset, or define it with `default` in place of a fixed value"),
    );
}

/// The value that a definition gives, lowered once for all who share it.
pub fn default_of<'d>(types: &mut Types<'d, '_>, scope: Scope<'_, 'd>, definition: &Definition<'d>) -> Option<Slot> {
    let node = definition.value?;
    let slot = match definition.lowered.replace(Lowered::Active) {
        Lowered::Done(slot) => slot,
        Lowered::Pending => {
            stacker::maybe_grow(STACK_RESERVE, STACK_STEP, || values::slot(types, scope, node, &definition.ty))
        }
        // The evaluator reports a default that holds itself.
        Lowered::Active => return None,
    };
    definition.lowered.replace(Lowered::Done(slot.clone()));
    Some(slot)
}

/// A default with calls has a meaning only in a template, and is checked there.
pub fn check_defaults<'d>(types: &mut Types<'d, '_>, scope: Scope<'_, 'd>) {
    while let Some((subject, definition)) = types.unchecked.pop() {
        let slot = default_of(types, scope, &definition)
            .filter(|slot| slot.expr.as_const().is_some() && slot.schema.is_some());
        types.checks.extend(slot.map(|slot| Check { subject, slot }));
    }
}

fn is_slip(table: &Table, key: Node<'_>) -> bool {
    nearest(&text(key), table.rows.iter().map(|row| row.name)).is_some()
}
