//! Compares a package's files with the digests that `TOSCA.meta` or a SOL004 manifest gives for them.

use super::meta::{Field, Meta};
use crate::base::diag::{Code, Diagnostic, StatedDigest};
use crate::base::source::{Location, Root, Span, is_url};
use crate::session::Session;

/// Reports each file that is altered or cannot be verified. One that lies at a URL is not downloaded for this.
pub fn verify(session: &mut Session<'_>, top: Root, meta: &Meta) {
    for block in meta.fields.chunk_by(|_, next| !names_file(next)) {
        let finding = verify_block(session, top, block);
        session.sink.extend(finding);
    }
}

fn names_file(field: &Field) -> bool {
    field.is("Name") || field.is("Source")
}

fn verify_block(session: &mut Session<'_>, top: Root, block: &[Field]) -> Option<Diagnostic> {
    let [algorithm, hash] = ["Algorithm", "Hash"].map(|name| block.iter().find(|field| field.is(name)));
    let file = &block[0];
    if !names_file(file) {
        let stray = Diagnostic::warning(Code::UnverifiedFile, hash?.name_at, "this digest belongs to no file");
        return Some(stray.help("name the file in a line `Source: PATH` before it"));
    }
    let Some(hash) = hash else {
        let message = format!("`{}` is not verified, as it has no `Hash`", file.text());
        return Some(Diagnostic::warning(Code::UnverifiedFile, algorithm?.name_at, message).help("add its digest"));
    };
    if is_url(file.text()) {
        return None;
    }
    let stated = StatedDigest { file: placed(file), algorithm: algorithm.map(placed), hash: placed(hash) };
    stated.verify(&mut session.sources, &Location::new(top, file.text()))
}

fn placed(field: &Field) -> (&str, Span) {
    (field.text(), field.value_at)
}
