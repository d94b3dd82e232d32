//! What TOSCA's lookups read that only a deployment tells: attributes, the outputs of operations, and artifacts.

use super::name_at;
use crate::base::diag::{Code, Diagnostic};
use crate::base::value::{Kind, SchemaId, Text, Value};
use crate::eval::Evaluator;
use crate::eval::problem::Problem;
use crate::eval::scope::Scope;
use crate::ir::{Call, Op, Slot};

impl Evaluator<'_, '_> {
    pub(super) fn read_attribute(
        &mut self,
        holder: Scope,
        name: &Text,
        schema: Option<SchemaId>,
    ) -> Result<Value, Problem> {
        let (value, code, origin) = match self.mapped_attribute(holder, name, schema) {
            Some(value) => (Some(value), Code::TypeMismatch, "the output for"),
            None => (self.attribute_fact(holder, name), Code::BadState, "the state of"),
        };
        match (value, schema) {
            (Some(value), Some(schema)) if !value.is_null() => {
                self.convert(holder, &value, schema).map_err(|problem| {
                    Problem::new(
                        code,
                        format!("{origin} attribute `{name}` does not fit: {}", problem.diagnostic.message),
                    )
                })
            }
            (Some(value), _) => Ok(value),
            (None, _) => Ok(self.unknown_of(schema)),
        }
    }

    /// The attribute's own fact or, if a node sets it to an operation's output (TOSCA 1.3 §4.6), that one.
    fn attribute_fact(&mut self, holder: Scope, name: &Text) -> Option<Value> {
        let path = ["attributes".into(), name.clone()];
        let is_output = |slot: &&Slot| slot.expr.as_call().is_some_and(|call| call.op == Op::GetOperationOutput);
        let unreported = holder.as_node().filter(|node| self.fact(*node, &path).is_none());
        let output = unreported.and_then(|node| self[node].attributes.get(name)).filter(is_output).cloned();
        let value = output.map(|slot| self.afresh(|this| this.eval(holder, &slot.expr)));
        value.filter(Value::is_known).or_else(|| self.entity_fact(holder, path))
    }

    fn entity_fact(&mut self, entity: Scope, rest: impl IntoIterator<Item = Text>) -> Option<Value> {
        let (node, mut path) = self.place_in_state(entity)?;
        path.extend(rest);
        self.await_fact(node, path)
    }

    pub(super) fn operation_output(
        &mut self,
        scope: Scope,
        entity: Scope,
        call: &Call,
        args: &[Value],
    ) -> Result<Value, Problem> {
        let mut path = vec![Text::new_static("operations")];
        for (index, what) in [(1, "an interface"), (2, "an operation"), (3, "an output")] {
            let Some(name) = name_at(args, index, what)? else { return Ok(Value::UNKNOWN) };
            path.push(name.clone());
        }
        self.check_implemented(scope, entity, &path[1], &path[2], call);
        self.refer_across(scope, entity, call);
        Ok(self.entity_fact(entity, path).unwrap_or(Value::UNKNOWN))
    }

    /// An operation without an implementation never runs, so its output would be waited for in vain.
    fn check_implemented(&mut self, scope: Scope, entity: Scope, interface: &Text, operation: &Text, call: &Call) {
        let Some(node) = entity.as_node().filter(|node| self[*node].directives.is_empty()) else { return };
        let mut meant = self[node]
            .interfaces
            .iter()
            .filter(|(name, it)| *name == interface || it.type_name.as_ref() == Some(interface));
        if !meant.any(|(_, it)| it.operations.get(operation).is_some_and(|it| it.implementation.is_some())) {
            let message = format!("`{}` implements no operation `{interface}.{operation}`", self.node_name(node));
            let idle = Diagnostic::warning(Code::UnknownOperation, call.at, message);
            self.report(scope, idle.help("name an operation that has an `implementation`"));
        }
    }

    pub(super) fn artifact(&mut self, entity: Scope, args: &[Value], at: usize) -> Result<Value, Problem> {
        let (Some(name), Some(node)) = (name_at(args, at, "an artifact")?, entity.node()) else {
            return Ok(Value::unknown(Kind::String));
        };
        if !self[node].artifacts.contains_key(name) {
            return Err(self
                .no_such(Code::UnknownArtifact, "artifact", name, self[node].artifacts.keys())
                .at_index(at));
        }
        Ok(self.await_fact(node, vec!["artifacts".into(), name.clone()]).unwrap_or(Value::unknown(Kind::String)))
    }
}
