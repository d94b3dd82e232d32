//! Tells TOSCA from HOT by the entry's content, and reports a file or a flag that is meant for something else.

use crate::base::diag::{Code, Diagnostic, did_you_mean};
use crate::base::source::{FileId, Location, Role, Span};
use crate::front::hot::CLOUDFORMATION_KEYS;
use crate::ir::{Language, VERSION_KEYS};
use crate::session::{Request, Session};
use crate::syntax::yaml::{Node, Shape};

const READS_ONLY: &str = "toscac reads only TOSCA's YAML and HOT";

/// Languages that name a `tosca_definitions_version` of their own, by how that starts.
const OTHER_VERSIONS: [(&str, &str); 2] =
    [("cloudify_dsl", "a blueprint for Cloudify"), ("tosca_simple_unfurl", UNFURL)];

const UNFURL: &str = "TOSCA with Unfurl's extensions";

/// What gives those away in a file that names a standard version.
const SIGNS_OF_UNFURL: [&str; 5] =
    ["unfurl.nodes.", "repository: unfurl", "+include:", "+?include:", "apiVersion: unfurl"];

/// Files that are mistaken for templates: the keys that give one away, what it is, and advice.
const OTHER_FILES: [(&[&str], &str, &str); 3] = [
    (&["ir_version"], "an IR", "`toscac resolve` and `toscac show` read it"),
    (CLOUDFORMATION_KEYS, "a template in CloudFormation's format", READS_ONLY),
    (&["parameter_defaults", "resource_registry"], "a Heat environment", "name a template, and pass this with `-e`"),
];

pub(super) fn of(root: Node<'_>) -> Result<Language, Box<Diagnostic>> {
    let has = |key: &str| root.get(key).is_some();
    let version = root.get(VERSION_KEYS[0].0).and_then(|node| Some((node.text()?, node.span())));
    let other = version.and_then(|(name, at)| Some((OTHER_VERSIONS.iter().find(|it| name.starts_with(it.0))?.1, at)));
    let manifest = root.get("apiVersion").filter(|node| node.text().is_some_and(|it| it.starts_with("unfurl/")));
    if let Some((what, at)) = other.or(manifest.map(|node| (UNFURL, node.span()))) {
        return Err(not_read(what, at).into());
    }
    if let Some((_, language)) = VERSION_KEYS.iter().find(|(key, _)| has(key)) {
        return Ok(*language);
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

/// The error for an entry that is not even meant as YAML.
pub(super) fn of_text(session: &mut Session<'_>, entry: &Location) -> Option<Diagnostic> {
    let file = session.sources.load(entry, Role::Template).ok()?;
    let text = session.sources.text(file);
    let is_xml = text.trim_start().starts_with('<') && text.trim_end().ends_with('>');
    let what = if is_xml && text.contains("oasis-open.org/tosca/") { "TOSCA in XML" } else { "XML" };
    is_xml.then(|| not_read(what, Span::start_of(file)))
}

/// The error that takes the place of all others in an entry that has failed as plain TOSCA, if it is not meant as that.
pub(super) fn of_extensions(session: &Session<'_>) -> Option<Diagnostic> {
    let text = session.sources.text(FileId::ENTRY);
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim_start().starts_with('#'));
    let (line, _) = lines.find(|(_, line)| SIGNS_OF_UNFURL.iter().any(|sign| line.contains(sign)))?;
    Some(not_read(UNFURL, Span { line, ..Span::start_of(FileId::ENTRY) }))
}

fn not_read(what: &str, at: Span) -> Diagnostic {
    Diagnostic::error(Code::UnknownVersion, at, format!("this is {what}")).help(READS_ONLY)
}

/// Warns of the flags that only the other language heeds.
pub(super) fn report_unused_flags(session: &mut Session<'_>, language: Language, request: &Request) {
    let flags = [
        ("-e", !request.environments.is_empty(), Language::Hot, "give TOSCA's inputs with `--inputs`"),
        ("--resource-types", !request.resource_types.is_empty(), Language::Hot, "import TOSCA's types in the template"),
        ("--dialect", request.dialect.is_some(), Language::Tosca, "HOT has versions, but no dialects"),
        ("--import", !request.imports.is_empty(), Language::Tosca, "describe Heat's types with `--resource-types`"),
        ("--substitute", !request.substitutes.is_empty(), Language::Tosca, "map a type to a template with `-e`"),
    ];
    let dialect = if language == Language::Hot { "HOT" } else { "TOSCA" };
    for (flag, .., advice) in flags.into_iter().filter(|&(_, is_given, heeded_by, _)| is_given && heeded_by != language)
    {
        let at = session.flag_span(flag);
        let warning = Diagnostic::warning(Code::UnusedFlag, at, format!("`{flag}` has no effect on {dialect}"));
        session.sink.push(warning.help(advice));
    }
}
