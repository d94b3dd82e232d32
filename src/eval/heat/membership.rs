//! The members of the groups of a deployment that has a past. They are not always those that the properties name: a
//! removed member stays removed, and a scaling group keeps its size.

use rustc_hash::FxHashMap;

use crate::base::address::Address;
use crate::base::value::Text;
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{InstanceId, NodeId};
use crate::ir::Named;

/// Each member's name, with that of the member in the IR of which it is a copy.
pub type Members = Named<Text>;

#[derive(Default)]
struct Memberships(FxHashMap<Address, Members>);

/// This counts only if nothing has read the group yet.
pub fn set(ev: &mut Evaluator, group: Address, members: Members) {
    ev[InstanceId::ROOT].notes::<Memberships>().0.insert(group, members);
}

/// Nothing if the group's properties decide.
pub fn of(ev: &mut Evaluator, group: NodeId) -> Option<Members> {
    let address = ev.is_resolving().then(|| ev.instances.address(group))?;
    ev[InstanceId::ROOT].notes::<Memberships>().0.get(&address).cloned()
}
