//! Completes the names of files.

#![expect(clippy::disallowed_methods, reason = "it lists a folder of the disk")]

use std::path::Path;

use super::query::{Query, Typing};
use crate::base::sort;
use crate::session::Symbol;

pub const FILES: &str = "files";
pub const FOLDERS: &str = "folders";

const ANY: &[&str] = &[""];
/// Heat takes no other file for a template.
const OF_HEAT: &[&str] = &[".yaml", ".template"];
const OF_TOSCA: &[&str] = &[".yaml", ".yml", ".json"];

impl Query<'_> {
    /// The files and folders that may go on from what is `typed` in the file at `own`, each by its whole path.
    pub fn files(&self, own: &Path, typed: &str) -> Vec<Symbol> {
        let (endings, lead) = (self.endings(), typed.rfind('/').map_or("", |slash| &typed[..=slash]));
        let folder = own.parent().filter(|_| !endings.is_empty()).map(|folder| folder.join(lead));
        let entries = folder.and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
        let symbols = entries.filter(|entry| entry.path() != own).filter_map(|entry| {
            // Any other letter might need quotes or escapes.
            let is_plain = |name: &String| name.chars().all(|it| it.is_alphanumeric() || "._-+".contains(it));
            let name = entry.file_name().into_string().ok().filter(|name| is_plain(name) && !name.starts_with('.'))?;
            if entry.path().is_dir() {
                return Some(Symbol::new(FOLDERS, &format!("{lead}{name}/")));
            }
            endings.iter().any(|ending| name.ends_with(ending)).then(|| Symbol::new(FILES, &format!("{lead}{name}")))
        });
        let mut symbols = Vec::from_iter(symbols);
        sort::by(&mut symbols, |one, other| one.name.cmp(&other.name));
        symbols
    }

    /// How the name of a file may end that stands at the scalar. None may if it is no place for a file.
    fn endings(&self) -> &'static [&'static str] {
        let keys = Vec::from_iter(self.spot.rest.iter().filter_map(|step| step.key));
        match (self.typing, &self.spot.trail()[..], &keys[..]) {
            (Typing::Hot(_), ..) if matches!(self.call(), Some((call, [])) if call.key == Some("get_file")) => ANY,
            (Typing::Hot(_), ["resources", "type"], [])
            | (Typing::Hot(_), ["resources", "properties"], ["resource_def" | "resource", "type"])
            | (Typing::Environment, ["resource_registry"], [_, ..]) => OF_HEAT,
            (Typing::Tosca(_), ["imports"] | ["imports", "file" | "url"], []) => OF_TOSCA,
            (Typing::Tosca(_), [.., "implementation" | "primary" | "dependencies" | "file"], []) => ANY,
            (Typing::Tosca(_), [.., "artifacts" | "operations"], []) if !self.spot.keynames.is_empty() => ANY,
            _ => &[],
        }
    }
}
