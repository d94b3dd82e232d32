//! The requirements of a node template (TOSCA 1.3 §3.8.2, 2.0 §8.5).
//!
//! Finding a target that is not named depends on values, and is the evaluator's work.

use std::rc::Rc;

use super::template::{Template, requirement_named};
use super::{Service, count, directive, matching, relationship, target};
use crate::base::diag::{Code, Diagnostic, Habit, Leniency, Severity, nearest};
use crate::base::value::{Text, Value};
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::details::{COMMON, details, extended};
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::tables::templates::REQUIREMENT_ASSIGNMENT;
use crate::front::tosca::grammar::{is_set, text, written};
use crate::front::tosca::types::count_range::CountRange;
use crate::front::tosca::types::member::Member;
use crate::front::tosca::types::requirement::{RequirementDefinition, Wanted};
use crate::front::tosca::types::values::scope::Scope;
use crate::front::tosca::types::{Types, member};
use crate::ir::{Directive, Expr, Requirement, Slot};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::{Node, Shape};

/// One requirement of one node, while it is lowered.
pub struct Need<'a, 'd> {
    pub service: &'a Service<'d>,
    pub source: &'a Template<'d>,
    pub definition: &'a RequirementDefinition<'d>,
    pub key: Node<'d>,
    pub fields: Fields<'d>,
}

impl Need<'_, '_> {
    /// What the `count` of this one assignment must keep to. Others of its name may make up for the lower bound.
    fn count_range(&self) -> CountRange {
        let is_alone = self.source.assignments_of(self.key).nth(1).is_none();
        CountRange { lower: if is_alone { self.definition.range.lower } else { 0 }, ..self.definition.range }
    }
}

pub(super) fn lower_all<'d>(
    types: &mut Types<'d, '_>,
    service: &Service<'d>,
    source: &Template<'d>,
) -> Vec<Requirement> {
    let ty = &source.ty;
    let mut assignments: Vec<(Node<'d>, Node<'d>)> = Vec::new();
    for layer in &source.layers {
        assignments.retain(|(copied, _)| layer.entries("requirements").all(|(key, _)| text(key) != text(*copied)));
        assignments.extend(layer.entries("requirements"));
    }
    let is_sound = |layer: &Fields<'_>| {
        !layer.is_broken("requirements") && layer.items("requirements").all(|it| it.single().is_some())
    };
    let mut is_whole = source.layers.iter().all(is_sound) && !source.has_directive(Directive::Select);
    let mut all = Vec::with_capacity(assignments.len());
    let has_labels = types.reader.follows(Habit::LabelledRequirements);
    for (label, body) in assignments {
        let key = if has_labels { requirement_named(label, body) } else { label };
        let defined = ty.requirements.get(&text(key));
        let is_own = || body.shape() == Shape::Map && nearest(&text(key), ty.requirements.keys()).is_none();
        let severity = if defined.is_none() && is_own() {
            Severity::Lenient(Leniency::UndefinedRequirement)
        } else {
            Severity::Error
        };
        is_whole &= member::check(&mut types.reader, ty, Member::Requirement, key, severity);
        let definition = defined.cloned().unwrap_or_else(|| Rc::new(RequirementDefinition::open(key)));
        types.reader.link(key, definition.key);
        let fields = if body.shape() == Shape::List && types.reader.has(Feature::IndexedTargets, body) {
            Fields::short("node", body)
        } else {
            types.reader.read_or_short(&REQUIREMENT_ASSIGNMENT, "node", key, body)
        };
        let mut requirement = lower(types, text(key), &Need { service, source, definition: &definition, key, fields });
        requirement.optional |= defined.is_none();
        if text(label) != requirement.name {
            requirement.details =
                extended(requirement.details.as_deref(), [("label", Some(text(label).into()))]).map(Box::new);
        }
        all.push(requirement);
    }
    if !is_whole {
        return all;
    }
    for (name, definition) in &ty.requirements {
        if all.iter().any(|requirement| requirement.name == *name) {
            check_count(&mut types.reader, source, name, definition, &all, service.is_mapped(source, name));
        } else if definition.range.lower > 0 && !types.reader.follows(Habit::UnassignedRequirements) {
            let need = Need { service, source, definition, key: source.key, fields: Fields::default() };
            let count = Value::Int(i64::try_from(definition.range.lower).unwrap_or(i64::MAX));
            let count =
                (definition.range.lower > 1).then(|| Box::new(Slot::untyped(Expr::Const(count), source.key.span())));
            all.push(Requirement { count, ..lower(types, name.clone(), &need) });
        }
    }
    all
}

/// A count that is not a constant may be anything, and so may that of an assignment with a fault.
fn check_count<'d>(
    reader: &mut Reader<'d, '_>,
    source: &Template<'d>,
    name: &Text,
    definition: &RequirementDefinition<'d>,
    all: &[Requirement],
    is_mapped: bool,
) {
    let own = all.iter().filter(|requirement| requirement.name == *name);
    let count = |it: &Requirement| {
        it.count.as_ref().map_or(Some(1), |slot| u64::try_from(slot.expr.as_const()?.as_int()?).ok())
    };
    // TOSCA 1.3 §3.8.2.1: an assignment has its own `occurrences`, or else those of the definition.
    let has_own_range = reader.has(Feature::OccurrencesOfAssignments, source.key);
    let fewest = |it: &Requirement| occurrences(it.occurrences.as_deref()).map(|range| range.lower).or(count(it));
    let most = |it: &Requirement| match occurrences(it.occurrences.as_deref()) {
        Some(range) => Some(range.upper),
        None if it.optional => Some(0),
        None if has_own_range && it.matching => Some(definition.range.upper),
        None => count(it),
    };
    let total = own.clone().filter_map(fewest).fold(0, u64::saturating_add);
    let firm = own.clone().try_fold(0, |sum: u64, it| Some(sum.saturating_add(most(it)?)));
    let firm = if own.clone().all(|it| it.matching || it.node.is_some()) { firm } else { None };
    let (message, at) = match (firm, own.clone().next_back()) {
        (_, Some(last)) if total > definition.range.upper => (
            format!("`{name}` has {total} targets, but its definition allows at most {}", definition.range.upper),
            last.at,
        ),
        (Some(firm), Some(last)) if firm < definition.range.lower && !is_mapped => {
            (format!("`{name}` is assigned too seldom: {firm} of at least {}", definition.range.lower), last.at)
        }
        _ => return,
    };
    let keyname = if reader.has(Feature::CountRanges, definition.key) { "count_range" } else { "occurrences" };
    let help = format!("change the assignments, or the `{keyname}` of the definition");
    reader.report(Diagnostic::lenient(Leniency::RequirementCount, at, message).help(help));
}

fn lower<'d>(types: &mut Types<'d, '_>, name: Text, need: &Need<'_, 'd>) -> Requirement {
    let scope = need.service.scope();
    let Need { service, source, definition, key, fields } = need;
    types.reader.spend(1);
    definition.lost.iter().for_each(|&name| types.usage.need(name));
    let mut requirement = Requirement {
        optional: is_set(fields, "optional")
            || service.is_mapped(source, &name)
            || occurrences(fields.get("occurrences").map(written).as_ref()).is_some_and(|range| range.lower == 0),
        name,
        count: fields.get("count").map(|count| count::lower(types, scope, count, need.count_range())),
        directives: directive::lower(&mut types.reader, fields.get("directives"), directive::SCOPES).into(),
        occurrences: fields.get("occurrences").map(written).map(Box::new),
        details: types.reader.with_dialect_details(details(None, fields, COMMON), fields).map(Box::new),
        at: key.span(),
        ..Requirement::default()
    };
    let named = fields.get("node").and_then(|node| without_index(types, scope, node, &mut requirement));
    let relationship = relationship::of_requirement(types, need, &mut requirement);
    let target = match named.and_then(|name| Some((name, service.nodes.get(&text(name))?))) {
        Some((name, target)) => {
            types.reader.link(name, target.key);
            requirement.node = Some(text(name));
            let fitting = target::fitting_capabilities(types, need, name, &target.ty, relationship.as_deref());
            requirement.capability = fitting.first().cloned();
            if fitting.len() > 1 {
                let asked = fields.get("capability").and_then(|name| types.find(Category::Capability, name));
                let defined = if let Wanted::Type(id) = definition.capability { Some(id) } else { None };
                requirement.capability_type = asked.or(defined).map(|id| types.names[id].name.clone());
                requirement.capability_choices = fitting.into();
            }
            Some(target.ty.clone())
        }
        None if fields.is_broken("node") || fields.get("node").is_some() && named.is_none() => {
            return Requirement { optional: true, ..requirement };
        }
        None => {
            matching::match_later(types, need, named, &mut requirement);
            let id = named.and_then(|name| types.find(Category::Node, name)).or(definition.node);
            matching::restrict_match(types, need, id, relationship.as_deref(), &mut requirement);
            id.map(|id| types.flatten(id))
        }
    };
    let capability = requirement.capability.as_ref().and_then(|name| target.as_ref()?.capabilities.get(name));
    requirement.allocation = matching::allocation(types, scope, fields, capability.map(Rc::as_ref)).into();
    requirement.filter = matching::target_filter(types, need, &requirement, target.as_deref());
    requirement
}

/// TOSCA 2.0 names one instance of a counted node as `[name, index]`.
fn without_index<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    node: Node<'d>,
    requirement: &mut Requirement,
) -> Option<Node<'d>> {
    match node.items().collect::<Vec<_>>()[..] {
        _ if node.text().is_some() => Some(node),
        [name, index] if name.text().is_some() => {
            requirement.node_index = Some(count::lower(types, scope, index, CountRange::ANY));
            Some(name)
        }
        _ => {
            types.reader.report(Diagnostic::error(
                Code::WrongShape,
                node.span(),
                "a target must be a name, or `[name, index]`",
            ));
            None
        }
    }
}

/// How many relationships the `occurrences` of an assignment allow: a range or, in the field, a number.
pub(super) fn occurrences(written: Option<&Value>) -> Option<CountRange> {
    let bound = |value: &Value| match value.as_str() {
        Some("UNBOUNDED") => Some(u64::MAX),
        _ => u64::try_from(value.as_int()?).ok(),
    };
    let written = written?;
    let (lower, upper) = if let Some([lower, upper]) = written.as_list() { (lower, upper) } else { (written, written) };
    Some(CountRange { lower: bound(lower)?, upper: bound(upper)? })
}
