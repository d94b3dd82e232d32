//! Several files in one input, for a run in memory or in a temporary folder.

use std::fs;

use tempfile::TempDir;
use toscac::{Diagnostic, Options, Outcome};

use super::runs::LIMITS;

/// Starts a further file, whose name is the rest of the line.
const NEXT_FILE: &str = "\n#file ";

/// Names and texts. The first is `main.yaml`, and one named `env.yaml` is its environment.
#[derive(Clone, Debug, PartialEq)]
pub struct Files(pub Vec<(String, String)>);

impl Files {
    pub fn of(text: &str) -> Self {
        let mut parts = text.split(NEXT_FILE);
        let main = parts.next().map(|text| ("main.yaml", text));
        let all = main.into_iter().chain(parts.filter_map(|part| part.split_once('\n')));
        Self(all.map(|(name, text)| (name.to_owned(), text.to_owned())).collect())
    }

    /// Only those that can lie side by side in one folder, and are neither hidden nor a project's settings.
    pub fn for_a_folder(text: &str) -> Self {
        let mut kept = Self(Vec::new());
        for (name, text) in Self::of(text).0 {
            let is_word = |stem: &str| (1..32).contains(&stem.len()) && stem.bytes().all(|it| it.is_ascii_lowercase());
            let is_plain = [".yaml", ".env", ".json"].iter().any(|end| name.strip_suffix(end).is_some_and(is_word));
            if is_plain && !kept.has(&name) {
                kept.0.push((name, text));
            }
        }
        kept
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(own, _)| own == name)
    }

    pub fn compile(&self, options: Options) -> Outcome {
        let options = if self.has("env.yaml") { options.environment("env.yaml") } else { options };
        toscac::compile("main.yaml", &options.files(self.0.iter().map(|(name, text)| (name, text)))).unwrap()
    }
}

/// For what only the command does. Nothing outside it is read or written.
pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &Files) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.0.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// What `toscac check` reports of the whole folder, or else its trouble.
    pub fn check(&self, flags: &[&str]) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        let (top, limits) = (self.path(""), LIMITS.map(|(name, value)| format!("--limit={name}={value}")));
        let fixed = [&top, "--root", &top, "--no-config"].into_iter().chain(limits.iter().map(String::as_str));
        toscac::check_silently(&Vec::from_iter(fixed.chain(flags.iter().copied())))
    }
}
