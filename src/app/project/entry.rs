//! One thing to compile: a file, CSAR or environment, under one of the names that its project lists it by.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Project;
use super::environments::companions;
use super::recognize::text_of;
use crate::api::run::{self, Finished};
use crate::api::{Diagnostic, Error, Options, Source};
use crate::base::diag::Code;
use crate::base::limits::Limits;
use crate::ir::Program;
use crate::session::Session;

#[derive(Clone)]
pub struct Entry {
    /// As it opens from the current folder.
    pub path: PathBuf,
    pub name: Option<String>,
    /// Whether an `[[entry]]` matches it, or it has a companion. Then it is an entry even if another loads it.
    pub is_listed: bool,
    /// Whether it is a Heat environment, which is checked alone.
    pub is_environment: bool,
    /// The environment that it is [paired](Self::pair) with.
    pub companion: Option<PathBuf>,
    project: Option<Arc<Project>>,
}

impl Entry {
    pub fn unlisted(path: &Path, project: Option<&Arc<Project>>) -> Self {
        let (name, is_listed, is_environment, companion) = Default::default();
        Self { path: path.to_owned(), name, is_listed, is_environment, companion, project: project.cloned() }
    }

    pub fn into_environment(self) -> Self {
        Self { is_environment: true, ..self }
    }

    /// Gives a HOT template the environment of its own name, if there is one and it has been given no other.
    pub fn pair(&mut self, flags: &Options, is_environment: impl Fn(&Path) -> bool) {
        let is_hot = || text_of(&self.path, &Limits::default()).contains("heat_template_version");
        let companion = companions(&self.path).find(|file| is_environment(file));
        if companion.is_some() && !self.options(flags).has_environments() && is_hot() {
            (self.companion, self.is_listed) = (companion, true);
        }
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
        let own = self.project.as_ref().map(|it| it.options(&self.path, self.name.as_ref())).unwrap_or_default();
        // Whoever has not asked for an environment has not expected its secrets to be bound.
        let paired = |own: Options, file| own.environment(file).allow(Code::SecretWithheld.name());
        flags.over(self.companion.iter().fold(own, paired))
    }

    /// Compiles or checks `source`, which is its file. An environment has no program.
    pub fn run<T>(
        &self,
        source: &Source,
        options: &Options,
        inspect: impl FnOnce(&mut Session<'_>, Option<Program>) -> T,
    ) -> Result<Finished<T>, Error> {
        if self.is_environment {
            run::check_environment(source, options, |session| inspect(session, None))
        } else {
            run::compile(source, options, inspect)
        }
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
        let run = || self.run(&source, &self.options(flags), inspect);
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
