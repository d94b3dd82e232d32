//! The rules of Neutron's types.

use super::{Rules, spelling};
use crate::ir::Demand::{Between, Equal, Exclusive, Forbids, FurtherKeys, Needs, Ordered, Spelt};
use crate::ir::Test::{Filled, Is, Items, Not, Set};

pub const TYPES: &[(&str, Rules)] = &[
    ("OS::Neutron::Firewall", VALUE_SPECS),
    ("OS::Neutron::FloatingIP", &[Needs(&[Set("port_id")]).when(&[Set("fixed_ip_address")])]),
    ("OS::Neutron::Net", VALUE_SPECS),
    ("OS::Neutron::NetworkGateway", GATEWAY),
    ("OS::Neutron::Port", &[Forbids(&[Filled("fixed_ips")]).when(&[Is("no_fixed_ips", &["true"])])]),
    ("OS::Neutron::ProviderNet", PROVIDER_NET),
    ("OS::Neutron::Quota", QUOTA),
    ("OS::Neutron::RBACPolicy", RBAC_POLICY),
    ("OS::Neutron::Router", ROUTER),
    ("OS::Neutron::RouterInterface", ROUTER_INTERFACE),
    ("OS::Neutron::SecurityGroup", SECURITY_GROUP),
    ("OS::Neutron::SecurityGroupRule", SECURITY_GROUP_RULE),
    ("OS::Neutron::Segment", SEGMENT),
    ("OS::Neutron::Subnet", SUBNET),
    ("OS::Neutron::SubnetPool", SUBNET_POOL),
];

/// The other types that have `value_specs` make this check too, but drop its result.
const VALUE_SPECS: Rules = &[FurtherKeys("value_specs", &["shared", "tenant_id"]).rule()];

const CONNECTIONS: &str = "properties.connections.*";

const GATEWAY: Rules = &[
    Needs(&[Set("segmentation_id")]).when(&[Is("segmentation_type", &["vlan"])]).within(CONNECTIONS),
    Forbids(&[Filled("segmentation_id")]).when(&[Is("segmentation_type", &["flat"])]).within(CONNECTIONS),
];

const PROVIDER_NET: Rules = &[
    Forbids(&[Filled("segmentation_id")]).when(&[Is("network_type", &["local", "flat"])]),
    Forbids(&[Filled("physical_network")]).when(&[Is("network_type", &["local", "vxlan", "gre", "geneve"])]),
];

const QUOTA: Rules = &[Needs(&[
    Set("network"),
    Set("subnet"),
    Set("subnetpool"),
    Set("port"),
    Set("router"),
    Set("floatingip"),
    Set("security_group"),
    Set("security_group_rule"),
    Set("rbac_policy"),
])
.rule()
.says("it must set at least one quota, such as `network`")];

const RBAC_POLICY: Rules =
    &[Forbids(&[Is("action", &["access_as_external"])]).when(&[Not(&Is("object_type", &["network"]))])];

const ROUTER: Rules = &[
    Exclusive(&[Set("l3_agent_ids"), Filled("l3_agent_id")]).rule().within("written"),
    Forbids(&[Filled("l3_agent_ids"), Filled("l3_agent_id"), Is("ha", &["true"])])
        .when(&[Is("distributed", &["true"])])
        .within("written"),
    Forbids(&[Items("l3_agent_ids", 2, &[])])
        .when(&[Not(&Filled("ha"))])
        .within("written")
        .says("only a router with `ha: true` can have several `l3_agent_ids`"),
];

const ROUTER_INTERFACE: Rules =
    &[Needs(&[Set("subnet"), Set("port")]).rule(), Exclusive(&[Set("subnet"), Set("port")]).rule()];

const SECURITY_GROUP: Rules =
    &[Forbids(&[Is("name", &["default"])]).rule().help("Neutron gives each project a group of that name")];

const SECURITY_GROUP_RULE: Rules = &[
    Exclusive(&[Set("remote_group"), Set("remote_ip_prefix")]).rule(),
    // For ICMP, the two are a type and a code.
    Ordered("port_range_min", "port_range_max").when(&[Not(&Is("protocol", &["icmp", "icmpv6", "ipv6-icmp"]))]),
];

const SEGMENT: Rules = &[
    Needs(&[Set("physical_network")]).when(&[Is("network_type", &["flat", "vlan"])]),
    Forbids(&[Set("physical_network")]).when(&[Is("network_type", &["vxlan", "gre", "geneve"])]),
    Needs(&[Set("segmentation_id")]).when(&[Is("network_type", &["vlan"])]),
    Forbids(&[Set("segmentation_id")]).when(&[Is("network_type", &["local", "flat"])]),
    Between("segmentation_id", 1, 4094).when(&[Is("network_type", &["vlan"])]),
];

const SUBNET: Rules = &[
    Needs(&[Filled("cidr"), Set("subnetpool")]).rule(),
    Exclusive(&[Filled("cidr"), Set("subnetpool")]).rule(),
    Exclusive(&[Filled("cidr"), Filled("prefixlen")]).rule(),
    Forbids(&[Filled("ipv6_ra_mode"), Filled("ipv6_address_mode")])
        .when(&[Is("ip_version", &["4"])])
        .help("set `ip_version: 6`"),
    Equal("ipv6_address_mode", "ipv6_ra_mode").when(&[Filled("ipv6_address_mode"), Filled("ipv6_ra_mode")]),
    Spelt("gateway_ip", spelling::is_gateway, "be an IP address, `auto`, or empty for no gateway").rule(),
];

const SUBNET_POOL: Rules = &[
    Ordered("min_prefixlen", "max_prefixlen").when(&[Filled("max_prefixlen")]),
    Ordered("min_prefixlen", "default_prefixlen").when(&[Filled("default_prefixlen")]),
    Ordered("default_prefixlen", "max_prefixlen").when(&[Filled("max_prefixlen")]),
];
