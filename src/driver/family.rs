//! Tells TOSCA from HOT by the entry's content, and reports a file or a flag that is meant for something else.

use crate::diag::{Code, Diagnostic, did_you_mean};
use crate::hot::CLOUDFORMATION_KEYS;
use crate::program::Family;
use crate::request::Request;
use crate::session::Session;
use crate::source::{FileId, Span};
use crate::yaml::{Node, Shape};

pub const VERSION_KEYS: [(&str, Family); 2] =
    [("tosca_definitions_version", Family::Tosca), ("heat_template_version", Family::Hot)];

/// Files that are mistaken for templates: the keys that give one away, what it is, and advice.
const OTHER_FILES: [(&[&str], &str, &str); 3] = [
    (&["ir_version"], "an IR", "`toscac resolve` and `toscac show` read it"),
    (CLOUDFORMATION_KEYS, "a template in CloudFormation's format", "toscac reads only TOSCA and HOT"),
    (&["parameter_defaults", "resource_registry"], "a Heat environment", "name a template, and pass this with `-e`"),
];

pub(super) fn of(root: Node<'_>) -> Result<Family, Box<Diagnostic>> {
    let has = |key: &str| root.get(key).is_some();
    if let Some((_, family)) = VERSION_KEYS.iter().find(|(key, _)| has(key)) {
        return Ok(*family);
    }
    let start = Span::start_of(FileId::ENTRY);
    if let Some((_, what, advice)) = OTHER_FILES.iter().find(|(keys, ..)| keys.iter().copied().any(has)) {
        return Err(Diagnostic::error(Code::UnknownVersion, start, format!("this is {what}")).help(*advice).into());
    }
    let message = match root.shape() {
        _ if root.is_null() => "the file is empty".to_owned(),
        Shape::Map => "the file does not say whether it is TOSCA or HOT".to_owned(),
        _ => format!("a template must be a map, but this is {}", root.described()),
    };
    let slip = |key: Node<'_>| Some((key.span(), did_you_mean(key.text()?, VERSION_KEYS.map(|(key, _)| key))?));
    let (at, suggestion) = root.entries().find_map(|(key, _)| slip(key)).unzip();
    let error = Diagnostic::error(Code::UnknownVersion, at.unwrap_or(start), message)
        .help("a template starts with `tosca_definitions_version` or `heat_template_version`");
    Err(error.help_if(suggestion).into())
}

/// Warns of the flags that only the other family heeds.
pub(super) fn report_unused_flags(session: &mut Session<'_>, family: Family, request: &Request) {
    let flags = [
        ("-e", !request.environments.is_empty(), Family::Hot, "give TOSCA's inputs with `--inputs`"),
        ("--resource-types", !request.resource_types.is_empty(), Family::Hot, "import TOSCA's types in the template"),
        ("--substitute", !request.substitutes.is_empty(), Family::Tosca, "map a type to a template with `-e`"),
    ];
    let dialect = if family == Family::Hot { "HOT" } else { "TOSCA" };
    for (flag, .., advice) in flags.into_iter().filter(|&(_, is_given, heeded_by, _)| is_given && heeded_by != family) {
        let at = session.flag_span(flag);
        let warning = Diagnostic::warning(Code::UnusedFlag, at, format!("`{flag}` has no effect on {dialect}"));
        session.sink.push(warning.help(advice));
    }
}
