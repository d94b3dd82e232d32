//! Finds the entry of a CSAR and checks the package against its own digests (TOSCA 1.3 §6, 2.0 §17, ETSI SOL004).
//! [`pack`] works out a new one.
//!
//! The CSAR's top is [`Root::ENTRY`]. Whether it is a folder or an archive is the loader's business.

mod digests;
mod meta;
pub mod pack;
mod record;

use self::meta::Meta;
use crate::base::diag::{Code, Diagnostic, Leniency, Severity, joined, listed, nearest};
use crate::base::source::{LoadError, Location, Role, Root, Span};
use crate::session::{Request, Session};
use crate::syntax::yaml::{Node, first_impostor};

pub const META_FILES: [&str; 2] = ["TOSCA-Metadata/TOSCA.meta", "TOSCA.meta"];
const ENTRY_KEY: &str = "Entry-Definitions";
const OTHERS_KEY: &str = "Other-Definitions";
const VERSION_KEYNAME: &str = "tosca_definitions_version";

/// The entry; nothing, after an error, if there is none. What else the package asks of a run is added to `request`.
/// `whole` is the place for what concerns the package as a whole.
pub fn open(session: &mut Session<'_>, whole: Span, request: &mut Request) -> Option<Location> {
    session.package = Some(member(""));
    let mut present = META_FILES.into_iter().map(member).filter(|at| session.sources.identify(at).is_ok());
    match (present.next(), present.next()) {
        (Some(meta), second) => {
            if second.is_some() {
                let message = format!("the CSAR has both `{}` and `{}`", META_FILES[0], META_FILES[1]);
                session.sink.push(
                    Diagnostic::lenient(Leniency::TwoMetaFiles, whole, message)
                        .help("remove the second, which is ignored"),
                );
            }
            with_meta(session, &meta, whole, request)
        }
        (None, _) => without_meta(session, whole),
    }
}

fn member(path: &str) -> Location {
    Location::new(Root::ENTRY, path)
}

fn with_meta(session: &mut Session<'_>, at: &Location, whole: Span, request: &mut Request) -> Option<Location> {
    let meta = read(session, at).map_err(|error| session.sink.push(Diagnostic::unloadable(&error, whole))).ok()?;
    verify(session, Root::ENTRY, &meta);
    record::add_flags(session, &meta, request);
    request.other_definitions = meta.get(OTHERS_KEY).map_or_else(Vec::new, |field| {
        field.words().into_iter().filter_map(|name| named(session, name, field.value_at)).collect()
    });
    let complaint = meta.malformed.map(|span| {
        Diagnostic::lenient(
            Leniency::MalformedMetaFile,
            span,
            "this line of `TOSCA.meta` is not of the form `Name: value`",
        )
    });
    match meta.get(ENTRY_KEY) {
        Some(field) => {
            session.sink.extend(complaint);
            named(session, field.text(), field.value_at)
        }
        None => {
            // Only from 2.0 on may `TOSCA.meta` leave the entry unnamed.
            let is_optional = meta.get("CSAR-Version").is_some_and(|version| version.text().starts_with('2'));
            let is_excused = is_optional && complaint.is_none();
            let complaint = complaint.unwrap_or_else(|| unnamed_entry(&meta));
            let [entry] = &root_templates(session)[..] else {
                session.sink.push(Diagnostic { severity: Severity::Error, ..complaint });
                return None;
            };
            session.sink.extend((!is_excused).then_some(complaint));
            Some(entry.clone())
        }
    }
}

fn unnamed_entry(meta: &Meta) -> Diagnostic {
    let slip = nearest(ENTRY_KEY, meta.fields.iter().map(|field| &field.name)).and_then(|name| meta.get(name));
    let span = slip.map_or(Span::start_of(meta.file), |field| field.name_at);
    Diagnostic::lenient(Leniency::UnnamedEntry, span, format!("`TOSCA.meta` has no `{ENTRY_KEY}`"))
        .help(format!("name the main template in a line `{ENTRY_KEY}: PATH`"))
        .help_if(slip.map(|_| format!("did you mean `{ENTRY_KEY}`?")))
}

fn without_meta(session: &mut Session<'_>, whole: Span) -> Option<Location> {
    let advice = format!("name the main template under `{ENTRY_KEY}` in `{}`", META_FILES[0]);
    let entry = match &root_templates(session)[..] {
        [entry] => entry.clone(),
        found => {
            let problem = match found {
                [] => "no YAML file at its top".to_owned(),
                _ => format!(
                    "several files at its top that may be the entry: {}",
                    listed(found.iter().map(Location::path))
                ),
            };
            let message = format!("the CSAR has no `TOSCA.meta`, and {problem}");
            let advice = match wrapped_package(session) {
                Some(inner) => format!("it wraps the package `{}`: unpack it, and give that file", inner.path()),
                None => format!("if it is no CSAR, give the template's own path; otherwise {advice}"),
            };
            session.sink.push(Diagnostic::error(Code::BadCsar, whole, message).help(advice));
            return None;
        }
    };
    let (_, document) = session.open(&entry, Role::Template, whole)?;
    session.sink.extend(shortfall(document.root(), &advice));
    // SOL004 §4.3.2: without `TOSCA.meta`, the manifest has the name of the entry.
    let manifest = member(&format!("{}.mf", entry.path().rsplit_once('.').map_or("", |(stem, _)| stem)));
    if session.sources.identify(&manifest).is_ok() {
        verify_manifest(session, Root::ENTRY, manifest.path(), whole);
    }
    Some(entry)
}

/// What 1.x asks of a CSAR without `TOSCA.meta`: 1.0 has none such, and later ones want metadata instead (1.3 §6.3).
fn shortfall(entry: Node<'_>, advice: &str) -> Option<Diagnostic> {
    let version = entry.get(VERSION_KEYNAME)?;
    let lenient = |message: String| Diagnostic::lenient(Leniency::NoMetaFile, version.span(), message);
    if version.text()?.ends_with("_1_0") {
        return Some(lenient("a CSAR of TOSCA 1.0 must have a `TOSCA.meta`".into()).help(advice.to_owned()));
    }
    let lacks = |name: &&str| entry.get("metadata").and_then(|metadata| metadata.get(name)).is_none();
    let lacking: Vec<_> = ["template_name", "template_version"].into_iter().filter(lacks).collect();
    if lacking.is_empty() || !version.text()?.contains("simple") {
        return None;
    }
    let message = format!("a CSAR without `TOSCA.meta` needs {} in its entry's `metadata`", joined(lacking));
    Some(lenient(message).help(format!("add what is missing, or {advice}")))
}

/// The CSAR in a signed package, where it lies beside its signature and certificate (SOL004 §5.1, option 2).
fn wrapped_package(session: &Session<'_>) -> Option<Location> {
    let is_package = |at: &Location| [".csar", ".zip"].iter().any(|ending| at.path().ends_with(ending));
    session.sources.files_in(&member("")).into_iter().find(is_package)
}

/// The YAML files at the top. Among several, those that are no TOSCA, such as inputs, do not count.
fn root_templates(session: &Session<'_>) -> Vec<Location> {
    let mut files = session.sources.files_in(&member(""));
    files.retain(Location::is_yaml);
    let is_tosca = |at: &&Location| {
        session.sources.bytes(at).is_ok_and(|bytes| encoding_rs::UTF_8.decode(&bytes).0.contains(VERSION_KEYNAME))
    };
    let templates: Vec<_> = files.iter().filter(is_tosca).cloned().collect();
    if templates.is_empty() { files } else { templates }
}

/// The member that `TOSCA.meta` names at `span`.
fn named(session: &mut Session<'_>, name: &str, span: Span) -> Option<Location> {
    let at = member(name);
    let advice = first_impostor(name).map(str::to_owned);
    let report = |error| session.sink.push(Diagnostic::unloadable(&error, span).help_if(advice));
    session.sources.identify(&at).map_err(report).ok()?;
    Some(at)
}

fn read(session: &mut Session<'_>, at: &Location) -> Result<Meta, LoadError> {
    let file = session.sources.load(at, Role::Data)?;
    Ok(Meta::parse(&session.sources.text(file), file))
}

/// Checks each archive of `-I` against its own digests. A folder of `-I` may well be edited.
pub fn verify_included(session: &mut Session<'_>) {
    let loader = session.loader;
    let archives =
        loader.include_folders().into_iter().filter(|it| loader.top_around(it) == *it && loader.top() != *it);
    for top in archives.filter_map(|archive| archive.root()) {
        if let Some(meta) = META_FILES.iter().find_map(|path| read(session, &Location::new(top, path)).ok()) {
            verify(session, top, &meta);
            continue;
        }
        let files = session.sources.files_in(&Location::new(top, ""));
        for manifest in files.iter().filter(|file| file.path().ends_with(".mf")) {
            read(session, manifest).iter().for_each(|manifest| digests::verify(session, top, manifest));
        }
    }
}

fn verify(session: &mut Session<'_>, top: Root, meta: &Meta) {
    digests::verify(session, top, meta);
    if let Some(field) = meta.get("ETSI-Entry-Manifest").or_else(|| meta.get("Entry-Manifest")) {
        verify_manifest(session, top, field.text(), field.value_at);
    }
}

/// A package compiles without its manifest, so trouble with that only warns.
fn verify_manifest(session: &mut Session<'_>, top: Root, path: &str, named_at: Span) {
    match read(session, &Location::new(top, path)) {
        Ok(manifest) => digests::verify(session, top, &manifest),
        Err(error) => session.sink.push(Diagnostic::unverifiable(&error, named_at)),
    }
}
