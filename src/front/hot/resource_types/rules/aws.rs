//! The rules of the types that follow CloudFormation's.

use super::{Rules, spelling};
use crate::ir::Demand::{Between, Exclusive, Forbids, Needs, Ordered, RefersTo, Spelt};
use crate::ir::Test::{Filled, Is, Items, Not, Set};
use crate::ir::TypeRule;

pub const TYPES: &[(&str, Rules)] = &[
    ("AWS::AutoScaling::AutoScalingGroup", SCALING_GROUP),
    ("AWS::AutoScaling::LaunchConfiguration", LAUNCH_CONFIGURATION),
    ("AWS::AutoScaling::ScalingPolicy", SCALING_POLICY),
    ("AWS::EC2::EIPAssociation", ADDRESS_ASSOCIATION),
    ("AWS::EC2::Instance", INSTANCE),
    ("AWS::ElasticLoadBalancing::LoadBalancer", &[Ordered("Timeout", "Interval").rule().within(HEALTH_CHECK)]),
    ("OS::Heat::InstanceGroup", &[LAUNCHED, PAUSE.within("update_policy.RollingUpdate")]),
];

const HEALTH_CHECK: &str = "properties.HealthCheck";

const LAUNCHED: TypeRule =
    RefersTo("LaunchConfigurationName", &["AWS::AutoScaling::LaunchConfiguration", "AWS::EC2::Instance"])
        .when(&[Filled("LaunchConfigurationName")]);

const PAUSE: TypeRule = Spelt("PauseTime", spelling::is_pause, "be an hour at most, written as in `PT5M30S`").rule();

const FROM_SNAPSHOT: TypeRule = Needs(&[Filled("Ebs.SnapshotId")]).rule().within("properties.BlockDeviceMappings.*");

const SCALING_GROUP: Rules = &[
    Between("MinSize", 0, i64::MAX).rule(),
    Ordered("MinSize", "MaxSize").rule(),
    Ordered("MinSize", "DesiredCapacity").rule(),
    Ordered("DesiredCapacity", "MaxSize").rule(),
    Forbids(&[Items("VPCZoneIdentifier", 2, &[])]).rule().says("Heat takes only one subnet here"),
    Needs(&[Filled("LaunchConfigurationName"), Filled("InstanceId")]).rule(),
    Exclusive(&[Filled("LaunchConfigurationName"), Filled("InstanceId")]).rule(),
    LAUNCHED,
    PAUSE.within("update_policy.AutoScalingRollingUpdate"),
];

const LAUNCH_CONFIGURATION: Rules = &[
    Needs(&[Filled("ImageId")]).when(&[Not(&Filled("InstanceId"))]),
    Needs(&[Filled("InstanceType")]).when(&[Not(&Filled("InstanceId"))]),
    FROM_SNAPSHOT,
];

const SCALING_POLICY: Rules =
    &[Forbids(&[Set("MinAdjustmentStep")]).when(&[Not(&Is("AdjustmentType", &["PercentChangeInCapacity"]))])];

const ADDRESS_ASSOCIATION: Rules = &[
    Needs(&[Filled("EIP"), Filled("AllocationId")]).rule(),
    Exclusive(&[Filled("EIP"), Filled("AllocationId")]).rule(),
    Needs(&[Filled("InstanceId")]).when(&[Filled("EIP"), Filled("NetworkInterfaceId")]),
    Needs(&[Filled("InstanceId"), Filled("NetworkInterfaceId")]).rule(),
];

const INSTANCE: Rules = &[
    Forbids(&[Filled("SecurityGroups"), Filled("SecurityGroupIds")])
        .when(&[Filled("NetworkInterfaces")])
        .help("give the security groups to the network interfaces"),
    FROM_SNAPSHOT,
];
