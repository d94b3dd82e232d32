//! The requirements of a node template (TOSCA 1.3 §3.8.2, 2.0 §8.5).
//!
//! Finding a target that is not named depends on values, and is the evaluator's work.

use std::rc::Rc;

use super::template::Template;
use super::{Service, directive};
use crate::base::diag::{Code, Diagnostic, Severity, did_you_mean};
use crate::base::value::{Kind, Text, Value};
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::details::{COMMON, details};
use crate::front::tosca::grammar::tables::templates::REQUIREMENT_ASSIGNMENT;
use crate::front::tosca::lowerer::Lowerer;
use crate::front::tosca::names::Id;
use crate::front::tosca::types::Type;
use crate::front::tosca::types::member::Member;
use crate::front::tosca::types::requirement::{CountRange, RequirementDefinition, Wanted};
use crate::front::tosca::types::restriction::Restriction;
use crate::front::tosca::types::values::filter::all_of;
use crate::front::tosca::{Version, is_set, text, written};
use crate::ir::{Directive, Expr, Named, Op, Requirement, Slot, ToscaFn};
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

/// How many relationships the `occurrences` of an assignment allow: a range or, in the field, a number.
fn occurrences(written: Option<&Value>) -> Option<CountRange> {
    let bound = |value: &Value| match value.as_str() {
        Some("UNBOUNDED") => Some(u64::MAX),
        _ => u64::try_from(value.as_int()?).ok(),
    };
    let written = written?;
    let (lower, upper) = if let Some([lower, upper]) = written.as_list() { (lower, upper) } else { (written, written) };
    Some(CountRange { lower: bound(lower)?, upper: bound(upper)? })
}

impl<'d> Lowerer<'d, '_> {
    pub fn requirements(&mut self, service: &Service<'d>, source: &Template<'d>) -> Vec<Requirement> {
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
        for (key, body) in assignments {
            let defined = ty.requirements.get(&text(key));
            is_whole &= self.check_member(ty, Member::Requirement, key, Severity::Error);
            let definition = defined.cloned().unwrap_or_else(|| Rc::new(RequirementDefinition::open(key)));
            self.link(key, definition.key);
            let fields = if body.shape() == Shape::List && self.is_2_0(body) {
                Fields::short("node", body)
            } else {
                self.read_or_short(&REQUIREMENT_ASSIGNMENT, "node", key, body)
            };
            let mut requirement =
                self.requirement(text(key), &Need { service, source, definition: &definition, key, fields });
            requirement.optional |= defined.is_none();
            all.push(requirement);
        }
        for (name, definition) in ty.requirements.iter().filter(|_| is_whole) {
            if all.iter().any(|requirement| requirement.name == *name) {
                self.check_count(source, name, definition, &all, service.is_mapped(source, name));
            } else if definition.range.lower > 0 {
                let need = Need { service, source, definition, key: source.key, fields: Fields::default() };
                let count = Value::Int(i64::try_from(definition.range.lower).unwrap_or(i64::MAX));
                let count = (definition.range.lower > 1)
                    .then(|| Box::new(Slot::untyped(Expr::Const(count), source.key.span())));
                all.push(Requirement { count, ..self.requirement(name.clone(), &need) });
            }
        }
        all
    }

    /// A count that is not a constant may be anything, and so may that of an assignment with a fault.
    fn check_count(
        &mut self,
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
        let is_1_3 = self.version(source.key) == Version::V1_3;
        let fewest = |it: &Requirement| occurrences(it.occurrences.as_ref()).map(|range| range.lower).or(count(it));
        let most = |it: &Requirement| match occurrences(it.occurrences.as_ref()) {
            Some(range) => Some(range.upper),
            None if it.optional => Some(0),
            None if is_1_3 && it.matching => Some(definition.range.upper),
            None => count(it),
        };
        let total = own.clone().filter_map(fewest).fold(0, u64::saturating_add);
        let firm = own.clone().try_fold(0, |sum: u64, it| Some(sum.saturating_add(most(it)?)));
        let firm = firm.filter(|_| own.clone().all(|it| it.matching || it.node.is_some()));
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
        let keyname = if self.is_2_0(definition.key) { "count_range" } else { "occurrences" };
        let help = format!("change the assignments, or the `{keyname}` of the definition");
        self.report(Diagnostic::lenient(Code::RequirementCount, at, message).help(help));
    }

    fn requirement(&mut self, name: Text, need: &Need<'_, 'd>) -> Requirement {
        let Need { service, source, definition, key, fields } = need;
        self.made += 1;
        let mut requirement = Requirement {
            optional: is_set(fields, "optional")
                || service.is_mapped(source, &name)
                || occurrences(fields.get("occurrences").map(written).as_ref()).is_some_and(|range| range.lower == 0),
            name,
            count: fields.get("count").map(|count| self.count(count, need.count_range())),
            directives: self.directives(fields.get("directives"), directive::SCOPES),
            occurrences: fields.get("occurrences").map(written),
            details: details(None, fields, COMMON),
            at: key.span(),
            ..Requirement::default()
        };
        let named = fields.get("node").and_then(|node| self.without_index(node, &mut requirement));
        let relationship = self.relationship_of(need, &mut requirement);
        let target = match named.and_then(|name| Some((name, service.nodes.get(&text(name))?))) {
            Some((name, target)) => {
                self.link(name, target.key);
                requirement.node = Some(text(name));
                let fitting = self.fitting_capabilities(need, name, &target.ty, relationship.as_deref());
                requirement.capability = fitting.first().cloned();
                if fitting.len() > 1 {
                    let asked = fields.get("capability").and_then(|name| self.find_type(Category::Capability, name));
                    let defined = if let Wanted::Type(id) = definition.capability { Some(id) } else { None };
                    requirement.capability_type = asked.or(defined).map(|id| self.names[id].name.clone());
                    requirement.capability_choices = fitting;
                }
                Some(target.ty.clone())
            }
            None if fields.is_broken("node") || fields.get("node").is_some() && named.is_none() => {
                return Requirement { optional: true, ..requirement };
            }
            None => {
                self.match_later(need, named, &mut requirement);
                let id = named.and_then(|name| self.find_type(Category::Node, name)).or(definition.node);
                self.restrict_match(need, id, relationship.as_deref(), &mut requirement);
                id.map(|id| self.flatten(id))
            }
        };
        let capability = requirement.capability.as_ref().and_then(|name| target.as_ref()?.capabilities.get(name));
        requirement.allocation = self.allocation(fields, capability.map(Rc::as_ref));
        requirement.filter = self.target_filter(need, &requirement, target.as_deref());
        requirement
    }

    /// TOSCA 2.0 §8.5.5. An amount has the type of the property that it is taken from, as far as that is known here.
    fn allocation(&mut self, fields: &Fields<'d>, capability: Option<&Type<'d>>) -> Named<Slot> {
        let capability = capability.filter(|it| !it.is_broken);
        let amounts = fields.entries("allocation").map(|(key, amount)| {
            let name = text(key);
            match capability.map(|it| (it, it.properties.get(&name))) {
                Some((_, Some(property))) => match self.kind(&property.ty) {
                    Kind::Integer | Kind::Float | Kind::Scalar => {
                        return (name, self.slot(amount, &property.ty.with_rules(Vec::new())));
                    }
                    _ => {
                        let message = format!("`{name}` is no number, so nothing can be allocated from it");
                        self.report(Diagnostic::error(Code::TypeMismatch, key.span(), message));
                    }
                },
                // The OASIS suite does this, so it is no error under `--strict`.
                Some((capability, None)) => {
                    let message = format!("`{}` has no property `{name}` to allocate from", capability.name);
                    let unknown = self.unknown(Code::UnknownProperty, key, message, capability.properties.keys());
                    self.report(Diagnostic { severity: Severity::Warning, ..unknown });
                }
                None => {}
            }
            (name, self.untyped_slot(amount))
        });
        amounts.collect()
    }

    /// The filters of the definition and the assignment. A target that is looked for must also have what is allocated.
    fn target_filter(
        &mut self,
        need: &Need<'_, 'd>,
        requirement: &Requirement,
        target: Option<&Type<'d>>,
    ) -> Option<Box<Slot>> {
        let filters = need.definition.filters.iter().copied().chain(need.fields.get("node_filter"));
        let allocation = need.fields.get("allocation").filter(|_| requirement.matching);
        let last = filters.clone().last().or(allocation)?;
        let peers = Some(&need.service.nodes);
        let mut tests: Vec<_> = filters.map(|filter| self.filter_among(filter, "TARGET", target, peers).expr).collect();
        for (name, amount) in requirement.allocation.iter().filter(|_| allocation.is_some()) {
            let path = ["SELF", "CAPABILITY", name].map(Expr::constant);
            let capacity = Expr::call(Op::GetPropertyByPath, path.into(), amount.at);
            tests.push(Expr::call(ToscaFn::GreaterOrEqual, vec![capacity, amount.expr.clone()], amount.at));
        }
        Some(Box::new(Slot::untyped(all_of(tests, last), last.span())))
    }

    /// Passes on the lists of valid types that a relationship has, unless all that the requirement asks for is in them.
    fn restrict_match(
        &mut self,
        need: &Need<'_, 'd>,
        node: Option<Id>,
        relationship: Option<&Type<'d>>,
        requirement: &mut Requirement,
    ) {
        let Some(relationship) = relationship else { return };
        if !self.allows(relationship, Restriction::Sources, need.source.ty.id) {
            let message = format!("`{}` does not allow `{}` as its source", relationship.name, text(need.source.key));
            let unfit = Diagnostic::lenient(Code::UnfitTarget, need.key.span(), message);
            self.report(unfit.help(self.allowed(relationship, Restriction::Sources)));
        }
        let capability = if let Wanted::Type(id) = need.definition.capability { Some(id) } else { None };
        let unless_met = |which, id: Option<Id>| {
            let is_met = id.is_some() && self.allows(relationship, which, id);
            if is_met { Vec::new() } else { self.restriction_names(relationship, which) }
        };
        requirement.valid_capability_types = unless_met(Restriction::Capabilities, capability);
        requirement.valid_target_node_types = unless_met(Restriction::Targets, node);
    }

    /// TOSCA 2.0 names one instance of a counted node as `[name, index]`.
    fn without_index(&mut self, node: Node<'d>, requirement: &mut Requirement) -> Option<Node<'d>> {
        match node.items().collect::<Vec<_>>()[..] {
            _ if node.text().is_some() => Some(node),
            [name, index] if name.text().is_some() => {
                requirement.node_index = Some(self.count(index, CountRange::ANY));
                Some(name)
            }
            _ => {
                self.report(Diagnostic::error(
                    Code::WrongShape,
                    node.span(),
                    "a target must be a name, or `[name, index]`",
                ));
                None
            }
        }
    }

    /// Says what a target must be. `named` is no node template, so it must be a node type.
    fn match_later(&mut self, need: &Need<'_, 'd>, named: Option<Node<'d>>, requirement: &mut Requirement) {
        let node_type = named.and_then(|name| self.find_type(Category::Node, name));
        match named {
            Some(name) if node_type.is_none() => {
                self.report_unknown_target(need.service, name);
                requirement.optional = true;
                return;
            }
            Some(name) => self.check_narrows(node_type, need.definition.node, name, self.lenient_in_1_x(name)),
            None => {}
        }
        // The target of one that is handed to the outside, or that asks to be, is none of this service's nodes.
        requirement.matching = requirement.directives != ["external"]
            && !need.service.is_mapped(need.source, &requirement.name)
            && occurrences(requirement.occurrences.as_ref()).is_none_or(|range| range.upper > 0);
        requirement.node_type = node_type.or(need.definition.node).map(|id| self.names[id].name.clone());
        let asked = need
            .fields
            .get("capability")
            .map(|name| self.find_type(Category::Capability, name).map_or(Wanted::Name(text(name)), Wanted::Type));
        if let Some((asked, name)) = asked.as_ref().zip(need.fields.get("capability").filter(|&it| self.is_2_0(it))) {
            self.check_wanted_narrows(asked, &need.definition.capability, name, Severity::Lenient);
        }
        for wanted in [Some(&need.definition.capability), asked.as_ref()].into_iter().flatten() {
            match wanted {
                Wanted::Any => {}
                Wanted::Type(id) => requirement.capability_type = Some(self.names[*id].name.clone()),
                Wanted::Name(name) => requirement.capability = Some(name.clone()),
            }
        }
    }

    fn report_unknown_target(&mut self, service: &Service<'d>, name: Node<'d>) {
        let spelt = text(name);
        let help = self.session.sink.suggest(&spelt, service.nodes.keys());
        if help.is_none() && self.names.has_gaps {
            return;
        }
        let help = help
            .or_else(|| self.may_search_types().then(|| did_you_mean(&spelt, self.spellings(Category::Node, name)))?);
        let message = format!("no node template or node type is named `{spelt}`");
        self.report(Diagnostic::error(Code::UnknownNode, name.span(), message).help_if(help));
    }
}
