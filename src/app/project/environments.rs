//! Tells Heat environments from other YAML, and finds the one that goes with a template.

use std::path::{Path, PathBuf};

use super::recognize::{has_extension, is_slip, reads_as_template, text_of};
use crate::api::Source;
use crate::base::limits::Limits;
use crate::base::source::FileId;
use crate::base::value::Text;
use crate::syntax::yaml::{self, Document, Node};

const EXTENSIONS: &[&str] = &["yaml", "yml", "json", "env"];
/// The sections that no other kind of file has.
const OWN_SECTIONS: &[&str] =
    &["resource_registry", "parameter_defaults", "parameter_merge_strategies", "encrypted_param_names", "event_sinks"];
/// What follows `X` in the name of the environment of `X.yaml`, the first choice first.
const ENDINGS: &[&str] = &[".env", ".env.yaml", ".env.yml", "_env.yaml", "_env.yml", "-env.yaml", "-env.yml"];

/// How far its top-level keys show a text to be an environment.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    None,
    /// It has `parameters`, as the files of many other tools have.
    Possible,
    Sure,
}

fn likeness(text: &str, limits: &Limits) -> Likeness {
    let keys: Vec<Text> = if text.trim_start().starts_with('{') {
        let is_worth_parsing = text.contains("parameter") || OWN_SECTIONS.iter().any(|name| text.contains(name));
        is_worth_parsing.then(|| parsed(text, limits)).flatten().map(|it| keys_of(it.root())).unwrap_or_default()
    } else {
        let lines = text.split(['\n', '\r']).filter(|line| !line.starts_with([' ', '\t', '#', '-']));
        lines.filter_map(|line| Some(line.split_once(':')?.0.trim_matches(['"', '\'', ' ']).into())).collect()
    };
    let has = |section: &str| keys.iter().any(|key| key.starts_with(char::is_lowercase) && is_slip(key, section));
    match (OWN_SECTIONS.iter().copied().any(has), has("parameters") && !has("resources") && !has("outputs")) {
        (true, _) => Likeness::Sure,
        (_, true) => Likeness::Possible,
        _ => Likeness::None,
    }
}

fn parsed(text: &str, limits: &Limits) -> Option<Document> {
    yaml::parse_environment(text, FileId::ENTRY, limits, &mut Vec::new())
}

fn keys_of(map: Node<'_>) -> Vec<Text> {
    map.entries().filter_map(|(key, _)| key.text().cloned()).collect()
}

/// Whether a search reads a file to see if it is an environment. One that Jinja has yet to render is no YAML.
pub(super) fn may_be_environment(file: &Path) -> bool {
    has_extension(file, EXTENSIONS) && !has_extension(&file.with_extension(""), &["j2"])
}

/// Whether a file that nobody has named, and that is no template, is an environment.
pub fn is_evident_environment(file: &Path, text: &str, limits: &Limits) -> bool {
    let says_so = |name: &std::ffi::OsStr| {
        let name = name.to_string_lossy().to_lowercase();
        name.split(|it: char| !it.is_alphabetic())
            .any(|it| matches!(it, "env" | "envs" | "environment" | "environments"))
    };
    let least = if file.iter().rev().take(2).any(says_so) { Likeness::Possible } else { Likeness::Sure };
    may_be_environment(file) && likeness(text, limits) >= least
}

/// The same for what lies on the disk. A link may lead out of someone else's tree, and does not count.
pub fn lies_as_environment(file: &Path) -> bool {
    let limits = Limits::default();
    let text = if file.is_symlink() { String::new() } else { text_of(file, &limits) };
    is_evident_environment(file, &text, &limits) && !reads_as_template(&text, true, &limits)
}

/// Whether a file that the user has named is an environment.
pub fn is_environment(Source(file): &Source, limits: &Limits) -> bool {
    let text = match file.content() {
        Some(bytes) => encoding_rs::UTF_8.decode(bytes).0.into_owned(),
        None => text_of(file.path(), limits),
    };
    // An archive may hold the text of one.
    !text.contains('\0') && !reads_as_template(&text, true, limits) && likeness(&text, limits) > Likeness::None
}

/// The keys of an environment's `resource_registry` that map a type.
pub(super) fn mapped_types(text: &str, limits: &Limits) -> Vec<Text> {
    let document = text.contains("resource_registry").then(|| parsed(text, limits)).flatten();
    let mappings = document.iter().filter_map(|it| it.root().get("resource_registry")).flat_map(Node::entries);
    mappings.filter(|(_, to)| to.text().is_some() && !to.is_null()).filter_map(|(key, _)| key.text().cloned()).collect()
}

/// The names that the environment of a template may have, the first choice first.
pub(super) fn companions(template: &Path) -> impl Iterator<Item = PathBuf> {
    ENDINGS.iter().map(|ending| {
        let mut name = template.with_extension("").into_os_string();
        name.push(ending);
        name.into()
    })
}
