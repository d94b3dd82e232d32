//! What a property of a Heat resource may name, and the types that make such things.

#[derive(PartialEq)]
pub struct Kind {
    /// With its article.
    pub noun: &'static str,
    /// The custom constraint that asks for one, if there is one.
    constraint: &'static str,
    types: &'static [&'static str],
}

const fn kind(noun: &'static str, constraint: &'static str, types: &'static [&'static str]) -> Kind {
    Kind { noun, constraint, types }
}

const SECURITY_GROUP: Kind =
    kind("a security group", "neutron.security_group", &["OS::Neutron::SecurityGroup", "AWS::EC2::SecurityGroup"]);
const FLOATING_IP: Kind = kind("a floating address", "", &["OS::Neutron::FloatingIP"]);
const SERVER: Kind =
    kind("a server", "nova.server", &["OS::Nova::Server", "OS::Heat::DeployedServer", "AWS::EC2::Instance"]);
const SCALING_GROUP: Kind = kind(
    "a scaling group",
    "",
    &["OS::Heat::AutoScalingGroup", "OS::Heat::InstanceGroup", "AWS::AutoScaling::AutoScalingGroup"],
);
const CONFIGURATION: Kind = kind(
    "a configuration",
    "",
    &[
        "OS::Heat::SoftwareConfig",
        "OS::Heat::StructuredConfig",
        "OS::Heat::SoftwareComponent",
        "OS::Heat::CloudConfig",
        "OS::Heat::MultipartMime",
    ],
);

const KINDS: &[Kind] = &[
    SECURITY_GROUP,
    FLOATING_IP,
    SERVER,
    SCALING_GROUP,
    CONFIGURATION,
    kind("a network", "neutron.network", &["OS::Neutron::Net", "OS::Neutron::ProviderNet", "AWS::EC2::VPC"]),
    kind("a subnet", "neutron.subnet", &["OS::Neutron::Subnet", "AWS::EC2::Subnet"]),
    kind("a port", "neutron.port", &["OS::Neutron::Port", "AWS::EC2::NetworkInterface"]),
    kind("a router", "neutron.router", &["OS::Neutron::Router", "AWS::EC2::RouteTable"]),
    kind("a router's interface", "", &["OS::Neutron::RouterInterface"]),
    kind("a rule of a security group", "", &["OS::Neutron::SecurityGroupRule"]),
    kind("a trunk", "", &["OS::Neutron::Trunk"]),
    kind("a segment", "neutron.segment", &["OS::Neutron::Segment"]),
    kind("a pool of subnets", "neutron.subnetpool", &["OS::Neutron::SubnetPool"]),
    kind("an address scope", "neutron.address_scope", &["OS::Neutron::AddressScope"]),
    kind("a QoS policy", "neutron.qos_policy", &["OS::Neutron::QoSPolicy"]),
    kind("a pair of ports", "neutron.port_pair", &["OS::Neutron::PortPair"]),
    kind("a group of port pairs", "neutron.port_pair_group", &["OS::Neutron::PortPairGroup"]),
    kind("a flow classifier", "neutron.flow_classifier", &["OS::Neutron::FlowClassifier"]),
    kind("a flavor", "nova.flavor", &["OS::Nova::Flavor"]),
    kind("a key pair", "nova.keypair", &["OS::Nova::KeyPair"]),
    kind("a server group", "", &["OS::Nova::ServerGroup"]),
    kind("an image", "glance.image", &["OS::Glance::WebImage"]),
    kind("a volume", "cinder.volume", &["OS::Cinder::Volume", "AWS::EC2::Volume"]),
    kind("a volume's attachment", "", &["OS::Cinder::VolumeAttachment"]),
    kind("a volume type", "cinder.vtype", &["OS::Cinder::VolumeType"]),
    kind("a load balancer", "octavia.loadbalancer", &["OS::Octavia::LoadBalancer"]),
    kind("a listener", "octavia.listener", &["OS::Octavia::Listener"]),
    kind("a load balancer's pool", "octavia.pool", &["OS::Octavia::Pool"]),
    kind("an L7 policy", "octavia.l7policy", &["OS::Octavia::L7Policy"]),
    kind("a deployment", "", &["OS::Heat::SoftwareDeployment", "OS::Heat::StructuredDeployment"]),
    kind("a project", "keystone.project", &["OS::Keystone::Project"]),
    kind("a domain", "keystone.domain", &["OS::Keystone::Domain"]),
    kind("a user", "keystone.user", &["OS::Keystone::User"]),
    kind("a group of users", "keystone.group", &["OS::Keystone::Group"]),
    kind("a role", "keystone.role", &["OS::Keystone::Role"]),
    kind("a secret", "barbican.secret", &["OS::Barbican::Secret"]),
    kind("a zone", "designate.zone", &["OS::Designate::Zone"]),
    kind("a queue", "zaqar.queue", &["OS::Zaqar::Queue"]),
    kind("a workflow", "mistral.workflow", &["OS::Mistral::Workflow"]),
    kind("a cluster template", "magnum.cluster_template", &["OS::Magnum::ClusterTemplate", "OS::Magnum::BayModel"]),
    kind("a share network", "manila.share_network", &["OS::Manila::ShareNetwork"]),
];

impl Kind {
    pub fn of_constraint(name: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.constraint == name)
    }

    /// For the keys on which Heat has no constraint.
    pub fn of_key(type_name: &str, key: &str) -> Option<&'static Self> {
        let deploys = type_name.starts_with("OS::Heat::") && type_name.contains("Deployment");
        match key {
            "security_groups" | "remote_group_id" => Some(&SECURITY_GROUP),
            "floating_ip" | "floatingip_id" => Some(&FLOATING_IP),
            "auto_scaling_group_id" => Some(&SCALING_GROUP),
            "config" if deploys => Some(&CONFIGURATION),
            "server" if deploys => Some(&SERVER),
            _ => None,
        }
    }

    /// Nothing for a template and for a cloud's own type, which may make anything.
    pub fn made_by(type_name: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.is_made_by(type_name))
    }

    pub fn is_made_by(&self, type_name: &str) -> bool {
        self.types.contains(&type_name)
    }
}
