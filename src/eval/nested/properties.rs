//! A node's properties as the unit behind it sees them.

use super::group::properties_path;
use super::misfit::misfit;
use crate::base::diag::{Code, Severity, nearest};
use crate::base::value::{Entries, Kind, Text, Value};
use crate::eval::Evaluator;
use crate::eval::lookup::select_attribute;
use crate::eval::problem::Problem;
use crate::eval::report::part_at;
use crate::eval::scope::{InstanceId, NodeId};
use crate::eval::slot::Subject;
use crate::ir::{Behaviour, Expr, HeatFn, Language, Properties, Slot, Unit};

impl Evaluator<'_, '_> {
    /// Null if it is not set, and invalid if its name is misspelt.
    pub(in crate::eval) fn property(&mut self, node: NodeId, name: &str) -> Value {
        let unit = self.unit(node.instance);
        let unset = |is_misspelt| if is_misspelt { Value::Invalid } else { Value::Null };
        match &node.index.of(&unit).properties {
            Properties::Named(slots) => match slots.get(name) {
                Some(slot) => self.force(node.scope(), slot, Subject("property", name)),
                None => unset(is_misspelt(name, slots.keys())),
            },
            Properties::Whole(slot) => match self.force(node.scope(), slot, Subject("properties", "")) {
                Value::Map(map) if map.field(name).is_none() => {
                    unset(is_misspelt(name, map.keys().filter_map(Value::as_text)))
                }
                whole => select_attribute(whole, &[name.into()]),
            },
        }
    }

    /// All that are set, as one map. One that an undecided `if` may remove is unknown.
    fn properties(&mut self, node: NodeId) -> Value {
        let unit = self.unit(node.instance);
        match &node.index.of(&unit).properties {
            Properties::Whole(slot) => match self.eval(node.scope(), &slot.expr) {
                Value::Null => Entries::default().into(),
                whole => whole,
            },
            Properties::Named(slots) => Value::map(slots.iter().filter_map(|(name, slot)| {
                let value = self.eval(node.scope(), &slot.expr);
                (self.presence(node.scope(), &slot.expr) != Some(false)).then_some((name, value))
            })),
        }
    }

    /// What a node passes for an input of its nested unit.
    pub(in crate::eval) fn passed_slot(&mut self, node: NodeId, nested: &Unit, input: &Text) -> Option<Slot> {
        let mut paths = nested.substitution_mappings.iter().flat_map(|mappings| &mappings.property_paths);
        if let Some((path, _)) = paths.find(|(_, target)| target == input) {
            let at = self[node].at;
            let (expr, value) = self.property_by_path(node.scope(), path.as_list()?, at);
            return (!value.is_null()).then(|| Slot::untyped(expr, at));
        }
        let name = nested.property_for(input);
        let unit = self.unit(node.instance);
        match &node.index.of(&unit).properties {
            Properties::Named(slots) => {
                let slot = slots.get(name).filter(|slot| self.presence(node.scope(), &slot.expr) != Some(false))?;
                // In TOSCA, what reads an optional value that is unset is unset too.
                let is_unset =
                    self.setting.language == Language::Tosca && self.eval(node.scope(), &slot.expr).is_null();
                (!is_unset).then(|| slot.clone())
            }
            Properties::Whole(slot) => {
                let whole = self.eval(node.scope(), &slot.expr);
                let at = slot.expr.as_call().map_or(slot.at, |call| call.at);
                let entry = Expr::call(HeatFn::Select, vec![Expr::constant(name), slot.expr.clone()], at);
                (whole.is_opaque() || whole.field(name).is_some()).then(|| Slot::untyped(entry, slot.at))
            }
        }
    }

    /// Checks a HOT resource's properties against its type or its template. Tells whether the check is still owed.
    pub(in crate::eval) fn check_properties(&mut self, node: NodeId, nested: Option<InstanceId>) -> bool {
        let template = nested.filter(|_| self[node].behaviour == Behaviour::Template).map(|nested| self.unit(nested));
        if template.is_none() && self[node].schema.is_none() {
            return false;
        }
        let outcome = self.outcome(|this| this.properties(node));
        let (tainted, properties) = (outcome.is_secret(), outcome.value);
        let mut problems = match (&template, self[node].schema) {
            (Some(template), _) => self.unknown_parameters(&properties, template),
            (None, Some(schema)) => self.problems_of(node.scope(), &properties, schema).1,
            (None, None) => Vec::new(),
        };
        problems.extend(misfit(self[node].behaviour, &properties));
        let external_id = self.external_id(node);
        if external_id.is_some() {
            // Heat adopts the resource, and never looks at its properties.
            problems.retain(|problem| problem.diagnostic.code != Code::MissingProperty);
            problems.iter_mut().for_each(|problem| problem.diagnostic.severity = Severity::Warning);
        }
        let faulty = !problems.is_empty();
        for problem in problems {
            self.report_in_properties(node, problem, tainted);
        }
        !properties.is_known()
            || external_id.is_some_and(|id| !id.is_known())
            || (faulty && self.is_tentative(node.scope()))
    }

    fn unknown_parameters(&self, properties: &Value, template: &Unit) -> Vec<Problem> {
        if !matches!(properties.kind(), Kind::Map | Kind::Any) {
            return vec![Problem::new(
                Code::TypeMismatch,
                format!("properties must be a map, but are {}", properties.kind().described()),
            )];
        }
        let names = properties.as_map().into_iter().flat_map(|map| map.keys()).filter_map(Value::as_text);
        let declared = || template.inputs.iter().filter(|(_, input)| !input.pseudo).map(|(name, _)| name);
        let unknown = names
            .filter(|name| !template.broken && template.inputs.get(*name).is_none_or(|it| it.pseudo))
            .map(|name| {
                let problem =
                    Problem::new(Code::UnknownProperty, format!("the nested template has no parameter `{name}`"));
                self.advise(problem, name, declared()).at_key(name)
            });
        unknown.collect()
    }

    /// Whether a node passes a property that is probably a slip for an input's name, which has been reported.
    pub(in crate::eval) fn misspells(&self, node: NodeId, nested: &Unit, input: &str) -> bool {
        let strays = self[node].properties.named().into_iter().flat_map(|slots| slots.keys());
        self[node].behaviour == Behaviour::Template
            && is_misspelt(input, strays.filter(|name| !nested.inputs.contains_key(*name)))
    }

    fn report_in_properties(&mut self, node: NodeId, mut problem: Problem, tainted: bool) {
        let is_about_name = problem.on_key && problem.path.len() == 1;
        let property = problem.path.last().filter(|_| !is_about_name).and_then(Value::as_text).cloned();
        let written = property.as_ref().and_then(|name| self[node].properties.get(name));
        let expr =
            written.map_or(Expr::INVALID, |slot| part_at(&slot.expr, &problem.path[..problem.path.len() - 1]).clone());
        // A member's properties are written in its group.
        let group = self[node.instance].parent.filter(|_| self[node.instance].file.is_none());
        let owner = group.unwrap_or(node);
        let at = if self.resolving {
            written.filter(|slot| slot.expr.has_calls()).map_or(self[owner].at, |slot| slot.at)
        } else {
            let inner = group.map_or(&[][..], |group| properties_path(self[group].behaviour));
            problem.path.extend(inner.iter().rev().chain(&["properties"]).map(|step| Value::from(*step)));
            self.place_in_definition(self[owner].at, &problem.path, problem.shows_key())
        };
        let names_only =
            property.is_none() && matches!(problem.diagnostic.code, Code::UnknownProperty | Code::MissingProperty);
        let subject = match property {
            Some(name) => format!("property `{name}` of `{}`", self.node_name(owner)),
            None => format!("resource `{}`", self.node_name(owner)),
        };
        problem.path.clear();
        self.report_in_value(node.scope(), &Slot::untyped(expr, at), &subject, problem, tainted && !names_only);
    }
}

/// Whether one of the `written` keys, among which `name` is not, is probably a slip for it.
pub(super) fn is_misspelt<'a>(name: &str, written: impl Iterator<Item = &'a Text>) -> bool {
    nearest(name, written).is_some()
}
