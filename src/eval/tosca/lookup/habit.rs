//! Where the habits of a dialect let a lookup of TOSCA 1.x go further than the standard does.

use super::host::{self, Host};
use super::read::read_from;
use super::{entity, find, path, relationship};
use crate::base::diag::{Code, Habit, Leniency, Problem, Severity};
use crate::base::value::Value;
use crate::base::work;
use crate::eval::engine::scope::{Owner, Scope};
use crate::eval::engine::{Evaluator, report};
use crate::ir::{Call, Expr};

/// The node whose requirement `[TARGET, requirement, name]` follows.
pub fn own_node(ev: &Evaluator, scope: Scope, args: &[Value]) -> Option<Scope> {
    let is_in_node = ev.session.habits.has(Habit::TargetsOfNodes) && matches!(scope.owner, Owner::Node(_));
    (is_in_node && args.len() > 2 && args[0].as_str() == Some("TARGET")).then_some(scope)
}

/// What a call gives after `entity` has turned out to `lack` what it asks for.
pub fn read_further(
    ev: &mut Evaluator,
    scope: Scope,
    entity: Scope,
    call: &Call,
    args: &[Value],
    lack: Problem,
) -> Result<Value, Problem> {
    let asks_host = lack.diagnostic.code == Code::BadPath && args[0].as_str() == Some(path::HOST);
    if asks_host && ev.session.habits.has(Habit::UnassignedRequirements) && has_open_host(ev, entity) {
        return Ok(Value::UNKNOWN);
    }
    let is_lack = matches!(lack.diagnostic.code, Code::UnknownProperty | Code::UnknownAttribute);
    if !is_lack || !ev.session.habits.has(Habit::LookupsInHosts) {
        return Err(lack);
    }
    let mut guest = entity.node().filter(|_| matches!(entity.owner, Owner::Node(_)));
    for _ in 0..ev[entity.instance].unit.nodes.len() {
        guest = match guest.map(|node| host::host_of(ev, node)) {
            Some(Host::Node(host)) if ev.spend(work::HOST, call.at) => Some(host),
            Some(Host::None) | None => break,
            Some(_) => return Ok(Value::UNKNOWN),
        };
        let Some(host) = guest.map(|host| host.scope()) else { break };
        if let Ok(value) = read_from(ev, scope, host, call, args, 1) {
            ev.frame.note().head = None;
            path::name_head(ev, scope, host, 1);
            return Ok(value);
        }
    }
    let is_of_target = args[0].as_str() == Some("TARGET") && matches!(scope.owner, Owner::Relationship(..));
    let capability = is_of_target.then(|| relationship::end_of(ev, scope)?.capability()).flatten();
    if let Some(Ok(value)) = capability.map(|capability| read_from(ev, scope, capability, call, args, 1)) {
        ev.frame.note().head = None;
        return Ok(value);
    }
    if !ev.session.habits.tolerates(Leniency::FruitlessLookup) || !is_for_run_time(ev, scope, call) {
        return Err(lack);
    }
    report::report_in_call(ev, scope, call, lack.severity(Severity::Lenient(Leniency::FruitlessLookup)));
    Ok(Value::UNKNOWN)
}

/// Whether a node needs a host, which is left to the orchestrator.
fn has_open_host(ev: &mut Evaluator, entity: Scope) -> bool {
    find::declares_requirement(ev, entity, "host")
        && entity.node().is_some_and(|node| matches!(host::host_of(ev, node), Host::None))
}

/// Whether a call stands in an operation or an attribute, which the orchestrator reads only as it deploys.
fn is_for_run_time(ev: &Evaluator, scope: Scope, call: &Call) -> bool {
    fn holds(expr: &Expr, call: &Call) -> bool {
        expr.as_call().is_some_and(|other| other.at == call.at) || expr.parts().any(|part| holds(part, call))
    }
    let properties = entity::parts_of(&ev[scope.instance].unit, scope.owner).1;
    matches!(scope.owner, Owner::Node(_) | Owner::Relationship(..))
        && !properties.into_iter().flat_map(|all| all.values()).any(|slot| holds(&slot.expr, call))
}
