//! Which resources wait for which without saying so: the `add_dependencies` methods of Heat 27's resource types.

use super::id::Site::{self, EachItem, Field, FirstItem, Property};

/// The resources of a type, each found by the id at a site.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Target {
    pub type_name: &'static str,
    pub site: Site,
}

pub(super) enum Rule {
    /// Waits for the targets whose id is the one at the site.
    Same(Site, Target),
    /// Waits for the subnets of its networks. Where either side names no network, it waits to be safe.
    ServerSubnets,
    /// Waits for the router interfaces on the subnet at this site of each port that it waits for.
    PortInterfaces(Site),
    /// Waits for the router interfaces that may serve a port without fixed addresses that it waits for.
    BarePortInterfaces,
}

pub(super) const PORT: &str = "OS::Neutron::Port";
pub(super) const FIXED_IPS: &str = "fixed_ips";
pub(super) const NETWORK: Site = Property(&["network", "network_id"]);
pub(super) const SERVER_NETWORKS: Site = EachItem("networks", &["network", "uuid"]);

const SUBNET_NAMES: &[&str] = &["subnet", "subnet_id"];
const FLOATING_NETWORK: Site = Property(&["floating_network", "floating_network_id"]);
const GATEWAY_NETWORK: Site = Field("external_gateway_info", &["network"]);
const ROUTER: Site = Property(&["router", "router_id"]);
const VPC: Site = Property(&["VpcId"]);

pub(super) const SUBNETS: Target = Target { type_name: "OS::Neutron::Subnet", site: NETWORK };
pub(super) const INTERFACES_BY_SUBNET: Target = Target { site: Property(SUBNET_NAMES), ..INTERFACES };
const INTERFACES: Target = Target { type_name: "OS::Neutron::RouterInterface", site: ROUTER };
const GATEWAYS: Target = Target { type_name: "OS::Neutron::RouterGateway", site: ROUTER };
const GATEWAYS_BY_NETWORK: Target = Target { site: NETWORK, ..GATEWAYS };
const ROUTERS: Target = Target { type_name: "OS::Neutron::Router", site: GATEWAY_NETWORK };
const ROUTE_TABLES: Target = Target { type_name: "AWS::EC2::RouteTable", site: VPC };

pub(super) fn of_type(type_name: &str) -> &'static [Rule] {
    match type_name {
        "AWS::EC2::VPCGatewayAttachment" => &[Rule::Same(VPC, ROUTE_TABLES)],
        "OS::Neutron::ExtraRoute" => &[Rule::Same(ROUTER, INTERFACES), Rule::Same(ROUTER, GATEWAYS)],
        "OS::Neutron::ExtraRouteSet" => &[Rule::Same(ROUTER, INTERFACES)],
        "OS::Neutron::FloatingIP" => &[
            Rule::Same(FLOATING_NETWORK, GATEWAYS_BY_NETWORK),
            Rule::Same(FLOATING_NETWORK, ROUTERS),
            Rule::PortInterfaces(EachItem(FIXED_IPS, SUBNET_NAMES)),
            Rule::BarePortInterfaces,
        ],
        "OS::Neutron::FloatingIPAssociation" | "OS::Neutron::FloatingIPPortForward" => {
            &[Rule::PortInterfaces(FirstItem(FIXED_IPS, SUBNET_NAMES))]
        }
        PORT => &[Rule::Same(NETWORK, SUBNETS)],
        "OS::Neutron::Router" => &[Rule::Same(GATEWAY_NETWORK, SUBNETS)],
        "OS::Neutron::RouterGateway" => &[Rule::Same(ROUTER, INTERFACES), Rule::Same(NETWORK, SUBNETS)],
        "OS::Nova::Server" => &[Rule::ServerSubnets],
        _ => &[],
    }
}
