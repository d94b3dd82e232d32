//! Compares a package's files with the digests that `TOSCA.meta` or a SOL004 manifest gives for them.

use super::member;
use super::meta::{Field, Meta};
use crate::diag::{Code, Diagnostic, Severity};
use crate::session::Session;
use crate::source::{Algorithm, LoadError, Span, is_url};

/// Warns of each file that is missing or altered. One that lies at a URL is not downloaded for this.
pub fn verify(session: &mut Session<'_>, meta: &Meta) {
    let names_file = |field: &Field| field.is("Name") || field.is("Source");
    for block in meta.fields.chunk_by(|_, next| !names_file(next)) {
        let field = |name| block.iter().find(|field| field.is(name));
        if let (Some(algorithm), Some(hash)) = (field("Algorithm"), field("Hash"))
            && names_file(&block[0])
            && !is_url(block[0].text())
        {
            let finding = compare(session, &block[0], algorithm, hash);
            session.sink.extend(finding);
        }
    }
}

fn compare(session: &mut Session<'_>, file: &Field, algorithm: &Field, hash: &Field) -> Option<Diagnostic> {
    let Some(known) = Algorithm::named(algorithm.text()) else {
        let message = format!("`{}` is not verified, as no algorithm is named `{}`", file.text(), algorithm.text());
        let advice = "use `SHA-256`, `SHA-384` or `SHA-512`";
        return Some(Diagnostic::warning(Code::UnverifiedFile, algorithm.value_at, message).help(advice));
    };
    match session.sources.digest(&member(file.text()), known) {
        Ok(found) if found.eq_ignore_ascii_case(&hash.text().replace(' ', "")) => None,
        Ok(found) => Some(
            Diagnostic::warning(
                Code::DigestMismatch,
                hash.value_at,
                format!("`{}` does not have this digest", file.text()),
            )
            .help(format!("if the file was changed on purpose, write `{found}`")),
        ),
        Err(error) => Some(unverifiable(&error, file.value_at)),
    }
}

pub fn unverifiable(error: &LoadError, named_at: Span) -> Diagnostic {
    Diagnostic { severity: Severity::Warning, code: Code::UnverifiedFile, ..Diagnostic::unloadable(error, named_at) }
}
