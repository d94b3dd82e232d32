//! The triggers of policies and of their types.

use super::activity::Target;
use super::workflow::condition;
use super::{Service, activity};
use crate::base::diag::{Code, Diagnostic, Habit, Severity, nearest};
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::details::{details, extended};
use crate::front::tosca::grammar::tables::orchestration::{ACTIVITY, EVENT_FILTER, TRIGGER};
use crate::front::tosca::grammar::{text, written};
use crate::front::tosca::types::Types;
use crate::front::tosca::types::values::scope::Scope;
use crate::ir::Trigger;
use crate::syntax::yaml::{Node, Shape};

/// What the IR keeps of a trigger as it is written.
const DETAILS: &[&str] = &["metadata", "schedule", "target_filter", "constraint", "period", "evaluations", "method"];

/// TOSCA 1.3 §3.6.21. Files in the field name nodes that are not there, so this only warns.
fn check_watched_node<'d>(types: &mut Types<'d, '_>, service: &Service<'d>, name: Node<'d>) {
    let is_known = service.nodes.contains_key(&text(name)) || types.find(Category::Node, name).is_some();
    if !is_known && !types.names.has_gaps() && !service.fields.is_broken("node_templates") {
        let message = format!("no node template or node type is named `{}`", text(name));
        let unknown = types.reader.unknown(Code::UnknownNode, name, message, service.nodes.keys());
        types.reader.report(Diagnostic { severity: Severity::Warning, ..unknown });
    }
}

/// A trigger in a policy type belongs to no service, so its names are not looked up.
pub fn check_in_type<'d>(types: &mut Types<'d, '_>, key: Node<'d>, body: Node<'d>) {
    lower(types, Scope::OF_TYPES, key, body, None, &Target::Unknown);
}

pub(super) fn lower<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    key: Node<'d>,
    body: Node<'d>,
    service: Option<&Service<'d>>,
    target: &Target<'_, 'd>,
) -> Trigger {
    let fields = types.reader.read(&TRIGGER, key, body);
    if let Some((owner, filter)) = fields.entry("target_filter") {
        let node = types.reader.read(&EVENT_FILTER, owner, filter).get("node");
        if let Some((service, node)) = service.zip(node) {
            check_watched_node(types, service, node);
        }
    }
    // Before 1.3, an action names an operation or a workflow in no fixed form.
    let is_activity = |item: Node<'_>| {
        item.single().is_some_and(|(key, _)| nearest(&text(key), ACTIVITY.rows.iter().map(|row| row.name)).is_some())
    };
    let is_plain = |action: &Node<'_>| types.reader.follows(Habit::PlainTriggers) && !action.items().all(is_activity);
    let action = fields.get("action").filter(|action| action.shape() == Shape::List && !is_plain(action));
    let loose_action = if action.is_none() { fields.get("action").map(written) } else { None };
    let event = fields.get("event").or(fields.get("event_type"));
    let guard = condition::of_trigger(types, scope, &fields);
    let whole_event = event.filter(|it| it.shape() == Shape::Map && types.reader.follows(Habit::PlainTriggers));
    let as_written = [("event_type", whole_event.map(written)), ("action", loose_action)];
    let details = extended(details(None, &fields, DETAILS).as_ref(), as_written);
    Trigger {
        description: fields.text("description"),
        event: event.map(|event| text(event.get("type").unwrap_or(event))),
        condition: guard.written,
        test: guard.test,
        action: activity::lower_all(types, scope, action, service, target),
        details: types.reader.with_dialect_details(details, &fields),
    }
}
