//! Picks the service that stands in for a TOSCA node.

use super::Expansion;
use crate::base::diag::{Code, Diagnostic, Severity};
use crate::base::value::{SchemaId, Text, Value};
use crate::eval::Evaluator;
use crate::eval::scope::{NodeId, Owner, Scope};
use crate::ir::{Conversion, Directive, Substitution};

impl Evaluator<'_, '_> {
    pub(super) fn substitute(&mut self, node: NodeId) -> Expansion {
        let asked = self[node].has_directive(Directive::Substitute);
        let Some(substitution) = self[node].substitution.clone().filter(|_| asked) else { return Expansion::default() };
        let (fitting, assumed) = match self.fitting(node, &substitution) {
            Some(fitting) => (fitting, false),
            None => {
                let by_defaults = self.shadow_of(node).and_then(|twin| self.fitting(twin, &substitution));
                let Some(fitting) = by_defaults.or(substitution.file.clone().map(|file| vec![file])) else {
                    return self.warn_unexpanded(node);
                };
                (fitting, true)
            }
        };
        let chosen = if let [only] = &fitting[..] { Some(only) } else { None };
        match chosen {
            _ if self.resolving && chosen != substitution.file.as_ref() => self.refuse_choice(node),
            Some(file) => Expansion { assumed: assumed.then(|| fitting.clone()), ..self.expand_file(node, file) },
            None if substitution
                .filters
                .values()
                .any(|it| matches!(self.eval(node.scope(), &it.expr), Value::Invalid)) =>
            {
                Expansion::default()
            }
            None => {
                self.report_no_choice(node, &substitution, &fitting);
                Expansion::default()
            }
        }
    }

    /// The candidates whose filters fit; nothing while one is undecided.
    fn fitting(&mut self, node: NodeId, substitution: &Substitution) -> Option<Vec<Text>> {
        let mut fitting = Vec::new();
        for file in self.candidates(node, substitution) {
            match substitution
                .filters
                .get(&file)
                .map_or(Value::Bool(true), |filter| self.passes(node.scope(), node, &filter.expr))
            {
                Value::Bool(true) => fitting.push(file),
                Value::Unknown(_) => return None,
                _ => {}
            }
        }
        Some(fitting)
    }

    /// A service is never a candidate inside itself.
    pub(in crate::eval) fn candidates(&self, node: NodeId, substitution: &Substitution) -> Vec<Text> {
        substitution.candidates.iter().filter(|file| !self.is_within_file(node.instance, file)).cloned().collect()
    }

    fn report_no_choice(&mut self, node: NodeId, substitution: &Substitution, fitting: &[Text]) {
        let name = self.node_name(node);
        let candidates = self.candidates(node, substitution);
        let choices = |files: &[Text]| {
            let choice = |file: &Text| match substitution.demands.get(file) {
                Some(demand) => format!("`{file}` ({demand})"),
                None => format!("`{file}`"),
            };
            files.iter().map(choice).collect::<Vec<_>>().join(", ")
        };
        let pick = format!("set the properties that choose one, or pick it with `--substitute {name}=FILE`");
        let (message, help) = match (&candidates[..], fitting) {
            ([], _) => {
                let help = format!("import a service whose `substitution_mappings` name `{}`", self[node].type_name);
                (format!("no service can substitute `{name}`"), help)
            }
            (_, []) => (format!("no service fits `{name}`; the choices are {}", choices(&candidates)), pick),
            _ => (format!("several services fit `{name}`: {}", choices(fitting)), pick),
        };
        let severity = if substitution.demanded { Severity::Error } else { Severity::Warning };
        self.report(node.scope(), Diagnostic::new(severity, Code::NoSubstitute, self[node].at, message).help(help));
    }

    /// An attribute that the substituting service gives: by its mapping or, in TOSCA 1.x, by an output of the same
    /// name that is mapped to no other.
    pub(in crate::eval) fn mapped_attribute(
        &mut self,
        holder: Scope,
        name: &Text,
        schema: Option<SchemaId>,
    ) -> Option<Value> {
        let node = holder.node()?;
        let nested = self.expansion(node).instance?;
        let unit = self.unit(nested);
        let mappings = unit.substitution_mappings.as_ref()?;
        let output_at = |steps: &[Value]| {
            let path = Value::list(steps.iter().cloned().chain([name.into()]));
            mappings.attribute_paths.iter().find(|(other, _)| *other == path).map(|(_, output)| output)
        };
        match holder.owner {
            Owner::Node(_) => {
                let is_2_0 = schema.is_some_and(|id| self.session.catalog.schema(id).conversion == Conversion::Tosca2);
                let is_implied = !is_2_0 && mappings.attributes.values().all(|output| output != name);
                self.output(nested, mappings.attributes.get(name).or(is_implied.then_some(name))?)
            }
            Owner::Capability(_, index) => {
                let capability = self[node].capabilities.get_index(index as usize)?.0;
                self.output(nested, output_at(&["CAPABILITY".into(), capability.into()])?)
            }
            Owner::Relationship(_, index) => {
                let requirement = Value::from(&self[node].requirements[index as usize].name);
                let output_for = |index| output_at(&["RELATIONSHIP".into(), requirement.clone(), index]);
                let rank = Value::Int(self.rank(node, index) as i64);
                if let Some(output) = output_for(rank.clone()) {
                    return self.output(nested, output);
                }
                let all = self.output(nested, output_for("ALL".into())?)?;
                self.select(all, None, &[rank], 0).ok()
            }
            _ => None,
        }
    }
}
