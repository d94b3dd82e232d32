//! One thing to compile: a file or CSAR, under one of the names that its project lists it by.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Project;
use crate::api::run::{self, Finished};
use crate::api::{Diagnostic, Error, Options, Source};
use crate::base::diag::Code;
use crate::ir::Program;
use crate::session::Session;

#[derive(Clone)]
pub struct Entry {
    /// As it opens from the current folder.
    pub path: PathBuf,
    pub name: Option<String>,
    /// Whether an `[[entry]]` matches it.
    pub is_listed: bool,
    project: Option<Arc<Project>>,
}

impl Entry {
    pub fn unlisted(path: &Path, project: Option<&Arc<Project>>) -> Self {
        Self { path: path.to_owned(), name: None, is_listed: false, project: project.cloned() }
    }

    /// There is at least one.
    pub fn all_at(path: &Path, project: Option<&Arc<Project>>) -> Vec<Self> {
        let unlisted = Self::unlisted(path, project);
        let names = project.map(|project| project.names_of(path)).unwrap_or_default();
        if names.is_empty() {
            return vec![unlisted];
        }
        names.into_iter().map(|name| Self { name: name.cloned(), is_listed: true, ..unlisted.clone() }).collect()
    }

    /// What its project says of it, with `flags` laid over that.
    pub fn options(&self, flags: &Options) -> Options {
        flags.over(self.project.as_ref().map(|it| it.options(&self.path, self.name.as_ref())).unwrap_or_default())
    }

    /// Compiles it as one entry among many: a run that cannot start or that panics gives an error, and ends no other.
    pub fn compile<T>(
        &self,
        flags: &Options,
        inspect: impl FnOnce(&mut Session<'_>, Option<Program>) -> T,
    ) -> Result<Finished<T>, Box<Diagnostic>> {
        let failure = |code, message| Diagnostic::about_file(code, self.path.to_string_lossy().into(), message).into();
        // An editor's file may not be on the disk yet.
        let unsaved = flags.overlays.iter().find(|(path, _)| *path == self.path);
        let source = unsaved.map_or_else(|| Source::path(&self.path), |(path, text)| Source::memory(path, text));
        let run = || run::compile(&source, &self.options(flags), inspect);
        match catch_unwind(AssertUnwindSafe(run)) {
            Ok(finished) => finished.map_err(|error| {
                let mut failure: Box<Diagnostic> = failure(Code::UnreadableFile, error.to_string());
                if let (Error::Unopenable { path, .. }, Some(project)) = (&error, &self.project)
                    && *path != self.path
                {
                    failure.help = Some(format!("correct it in `{}`, or in its flag", project.file.display()));
                }
                failure
            }),
            Err(_) => Err(failure(
                Code::InternalError,
                "toscac itself failed on this entry; please report this bug".to_owned(),
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_an_error_of_its_entry() {
        let entry = Entry::unlisted(Path::new("main.yaml"), None);
        let flags = Options::new().files([("main.yaml", "heat_template_version: 2021-04-16")]);
        let failure = entry.compile(&flags, |_, _| panic!("on purpose")).map(|_: Finished<()>| ()).unwrap_err();
        assert_eq!(
            failure.to_string(),
            "main.yaml:1:1: error[internal-error]: toscac itself failed on this entry; please report this bug"
        );
    }
}
