//! A gateway or a pool of addresses that lies outside its subnet, and a pool that ends before it starts.

use std::net::IpAddr;

use crate::base::diag::{Code, Problem, Severity, message};
use crate::base::value::Value;

pub const CIDR: &str = "cidr";
const GATEWAY: &str = "gateway_ip";

/// A list of pools, and the keys of each one's ends: as Heat names them, and as ETSI's profiles do.
const POOLS: [(&str, [&str; 2]); 2] =
    [("allocation_pools", ["start", "end"]), ("ip_allocation_pools", ["start_ip_address", "end_ip_address"])];

/// The ends of the one pool that a network of TOSCA has.
const OWN_POOL: [&str; 2] = ["start_ip", "end_ip"];

struct Subnet<'v> {
    written: &'v Value,
    address: IpAddr,
    prefix: u32,
}

/// With paths into the map that describes a subnet.
pub fn problems(map: &Value) -> Vec<Problem> {
    let subnet = map.field(CIDR).and_then(Subnet::read);
    let subnet = subnet.as_ref();
    // A router may go by its link-local address in any subnet.
    let is_link_local = matches!(address_at(map, GATEWAY), Some(IpAddr::V6(it)) if it.is_unicast_link_local());
    let gateway = subnet.filter(|_| !is_link_local).and_then(|subnet| subnet.stray(map, GATEWAY, "the gateway"));
    let listed = POOLS.into_iter().flat_map(|(list, ends)| {
        let pools = map.field(list).and_then(Value::as_list).unwrap_or_default().iter().enumerate();
        pools.filter_map(move |(index, pool)| Some(in_pool(subnet, pool, ends)?.at_index(index).under(list)))
    });
    gateway.into_iter().chain(in_pool(subnet, map, OWN_POOL)).chain(listed).collect()
}

fn in_pool(subnet: Option<&Subnet<'_>>, pool: &Value, [start, end]: [&str; 2]) -> Option<Problem> {
    let stray = |key, what| subnet?.stray(pool, key, what);
    stray(start, "the pool's start").or_else(|| stray(end, "the pool's end")).or_else(|| {
        let (first, last) = (pool.field(start)?, pool.field(end)?);
        let message = || message!("this pool ends at {}, before its start {}", last, first);
        (address_at(pool, start)? > address_at(pool, end)?)
            .then(|| Problem::new(Code::ReversedRange, message()).severity(Severity::Warning).under(start))
    })
}

fn address_at(map: &Value, key: &str) -> Option<IpAddr> {
    map.field(key)?.as_str()?.parse().ok()
}

impl<'v> Subnet<'v> {
    fn read(written: &'v Value) -> Option<Self> {
        let (address, prefix) = written.as_str()?.split_once('/')?;
        Some(Self { written, address: address.parse().ok()?, prefix: prefix.parse().ok()? })
    }

    fn holds(&self, other: IpAddr) -> bool {
        match (self.address, other) {
            (IpAddr::V4(own), IpAddr::V4(other)) => (own.to_bits() ^ other.to_bits()).leading_zeros() >= self.prefix,
            (IpAddr::V6(own), IpAddr::V6(other)) => (own.to_bits() ^ other.to_bits()).leading_zeros() >= self.prefix,
            _ => false,
        }
    }

    fn stray(&self, map: &Value, key: &str, what: &str) -> Option<Problem> {
        let address = map.field(key)?;
        let message = || message!("{what} {} lies outside the subnet {}", address, self.written);
        (!self.holds(address_at(map, key)?))
            .then(|| Problem::new(Code::OutsideSubnet, message()).severity(Severity::Warning).under(key))
    }
}
