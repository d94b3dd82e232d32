//! A task as a deployer gets it: a job, with its values as they are now.

use serde::Serialize;

use super::awaits::{self, Awaited};
use super::id::Deed;
use super::job::{self, Job, Stall};
use super::secrets;
use crate::base::diag::{Code, Diagnostic, message};
use crate::base::source::Span;
use crate::base::value::{Text, Value, Wait, python};
use crate::eval::engine::arguments::slot_in;
use crate::eval::engine::ledger::Item;
use crate::eval::engine::scope::{NodeId, Owner, Scope};
use crate::eval::engine::slot::Subject;
use crate::eval::engine::trace::Answer;
use crate::eval::engine::{Evaluator, control, ledger, state, waits};
use crate::eval::heat::{plugin, properties, resource};
use crate::eval::tosca::lookup::{entity, relationship};
use crate::eval::tosca::operations;
use crate::ir::{Artifact, Expr, Implementation, Language, Named, Slot};

/// A value is looked through for nulls and unknowns, but none of its texts is read.
const BYTES_A_STEP: u64 = 8;

/// `grammar-spec/tasks.schema.json` describes each field.
#[derive(Clone, Default, Serialize)]
pub struct Task {
    pub id: Text,
    pub action: &'static str,
    pub node: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operation: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub implementation: Option<Box<Implementation>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs: Option<Named<Expr>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requirement: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub properties: Option<Named<Expr>>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub capabilities: Named<Offered>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub artifacts: Named<Artifact>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_filter: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Expr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deletion_policy: Option<Expr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub physical_id: Option<Expr>,
    pub awaits: Vec<Text>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub awaits_also: Vec<Vec<Text>>,
    /// The error for when it may not be shown, if it holds a secret.
    #[serde(skip)]
    pub secret: Option<Box<Diagnostic>>,
    /// The values that it goes without, as they are not known.
    #[serde(skip)]
    pub left_out: Vec<Value>,
}

/// A capability of the thing.
#[derive(Clone, Serialize)]
pub struct Offered {
    pub properties: Named<Expr>,
}

/// Gives the first value that is not known yet, if there is one. Faults go to the session's sink.
pub fn of(ev: &mut Evaluator, language: Language, job: &Job, id: Text) -> Result<Task, Stall> {
    let mut task =
        Task { id, action: job.deed.action(), node: job::address(ev, job.scope).to_string(), ..Task::default() };
    let mut reader = Reader { ev, job, secret: None, left_out: Vec::new() };
    match (&job.deed, job.scope.as_node()) {
        (Deed::Run { interface, operation }, _) => reader.operation(interface, operation, &mut task)?,
        (_, Some(node)) => {
            match language {
                Language::Tosca => reader.node(node, &mut task)?,
                Language::Hot => reader.resource(node, &mut task)?,
            }
            task.physical_id = reader.physical_id(node)?;
        }
        (_, None) => {}
    }
    if let Some(node) = job.scope.node() {
        Awaited { attributes: task.awaits, others: task.awaits_also } = awaits::of(reader.ev, node);
        // A call may have computed the name of an attribute.
        let names = Value::list(task.awaits.iter().map(Value::from));
        let is_secret = language == Language::Hot && secrets::held_by(reader.ev, &names).is_some();
        reader.admit(&names, is_secret, Subject("the name of an attribute", ""), reader.ev[node].at)?;
    }
    (task.secret, task.left_out) = (reader.secret, reader.left_out);
    Ok(task)
}

struct Reader<'r, 'a, 'l> {
    ev: &'r mut Evaluator<'a, 'l>,
    job: &'r Job,
    secret: Option<Box<Diagnostic>>,
    left_out: Vec<Value>,
}

impl Reader<'_, '_, '_> {
    fn operation(&mut self, interface: &Text, name: &Text, task: &mut Task) -> Result<(), Stall> {
        let (job, unit) = (self.job, self.ev.unit(self.job.scope.instance));
        let found =
            entity::interface_named(&unit, job.scope.owner, interface).and_then(|(_, it)| it.operations.get(name));
        let implementation = match job.scope.owner {
            Owner::Unit => unit.workflows.get(name).and_then(|workflow| workflow.implementation.as_ref()),
            _ => found.and_then(|operation| operation.implementation.as_ref()),
        };
        let mut slots =
            Named::from_iter(found.iter().flat_map(|it| &it.inputs).map(|(name, slot)| (name.clone(), slot)));
        slots.extend(job.passed.iter().flat_map(|passed| passed.iter()).map(|(name, slot)| (name.clone(), slot)));
        let mut inputs = Named::default();
        for (name, slot) in slots {
            inputs.extend(self.slot(job.scope, slot, Subject("input", &name))?.map(|value| (name, value)));
        }
        if let Some(implementation) = implementation {
            let host = operations::host_instance(self.ev, job.scope, name, implementation);
            let host = host.map(|host| self.ev.instances.address(host).to_string().into());
            let artifacts = self.artifacts(&implementation.artifacts)?;
            task.implementation = Some(Box::new(Implementation { host, ..implementation.with_artifacts(artifacts) }));
        }
        if let Owner::Relationship(node, index) = job.scope.owner {
            let end =
                relationship::end_of(self.ev, job.scope).and_then(|end| relationship::selected(self.ev, end.node));
            task.requirement = Some(node.of(&unit).requirements[index as usize].name.clone());
            task.target = end.map(|end| job::address(self.ev, end).to_string());
        }
        (task.operation, task.inputs) = (Some(job.deed.to_string()), Some(inputs));
        Ok(())
    }

    fn node(&mut self, id: NodeId, task: &mut Task) -> Result<(), Stall> {
        let unit = self.ev.unit(id.instance);
        let node = id.index.of(&unit);
        task.type_name = Some(node.type_name.clone());
        task.properties = Some(self.properties(id.scope(), node.properties.named().into_iter().flatten())?);
        match self.job.deed {
            Deed::Select => task.node_filter = node.node_filter.as_deref().cloned(),
            Deed::Delete => {}
            _ => {
                for (index, (name, capability)) in (0..).zip(&node.capabilities) {
                    let scope = id.scope().with(Owner::Capability(id.index, index));
                    let properties = self.properties(scope, &capability.properties)?;
                    task.capabilities.extend((!properties.is_empty()).then(|| (name.clone(), Offered { properties })));
                }
                task.artifacts = self.artifacts(&node.artifacts)?;
            }
        }
        Ok(())
    }

    fn resource(&mut self, id: NodeId, task: &mut Task) -> Result<(), Stall> {
        let unit = self.ev.unit(id.instance);
        let node = id.index.of(&unit);
        if matches!(self.job.deed, Deed::Create | Deed::Update) {
            properties::check_properties(self.ev, id, None);
        }
        let whole = self.ev.answer(|ev| {
            let written = properties::all_properties(ev, id);
            let converted = plugin::as_plugin_gets(&ev.session.catalog, node, &written);
            waits::converted_from(ev, &written, converted)
        });
        let mut all = Named::default();
        if whole.value.is_opaque() {
            self.admit(&whole.value, whole.is_secret(), Subject("the properties", ""), node.at)?;
        }
        for (key, value) in whole.value.as_map().into_iter().flat_map(|map| map.iter()) {
            let name = Text::from(key.to_string());
            let is_secret = whole.is_secret() && !whole.public().field(&name).is_some_and(Value::is_known);
            let at = node.properties.get(&name).filter(|slot| slot.expr.has_calls()).map_or(node.at, |slot| slot.at);
            all.extend(self.admit(value, is_secret, Subject("property", &name), at)?.map(|value| (name, value)));
        }
        let deletes = self.job.deed == Deed::Delete;
        let mut setting = |slot: &Option<Box<Slot>>, keyname| match slot {
            Some(slot) if control::presence(self.ev, id.scope(), &slot.expr) != Some(false) => {
                self.slot(id.scope(), slot, Subject("the value of", keyname)).map(|it| it.filter(is_set))
            }
            _ => Ok(None),
        };
        if deletes {
            task.deletion_policy = setting(&node.deletion_policy, "deletion_policy")?;
        } else {
            task.metadata = setting(&node.metadata, "metadata")?;
        }
        (task.type_name, task.properties) = (Some(node.provider_or_type().clone()), Some(all));
        Ok(())
    }

    fn physical_id(&mut self, node: NodeId) -> Result<Option<Expr>, Stall> {
        if self.job.deed == Deed::Create {
            return Ok(None);
        }
        let id = self.ev.answer(|ev| {
            let reported = |ev: &mut Evaluator| ledger::fact(ev, node.scope(), Item::Id);
            let id = resource::external_id(ev, node).or_else(|| reported(ev));
            let id = id.or_else(|| state::fact(ev, node, &["id".into()])).unwrap_or_default();
            if id.is_known() && !id.is_null() { python::str(&id).into() } else { id }
        });
        Ok(self.admit(&id.value, id.is_secret(), Subject("the id", ""), self.ev[node].at)?.filter(is_set))
    }

    /// What is unset is left out, at any depth.
    fn properties<'s>(
        &mut self,
        scope: Scope,
        slots: impl IntoIterator<Item = (&'s Text, &'s Slot)>,
    ) -> Result<Named<Expr>, Stall> {
        let mut all = Named::default();
        for (name, slot) in slots {
            let answer = self.answer(scope, slot, Subject("property", name));
            if !answer.value.is_null() && !self.waits_for_itself(&answer.value) {
                let value = self.admit(
                    &without_nulls(&answer.value),
                    answer.is_secret(),
                    Subject("property", name),
                    self.place(slot),
                )?;
                all.extend(value.map(|value| (name.clone(), value)));
            }
        }
        Ok(all)
    }

    /// A property may be made of its node's own attributes, which no task can be given before the thing is there.
    fn waits_for_itself(&mut self, value: &Value) -> bool {
        let Some(node) = self.job.scope.as_node().filter(|_| !value.is_known()) else { return false };
        let own = self.ev.instances.address(node.template());
        let all = waits::of(self.ev, value);
        !all.is_empty() && all.iter().all(|wait| matches!(wait, Wait::Fact(fact) if fact.node == own))
    }

    fn artifacts(&mut self, artifacts: &Named<Artifact>) -> Result<Named<Artifact>, Stall> {
        let mut all = Named::default();
        for (name, artifact) in artifacts {
            let values = self.properties(self.job.scope, &artifact.properties)?;
            let properties = values.into_iter().map(|(name, value)| (name, Slot::untyped(value, Span::default())));
            let mut known = Artifact { properties: properties.collect(), ..artifact.clone() };
            if artifact.file.expr.has_calls() {
                let file =
                    self.properties(self.job.scope, &Named::from_iter([("file".into(), artifact.file.clone())]))?;
                file.into_values().for_each(|it| known.set_file(Slot::untyped(it, artifact.file.at)));
            }
            all.insert(name.clone(), known);
        }
        Ok(all)
    }

    fn answer(&mut self, scope: Scope, slot: &Slot, subject: Subject<'_>) -> Answer {
        slot_in(self.ev, self.job.arguments.as_ref(), scope, slot, subject)
    }

    /// An IR records no place for a known value.
    fn place(&self, slot: &Slot) -> Span {
        if slot.expr.has_calls() { slot.at } else { job::place(self.ev, self.job.scope) }
    }

    fn slot(&mut self, scope: Scope, slot: &Slot, subject: Subject<'_>) -> Result<Option<Expr>, Stall> {
        let answer = self.answer(scope, slot, subject);
        self.admit(&answer.value, answer.is_secret(), subject, self.place(slot))
    }

    /// A thing can be deleted or selected without the values that are not known, so for those it gives nothing.
    fn admit(&mut self, value: &Value, is_secret: bool, subject: Subject<'_>, at: Span) -> Result<Option<Expr>, Stall> {
        self.ev.budget.owe(value.size() / BYTES_A_STEP);
        let whole = |ev: &Evaluator| format!("{subject} for {}", self.job.described(ev));
        let Some(spelt) = self.ev.ledger.as_ref().and_then(|ledger| ledger.deferred.spelt(value)) else {
            return match self.job.deed {
                Deed::Delete | Deed::Select => {
                    self.left_out.push(value.clone());
                    Ok(None)
                }
                _ => Err(Stall { subject: whole(self.ev), value: value.clone(), at }),
            };
        };
        if is_secret && self.secret.is_none() {
            let subject = whole(self.ev);
            let message = message!("{subject} holds a secret, which is not printed without `--reveal`");
            let error = Diagnostic::error(Code::SecretWithheld, at, message);
            self.secret = Some(error.help("add `--reveal`, and keep the tasks out of logs").into());
        }
        Ok(Some(spelt))
    }
}

fn is_set(value: &Expr) -> bool {
    !value.as_const().is_some_and(Value::is_null)
}

fn without_nulls(value: &Value) -> Value {
    fn has_nulls(value: &Value) -> bool {
        value.parts().any(|part| part.is_null() || has_nulls(part))
    }
    match value {
        _ if !has_nulls(value) => value.clone(),
        Value::Map(map) => Value::map(
            map.iter().filter(|(_, part)| !part.is_null()).map(|(key, part)| (key.clone(), without_nulls(part))),
        ),
        _ => value.map_parts(without_nulls),
    }
}
