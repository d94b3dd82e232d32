//! The `TOSCA.meta` of a package that toscac makes: what it says, and how a later run reads the flags back from it.

use std::fmt::Write;

use indexmap::IndexSet;

use super::meta::Meta;
use super::{ENTRY_KEY, OTHERS_KEY, named};
use crate::base::diag::{Code, Diagnostic, listed};
use crate::base::source::FileId;
use crate::base::value::Text;
use crate::base::versions::tosca::{DIALECTS, Version};
use crate::session::{Reference, Request, Session};

/// Each stands for a flag. TOSCA leaves the blocks after the first to whoever writes them (1.3 §6.2.1, 2.0 §17.2.2).
const DIALECT: &str = "Toscac-Dialect";
const IMPORT: &str = "Toscac-Import";
const SUBSTITUTE: &str = "Toscac-Substitute";

/// All but the digests.
pub struct Record {
    blocks: [Vec<(&'static str, String)>; 2],
}

impl Record {
    pub(super) fn of_run(
        version: Version,
        entry: String,
        dialect: Option<&str>,
        references: &[Reference],
        path_of: &dyn Fn(FileId) -> String,
    ) -> Self {
        let versions: &[_] = match version {
            Version::V2_0 => &[("CSAR-Version", "2.0")],
            Version::V1_3 => &[("TOSCA-Meta-File-Version", "1.1"), ("CSAR-Version", "1.1")],
            _ => &[("TOSCA-Meta-File-Version", "1.0"), ("CSAR-Version", "1.1")],
        };
        let mut first = Vec::from_iter(versions.iter().map(|(name, value)| (*name, value.to_string())));
        first.extend([("Created-By", "toscac".to_owned()), (ENTRY_KEY, quoted(&entry))]);
        let (mut others, mut flags) = (IndexSet::new(), IndexSet::new());
        flags.extend(dialect.map(|name| (DIALECT, name.to_owned())));
        for reference in references {
            match reference {
                Reference::Offer(file) => others.extend([quoted(&path_of(*file))]),
                Reference::Catalogue(file) => flags.extend([(IMPORT, quoted(&path_of(*file)))]),
                Reference::Demand { node, file } => {
                    let value = file.map_or_else(|| node.to_string(), |file| format!("{node}={}", path_of(file)));
                    flags.insert((SUBSTITUTE, quoted(&value)));
                }
                _ => {}
            }
        }
        first.extend((!others.is_empty()).then(|| (OTHERS_KEY, Vec::from_iter(others).join(" "))));
        Self { blocks: [first, flags.into_iter().collect()] }
    }

    /// The whole file. `digests` has the path and the SHA-256 of each other member.
    pub fn text<'d>(&self, digests: impl Iterator<Item = (&'d str, &'d str)>) -> String {
        let of_members = digests.map(|(path, digest)| {
            let is_yaml = path.ends_with(".yaml") || path.ends_with(".yml");
            let content = if is_yaml { "application/yaml" } else { "application/octet-stream" };
            let fields =
                [("Name", &*quoted(path)), ("Content-Type", content), ("Algorithm", "SHA-256"), ("Hash", digest)];
            Vec::from(fields.map(|(name, value)| (name, value.to_owned())))
        });
        let mut text = String::new();
        for block in self.blocks.iter().cloned().chain(of_members).filter(|block| !block.is_empty()) {
            text.extend((!text.is_empty()).then_some('\n'));
            block.iter().for_each(|(name, value)| writeln!(text, "{name}: {value}").expect("a string takes any text"));
        }
        text
    }
}

/// Many tools read the file as YAML, to which a plain name could be anything else.
fn quoted(name: &str) -> String {
    let is_plain = name.starts_with(char::is_alphabetic)
        && name.chars().all(|letter| letter.is_alphanumeric() || "/._-=+".contains(letter));
    if is_plain { name.to_owned() } else { format!("\"{name}\"") }
}

/// Adds the flags that `meta` records to `request`, whose own win.
pub(super) fn add_flags(session: &mut Session<'_>, meta: &Meta, request: &mut Request) {
    let mut imports = Vec::new();
    for field in &meta.fields {
        if field.is(DIALECT) && request.dialect.is_none() {
            request.dialect = DIALECTS.into_iter().find(|name| *name == field.text());
            if request.dialect.is_none() {
                let message = format!("no dialect is named `{}`", field.text());
                let unknown = Diagnostic::error(Code::BadCsar, field.value_at, message);
                session.sink.push(unknown.help(format!("the dialects are {}", listed(DIALECTS))));
            }
        } else if field.is(IMPORT) {
            imports.extend(named(session, field.text(), field.value_at));
        } else if field.is(SUBSTITUTE) {
            let (node, file) = field.text().split_once('=').map_or((field.text(), None), |(node, it)| (node, Some(it)));
            if request.substitutes.iter().all(|(other, _)| other != node) {
                request
                    .substitutes
                    .push((Text::from(node), file.and_then(|file| named(session, file, field.value_at))));
            }
        }
    }
    request.imports.splice(..0, imports);
}
