//! The requirements of a node template (TOSCA 1.3 §3.8.2, 2.0 §8.5).
//!
//! Finding a target that is not named depends on values, and is the evaluator's work.

use std::rc::Rc;

use super::category::Category;
use super::filter::all_of;
use super::lowerer::Lowerer;
use super::requirement_definition::{RequirementDefinition, Wanted};
use super::service::Service;
use super::tables::templates::REQUIREMENT_ASSIGNMENT;
use super::template::Template;
use super::{is_set, text, texts, written};
use crate::diag::{Code, Diagnostic, did_you_mean};
use crate::grammar::Fields;
use crate::program::{Expr, Requirement, Slot};
use crate::value::{Text, Value};
use crate::yaml::{Node, Shape};

/// One requirement of one node, while it is lowered.
pub struct Need<'a, 'd> {
    pub service: &'a Service<'d>,
    pub source: &'a Template<'d>,
    pub definition: &'a RequirementDefinition<'d>,
    pub key: Node<'d>,
    pub fields: Fields<'d>,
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
        let mut is_whole = source.layers.iter().all(is_sound) && !source.has_directive("select");
        let mut all = Vec::with_capacity(assignments.len());
        for (key, body) in assignments {
            let defined = ty.requirements.get(&text(key));
            if defined.is_none() && !ty.is_broken {
                let message = format!("`{}` has no requirement `{}`", ty.name, text(key));
                self.report(self.unknown(Code::UnknownRequirement, key, message, ty.requirements.keys()));
                is_whole = false;
            }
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
                self.check_count(name, definition, &all, service.is_mapped(source, name));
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
        name: &Text,
        definition: &RequirementDefinition<'d>,
        all: &[Requirement],
        is_mapped: bool,
    ) {
        let own = all.iter().filter(|requirement| requirement.name == *name);
        let count = |it: &Requirement| {
            it.count.as_ref().map_or(Some(1), |slot| u64::try_from(slot.expr.as_const()?.as_int()?).ok())
        };
        let total = own.clone().filter_map(count).fold(0, u64::saturating_add);
        let firm =
            own.clone().filter(|it| !it.optional).try_fold(0, |sum: u64, it| Some(sum.saturating_add(count(it)?)));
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
        let allocation = fields.entries("allocation").map(|(name, amount)| (text(name), self.untyped_slot(amount)));
        let mut requirement = Requirement {
            optional: is_set(fields, "optional") || service.is_mapped(source, &name),
            name,
            allocation: allocation.collect(),
            count: fields.get("count").map(|count| self.count(count)),
            directives: texts(fields.items("directives")),
            occurrences: fields.get("occurrences").map(written),
            at: key.span(),
            ..Requirement::default()
        };
        let named = fields.get("node").and_then(|node| self.without_index(node, &mut requirement));
        let relationship = self.relationship_of(need, &mut requirement);
        match named.and_then(|name| Some((name, service.nodes.get(&text(name))?))) {
            Some((name, target)) => {
                self.link(name, target.key);
                requirement.node = Some(text(name));
                requirement.capability = self.fitting_capability(need, name, &target.ty, relationship.as_deref());
                fields
                    .get("node_filter")
                    .into_iter()
                    .for_each(|filter| drop(self.filter(filter, "TARGET", Some(&target.ty))));
            }
            None if fields.is_broken("node") || fields.get("node").is_some() && named.is_none() => {
                requirement.optional = true
            }
            None => self.match_later(need, named, &mut requirement),
        }
        let filters: Vec<_> = definition.filters.iter().copied().chain(fields.get("node_filter")).collect();
        if let (true, Some(last)) = (requirement.matching, filters.last()) {
            let target = named
                .and_then(|name| self.find_type(Category::Node, name))
                .or(definition.node)
                .map(|id| self.flatten(id));
            let tests = filters.iter().map(|&filter| self.filter(filter, "TARGET", target.as_deref()).expr).collect();
            requirement.filter = Some(Box::new(Slot::untyped(all_of(tests, *last), last.span())));
        }
        requirement
    }

    /// TOSCA 2.0 names one instance of a counted node as `[name, index]`.
    fn without_index(&mut self, node: Node<'d>, requirement: &mut Requirement) -> Option<Node<'d>> {
        match node.items().collect::<Vec<_>>()[..] {
            _ if node.text().is_some() => Some(node),
            [name, index] if name.text().is_some() => {
                requirement.node_index = Some(self.count(index));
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
        requirement.matching = true;
        requirement.node_type = node_type.or(need.definition.node).map(|id| self.names[id].name.clone());
        let asked = need
            .fields
            .get("capability")
            .map(|name| self.find_type(Category::Capability, name).map_or(Wanted::Name(text(name)), Wanted::Type));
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
        let help = if self.is_saturated() { None } else { did_you_mean(&spelt, service.nodes.keys()) };
        if help.is_none() && self.names.has_gaps {
            return;
        }
        let help = help
            .or_else(|| (!self.is_saturated()).then(|| did_you_mean(&spelt, self.spellings(Category::Node, name)))?);
        let message = format!("no node template or node type is named `{spelt}`");
        self.report(Diagnostic::error(Code::UnknownNode, name.span(), message).help_if(help));
    }
}
