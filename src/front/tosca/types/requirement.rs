//! What a node type says of a requirement (TOSCA 1.3 §3.7.3, 2.0 §8.4).

use std::rc::Rc;

use super::count_range::CountRange;
use super::flat::{Heritage, Type};
use super::values::filter;
use super::values::scope::Scope;
use super::{Types, count_range, flat};
use crate::base::diag::{Code, Diagnostic, Habit, Leniency, Severity};
use crate::base::source::{FileId, Span};
use crate::base::value::{Text, Value};
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::details::{COMMON, details};
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::tables::definitions::{FLAT_REQUIREMENT, RELATIONSHIP, REQUIREMENT};
use crate::front::tosca::grammar::text;
use crate::front::tosca::names::Id;
use crate::syntax::grammar::{Fields, Shape};
use crate::syntax::yaml::Node;

/// The capability that a requirement asks of its target.
#[derive(Clone, Default)]
pub enum Wanted {
    #[default]
    Any,
    Type(Id),
    Name(Text),
}

#[derive(Clone)]
pub struct RequirementDefinition<'d> {
    pub key: Node<'d>,
    pub capability: Wanted,
    /// The name of the capability to take, of several that fit.
    pub preferred: Option<Text>,
    pub node: Option<Id>,
    pub relationship: Option<Rc<Type<'d>>>,
    /// Its own and those it inherits, all of which must hold.
    pub filters: Vec<Node<'d>>,
    pub range: CountRange,
    pub details: Option<Value>,
    /// The types that it names and that are unknown.
    pub lost: Vec<Span>,
}

impl<'d> RequirementDefinition<'d> {
    /// One that asks nothing.
    pub fn open(key: Node<'d>) -> Self {
        Self {
            key,
            capability: Wanted::Any,
            preferred: None,
            node: None,
            relationship: None,
            filters: Vec::new(),
            range: CountRange::ANY,
            details: None,
            lost: Vec::new(),
        }
    }
}

/// The `requirements` of a type. The body of one that has its keynames beside its name is the whole item.
pub(super) fn listed_in<'d>(reader: &mut Reader<'d, '_>, ty: &Fields<'d>) -> Vec<(Node<'d>, Node<'d>)> {
    let Some(all) = ty.get("requirements").filter(|_| reader.follows(Habit::FlatRequirements)) else {
        return ty.entries("requirements").collect();
    };
    let mut listed = Vec::from_iter(all.entries());
    for item in all.items() {
        match item.entries().next() {
            Some((name, wanted)) if wanted.text().is_some() && !wanted.is_null() => listed.push((name, item)),
            Some((name, body)) => {
                for (key, _) in item.entries().skip(1) {
                    let message = format!("`{}` stands beside the requirement, so it is not read", text(key));
                    let ignored = Diagnostic::lenient(Leniency::IgnoredKeyname, key.span(), message);
                    reader.report(ignored.help("indent it below the requirement's name"));
                }
                listed.push((name, body));
            }
            None => drop(reader.expect(Shape::Map, "each item of `requirements`", item)),
        }
    }
    listed
}

/// The keynames of one of those that are [`listed_in`] a type.
fn read<'d>(types: &mut Types<'d, '_>, key: Node<'d>, body: Node<'d>) -> Fields<'d> {
    let Some((_, wanted)) = body.entries().next().filter(|(first, _)| first.id() == key.id()) else {
        return types.reader.read_or_short(&REQUIREMENT, "capability", key, body);
    };
    let is_node = types.find(Category::Capability, wanted).is_none() && types.find(Category::Node, wanted).is_some();
    let fields = types.reader.read_beside(&FLAT_REQUIREMENT, key, body);
    fields.with(if is_node { "node" } else { "capability" }, Some((key, wanted)))
}

pub(super) fn define<'d>(
    types: &mut Types<'d, '_>,
    inherited: Option<&Rc<RequirementDefinition<'d>>>,
    key: Node<'d>,
    body: Node<'d>,
    heritage: Heritage,
) -> RequirementDefinition<'d> {
    let fields = read(types, key, body);
    let mut definition =
        inherited.map_or_else(|| RequirementDefinition::open(key), |it| RequirementDefinition::clone(it));
    definition.key = key;
    definition.details = details(definition.details.as_ref(), &fields, COMMON);
    // Types for 1.x, the normative ones too, redefine requirements freely.
    let narrowed = if types.reader.has(Feature::RequirementRefinement, key) { inherited } else { None };
    if let Some(name) = fields.get("node") {
        definition.node = types.resolve_as(Category::Node, name, of_unknown_target(name));
        definition.lost.extend(definition.node.is_none().then(|| name.span()));
        types.check_narrows(definition.node, narrowed.and_then(|it| it.node), name, Severity::Error);
    }
    match fields.get("capability") {
        Some(name) => {
            definition.capability = wanted_capability(types, name, definition.node);
            definition.lost.extend(matches!(definition.capability, Wanted::Any).then(|| name.span()));
            if let Some(inherited) = narrowed {
                check_wanted_narrows(types, &definition.capability, &inherited.capability, name, Severity::Error);
            }
        }
        None if inherited.is_some() || heritage == Heritage::Partial || fields.is_broken("capability") => {}
        None if fields.entry("node").is_some_and(|(name, _)| name.id() == key.id()) => {}
        None => types.reader.report_missing(
            &REQUIREMENT,
            "capability",
            key,
            Severity::Lenient(Leniency::RequirementWithoutCapability),
        ),
    }
    definition.preferred = fields.text("capability_name").or(definition.preferred);
    if let Some((owner, body)) = fields.entry("relationship") {
        let relationship = define_relationship(types, definition.relationship.as_ref(), owner, body);
        definition.lost.extend(relationship.id.is_none().then(|| body.get("type").unwrap_or(body).span()));
        definition.relationship = Some(relationship);
    }
    definition.lost.iter().for_each(|&name| types.usage.dispense_with(name));
    if let Some(filter) = fields.get("node_filter") {
        filter::lower(types, Scope::OF_TYPES, filter, "TARGET", None);
        definition.filters.push(filter);
    }
    match fields.get("occurrences").or(fields.get("count_range")) {
        Some(range) => {
            definition.range =
                narrowed_range(&mut types.reader, range, narrowed.map(|it| it.range)).unwrap_or(definition.range)
        }
        None if inherited.is_some()
            || types.reader.has(Feature::CountRanges, key)
            || fields.is_broken("occurrences") => {}
        None => definition.range = CountRange { lower: 1, upper: 1 },
    }
    definition
}

/// TOSCA 2.0 §8.4.1 and §8.5.2: a capability type may be narrowed, and a capability's name must stay.
pub fn check_wanted_narrows<'d>(
    types: &mut Types<'d, '_>,
    wanted: &Wanted,
    defined: &Wanted,
    at: Node<'d>,
    severity: Severity,
) {
    match (wanted, defined) {
        (Wanted::Type(id), Wanted::Type(defined)) => types.check_narrows(Some(*id), Some(*defined), at, severity),
        (Wanted::Type(_) | Wanted::Name(_), Wanted::Name(defined)) if *defined != text(at) => {
            let message = format!("the definition asks for the capability `{defined}`, which cannot be changed");
            types.reader.report(
                Diagnostic::lenient(Leniency::ChangedCapability, at.span(), message).help("leave `capability` out"),
            );
        }
        _ => {}
    }
}

/// TOSCA 2.0 §8.4. A type derived from the `node` may still have the capability, so this only warns.
pub(super) fn check_wanted_nodes(types: &mut Types<'_, '_>, node_type: Id) {
    if !types.names[node_type].source.is_some_and(|(key, _)| types.reader.has(Feature::RequirementRefinement, key)) {
        return;
    }
    let ty = types.flatten(node_type);
    for (key, _) in types.names[node_type].fields.clone().entries("requirements") {
        let Some(definition) = ty.requirements.get(&text(key)) else { continue };
        let (Some(node), Wanted::Type(wanted)) = (definition.node, &definition.capability) else { continue };
        let node = types.flatten(node);
        if !node.is_broken && !node.capabilities.iter().any(|it| meets(types, &it, &definition.capability)) {
            let message = format!("`{}` has no capability of type `{}`", node.name, types.names[*wanted].name);
            let unfit = Diagnostic::warning(Code::UnfitTarget, key.span(), message);
            types.reader.report(unfit.help("name a `node` that has the `capability`"));
        }
    }
}

/// The author of the entry can mend it there, and a library's user cannot.
fn of_unknown_target(name: Node<'_>) -> Severity {
    if name.span().file == FileId::ENTRY { Severity::Error } else { Severity::Lenient(Leniency::UnknownTypeOfTarget) }
}

/// A capability type, or else the name of a capability of the target's type.
fn wanted_capability<'d>(types: &mut Types<'d, '_>, name: Node<'d>, node: Option<Id>) -> Wanted {
    if let Some(id) = types.find(Category::Capability, name) {
        return Wanted::Type(id);
    }
    // The target's type may be the one that is being flattened, so only its keynames are looked at.
    let declares = |id| types.names[id].fields.entries("capabilities").any(|(key, _)| text(key) == text(name));
    if node.is_some_and(|node| types.names.lineage(node).any(declares)) {
        return Wanted::Name(text(name));
    }
    types.resolve_as(Category::Capability, name, of_unknown_target(name)).map_or(Wanted::Any, Wanted::Type)
}

fn define_relationship<'d>(
    types: &mut Types<'d, '_>,
    inherited: Option<&Rc<Type<'d>>>,
    owner: Node<'d>,
    body: Node<'d>,
) -> Rc<Type<'d>> {
    let fields = types.reader.read_or_short(&RELATIONSHIP, "type", owner, body);
    if inherited.is_none() && fields.get("type").is_none() && !fields.is_broken("type") {
        types.reader.report_missing(&RELATIONSHIP, "type", owner, Severity::Error);
    }
    let is_refinement = types.reader.has(Feature::RequirementRefinement, body) || fields.get("type").is_none();
    let inherited = if is_refinement { inherited } else { None };
    let mut relationship = flat::retype(types, Category::Relationship, inherited, fields.get("type"));
    flat::check_only_refines(&mut types.reader, &relationship, &fields);
    flat::refine(types, &mut relationship, &fields);
    Rc::new(relationship)
}

fn narrowed_range<'d>(
    reader: &mut Reader<'d, '_>,
    node: Node<'d>,
    inherited: Option<CountRange>,
) -> Option<CountRange> {
    let range = count_range::read(reader, node)?;
    if inherited.is_some_and(|outer| range.lower < outer.lower || range.upper > outer.upper) {
        let wider =
            Diagnostic::lenient(Leniency::WidenedCountRange, node.span(), "this range is wider than the inherited one");
        reader.report(wider.help("a refinement may only narrow it"));
    }
    Some(range)
}

pub fn meets<'d>(types: &Types<'d, '_>, (name, capability): &(&Text, &Rc<Type<'d>>), wanted: &Wanted) -> bool {
    match wanted {
        Wanted::Any => true,
        Wanted::Type(wanted) => capability.id.is_none_or(|id| types.names.derives(id, *wanted)),
        Wanted::Name(wanted) => *name == wanted,
    }
}
