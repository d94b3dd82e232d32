//! Artifacts, and the implementations made of them.

use super::flat::Type;
use super::schema::Ty;
use super::values::scope::Scope;
use super::values::{assignment, call};
use super::{Types, artifact_file, values};
use crate::base::diag::{Code, Diagnostic, Habit, Leniency, Severity, StatedDigest};
use crate::base::source::{Span, without_password};
use crate::base::value::{Kind, Text};
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::details::{COMMON, details};
use crate::front::tosca::grammar::tables::definitions::{ARTIFACT, IMPLEMENTATION};
use crate::front::tosca::grammar::{last, one_or_more, text, written};
use crate::ir::{Artifact, Check, Expr, Implementation, Named, Op, Slot};
use crate::syntax::grammar::{Fields, Shape};
use crate::syntax::yaml::Node;

const HOSTS: [&str; 5] = ["SELF", "HOST", "SOURCE", "TARGET", "ORCHESTRATOR"];

const INPUT_ARTIFACT: &str = "get_input_artifact";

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

    /// A dialect may list them beside the implementation.
    pub fn with_dependencies(self, entry: Option<(Node<'d>, Node<'d>)>) -> Self {
        Self { fields: self.fields.with("dependencies", entry) }
    }
}

/// The `artifacts` of a type. Where a dialect has them in a list, it reads only the first entry of each item.
pub(super) fn listed_in<'d>(reader: &mut Reader<'d, '_>, ty: &Fields<'d>) -> Vec<(Node<'d>, Node<'d>)> {
    for item in ty.items("artifacts") {
        reader.expect(Shape::Map, "each item of `artifacts`", item);
        for (key, _) in item.entries().skip(1) {
            let message = format!("`{}` stands beside the artifact, so it is not read", text(key));
            let ignored = Diagnostic::lenient(Leniency::IgnoredKeyname, key.span(), message);
            reader.report(ignored.help("indent it below the artifact's name, with the path under `file`"));
        }
    }
    let named = ty.get("artifacts").into_iter().flat_map(Node::entries);
    named.chain(ty.items("artifacts").filter_map(|item| item.entries().next())).collect()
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
    let is_supplied = reader.follows(Habit::InputArtifacts);
    let fields = match body.get(INPUT_ARTIFACT) {
        Some(_) if is_supplied => Fields::short("file", body),
        _ => reader.read_or_short(&ARTIFACT, "file", owner, body),
    };
    let lacks = |keyname| fields.get(keyname).is_none() && !fields.is_broken(keyname);
    let mut layers = match inherited {
        Some(inherited) if lacks("file") || is_supplied && lacks("type") => inherited.layers.clone(),
        _ => Vec::new(),
    };
    if layers.is_empty() && lacks("file") && !is_supplied {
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
    let repository = get("repository").map(|name| {
        let id = types.resolve_as(Category::Repository, name, Severity::Lenient(Leniency::UndeclaredRepository));
        id.map_or_else(|| text(name), |id| types.names[id].name.clone())
    });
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
        file: get("file")
            .map_or_else(|| Slot::untyped(Expr::constant(""), owner.span()), |it| file_of(types, scope, it)),
        sha256: found.as_ref().and_then(|found| found.sha256.clone()),
        path: found.map(|found| found.path),
        repository,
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

/// Only a dialect lets a map stand here.
fn file_of<'d>(types: &mut Types<'d, '_>, scope: Scope<'_, 'd>, node: Node<'d>) -> Slot {
    if let Some(name) = node.text() {
        return Slot::untyped(Expr::constant(&*without_password(name)), node.span());
    }
    let string = Ty::primitive("string", types.reader.version(node));
    match node.get(INPUT_ARTIFACT).filter(|name| name.text().is_some()) {
        Some(name) if types.reader.follows(Habit::InputArtifacts) => {
            let call = call::lower(types, scope, Op::GetInput, name, Kind::Any);
            Slot::new(call, types.schema_if_any(&string), node.span())
        }
        _ if types.reader.follows(Habit::ComputedFiles) && call::looks_like_call(&types.reader, node) => {
            values::slot(types, scope, node, &string)
        }
        _ => {
            types.reader.expect(Shape::Text, "`file`", node);
            Slot::untyped(Expr::INVALID, node.span())
        }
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
            Fields::short("primary", body).with("operation_host", body.entry("operation_host"))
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
        // A file that a call gives goes by the name of its artifact.
        let file = artifact.file_name().or(node.text()).cloned().unwrap_or_else(|| format!("#{}", known.len()).into());
        known.insert(file.clone(), artifact);
        file
    };
    Implementation {
        primary: fields.get("primary").map(&mut file_of),
        dependencies: one_or_more(fields.get("dependencies")).map(file_of).collect(),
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
