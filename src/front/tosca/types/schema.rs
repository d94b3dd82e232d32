//! The types of values as definitions write them, and their schemas in the catalog.
//!
//! Reading one flattens no data type, and a schema gets its id before its content. So data types may refer to each
//! other in any way, and to any depth.

use std::cell::Cell;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Type;
use crate::base::diag::{Code, Diagnostic};
use crate::base::value::{Kind, SchemaId};
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::tables::definitions::SCHEMA;
use crate::front::tosca::lowerer::Lowerer;
use crate::front::tosca::names::lineage::Parent;
use crate::front::tosca::names::{Id, Names};
use crate::front::tosca::{Version, text};
use crate::ir::{Conversion, Field, Rule, Schema};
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
    conversion: Conversion,
    schema: Cell<Option<SchemaId>>,
}

impl Ty {
    pub fn plain(base: Base, version: Version) -> Rc<Self> {
        Rc::new(Self { base, conversion: version.conversion(), ..Self::default() })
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
            conversion: self.conversion,
            schema: Cell::new(None),
        })
    }

    pub fn id(&self) -> Option<Id> {
        if let Base::Type(id) = self.base { Some(id) } else { None }
    }

    fn is_plain(&self) -> bool {
        self.entry.is_none() && self.key.is_none() && self.rules.is_empty()
    }
}

#[derive(Default)]
pub struct Schemas {
    plain: FxHashMap<(Base, Conversion), SchemaId>,
    /// Those that have an id and no content yet.
    pending: Vec<(SchemaId, Rc<Ty>)>,
    /// The schemas of each data type with properties.
    records: IndexMap<Id, Vec<SchemaId>>,
}

impl<'d> Lowerer<'d, '_> {
    /// The outer shape of a type's values. A data type with properties is `Any` here, as is one of which nothing is known.
    pub fn kind(&self, ty: &Ty) -> Kind {
        ty.id().and_then(|id| self.names[id].kind).unwrap_or(Kind::Any)
    }

    /// Whether a value of one type may fit another, as far as their outer shapes tell.
    pub fn may_fit(&self, given: &Ty, expected: &Ty) -> bool {
        match (self.kind(given), self.kind(expected)) {
            (Kind::Any, _) | (_, Kind::Any) | (Kind::Integer, Kind::Float) => true,
            (given, expected) => given == expected,
        }
    }

    /// Reads `type` and the keynames that go with it, on top of the definition that is refined.
    pub fn ty(&mut self, inherited: Option<&Rc<Ty>>, fields: &Fields<'d>, at: Node<'d>) -> Rc<Ty> {
        let mut ty = inherited.map_or_else(Ty::default, |inherited| Ty::clone(inherited));
        (ty.conversion, ty.schema) = (self.version(at).conversion(), Cell::new(None));
        if let Some(name) = fields.get("type") {
            let id = self.resolve_type(Category::Data, name).filter(|&id| self.is_concrete(id, name));
            self.check_narrows(id, ty.id(), name, self.lenient_in_1_x(name));
            ty.base = id.map_or(Base::Broken, Base::Type);
            // Refinement came with 1.3. Before that, a definition that is written anew stands alone.
            if self.version(name) < Version::V1_3 && fields.get("constraints").is_some() {
                ty.rules.clear();
            }
        } else if fields.is_broken("type") {
            ty.base = Base::Broken;
        }
        self.constrain(&mut ty, fields);
        if let Some(name) = fields.get("type") {
            self.check_entries(&ty, name);
        }
        Rc::new(ty)
    }

    /// TOSCA 2.0 asks for `entry_schema`, but the OASIS suite does without, so this is no error under `--strict`.
    fn check_entries(&mut self, ty: &Ty, name: Node<'d>) {
        if self.is_2_0(name) && ty.entry.is_none() && matches!(text(name).as_str(), "list" | "map") {
            let message = format!("this {} has no `entry_schema`, so its entries are not checked", text(name));
            self.report(Diagnostic::warning(Code::MissingKeyname, name.span(), message).help("add `entry_schema`"));
        }
    }

    fn is_concrete(&mut self, id: Id, name: Node<'_>) -> bool {
        let is_abstract = Some(id) == Names::primitive("scalar", Version::V2_0);
        if is_abstract {
            let bare =
                Diagnostic::error(Code::BadUnits, name.span(), "`scalar` has no units, so no value can have this type");
            self.report(bare.help("name a data type that derives from `scalar` and gives `units`"));
        }
        !is_abstract
    }

    fn constrain(&mut self, ty: &mut Ty, fields: &Fields<'d>) {
        let kind = self.kind(ty);
        let is_whole = |id| self.lineage(id).all(|id| self.names[id].parent != Parent::Broken);
        let is_record = kind == Kind::Any && ty.id().is_some_and(is_whole);
        for (keyname, is_key) in [("entry_schema", false), ("key_schema", true)] {
            let Some((key, body)) = fields.entry(keyname) else { continue };
            if is_record || !matches!((kind, is_key), (Kind::Map | Kind::Any, _) | (Kind::List, false)) {
                let holder = if is_record { "a type that derives from no list and no map" } else { kind.described() };
                let message = format!("{holder} has no use for `{keyname}`");
                let help = if is_key { "only a map has keys" } else { "only a list or a map has entries" };
                self.report(Diagnostic::lenient(Code::MisplacedKeyname, key.span(), message).help(help));
            }
            let part = if is_key { &mut ty.key } else { &mut ty.entry };
            let schema = self.schema_definition(part.as_ref(), key, body);
            if is_key && self.is_2_0(key) && schema.id().is_some() && self.kind(&schema) != Kind::String {
                let unfit = Diagnostic::lenient(Code::TypeMismatch, body.span(), "the keys of a map must be strings");
                self.report(unfit.help("name `string`, or a type derived from it"));
            }
            *part = Some(schema);
        }
        let rules = self.rules(ty, fields);
        ty.rules.extend(rules);
    }

    pub fn schema_definition(&mut self, inherited: Option<&Rc<Ty>>, owner: Node<'d>, body: Node<'d>) -> Rc<Ty> {
        let fields = self.read_or_short(&SCHEMA, "type", owner, body);
        let inherited = inherited.filter(|inherited| !self.replaces(&fields, inherited));
        if inherited.is_none() && fields.get("type").is_none() && !fields.is_broken("type") {
            self.report_missing(&SCHEMA, "type", owner, self.lenient_in_1_x(body));
        }
        self.ty(inherited, &fields, body)
    }

    /// Whether a schema stands alone, and keeps nothing of the inherited one.
    ///
    /// Refinement came with 1.3. Its tools still let a schema name an unrelated type, and ETSI's packages rely on that.
    fn replaces(&mut self, schema: &Fields<'d>, inherited: &Ty) -> bool {
        let Some(name) = schema.get("type") else { return false };
        match self.version(name) {
            Version::V2_0 => false,
            Version::V1_3 => {
                let types = self.find_type(Category::Data, name).zip(inherited.id());
                !types.is_some_and(|(own, inherited)| self.derives(own, inherited))
            }
            _ => true,
        }
    }

    /// What a data type says beside its properties.
    pub fn derive_data(&mut self, ty: &mut Type<'d>, id: Id, fields: &Fields<'d>) {
        let mut data = ty.data.as_deref().cloned().unwrap_or_default();
        data.base = Base::Type(id);
        self.constrain(&mut data, fields);
        if let Some(parent) = fields.get("derived_from") {
            self.check_entries(&data, parent);
        }
        ty.data = Some(Rc::new(data));
        self.derive_scalar(ty, id, fields);
        self.check_data_type(id, fields);
        if let (Some((key, _)), Some(kind)) = (fields.entry("properties"), self.names[id].kind) {
            let parent = fields.get("derived_from").map(text).unwrap_or_default();
            let message =
                format!("a type that derives from `{parent}` cannot have properties, as it is {}", kind.described());
            let extended = Diagnostic::error(Code::BadRefinement, key.span(), message);
            self.report(extended.help("remove `derived_from` or `properties`"));
            ty.is_broken = true;
        }
    }

    /// TOSCA 2.0 §9.1 and §9.2.
    fn check_data_type(&mut self, id: Id, fields: &Fields<'d>) {
        let Some((key, _)) = self.names[id].source.filter(|(key, _)| self.is_2_0(*key)) else { return };
        if Names::primitive(&text(key), Version::V2_0).is_some() {
            let message = format!("`{}` is a built-in type, so this definition is never used", text(key));
            self.report(Diagnostic::lenient(Code::DuplicateName, key.span(), message).help("give it another name"));
        }
        let says = |keyname| {
            fields.is_broken(keyname) || fields.get(keyname).is_some_and(|it| it.len() > 0 || it.text().is_some())
        };
        if !["derived_from", "properties", "units"].into_iter().any(says) {
            let message = "a data type needs `derived_from` or at least one property";
            self.report(Diagnostic::lenient(Code::MissingKeyname, key.span(), message));
        }
    }

    /// The id of a type's schema, whose content follows in [`finish_schemas`](Self::finish_schemas).
    pub fn schema(&mut self, ty: &Rc<Ty>) -> SchemaId {
        if let Some(id) = ty.schema.get() {
            return id;
        }
        let Schemas { plain, pending, .. } = &mut self.schemas;
        let mut reserve = || {
            let id = self.session.catalog.add(Schema::default());
            pending.push((id, ty.clone()));
            id
        };
        let id = if ty.is_plain() { *plain.entry((ty.base, ty.conversion)).or_insert_with(reserve) } else { reserve() };
        ty.schema.set(Some(id));
        id
    }

    /// Nothing for a type that asks nothing of a value.
    pub fn schema_if_any(&mut self, ty: &Rc<Ty>) -> Option<SchemaId> {
        (ty.id().is_some() || ty.base == Base::Untyped && !ty.is_plain()).then(|| self.schema(ty))
    }

    pub fn finish_schemas(&mut self) {
        while let Some((id, ty)) = self.schemas.pending.pop() {
            let schema = self.content(&ty);
            if let Some(record) = ty.id().filter(|_| schema.fields.is_some()) {
                self.schemas.records.entry(record).or_default().push(id);
            }
            self.session.catalog.define(id, schema);
        }
        let mut derived = FxHashMap::<Id, Vec<SchemaId>>::default();
        for (&record, schemas) in &self.schemas.records {
            self.lineage(record).skip(1).for_each(|ancestor| derived.entry(ancestor).or_default().push(schemas[0]));
        }
        let catalog = &mut self.session.catalog;
        for (record, derived) in derived {
            for &id in self.schemas.records.get(&record).into_iter().flatten() {
                catalog.define(id, Schema { derived: derived.clone(), ..Schema::clone(&catalog.schema(id)) });
            }
        }
    }

    fn content(&mut self, ty: &Ty) -> Schema {
        let named = ty.id().map(|id| self.flatten(id)).unwrap_or_default();
        if named.is_broken || ty.base == Base::Broken {
            return Schema::default();
        }
        if ty.id().is_some_and(|id| self.names[id].source.is_some()) {
            self.publish(&named);
        }
        let data = named.data.clone().unwrap_or_default();
        let fields = named.properties.iter().map(|(name, property)| {
            let default = self.default_of(property).map(|slot| slot.expr);
            let (schema, required, fixed) = (self.schema(&property.ty), property.is_required, property.is_fixed);
            (name.clone(), Field { schema, required, default, fixed, formerly: None })
        });
        let fields = Some(fields.collect()).filter(|_| !named.properties.is_empty());
        let number = named.scalar.as_ref().and_then(|scalar| scalar.number.as_ref());
        let entry = self.refined(data.entry.as_ref(), ty.entry.as_ref()).or(number.cloned());
        let key = self.refined(data.key.as_ref(), ty.key.as_ref());
        Schema {
            name: named.name.clone(),
            kind: if fields.is_some() { Kind::Map } else { self.kind(ty) },
            conversion: ty.conversion,
            fields,
            entry: entry.map(|entry| self.schema(&entry)),
            key: key.map(|key| self.schema(&key)),
            units: named.scalar.as_ref().map(|scalar| scalar.units.clone()),
            rules: data.rules.iter().chain(&ty.rules).cloned().collect(),
            ..Schema::default()
        }
    }

    /// A definition's schema for entries or keys. If it narrows its data type's, the rules of both hold.
    fn refined(&self, declared: Option<&Rc<Ty>>, own: Option<&Rc<Ty>>) -> Option<Rc<Ty>> {
        let (Some(declared), Some(own)) = (declared, own) else { return own.or(declared).cloned() };
        let narrows = own.id().zip(declared.id()).is_some_and(|(own, declared)| self.derives(own, declared));
        if declared.is_plain() || !(narrows || own.base == declared.base) {
            return Some(own.clone());
        }
        Some(Rc::new(Ty {
            entry: self.refined(declared.entry.as_ref(), own.entry.as_ref()),
            key: self.refined(declared.key.as_ref(), own.key.as_ref()),
            rules: [&declared.rules[..], &own.rules].concat(),
            schema: Cell::new(None),
            ..Ty::clone(own)
        }))
    }
}
