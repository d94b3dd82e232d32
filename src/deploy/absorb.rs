//! Makes facts of a report. All its values are checked before any is set, so a faulty line changes nothing.

use super::id::Deed;
use super::job::{self, Job};
use super::journal::{Report, Values};
use super::{echoes, secrets, standing};
use crate::base::diag::{Code, Diagnostic, message};
use crate::base::source::Span;
use crate::base::value::{SchemaId, Text, Value};
use crate::eval::engine::ledger::Item;
use crate::eval::engine::scope::{Owner, Scope};
use crate::eval::engine::trace::Answer;
use crate::eval::engine::{Evaluator, ledger, slot};
use crate::eval::facts;
use crate::eval::tosca::lookup::entity::{self, Facet};
use crate::eval::tosca::lookup::live::{self, Destination};
use crate::ir::Language;

/// One value of a report, and where it goes.
struct Assignment {
    holder: Scope,
    item: Item,
    /// Into the attribute, if it sets only a part.
    steps: Vec<Value>,
    value: Value,
    schema: Option<SchemaId>,
}

/// Takes the report of a job of this IR. `at` is its line.
pub fn report(
    ev: &mut Evaluator,
    language: Language,
    job: &Job,
    report: &Report,
    at: Span,
) -> Result<(), Box<Diagnostic>> {
    let mut all = assignments(ev, job, report);
    for assignment in &mut all {
        assignment.value = converted(ev, assignment).map_err(|mut error| {
            error.span = at;
            error
        })?;
    }
    commit(ev, language, job, all, false);
    Ok(())
}

/// Takes the report of a task of an earlier IR, or of a change, as far as this IR has a place for it.
pub fn inherited(ev: &mut Evaluator, language: Language, report: &Report) {
    inherited_as(ev, language, report, false);
}

/// The same. If it `may_echo` a secret of another IR, its texts count as secrets.
pub fn inherited_as(ev: &mut Evaluator, language: Language, report: &Report, may_echo: bool) {
    let Some(job) = Job::of_id(ev, &report.id) else { return standing::begin_open_group(ev, &report.id.node) };
    let is_over = match &job.deed {
        _ if report.failed.is_some() => false,
        // In HOT, a change deletes a resource after it has created the one that replaces it.
        Deed::Delete if language == Language::Hot && report.id.series.from.is_some() => return,
        Deed::Delete => true,
        Deed::Run { operation, .. } => operation == "delete" && report.id.series.workflow == super::UNDEPLOY,
        _ => false,
    };
    if let Some(node) = job.scope.as_node()
        && (is_over || language == Language::Hot && job.deed == Deed::Create && report.failed.is_none())
    {
        standing::remove(ev, node);
    }
    if !is_over {
        let mut all = assignments(ev, &job, report);
        for assignment in &mut all {
            assignment.value = converted(ev, assignment).unwrap_or_else(|_| assignment.value.clone());
        }
        commit(ev, language, &job, all, may_echo);
    }
}

fn assignments(ev: &mut Evaluator, job: &Job, report: &Report) -> Vec<Assignment> {
    let mut all = Vec::new();
    let scope = job.scope;
    if let Some(id) = report.physical_id.as_ref().filter(|_| scope.as_node().is_some()) {
        all.push(Assignment::whole(scope, Item::Id, id.into(), None));
    }
    for (name, value) in &report.outputs {
        if let Deed::Run { interface, operation } = &job.deed {
            all.push(Assignment::whole(scope, Item::output(interface, operation, name), value.clone(), None));
        }
        all.extend(destinations(ev, job, name).into_iter().map(|to| Assignment::to(to, value)));
    }
    add_values(ev, scope, &report.values, &mut all);
    let Some(node) = scope.node() else { return all };
    for (name, values) in &report.capabilities {
        if let Some(index) = ev[node].capabilities.get_index_of(name) {
            add_values(ev, node.scope().with(Owner::Capability(node.index, index as u32)), values, &mut all);
        }
    }
    all
}

/// An output that is mapped to nothing sets its node's attribute of that name, or else its relationship's.
fn destinations(ev: &mut Evaluator, job: &Job, output: &Text) -> Vec<Destination> {
    let (scope, unit) = (job.scope, ev.unit(job.scope.instance));
    let mappings = match &job.deed {
        Deed::Run { operation, .. } if scope.owner == Owner::Unit => {
            unit.workflows.get(operation).map(|it| &it.mapped_outputs)
        }
        Deed::Run { interface, operation } => entity::interface_named(&unit, scope.owner, interface)
            .and_then(|(_, interface)| Some(&interface.operations.get(operation)?.outputs)),
        _ => None,
    };
    match mappings.and_then(|mappings| mappings.get(output)) {
        Some(path) => live::destinations(ev, scope, path),
        None => {
            let mut holders = scope.node().map(|node| node.scope()).into_iter().chain([scope]);
            Vec::from_iter(holders.find_map(|holder| Destination::of(ev, holder, output)))
        }
    }
}

/// A cloud tells more than a type declares, so a name that it lacks is no fault.
fn add_values(ev: &Evaluator, holder: Scope, values: &Values, all: &mut Vec<Assignment>) {
    let schema = |facet, name: &Text| entity::declaration(ev, holder, facet, name).flatten();
    for (name, value) in &values.attributes {
        all.push(Assignment::whole(
            holder,
            Item::Attribute(name.clone()),
            value.clone(),
            schema(Facet::Attribute, name),
        ));
    }
    for (name, value) in &values.properties {
        all.push(Assignment::whole(holder, Item::Property(name.clone()), value.clone(), schema(Facet::Property, name)));
    }
}

impl Assignment {
    fn whole(holder: Scope, item: Item, value: Value, schema: Option<SchemaId>) -> Self {
        Self { holder, item, steps: Vec::new(), value, schema }
    }

    fn to(Destination { holder, attribute, steps, schema }: Destination, value: &Value) -> Self {
        Self { holder, item: Item::Attribute(attribute), steps, value: value.clone(), schema }
    }
}

fn converted(ev: &mut Evaluator, assignment: &Assignment) -> Result<Value, Box<Diagnostic>> {
    let Assignment { holder, item, value, schema, .. } = assignment;
    let Some(schema) = schema.filter(|_| !value.is_null()) else { return Ok(value.clone()) };
    slot::convert(ev, *holder, value, schema).map_err(|problem| {
        let (node, reason) = (job::address(ev, *holder), problem.diagnostic.message.masked());
        let subject = match item {
            Item::Property(name) => format!("property `{name}`"),
            Item::Attribute(name) => format!("attribute `{name}`"),
            _ => "a value".to_owned(),
        };
        let message = message!("what is reported for {subject} of `{node}` does not fit: {}", reason);
        let error = Diagnostic::error(Code::BadJournal, Span::default(), message);
        error.label(job::place(ev, *holder), "it is declared here").help("correct the line, or remove it").into()
    })
}

fn commit(ev: &mut Evaluator, language: Language, job: &Job, all: Vec<Assignment>, may_echo: bool) {
    let has_text = all.iter().any(|it| echoes::has_room(&it.item, &it.value));
    let may_echo = may_echo || has_text && echoes::is_possible(ev, language, job);
    for Assignment { holder, item, steps, value, .. } in all {
        let is_secret = may_echo && echoes::has_room(&item, &value) || secrets::held_by(ev, &value).is_some();
        let mut answer = match &item {
            // An output that sets a part of an attribute leaves the rest as it was.
            Item::Attribute(name) if !steps.is_empty() => ev.answer(|ev| {
                let before = Some(live::attribute(ev, holder, name, None)).filter(Value::is_known);
                facts::with(&before.unwrap_or_default(), &steps, value.clone())
            }),
            _ => Answer::plain(value),
        };
        if is_secret {
            answer = answer.into_secret();
        }
        ledger::set(ev, holder, item, answer);
    }
    standing::begin(ev, job.scope.node());
}
