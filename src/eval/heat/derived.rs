//! In a deployment: the names and ids of what is no thing in the cloud, such as a nested stack.
//!
//! Each follows from the node's path, and from the top stack's name or id if that is given.

use sha2::{Digest, Sha256};

use crate::base::value::Value;
use crate::eval::engine::scope::{InstanceId, NodeId};
use crate::eval::engine::{Evaluator, inputs};

pub const STACK_NAME: &str = "OS::stack_name";
pub const STACK_ID: &str = "OS::stack_id";

/// As `shop-farm-0`.
pub fn name(ev: &mut Evaluator, node: NodeId) -> Value {
    let names = ev.instances.address(node).names();
    let top = of_top_stack(ev, STACK_NAME);
    Vec::from_iter(top.as_deref().into_iter().chain(names.iter().map(|name| name.as_str()))).join("-").into()
}

/// A UUID of version 8 (RFC 9562).
pub fn id(ev: &mut Evaluator, node: NodeId) -> Value {
    let top = of_top_stack(ev, STACK_ID).or_else(|| of_top_stack(ev, STACK_NAME)).unwrap_or_default();
    let mut bytes = Sha256::digest(format!("{top}\0{}", ev.instances.address(node)));
    (bytes[6], bytes[8]) = (bytes[6] & 0x0f | 0x80, bytes[8] & 0x3f | 0x80);
    let hex = |part: &[u8]| String::from_iter(part.iter().map(|byte| format!("{byte:02x}")));
    [0..4, 4..6, 6..8, 8..10, 10..16].map(|range| hex(&bytes[range])).join("-").into()
}

fn of_top_stack(ev: &mut Evaluator, name: &str) -> Option<String> {
    let index = ev[InstanceId::ROOT].unit.inputs.get_index_of(name)?;
    inputs::input_value(ev, InstanceId::ROOT, index).as_str().map(str::to_owned)
}
