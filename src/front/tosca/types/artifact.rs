//! Artifacts, and the implementations made of them.

use super::flat::Type;
use super::values::assignment;
use super::values::scope::Scope;
use super::{Types, artifact_file};
use crate::base::diag::{Code, Diagnostic, Leniency, Severity, StatedDigest};
use crate::base::source::{Span, without_password};
use crate::base::value::Text;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::details::{COMMON, details};
use crate::front::tosca::grammar::tables::definitions::{ARTIFACT, IMPLEMENTATION};
use crate::front::tosca::grammar::{last, text, written};
use crate::ir::{Artifact, Check, Implementation, Named, Slot};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

const HOSTS: [&str; 5] = ["SELF", "HOST", "SOURCE", "TARGET", "ORCHESTRATOR"];

pub type Artifacts<'d> = Named<ArtifactDefinition<'d>>;

#[derive(Clone)]
pub struct ArtifactDefinition<'d> {
    owner: Node<'d>,
    /// The keynames of the definitions that it builds on, and then its own.
    layers: Vec<Fields<'d>>,
}

/// An implementation whose names cannot be told from files before a template's artifacts are known.
pub struct ImplementationDefinition<'d> {
    fields: Fields<'d>,
}

impl<'d> ImplementationDefinition<'d> {
    pub fn host(&self) -> Option<Node<'d>> {
        self.fields.get("operation_host")
    }
}

/// Adds an artifact to `all`, and gives its name. One that names no file builds on the one that it replaces.
pub fn apply<'d>(reader: &mut Reader<'d, '_>, all: &mut Artifacts<'d>, key: Node<'d>, body: Node<'d>) -> Text {
    let name = reader.name(key);
    let definition = define(reader, all.get(&name), key, body);
    all.insert(name.clone(), definition);
    name
}

fn define<'d>(
    reader: &mut Reader<'d, '_>,
    inherited: Option<&ArtifactDefinition<'d>>,
    owner: Node<'d>,
    body: Node<'d>,
) -> ArtifactDefinition<'d> {
    let fields = reader.read_or_short(&ARTIFACT, "file", owner, body);
    let lacks = |keyname| fields.get(keyname).is_none() && !fields.is_broken(keyname);
    let mut layers = match inherited {
        Some(inherited) if lacks("file") => inherited.layers.clone(),
        _ => Vec::new(),
    };
    if layers.is_empty() && lacks("file") {
        reader.report_missing(&ARTIFACT, "file", owner, Severity::Error);
    } else if layers.is_empty() && lacks("type") && body.text().is_none() {
        reader.report_missing(&ARTIFACT, "type", owner, Severity::Lenient(Leniency::UntypedArtifact));
    }
    if let Some((key, _)) = fields.entry("checksum")
        && lacks("checksum_algorithm")
    {
        let alone = Diagnostic::lenient(
            Leniency::ChecksumWithoutAlgorithm,
            key.span(),
            "a `checksum` needs its `checksum_algorithm`",
        );
        reader.report(alone.help("add it, as in `checksum_algorithm: SHA-256`"));
    }
    layers.push(fields);
    ArtifactDefinition { owner, layers }
}

/// It may stand under a name that nothing refers to.
fn inline<'d>(types: &mut Types<'d, '_>, scope: Scope<'_, 'd>, node: Node<'d>) -> Artifact {
    let (owner, body) = node.single().filter(|(_, body)| body.get("file").is_some()).unwrap_or((node, node));
    let definition = define(&mut types.reader, None, owner, body);
    lower(types, scope, &definition)
}

pub fn lower<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    ArtifactDefinition { owner, layers }: &ArtifactDefinition<'d>,
) -> Artifact {
    let get = |keyname| last(layers, keyname);
    let ty = match (get("type"), get("file")) {
        (Some(name), _) => Some(types.named(Category::Artifact, Some(name))),
        (None, file) => file.and_then(|file| artifact_file::type_by_extension(types, file)).map(|id| types.flatten(id)),
    };
    let repository = get("repository").and_then(|name| types.resolve(Category::Repository, name));
    let found = match (get("file"), get("repository")) {
        (Some(file), None) => artifact_file::find(types, file),
        _ => None,
    };
    if let (Some(found), Some(file), Some(checksum)) =
        (&found, get("file").and_then(placed), get("checksum").and_then(placed))
    {
        let stated = StatedDigest { file, algorithm: get("checksum_algorithm").and_then(placed), hash: checksum };
        let finding = stated.verify(&mut types.reader.session.sources, &found.at);
        types.reader.extend(finding);
    }
    let demand = get("type").map(|_| (Severity::Lenient(Leniency::UnsetArtifactProperty), *owner));
    Artifact {
        type_name: ty.as_ref().map(|ty| types.publish(ty)),
        file: without_password(&get("file").map(text).unwrap_or_default()).into(),
        sha256: found.as_ref().and_then(|found| found.sha256.clone()),
        path: found.map(|found| found.path),
        repository: repository.map(|id| types.names[id].name.clone()),
        description: get("description").map(text),
        metadata: types.reader.metadata(get("metadata")),
        deploy_path: get("deploy_path").map(text),
        artifact_version: get("artifact_version").map(text),
        checksum: get("checksum").map(text),
        checksum_algorithm: get("checksum_algorithm").map(text),
        properties: assignment::properties(
            types,
            scope,
            &ty.unwrap_or_else(|| Type::broken(Text::default())),
            layers,
            demand,
        ),
    }
}

/// Has the properties of an artifact checked where it is written, whether or not a template comes to use it.
pub(super) fn check_constants(types: &mut Types<'_, '_>, properties: Named<Slot>) {
    let constants = properties.into_iter().filter(|(_, slot)| slot.expr.as_const().is_some());
    types.checks.extend(constants.map(|(name, slot)| Check { subject: format!("property `{name}`").into(), slot }));
}

/// Checks an implementation where it is written, whether or not a template comes to use it.
pub fn implementation_definition<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    body: Node<'d>,
) -> ImplementationDefinition<'d> {
    let fields = match body.entry("file") {
        Some((key, _)) => {
            let bare = Diagnostic::lenient(
                Leniency::ArtifactAsImplementation,
                key.span(),
                "an implementation is not itself an artifact",
            );
            types.reader.report(bare.help("put the artifact under `primary`"));
            Fields::short("primary", body)
        }
        None => types.reader.read_or_short(&IMPLEMENTATION, "primary", body, body),
    };
    for node in fields.get("primary").into_iter().chain(fields.items("dependencies")).filter(|it| it.text().is_none()) {
        let artifact = inline(types, scope, node);
        check_constants(types, artifact.properties);
    }
    if let Some(host) = fields.get("operation_host") {
        check_operation_host(&mut types.reader, host);
    }
    ImplementationDefinition { fields }
}

pub fn check_operation_host<'d>(reader: &mut Reader<'d, '_>, host: Node<'d>) {
    if !HOSTS.contains(&text(host).as_str()) {
        let message = format!("an operation cannot run on `{}`", text(host));
        reader.report(reader.unknown(Code::UnknownNode, host, message, HOSTS));
    }
}

/// A name stands for one of the template's `artifacts`, and else for a file.
pub fn implementation<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    definition: &ImplementationDefinition<'d>,
    artifacts: &Named<Artifact>,
) -> Implementation {
    let fields = &definition.fields;
    let mut known = Named::default();
    let mut file_of = |node: Node<'d>| {
        let named = node.text().and_then(|name| artifacts.get(name)).cloned();
        let artifact = named.unwrap_or_else(|| inline(types, scope, node));
        let file = artifact.file.clone();
        known.insert(file.clone(), artifact);
        file
    };
    Implementation {
        primary: fields.get("primary").map(&mut file_of),
        dependencies: fields.items("dependencies").map(file_of).collect(),
        artifacts: known,
        timeout: fields.get("timeout").and_then(|seconds| written(seconds).as_int()),
        operation_host: fields.text("operation_host"),
        host: None,
        details: details(None, fields, COMMON),
    }
}

/// The leniency for a keyword that stands for nothing where an operation belongs to a node, or to a relationship.
pub fn misplaced_host(host: Node<'_>, owner: Category) -> Option<Diagnostic> {
    let (noun, valid) = match (owner, text(host).as_str()) {
        (Category::Node, "SOURCE" | "TARGET") => ("node", "`SELF`, `HOST`"),
        (Category::Relationship, "SELF" | "HOST") => ("relationship", "`SOURCE`, `TARGET`"),
        _ => return None,
    };
    let message = format!("an operation of a {noun} cannot run on `{}`", text(host));
    Some(
        Diagnostic::lenient(Leniency::MisplacedHost, host.span(), message)
            .help(format!("write {valid} or `ORCHESTRATOR`")),
    )
}

fn placed(node: Node<'_>) -> Option<(&str, Span)> {
    Some((node.text()?.as_str(), node.span()))
}
