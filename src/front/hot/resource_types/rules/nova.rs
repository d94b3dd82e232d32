//! The rules of Nova's types. Those that rest on a microversion need a cloud.

use super::Rules;
use crate::ir::Demand::{Exclusive, Forbids, Needs};
use crate::ir::Test::{self, Any, Filled, Is, Items, Not, Set};

pub const TYPES: &[(&str, Rules)] = &[("OS::Nova::Quota", QUOTA), ("OS::Nova::Server", SERVER)];

const QUOTA: Rules = &[Needs(&[
    Set("cores"),
    Set("ram"),
    Set("instances"),
    Set("key_pairs"),
    Set("metadata_items"),
    Set("server_groups"),
    Set("server_group_members"),
    Set("fixed_ips"),
    Set("floating_ips"),
    Set("injected_files"),
    Set("injected_file_content_bytes"),
    Set("injected_file_path_bytes"),
    Set("security_groups"),
    Set("security_group_rules"),
])
.rule()
.says("it must set at least one quota, such as `cores`")];

const OLD_DEVICES: &str = "properties.block_device_mapping.*";
const DEVICES: &str = "properties.block_device_mapping_v2.*";
const NETWORKS: &str = "properties.networks.*";

const VOLUME_SOURCES: &[Test] = &[Set("volume_id"), Set("snapshot_id")];
const EPHEMERAL: Test = Any(&[Set("ephemeral_size"), Set("ephemeral_format")]);
const SOURCES: &[Test] = &[Set("volume_id"), Set("snapshot_id"), Set("image"), Set("swap_size"), EPHEMERAL];
const BOOTS: &[Test] = &[Any(&[Set("volume_id"), Set("snapshot_id"), Set("image")]), Not(&Filled("boot_index"))];
const ONLY_ONE_BOOTS: &str = "a device without a `boot_index` boots too: give a data volume `boot_index: -1`";

const SERVER: Rules = &[
    Forbids(&[Is("user_data_format", &["SOFTWARE_CONFIG"])])
        .when(&[Set("/metadata.deployments")])
        .says("with `SOFTWARE_CONFIG`, Heat keeps the key `deployments` of the resource's `metadata` for itself")
        .help("rename that key"),
    Exclusive(&[Filled("block_device_mapping"), Filled("block_device_mapping_v2")]).rule(),
    Needs(VOLUME_SOURCES).rule().within(OLD_DEVICES),
    Exclusive(VOLUME_SOURCES).rule().within(OLD_DEVICES),
    Exclusive(&[Filled("image"), Filled("image_id")]).rule().within("written.block_device_mapping_v2.*"),
    Needs(SOURCES).rule().within(DEVICES),
    Exclusive(SOURCES).rule().within(DEVICES),
    Needs(&[
        Set("image"),
        Items("block_device_mapping", 1, &[Is("device_name", &["vda"])]),
        Items("block_device_mapping_v2", 1, BOOTS),
    ])
    .rule()
    .says("it has neither an `image` nor a volume to boot from")
    .help("set `image`, or list a volume with `boot_index: 0` in `block_device_mapping_v2`"),
    Forbids(&[Items("block_device_mapping_v2", 1, BOOTS)])
        .when(&[Set("image")])
        .says("the server would boot from this device and from its `image`")
        .help(ONLY_ONE_BOOTS),
    Forbids(&[Items("block_device_mapping_v2", 2, BOOTS)])
        .when(&[Not(&Set("image"))])
        .says("the server would boot from this device and from an earlier one")
        .help(ONLY_ONE_BOOTS),
    Needs(&[Set("network"), Set("port"), Set("subnet"), Filled("allocate_network")]).rule().within(NETWORKS),
    Forbids(&[
        Set("network"),
        Set("port"),
        Set("subnet"),
        Set("fixed_ip"),
        Set("floating_ip"),
        Set("port_extra_properties"),
        Set("tag"),
    ])
    .when(&[Filled("allocate_network")])
    .within(NETWORKS),
    Forbids(&[Items("networks", 1, &[Filled("allocate_network")])])
        .when(&[Items("networks", 2, &[])])
        .says("an entry with `allocate_network` must be the only one"),
    Forbids(&[Filled("fixed_ip")])
        .when(&[Set("port")])
        .within(NETWORKS)
        .help("give the address to the port, in its `fixed_ips`"),
    Needs(&[Set("port"), Set("subnet"), Filled("port_extra_properties")])
        .when(&[Set("floating_ip"), Set("network")])
        .within(NETWORKS)
        .help("with a network alone Nova makes the port, and Heat has none to give the floating address to"),
    Forbids(&[Filled("security_groups")])
        .when(&[Items("networks", 1, &[Set("port")])])
        .help("give the security groups to the port"),
];
