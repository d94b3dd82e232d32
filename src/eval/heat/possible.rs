//! Finds the secrets that a group would pass to the templates that its open member types may come to.

use super::group::properties_path;
use crate::base::value::{Text, Value};
use crate::eval::engine::scope::NodeId;
use crate::eval::engine::{Evaluator, secrets};
use crate::ir::{Behaviour, Expr, Op};
use crate::session::Site;

pub fn note_secrets(ev: &mut Evaluator, group: NodeId) {
    if ev[group.instance].shadow {
        return;
    }
    let (at, behaviour) = (ev[group].at, ev[group].behaviour);
    let mut types = Vec::new();
    for (name, slot) in ev[group].properties.named().into_iter().flatten() {
        gather_types(&slot.expr, name == "resources", &mut types);
    }
    let path = ev.instances.address(group).join(&"*".into()).names();
    for type_name in types {
        let Some(expand) = &mut ev.setting.expand else { return };
        let member = expand.member(ev.session, &type_name, Site { path: &path, at });
        if member.behaviour != Behaviour::Template {
            continue;
        }
        let template = expand.unit(ev.session, member.provider_or_type(), Site { path: &path, at });
        for (name, _) in template.inputs.iter().filter(|(_, input)| input.hidden) {
            let steps = properties_path(behaviour).iter().copied().map(Text::new_static).chain([name.clone()]);
            secrets::note_literals(ev, group, steps.collect());
        }
    }
}

/// The texts that are written where a type may stand, in any branch. A member's own properties hold none.
fn gather_types(expr: &Expr, is_type: bool, found: &mut Vec<Text>) {
    match expr.opened() {
        Expr::Const(Value::Str(text)) if is_type => found.push(text),
        Expr::Map(entries) => {
            for (key, part) in entries.iter() {
                match key.as_const().and_then(Value::as_str) {
                    Some("properties") => {}
                    key => gather_types(part, is_type || key == Some("type"), found),
                }
            }
        }
        Expr::Call(call) if call.op != Op::If && call.op.pure().is_none() => {}
        other => other.parts().for_each(|part| gather_types(part, is_type, found)),
    }
}
