//! The rules of the types that Heat provides by itself.

use super::{Rules, spelling};
use crate::ir::Demand::{Covers, Distinct, EndsWithin, Exclusive, Forbids, NamesResource, Spelt, TargetHas};
use crate::ir::Test::{Filled, Is, Not, Set};

pub const TYPES: &[(&str, Rules)] = &[
    ("OS::Heat::AccessPolicy", &[NamesResource("AllowedResources.*").rule()]),
    ("OS::Heat::Delay", &[EndsWithin(3600).rule().help("create the stack with a longer `--timeout`")]),
    ("OS::Heat::RandomString", RANDOM_STRING),
    ("OS::Heat::ScalingPolicy", SCALING_POLICY),
    ("OS::Heat::SoftwareComponent", COMPONENT),
    ("OS::Heat::SoftwareDeployment", DEPLOYMENT),
    ("OS::Heat::Stack", REMOTE_STACK),
    ("OS::Heat::StructuredDeployment", DEPLOYMENT),
];

const RANDOM_STRING: Rules = &[
    Covers("length", &["character_classes.*.min", "character_sequences.*.min"])
        .rule()
        .help("each class and each sequence takes its `min` of characters, which is 1 unless it is set"),
    Exclusive(&[Set("character_classes"), Filled("sequence")]).rule().within("written"),
];

const SCALING_POLICY: Rules =
    &[Forbids(&[Set("min_adjustment_step")]).when(&[Not(&Is("adjustment_type", &["percent_change_in_capacity"]))])];

const COMPONENT: Rules = &[Distinct(&["configs.*.actions"])
    .rule()
    .help("an action has one configuration at most, and one without `actions` is for `CREATE` and `UPDATE`")];

const DEPLOYMENT: Rules = &[TargetHas("server", "user_data_format", "SOFTWARE_CONFIG").rule()];

const REMOTE_STACK: Rules = &[Spelt("template", spelling::is_template, "be the text of a template, with its version")
    .rule()
    .help("read the template's file with `get_file`")];
