//! Tells templates and CSARs from other files by their content.
//!
//! A file's name counts only where its content is broken or long, and so cannot speak for itself.

use std::io::Read;
use std::path::Path;

use crate::api::passes::VERSION_KEYS;
use crate::base::limits::{Limit, Limits};
use crate::base::source::{Depth, FileId, Loader, Location, Root};
use crate::front::tosca::csar::META_FILES;
use crate::host::{Entry, Given, Host};
use crate::syntax::yaml;

const TEMPLATE_EXTENSIONS: &[&str] = &["yaml", "yml", "json", "template", "hot", "tosca"];
/// How far a file with another extension is searched for a version key. It may be a disk image.
const HEAD: u64 = 64 << 10;
/// How far a key may be from a version key, and still be taken for a slip.
const MOST_EDITS: usize = 2;

/// One template at the top makes a CSAR too, but most such folders are not meant as one. Those that are have a
/// `TOSCA.meta`, or a manifest with the template's name (SOL004 §4.3.2).
pub fn is_unpacked_csar(folder: &Path) -> bool {
    let is_manifest = |file: &Path| {
        has_extension(file, &["mf"]) && ["yaml", "yml"].iter().any(|extension| file.with_extension(extension).is_file())
    };
    META_FILES.iter().any(|meta| folder.join(meta).is_file())
        || folder.read_dir().is_ok_and(|files| files.flatten().any(|file| is_manifest(&file.path())))
}

/// Whether a regular file is a template or a packed CSAR, or a broken one that is evidently meant as such.
pub fn is_entry(file: &Path, limits: &Limits) -> bool {
    match Host::open(&Given::on_disk(file.to_owned()), limits) {
        Ok((host, Entry::Template(at))) => is_template(&host, &at, limits),
        Ok((host, Entry::Package(_))) => is_csar(&host, limits) || has_extension(file, &["csar"]),
        Ok((_, Entry::Broken(_))) => has_extension(file, &["csar"]),
        Err(_) => has_extension(file, TEMPLATE_EXTENSIONS) || has_extension(file, &["csar"]),
    }
}

/// Whether a file is evidently TOSCA without a service, and so most likely an import of others.
pub fn is_type_library(file: &Path) -> bool {
    if !has_extension(file, TEMPLATE_EXTENSIONS) {
        return false;
    }
    let text = std::fs::read_to_string(file).unwrap_or_default();
    text.contains("tosca_definitions_version")
        && !["topology_template", "service_template", "heat_template_version"].iter().any(|key| text.contains(key))
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

fn is_csar(archive: &Host, limits: &Limits) -> bool {
    let top = Location::new(Root::ENTRY, "");
    META_FILES.iter().any(|meta| archive.identify(&top.join(meta)).is_ok())
        || archive.list(&top, Depth::Children).iter().any(|at| at.is_yaml() && is_template(archive, at, limits))
}

fn is_template(host: &Host, at: &Location, limits: &Limits) -> bool {
    let is_named_so = has_extension(Path::new(at.file_name()), TEMPLATE_EXTENSIONS);
    if !is_named_so && !names_a_version(&start_of(host, at, HEAD)) {
        return false;
    }
    reads_as_template(&start_of(host, at, limits.get(Limit::FileSize)), is_named_so, limits)
}

fn names_a_version(text: &str) -> bool {
    VERSION_KEYS.iter().any(|(key, _)| text.contains(key))
}

/// Whether `text` is a template or, if its file `is_named_so`, evidently meant as one.
pub fn reads_as_template(text: &str, is_named_so: bool, limits: &Limits) -> bool {
    if is_named_so && text.split(['\n', '\r']).any(|line| starts_with_version(line) || misspells_version(line)) {
        return true;
    }
    if !names_a_version(text) {
        return false;
    }
    match yaml::parse(text, FileId::ENTRY, limits, &mut Vec::new()) {
        Some(document) => VERSION_KEYS.iter().any(|(key, _)| document.root().get(key).is_some()),
        None => is_named_so && starts_with_version(first_words(text)),
    }
}

/// At most `length` bytes, as text.
fn start_of(host: &Host, at: &Location, length: u64) -> String {
    let mut bytes = Vec::new();
    let read = host.read(at, &mut |content| content.take(length).read_to_end(&mut bytes).map(drop));
    read.map(|()| encoding_rs::UTF_8.decode(&bytes).0.into_owned()).unwrap_or_default()
}

fn starts_with_version(line: &str) -> bool {
    let mut rests = VERSION_KEYS.iter().filter_map(|(key, _)| line.trim_start_matches(['"', '\'']).strip_prefix(key));
    rests.any(|rest| rest.starts_with([':', ' ', '"', '\'']))
}

/// A slip in its version key must not keep a template from being checked.
fn misspells_version(line: &str) -> bool {
    let is_slip = |written: &str, key: &str| {
        written.len().abs_diff(key.len()) <= MOST_EDITS && strsim::osa_distance(written, key) <= MOST_EDITS
    };
    line.starts_with(char::is_alphabetic)
        && line.split_once(':').is_some_and(|(written, _)| VERSION_KEYS.iter().any(|(key, _)| is_slip(written, key)))
}

/// The first line that is more than a comment or the start of a document or of JSON.
fn first_words(text: &str) -> &str {
    let mut lines = text.lines().map(|line| line.trim_start_matches("---").trim_start_matches([' ', '\t', '{']));
    lines.find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default()
}
