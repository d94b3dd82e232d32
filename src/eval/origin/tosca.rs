//! What TOSCA's calls read of an entity: a property, or an output of the service that stands in for it.

use super::hop::{Kind, Role};
use super::seen;
use super::site::{Held, Lead, Site};
use crate::base::value::{Text, Value};
use crate::eval::engine::scope::{Owner, Scope};
use crate::eval::engine::{Evaluator, nested};
use crate::eval::tosca::lookup::{entity, reached};
use crate::eval::tosca::substitute;
use crate::ir::{Expr, Op};

pub fn read_by(ev: &mut Evaluator, scope: Scope, expr: &Expr, args: &[Value], path: &[Value]) -> Vec<Lead> {
    let Some(call) = expr.as_call() else { return Vec::new() };
    let value = ev.eval(scope, expr);
    let all = reached::by(ev, scope, call);
    let mut read = |&(holder, at): &(Scope, usize), role, path: &[Value]| {
        let name = args.get(at)?.as_text()?;
        let site = match call.op {
            Op::GetProperty | Op::GetPropertyByPath => {
                let slot = entity::parts_of(&ev[holder.instance].unit, holder.owner).1?.get(name)?;
                Held::new(ev, holder, slot, Kind::Property, name).into()
            }
            _ => mapped_output(ev, holder, name)?,
        };
        Some(site.lead(role, &[&args[at + 1..], path].concat()))
    };
    let before_name = all.first().and_then(|(_, at)| args.get(..*at)).unwrap_or_default();
    let is_list = value.as_list().is_some() && before_name.contains(&"ALL".into());
    match path {
        // `HOST` tries one after the other.
        _ if !is_list => Vec::from_iter(all.last().and_then(|one| read(one, Role::Source, path))),
        [] => all.iter().filter_map(|one| read(one, Role::Part, &[])).collect(),
        [step, rest @ ..] => {
            Vec::from_iter(seen::position(step, all.len()).and_then(|at| read(&all[at], Role::Source, rest)))
        }
    }
}

fn mapped_output(ev: &mut Evaluator, holder: Scope, name: &Text) -> Option<Site> {
    let schema = entity::declaration(ev, holder, entity::Facet::Attribute, name).flatten();
    substitute::mapped_attribute(ev, holder, name, schema)?;
    let node = holder.node()?;
    let service = nested::expand_once(ev, node).instance?;
    let mappings = ev[service].unit.substitution_mappings.as_ref()?;
    let part = match holder.owner {
        Owner::Capability(_, index) => ev[node].capabilities.get_index(index as usize)?.0,
        Owner::Relationship(_, index) => &ev[node].requirements[index as usize].name,
        _ => return Site::output(ev, service, mappings.attributes.get(name).unwrap_or(name)),
    };
    let is_meant = |path: &[Value]| path.get(1) == Some(&part.into()) && path.last() == Some(&name.into());
    let (_, output) = mappings.attribute_paths.iter().find(|(path, _)| path.as_list().is_some_and(is_meant))?;
    Site::output(ev, service, output)
}
