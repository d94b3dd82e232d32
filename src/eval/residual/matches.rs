//! What remains of the choices that filters make: a requirement's target, and the service that substitutes a node.

use crate::base::diag::{Code, Diagnostic, joined, listed};
use crate::eval::Evaluator;
use crate::eval::matching::{Match, tests_capabilities};
use crate::eval::nested::Expansion;
use crate::eval::scope::{NodeId, Owner, Target};
use crate::ir::{Expr, Requirement, Slot, Substitution};

impl Evaluator<'_, '_> {
    pub(super) fn residual_requirement(&mut self, id: NodeId, index: u32, requirement: &Requirement) -> Requirement {
        let unit = self.unit(id.instance);
        let scope = id.instance.scope(Owner::Relationship(id.index, index));
        let found = self.target(id, index);
        if requirement.matching && found.target.is_none() && !requirement.optional {
            self.warn_unmatched(id, requirement, &found);
        }
        if let Some(target) = found.target {
            self.warn_of_rivals(id, requirement, target, &found.rivals);
            self.check_instances(id, index, requirement, target);
            self.allocate(id, index, requirement, target);
        }
        let filter = match found.target.zip(requirement.filter.as_ref()) {
            Some((_, filter)) if found.waits => Some(filter.clone()),
            Some((target, filter)) => Some(Box::new(self.verify_filter(id, index, target, filter))),
            None => self.residual_setting(scope, &requirement.filter, "node_filter"),
        };
        let capability =
            found.target.and_then(|target| target.node.of(&unit).capabilities.get_index(target.capability? as usize));
        let capability = capability.map(|(name, _)| name).or(requirement.capability.as_ref());
        let capability_choices = if found.waits { requirement.capability_choices.clone() } else { Vec::new() };
        let has_chosen = !requirement.capability_choices.is_empty() && !found.waits;
        Requirement {
            name: requirement.name.clone(),
            node: found.target.map(|target| target.node.name(&unit)).or_else(|| requirement.node.clone()),
            capability: if capability_choices.is_empty() { capability.cloned() } else { None },
            capability_choices,
            candidates: found.candidates.iter().map(|node| node.name(&unit)).collect(),
            relationship: self.residual_relationship(scope, &requirement.relationship),
            node_index: self.residual_setting(scope, &requirement.node_index, "node"),
            filter,
            count: self.residual_setting(id.scope(), &requirement.count, "count"),
            allocation: self.residual_slots(scope, &requirement.allocation, "the allocation of"),
            matching: requirement.matching,
            node_type: requirement.node_type.clone(),
            capability_type: if has_chosen { None } else { requirement.capability_type.clone() },
            valid_capability_types: requirement.valid_capability_types.clone(),
            valid_target_node_types: requirement.valid_target_node_types.clone(),
            optional: requirement.optional,
            directives: requirement.directives.clone(),
            occurrences: requirement.occurrences.clone(),
            details: self.kept_details(&requirement.details),
            at: requirement.at,
        }
    }

    /// The specifications give capabilities no order, so the author may have meant another.
    fn warn_of_rivals(&mut self, id: NodeId, requirement: &Requirement, target: Target, rivals: &[u32]) {
        let node = id.instance.node(target.node);
        let name = |position: &u32| Some(self[node].capabilities.get_index(*position as usize)?.0);
        let (Some(taken), false) = (target.capability.as_ref().and_then(name), rivals.is_empty()) else { return };
        let message = format!(
            "several capabilities of `{}` fit the requirement `{}`: `{taken}` is taken, and not {}",
            self.node_name(node),
            requirement.name,
            listed(rivals.iter().filter_map(name))
        );
        let warning = Diagnostic::warning(Code::UnmatchedRequirement, requirement.at, message);
        self.report(id.scope(), warning.help("name one under `capability`"));
    }

    fn warn_unmatched(&mut self, id: NodeId, requirement: &Requirement, found: &Match) {
        let candidates = joined(found.candidates.iter().map(|node| node.name(&self[id.instance].unit)));
        let (why, help) = match found {
            Match { waits: true, .. } => (
                format!("values that are not known yet decide among {candidates}"),
                "give those inputs, or name its target",
            ),
            _ if found.candidates.is_empty() => {
                ("no node here fits it".to_owned(), "add a node that fits, or leave it to the orchestrator")
            }
            _ => (format!("each of {candidates} fits it"), "name its target, or narrow its `node_filter`"),
        };
        let message =
            format!("the requirement `{}` of `{}` has no target: {why}", requirement.name, self.node_name(id));
        self.report(id.scope(), Diagnostic::warning(Code::UnmatchedRequirement, requirement.at, message).help(help));
    }

    pub(super) fn residual_substitution(
        &mut self,
        id: NodeId,
        substitution: &Substitution,
        expansion: &Expansion,
    ) -> Substitution {
        let (mut filters, mut plain) = (substitution.filters.clone(), substitution.filters.clone());
        plain.retain(|_, filter| !tests_capabilities(&filter.expr));
        for filter in filters.values_mut().filter(|filter| tests_capabilities(&filter.expr)) {
            if let Some(fits) = self.passes(id.scope(), id, &filter.expr).as_bool() {
                *filter = Slot::untyped(Expr::constant(fits), filter.at);
            }
        }
        filters.extend(self.residual_slots(id.scope(), &plain, "the filter of"));
        Substitution {
            candidates: self.candidates(id, substitution),
            filters,
            file: expansion.instance.and_then(|nested| self[nested].file.clone()),
            assumed: expansion.assumed.is_some(),
            ..Substitution::default()
        }
    }
}
