//! Tells templates, CSARs and environments from other files by their content.
//!
//! A file's name counts only where its content is broken or long, and so cannot speak for itself.

use std::io::Read;
use std::path::Path;

use super::environments::{is_evident_environment, mapped_types, may_be_environment};
use crate::base::limits::{Limit, Limits};
use crate::base::source::{Depth, FileId, Loader, Location, Root};
use crate::base::value::Text;
use crate::front::tosca::csar::META_FILES;
use crate::front::tosca::declared_profile;
use crate::host::{Entry, Given, Host};
use crate::ir::VERSION_KEYS;
use crate::syntax::yaml;

const TEMPLATE_EXTENSIONS: &[&str] = &["yaml", "yml", "json", "template", "hot", "tosca"];
/// How far a file with another extension is searched for a version key. It may be a disk image.
const HEAD: u64 = 64 << 10;
/// How far a key may be from a known one, and still be taken for a slip.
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

/// What a search takes a file for. Each may be a broken one that is evidently meant as such.
pub enum Kind {
    /// A template or a packed CSAR.
    Entry {
        profile: Option<Text>,
    },
    Environment {
        mapped_types: Vec<Text>,
    },
}

/// Nothing for a regular file that is none of toscac's.
pub fn kind_of(file: &Path, limits: &Limits) -> Option<Kind> {
    let is_entry = match Host::open(&Given::on_disk(file.to_owned()), limits) {
        Ok((host, Entry::Template(at))) => return kind_of_text(file, &host, &at, limits),
        Ok((host, Entry::Package(_))) => is_csar(&host, limits) || has_extension(file, &["csar"]),
        Ok((_, Entry::Broken(_))) => has_extension(file, &["csar"]),
        Err(_) => has_extension(file, TEMPLATE_EXTENSIONS) || has_extension(file, &["csar"]),
    };
    is_entry.then_some(Kind::Entry { profile: None })
}

fn kind_of_text(file: &Path, host: &Host, at: &Location, limits: &Limits) -> Option<Kind> {
    let is_named_so = has_extension(file, TEMPLATE_EXTENSIONS);
    if !is_named_so && !may_be_environment(file) && !names_a_version(&start_of(host, at, HEAD)) {
        return None;
    }
    let text = start_of(host, at, limits.get(Limit::FileSize));
    if reads_as_template(&text, is_named_so, limits) {
        let may_declare = text.contains("tosca_definitions_version") && text.contains("profile");
        return Some(Kind::Entry { profile: may_declare.then(|| declared_profile(&text, limits)).flatten() });
    }
    is_evident_environment(file, &text, limits).then(|| Kind::Environment { mapped_types: mapped_types(&text, limits) })
}

/// Empty for what is no regular file, or does not open.
pub fn text_of(file: &Path, limits: &Limits) -> String {
    let given = Given::on_disk(file.to_owned());
    let bytes = file.is_file().then(|| given.bytes(limits).ok()).flatten().unwrap_or_default();
    encoding_rs::UTF_8.decode(&bytes).0.into_owned()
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

pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

fn is_csar(archive: &Host, limits: &Limits) -> bool {
    let top = Location::new(Root::ENTRY, "");
    META_FILES.iter().any(|meta| archive.identify(&top.join(meta)).is_ok())
        || archive.list(&top, Depth::Children).iter().any(|at| at.is_yaml() && is_template(archive, at, limits))
}

fn is_template(host: &Host, at: &Location, limits: &Limits) -> bool {
    reads_as_template(&start_of(host, at, limits.get(Limit::FileSize)), true, limits)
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
    line.starts_with(char::is_alphabetic)
        && line.split_once(':').is_some_and(|(written, _)| VERSION_KEYS.iter().any(|(key, _)| is_slip(written, key)))
}

/// Whether `written` is `key`, or close to it.
pub fn is_slip(written: &str, key: &str) -> bool {
    written.len().abs_diff(key.len()) <= MOST_EDITS && strsim::osa_distance(written, key) <= MOST_EDITS
}

/// The first line that is more than a comment or the start of a document or of JSON.
fn first_words(text: &str) -> &str {
    let mut lines = text.lines().map(|line| line.trim_start_matches("---").trim_start_matches([' ', '\t', '{']));
    lines.find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default()
}
