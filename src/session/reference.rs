//! What a TOSCA run notes of the files that it is led to, so that they can be packed.

use crate::base::diag::Diagnostic;
use crate::base::source::{FileId, Location, Span};
use crate::base::value::Text;

pub enum Reference {
    /// An import whose path, URL or name is written at `at`.
    Import { at: Span, file: FileId },
    /// A file or folder whose `name` is written at `at`.
    Artifact { at: Span, name: Text, found: Location },
    /// The fault of an artifact that a service uses.
    MissingArtifact(Box<Diagnostic>),
    /// A file of `--import`.
    Catalogue(FileId),
    /// One of a CSAR's `Other-Definitions`.
    Offer(FileId),
    /// `--substitute`.
    Demand { node: Text, file: Option<FileId> },
}
