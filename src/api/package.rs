//! Makes a CSAR of what a run has compiled.

use std::io::{self, Seek, Write};

use super::Options;
use crate::base::diag::{Diagnostic, Sink};
use crate::base::source::FileId;
use crate::front::tosca::{self, csar};
use crate::host::Writer;
use crate::ir::Program;
use crate::session::Session;

/// All that goes into a CSAR. None of it is read yet.
pub struct Package(csar::pack::Package);

/// One member of a CSAR that was written.
pub struct Packed {
    pub path: String,
    pub size: u64,
    /// The file's name in diagnostics. `TOSCA.meta` has none.
    pub from: Option<String>,
    pub is_rewritten: bool,
}

impl Package {
    /// Follows a run of TOSCA that has [noted its references](Options::notes_references), and that has no errors.
    ///
    /// A file whose display name `is_private` does not come along with its folder.
    pub fn of_run(
        session: &mut Session<'_>,
        program: &Program,
        options: &Options,
        is_private: &dyn Fn(&str) -> bool,
    ) -> Option<Self> {
        note_artifacts_of_candidates(session);
        let references = session.references.take()?;
        // Only a flag keeps a file's version from choosing a dialect.
        let dialect = session.dialect.or(options.chosen_dialect().ok()?.filter(|name| *name == "standard"));
        csar::pack::plan(session, &references, tosca::version_named(&program.source.dialect)?, dialect, is_private)
            .map(Self)
    }

    /// The display names of the files that it is made of.
    pub fn sources(&self, session: &Session<'_>) -> Vec<String> {
        self.0.members.values().map(|member| session.sources.display_name_of(&member.from)).collect()
    }

    /// Streams each file once, so the digests are those of what is written. A file that cannot be read is reported, and
    /// ends that with an error too.
    pub fn write(&self, session: &mut Session<'_>, out: impl Write + Seek) -> io::Result<Vec<Packed>> {
        let (mut writer, mut packed, mut digests) = (Writer::new(out), Vec::new(), Vec::new());
        for (path, member) in &self.0.members {
            let is_executable = session.loader.is_executable(&member.from);
            let mut outcome = Err(io::ErrorKind::NotFound.into());
            let mut add = |content: &mut dyn io::Read| {
                outcome = writer.add(path, is_executable, content);
                Ok(())
            };
            match &member.rewritten {
                Some(text) => add(&mut text.as_bytes())?,
                None => session.loader.read(&member.from, &mut add).map_err(|error| {
                    session.sink.push(Diagnostic::unloadable(&error, member.named_at));
                    io::Error::other(error)
                })?,
            }
            let (written, from) = (outcome?, Some(session.sources.display_name_of(&member.from)));
            packed.push(Packed {
                path: path.clone(),
                size: written.size,
                from,
                is_rewritten: member.rewritten.is_some(),
            });
            digests.push((path.as_str(), written.sha256));
        }
        let meta = self.0.record.text(digests.iter().map(|(path, digest)| (*path, digest.as_str())));
        let size = writer.add(csar::META_FILES[0], false, &mut meta.as_bytes())?.size;
        packed.push(Packed { path: csar::META_FILES[0].to_owned(), size, from: None, is_rewritten: false });
        writer.finish().map(|()| packed)
    }
}

/// A service that stands in for no node yet has not been read, but `--substitute` may choose it from the package.
fn note_artifacts_of_candidates(session: &mut Session<'_>) {
    let is_candidate = |file: &FileId| {
        let root = session.document(*file).map(|document| document.root());
        let service = root.and_then(|root| root.get("topology_template").or(root.get("service_template")));
        *file != FileId::ENTRY && service.is_some_and(|service| service.get("substitution_mappings").is_some())
    };
    let candidates = Vec::from_iter(session.sources.loaded().filter(is_candidate));
    // Their other faults count only if they are chosen.
    let reported = std::mem::replace(&mut session.sink, Sink::new(Default::default(), &session.limits));
    tosca::lower_imported(session, &candidates);
    session.sink = reported;
}
