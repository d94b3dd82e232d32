//! The rules of the types of OpenStack's other services.

use super::{Rules, spelling};
use crate::ir::Demand::{Among, Distinct, Equal, Exclusive, Forbids, Needs, Spelt};
use crate::ir::Test::{self, Filled, Is, Items, Not, Set};
use crate::ir::TypeRule;

pub const TYPES: &[(&str, Rules)] = &[
    ("OS::Barbican::CertificateContainer", CERTIFICATE_CONTAINER),
    ("OS::Barbican::GenericContainer", &[Distinct(&["secrets.*.ref"]).rule()]),
    ("OS::Barbican::Order", ORDER),
    ("OS::Barbican::RSAContainer", RSA_CONTAINER),
    ("OS::Barbican::Secret", SECRET),
    ("OS::Cinder::Quota", VOLUME_QUOTA),
    ("OS::Cinder::Volume", VOLUME),
    ("OS::Cinder::VolumeType", VOLUME_TYPE),
    ("OS::Designate::Zone", ZONE),
    ("OS::Glance::WebImage", IMAGE),
    ("OS::Keystone::Group", ROLES),
    ("OS::Keystone::GroupRoleAssignment", ROLES),
    ("OS::Keystone::User", ROLES),
    ("OS::Keystone::UserRoleAssignment", ROLES),
    ("OS::Magnum::BayModel", CLUSTER_TEMPLATE),
    ("OS::Magnum::ClusterTemplate", CLUSTER_TEMPLATE),
    ("OS::Manila::ShareNetwork", SHARE_NETWORK),
    ("OS::Mistral::CronTrigger", &[Needs(&[Filled("pattern"), Filled("first_time")]).rule()]),
    ("OS::Mistral::Workflow", WORKFLOW),
    ("OS::Octavia::L7Policy", L7_POLICY),
    ("OS::Octavia::L7Rule", &[Needs(&[Set("key")]).when(&[Is("type", &["HEADER", "COOKIE"])])]),
    ("OS::Octavia::Listener", LISTENER),
    ("OS::Octavia::Pool", POOL),
    ("OS::Octavia::Quota", BALANCER_QUOTA),
    ("OS::Trove::Cluster", DATABASE_CLUSTER),
    ("OS::Trove::Instance", DATABASE),
    ("OS::Zaqar::Subscription", SUBSCRIPTION),
    ("OS::Zun::Container", CONTAINER),
];

// Barbican

const CERTIFICATE_CONTAINER: Rules =
    &[Distinct(&["certificate_ref", "private_key_ref", "private_key_passphrase_ref", "intermediates_ref"]).rule()];

const RSA_CONTAINER: Rules = &[Distinct(&["private_key_ref", "private_key_passphrase_ref", "public_key_ref"]).rule()];

const FOR_A_KEY: &[Test] = &[Is("type", &["key", "asymmetric"])];
const FOR_A_CERTIFICATE: &[Test] = &[Is("type", &["certificate"])];

const ORDER: Rules = &[
    Needs(&[Set("algorithm")]).when(FOR_A_KEY),
    Needs(&[Set("bit_length")]).when(FOR_A_KEY),
    Needs(&[Filled("ca_id")]).when(&[Filled("profile"), Is("type", &["certificate"])]),
    Forbids(&[Set("pass_phrase")]).when(&[Is("type", &["key", "certificate"])]),
    Forbids(&[Set("algorithm"), Set("bit_length"), Set("mode"), Set("payload_content_type"), Set("expiration")])
        .when(FOR_A_CERTIFICATE),
    Forbids(&[
        Set("request_type"),
        Set("request_data"),
        Set("subject_dn"),
        Set("source_container_ref"),
        Set("ca_id"),
        Set("profile"),
    ])
    .when(FOR_A_KEY),
];

const IS_BINARY: Test = Is("payload_content_type", &["application/octet-stream"]);

const SECRET: Rules = &[
    Needs(&[Filled("payload")]).when(&[Filled("payload_content_type")]),
    Needs(&[Filled("payload_content_encoding")]).when(&[IS_BINARY]),
    Spelt("payload", spelling::is_base64, "be in base64").when(&[IS_BINARY]),
    Forbids(&[Filled("payload_content_encoding")]).when(&[Not(&IS_BINARY)]),
];

// Cinder

const VOLUME_QUOTA: Rules =
    &[Needs(&[Set("gigabytes"), Set("volumes"), Set("snapshots"), Set("backups"), Set("backup_gigabytes")]).rule()];

const VOLUME: Rules = &[
    // The schema's check has seen to this, unless one is a reference.
    Exclusive(&[Filled("image"), Filled("imageRef")]).rule().within("written"),
    Needs(&[Set("size"), Filled("snapshot_id"), Filled("source_volid"), Filled("backup_id")]).rule(),
    Exclusive(&[Filled("image"), Filled("snapshot_id"), Filled("source_volid")]).when(&[Not(&Filled("backup_id"))]),
];

const VOLUME_TYPE: Rules =
    &[Forbids(&[Filled("projects")]).when(&[Is("is_public", &["true"])]).help("set `is_public: false`")];

// Designate, Glance, Keystone, Magnum and Manila

const ZONE: Rules = &[
    Needs(&[Filled("email")]).when(&[Is("type", &["PRIMARY"])]),
    Needs(&[Filled("masters")]).when(&[Is("type", &["SECONDARY"])]),
];

const IMAGE: Rules = &[
    Equal("disk_format", "container_format").when(&[Is("container_format", &["ami", "ari", "aki"])]),
    Forbids(&[Filled("members")]).when(&[Not(&Is("visibility", &["shared"]))]),
];

const ROLES: Rules = &[
    Needs(&[Set("project"), Set("domain")]).rule().within("properties.roles.*"),
    Exclusive(&[Set("project"), Set("domain")]).rule().within("properties.roles.*"),
];

const CLUSTER_TEMPLATE: Rules = &[
    Forbids(&[Is("volume_driver", &["rexray"])]).when(&[Is("coe", &["kubernetes"])]),
    Forbids(&[Is("volume_driver", &["cinder"])]).when(&[Is("coe", &["swarm", "mesos"])]),
];

const SHARE_NETWORK: Rules = &[
    Forbids(&[Filled("nova_network")]).rule().help("name a `neutron_network` and a `neutron_subnet`"),
    Needs(&[Filled("neutron_subnet")]).when(&[Filled("neutron_network")]),
];

// Mistral

const TASKS: &str = "properties.tasks.*";

/// A task's key, and the same under `policies`, where it once stood.
const fn said_once(both: &'static [Test]) -> TypeRule {
    Exclusive(both).rule().within("written.tasks.*")
}

const WORKFLOW: Rules = &[
    Needs(&[Filled("params.task_name")]).when(&[Is("type", &["reverse"])]),
    Needs(&[Filled("action"), Filled("workflow")]).rule().within(TASKS),
    Exclusive(&[Filled("action"), Filled("workflow")]).rule().within(TASKS),
    Forbids(&[Set("requires")]).when(&[Is("/properties.type", &["direct"])]).within(TASKS),
    Needs(&[Set("with_items")]).when(&[Set("concurrency")]).within(TASKS),
    said_once(&[Filled("concurrency"), Filled("policies.concurrency")]),
    said_once(&[Filled("pause_before"), Filled("policies.pause_before")]),
    said_once(&[Filled("retry"), Filled("policies.retry")]),
    said_once(&[Filled("timeout"), Filled("policies.timeout")]),
    said_once(&[Filled("wait_after"), Filled("policies.wait_after")]),
    said_once(&[Filled("wait_before"), Filled("policies.wait_before")]),
];

// Octavia

const L7_POLICY: Rules = &[
    Needs(&[Set("redirect_pool")]).when(&[Is("action", &["REDIRECT_TO_POOL"])]),
    Needs(&[Set("redirect_url")]).when(&[Is("action", &["REDIRECT_TO_URL"])]),
    Forbids(&[Set("redirect_pool")]).when(&[Not(&Is("action", &["REDIRECT_TO_POOL"]))]),
    Forbids(&[Set("redirect_url")]).when(&[Not(&Is("action", &["REDIRECT_TO_URL"]))]),
];

const LISTENER: Rules = &[Needs(&[Set("default_tls_container_ref")]).when(&[Is("protocol", &["TERMINATED_HTTPS"])])];

const PERSISTENCE: &str = "properties.session_persistence";

const POOL: Rules = &[
    Needs(&[Set("listener"), Set("loadbalancer")]).rule(),
    Needs(&[Filled("cookie_name")]).when(&[Is("type", &["APP_COOKIE"])]).within(PERSISTENCE),
    Forbids(&[Filled("cookie_name")]).when(&[Is("type", &["SOURCE_IP"])]).within(PERSISTENCE),
];

const BALANCER_QUOTA: Rules =
    &[Needs(&[Set("loadbalancer"), Set("listener"), Set("pool"), Set("member"), Set("healthmonitor")]).rule()];

// Trove, Zaqar and Zun

const NETWORKS: &str = "properties.networks.*";
const NETWORK_OR_PORT: &[Test] = &[Set("network"), Set("port")];
const VERSION_OF_A_TYPE: TypeRule = Needs(&[Filled("datastore_type")]).when(&[Filled("datastore_version")]);

const DATABASE_CLUSTER: Rules = &[
    VERSION_OF_A_TYPE,
    Needs(NETWORK_OR_PORT).rule().within("properties.instances.*.networks.*"),
    Exclusive(NETWORK_OR_PORT).rule().within("properties.instances.*.networks.*"),
];

const DATABASE: Rules = &[
    VERSION_OF_A_TYPE,
    Needs(&[Filled("databases")]).when(&[Filled("users")]),
    Among("users.*.databases.*", "databases.*.name")
        .when(&[Items("databases", 1, &[])])
        .says("none of the `databases` has this name"),
    Needs(NETWORK_OR_PORT).rule().within(NETWORKS),
    Exclusive(NETWORK_OR_PORT).rule().within(NETWORKS),
];

const SUBSCRIPTION: Rules = &[Spelt(
    "subscriber",
    spelling::is_subscriber,
    "start with `http:`, `https:`, `mailto:`, `trust+http:` or `trust+https:`",
)
.rule()];

const CONTAINER: Rules = &[
    Spelt("restart_policy", spelling::is_restart_policy, "be `no`, `always`, `unless-stopped` or `on-failure[:TRIES]`")
        .rule(),
    Needs(&[Set("volume_id"), Set("volume_size")]).rule().within("properties.mounts.*"),
    Exclusive(&[Filled("volume_id"), Filled("volume_size")]).rule().within("properties.mounts.*"),
    Needs(NETWORK_OR_PORT).rule().within(NETWORKS),
    Forbids(&[Filled("fixed_ip")]).when(&[Set("port")]).within(NETWORKS),
];
