//! Finds the facts that would be lost in silence, as the program has no place for them.

use crate::base::diag::{Code, Diagnostic, did_you_mean, message};
use crate::base::source::Span;
use crate::base::value::Text;
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{InstanceId, NodeId, NodeIndex, Owner};
use crate::eval::facts::Mention;
use crate::ir::Behaviour;

/// Warns of each node in the state that the program does not have, as its facts would be lost in silence.
pub fn check_state_names(ev: &mut Evaluator) {
    for Mention { unit: path, name, at, attributes } in ev.setting.state.named.clone() {
        let step = |instance: InstanceId, name: &Text| {
            let node = instance.node(NodeIndex::named(&ev[instance].unit, name)?);
            // A scaling group may well have grown.
            ev[instance]
                .expansions
                .get(&(node.index, None))
                .filter(|_| ev[node].behaviour != Behaviour::ScalingGroup)?
                .instance
        };
        let Some(instance) = path.iter().try_fold(InstanceId::ROOT, step) else { continue };
        let unit = ev.unit(instance);
        if let Some(index) = NodeIndex::named(&unit, &name) {
            check_attribute_names(ev, instance.node(index), &attributes);
        } else {
            let warning = Diagnostic::warning(
                Code::BadState,
                at,
                message!("no node is named {}, so its state is not used", name),
            );
            let nearest = ev.session.sink.suggest(&name, unit.nodes.keys());
            ev.report(instance.scope(Owner::Unit), warning.help_if(nearest));
        }
    }
}

/// A deployer may report more than a type declares, so only what looks like a slip for a declared name warns.
fn check_attribute_names(ev: &mut Evaluator, node: NodeId, reported: &[(Text, Span)]) {
    let Some(info) = ev.session.catalog.types.get(ev[node].provider_or_type()) else { return };
    let is_declared = |name: &Text| info.attributes.contains_key(name) || info.properties.contains_key(name);
    let unreported = || info.attributes.keys().filter(|name| reported.iter().all(|(other, _)| other != *name));
    let slips = reported.iter().filter(|(name, _)| !is_declared(name)).filter_map(|(name, at)| {
        let owner = ev.instances.name(node);
        let message = message!("`{owner}` has no attribute {}", name);
        Some(Diagnostic::warning(Code::BadState, *at, message).help(did_you_mean(name, unreported())?))
    });
    Vec::from_iter(slips).into_iter().for_each(|warning| ev.report(node.scope(), warning));
}
