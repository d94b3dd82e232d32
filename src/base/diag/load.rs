//! Words the diagnostic for a file that could not be had.

use super::{Code, Diagnostic, did_you_mean};
use crate::base::source::{LoadError, Span};

impl Diagnostic {
    /// The error for a file that is named at `span`.
    pub fn unloadable(error: &LoadError, span: Span) -> Self {
        let message = error.to_string();
        match error {
            LoadError::NotFound { name, siblings } => {
                let file_name = name.rsplit('/').next().unwrap_or(name);
                Self::error(Code::UnreadableFile, span, message).help_if(did_you_mean(file_name, siblings))
            }
            LoadError::OutsideRoot { advice, .. } => Self::error(Code::OutsideRoot, span, message).help(*advice),
            LoadError::NeedsNetwork { .. } => Self::error(Code::NetworkNotAllowed, span, message)
                .help("read a local copy with `--map-url PREFIX=DIR`, or download it with `--allow-network`"),
            LoadError::Refused { .. } => Self::error(Code::UnreadableFile, span, message).help(
                "give the right login in the URL or as its repository's `credential`, \
                 or read a local copy with `--map-url PREFIX=DIR`",
            ),
            LoadError::PastLimit { exceeded, .. } => {
                Self { message: message.into(), ..Self::exceeded(*exceeded, span) }
            }
            LoadError::BadEncoding { at, .. } => {
                let diagnostic = Self::error(Code::BadEncoding, *at, message).help("save the file as UTF-8");
                if at.file == span.file { diagnostic } else { diagnostic.label(span, "it is named here") }
            }
            LoadError::Other { .. } => Self::error(Code::UnreadableFile, span, message),
        }
    }
}
