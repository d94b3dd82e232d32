//! The types of values as definitions write them.
//!
//! Reading one flattens no data type, so data types may refer to each other in any way, and to any depth.

use std::cell::Cell;
use std::rc::Rc;

use super::flat::Type;
use super::values::rule;
use super::values::scope::Scope;
use super::{Types, scalar};
use crate::base::diag::{Code, Diagnostic, Leniency, Severity};
use crate::base::source::Span;
use crate::base::value::{Kind, SchemaId};
use crate::base::versions::tosca::Version;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::tables::definitions::SCHEMA;
use crate::front::tosca::grammar::text;
use crate::front::tosca::grammar::version::conversion;
use crate::front::tosca::names::lineage::Parent;
use crate::front::tosca::names::{Id, Names};
use crate::ir::{Conversion, Rule};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Base {
    #[default]
    Untyped,
    /// Lost to a fault that was reported.
    Broken,
    Type(Id),
}

/// A data type, with what a definition adds to it.
#[derive(Clone, Default)]
pub struct Ty {
    pub base: Base,
    pub entry: Option<Rc<Ty>>,
    pub key: Option<Rc<Ty>>,
    pub rules: Vec<Rule>,
    /// The unknown name for which it is broken.
    pub(super) lost: Option<Span>,
    pub(super) conversion: Conversion,
    /// Once it is in the catalog.
    pub(super) schema: Cell<Option<SchemaId>>,
}

impl Ty {
    pub fn plain(base: Base, version: Version) -> Rc<Self> {
        Rc::new(Self { base, conversion: conversion(version), ..Self::default() })
    }

    pub fn primitive(name: &str, version: Version) -> Rc<Self> {
        Self::plain(Names::primitive(name, version).map_or(Base::Untyped, Base::Type), version)
    }

    pub fn with_rules(&self, rules: Vec<Rule>) -> Rc<Self> {
        Rc::new(Self { rules, schema: Cell::new(None), ..self.clone() })
    }

    /// What this refinement of `former` says, on top of another one. The rules of both hold.
    pub fn narrowed(&self, former: &Self, narrower: &Self) -> Rc<Self> {
        let part = |of: fn(&Self) -> &Option<Rc<Self>>| match (of(self), of(former), of(narrower)) {
            (Some(own), Some(former), Some(narrower)) => Some(own.narrowed(former, narrower)),
            (own, _, narrower) => own.as_ref().or(narrower.as_ref()).cloned(),
        };
        let is_inherited = |rule: &Rule| former.rules.iter().any(|it| (it.at, &it.demand) == (rule.at, &rule.demand));
        Rc::new(Self {
            base: if self.base == former.base { narrower.base } else { self.base },
            entry: part(|ty| &ty.entry),
            key: part(|ty| &ty.key),
            rules: narrower.rules.iter().chain(self.rules.iter().filter(|rule| !is_inherited(rule))).cloned().collect(),
            lost: self.lost.or(narrower.lost),
            conversion: self.conversion,
            schema: Cell::new(None),
        })
    }

    pub fn id(&self) -> Option<Id> {
        if let Base::Type(id) = self.base { Some(id) } else { None }
    }

    pub(super) fn is_plain(&self) -> bool {
        self.entry.is_none() && self.key.is_none() && self.rules.is_empty()
    }
}

/// Reads `type` and the keynames that go with it, on top of the definition that is refined.
pub(super) fn read<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    inherited: Option<&Rc<Ty>>,
    fields: &Fields<'d>,
    at: Node<'d>,
) -> Rc<Ty> {
    let mut ty = inherited.map_or_else(Ty::default, |inherited| Ty::clone(inherited));
    (ty.conversion, ty.schema) = (conversion(types.reader.version(at)), Cell::new(None));
    if let Some(name) = fields.get("type") {
        let id = types.resolve(Category::Data, name).filter(|&id| is_concrete(&mut types.reader, id, name));
        types.check_narrows(id, ty.id(), name, Severity::Lenient(Leniency::UnrelatedType));
        (ty.base, ty.lost) = (id.map_or(Base::Broken, Base::Type), id.is_none().then(|| name.span()));
        ty.lost.into_iter().for_each(|name| types.usage.dispense_with(name));
        // Refinement came with 1.3. Before that, a definition that is written anew stands alone.
        if !types.reader.has(Feature::Refinement, name) && fields.get("constraints").is_some() {
            ty.rules.clear();
        }
    } else if fields.is_broken("type") {
        ty.base = Base::Broken;
    }
    constrain(types, scope, &mut ty, fields);
    if let Some(name) = fields.get("type") {
        check_entries(&mut types.reader, &ty, name);
    }
    Rc::new(ty)
}

/// TOSCA 2.0 asks for `entry_schema`, but the OASIS suite does without, so this is no error under `--strict`.
fn check_entries<'d>(reader: &mut Reader<'d, '_>, ty: &Ty, name: Node<'d>) {
    if reader.has(Feature::RequiredEntrySchemas, name)
        && ty.entry.is_none()
        && matches!(text(name).as_str(), "list" | "map")
    {
        let message = format!("this {} has no `entry_schema`, so its entries are not checked", text(name));
        reader.report(Diagnostic::warning(Code::MissingKeyname, name.span(), message).help("add `entry_schema`"));
    }
}

fn is_concrete(reader: &mut Reader<'_, '_>, id: Id, name: Node<'_>) -> bool {
    let is_abstract = Some(id) == Names::primitive("scalar", Version::V2_0);
    if is_abstract {
        let bare =
            Diagnostic::error(Code::BadUnits, name.span(), "`scalar` has no units, so no value can have this type");
        reader.report(bare.help("name a data type that derives from `scalar` and gives `units`"));
    }
    !is_abstract
}

fn constrain<'d>(types: &mut Types<'d, '_>, scope: Scope<'_, 'd>, ty: &mut Ty, fields: &Fields<'d>) {
    let kind = types.kind(ty);
    let is_whole = |id| types.names.lineage(id).all(|id| types.names[id].parent != Parent::Broken);
    let is_record = kind == Kind::Any && ty.id().is_some_and(is_whole);
    for (keyname, is_key) in [("entry_schema", false), ("key_schema", true)] {
        let Some((key, body)) = fields.entry(keyname) else { continue };
        if is_record || !matches!((kind, is_key), (Kind::Map | Kind::Any, _) | (Kind::List, false)) {
            let holder = if is_record { "a type that derives from no list and no map" } else { kind.described() };
            let message = format!("{holder} has no use for `{keyname}`");
            let help = if is_key { "only a map has keys" } else { "only a list or a map has entries" };
            types.reader.report(Diagnostic::lenient(Leniency::NeedlessSchema, key.span(), message).help(help));
        }
        let part = if is_key { &mut ty.key } else { &mut ty.entry };
        let schema = schema_definition(types, scope, part.as_ref(), key, body);
        if is_key && schema.id().is_some() && types.kind(&schema) != Kind::String {
            let unfit = Diagnostic::lenient(Leniency::KeyIsNoString, body.span(), "the keys of a map must be strings");
            types.reader.report(unfit.help("name `string`, or a type derived from it"));
        }
        *part = Some(schema);
    }
    let rules = rule::lower_all(types, scope, ty, fields);
    ty.rules.extend(rules);
}

pub(super) fn schema_definition<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    inherited: Option<&Rc<Ty>>,
    owner: Node<'d>,
    body: Node<'d>,
) -> Rc<Ty> {
    let fields = types.reader.read_or_short(&SCHEMA, "type", owner, body);
    let inherited = inherited.filter(|inherited| !replaces(types, &fields, inherited));
    if inherited.is_none() && fields.get("type").is_none() && !fields.is_broken("type") {
        types.reader.report_missing(&SCHEMA, "type", owner, Severity::Lenient(Leniency::UntypedSchema));
    }
    read(types, scope, inherited, &fields, body)
}

/// Whether a schema stands alone, and keeps nothing of the inherited one.
///
/// Refinement came with 1.3. Its tools still let a schema name an unrelated type, and ETSI's packages rely on that.
fn replaces<'d>(types: &mut Types<'d, '_>, schema: &Fields<'d>, inherited: &Ty) -> bool {
    let Some(name) = schema.get("type") else { return false };
    if !types.reader.has(Feature::ReplacedSchemas, name) {
        return false;
    }
    if !types.reader.has(Feature::Refinement, name) {
        return true;
    }
    let both = types.find(Category::Data, name).zip(inherited.id());
    !both.is_some_and(|(own, inherited)| types.names.derives(own, inherited))
}

/// What a data type says beside its properties.
pub(super) fn derive_data<'d>(types: &mut Types<'d, '_>, ty: &mut Type<'d>, id: Id, fields: &Fields<'d>) {
    let mut data = ty.data.as_deref().cloned().unwrap_or_default();
    data.base = Base::Type(id);
    constrain(types, Scope::OF_TYPES, &mut data, fields);
    if let Some(parent) = fields.get("derived_from") {
        check_entries(&mut types.reader, &data, parent);
    }
    ty.data = Some(Rc::new(data));
    scalar::derive(types, ty, id, fields);
    check_data_type(types, id, fields);
    if let (Some((key, _)), Some(kind)) = (fields.entry("properties"), types.names[id].kind) {
        let parent = fields.get("derived_from").map(text).unwrap_or_default();
        let message =
            format!("a type that derives from `{parent}` cannot have properties, as it is {}", kind.described());
        let extended = Diagnostic::error(Code::BadRefinement, key.span(), message);
        types.reader.report(extended.help("remove `derived_from` or `properties`"));
        ty.is_broken = true;
    }
}

/// TOSCA 2.0 §9.1 and §9.2.
fn check_data_type<'d>(types: &mut Types<'d, '_>, id: Id, fields: &Fields<'d>) {
    let Some((key, _)) = types.names[id].source else { return };
    if Names::primitive(&text(key), Version::V2_0).is_some() {
        let message = format!("`{}` is a built-in type, so this definition is never used", text(key));
        types
            .reader
            .report(Diagnostic::lenient(Leniency::ShadowedPrimitive, key.span(), message).help("give it another name"));
    }
    let says = |keyname| {
        fields.is_broken(keyname) || fields.get(keyname).is_some_and(|it| it.len() > 0 || it.text().is_some())
    };
    if !["derived_from", "properties", "units"].into_iter().any(says) {
        let message = "a data type needs `derived_from` or at least one property";
        types.reader.report(Diagnostic::lenient(Leniency::EmptyDataType, key.span(), message));
    }
}
