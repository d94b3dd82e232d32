//! Compares a file with the digest that a package or an artifact gives for it.

use super::{Code, Diagnostic, Severity};
use crate::base::source::{Algorithm, LoadError, Location, Sources, Span};

/// What is said of a file, each part with its place.
pub struct StatedDigest<'a> {
    pub file: (&'a str, Span),
    pub algorithm: Option<(&'a str, Span)>,
    pub hash: (&'a str, Span),
}

impl StatedDigest<'_> {
    /// An error if the file at `at` has another digest, and a warning if that cannot be told.
    pub fn verify(&self, sources: &mut Sources<'_>, at: &Location) -> Option<Diagnostic> {
        let ((file, file_at), (hash, hash_at)) = (self.file, self.hash);
        let unverified = |span, why: String| {
            Diagnostic::warning(Code::UnverifiedFile, span, format!("`{file}` is not verified, as {why}"))
        };
        let Some((name, name_at)) = self.algorithm else {
            return Some(unverified(hash_at, "its digest has no algorithm".into()).help("name it, as in `SHA-256`"));
        };
        let Some(algorithm) = Algorithm::named(name) else {
            let unknown = unverified(name_at, format!("no algorithm is named `{name}`"));
            return Some(unknown.help("use `SHA-256`, `SHA-384` or `SHA-512`"));
        };
        match sources.digest(at, algorithm) {
            Ok(found) if found.eq_ignore_ascii_case(&hash.replace(' ', "")) => None,
            Ok(found) => Some(
                Diagnostic::error(Code::DigestMismatch, hash_at, format!("`{file}` does not have this digest"))
                    .plain_if(true)
                    .help(format!("if the file was changed on purpose, write `{found}`")),
            ),
            Err(error) => Some(Diagnostic::unverifiable(&error, file_at)),
        }
    }
}

impl Diagnostic {
    /// The warning for a file that was only to be verified, and could not be had.
    pub fn unverifiable(error: &LoadError, named_at: Span) -> Self {
        Self { severity: Severity::Warning, code: Code::UnverifiedFile, ..Self::unloadable(error, named_at) }
    }
}
