//! What the user asked to be made of each code, and how that meets a diagnostic's own severity.

use super::{Code, Diagnostic, Severity, message};

/// The codes that one of `--allow`, `--warn` and `--deny` was given.
#[derive(Clone, Debug, Default)]
pub struct Codes {
    pub named: Vec<Code>,
    /// Whether [`Codes::ALL`] is among them. It lowers no error, and yields to a code that is named.
    pub has_all: bool,
}

impl Codes {
    /// The word that stands for every warning.
    pub const ALL: &str = "all";

    fn names(&self, code: Code) -> bool {
        self.named.contains(&code)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub strict: bool,
    pub allow: Codes,
    pub warn: Codes,
    pub deny: Codes,
}

impl Policy {
    /// Whether a warning with this code would be reported.
    pub fn is_on(&self, code: Code) -> bool {
        if self.deny.names(code) || self.allow.names(code) {
            return self.deny.names(code);
        }
        self.warn.names(code) || !self.allow.has_all && (self.warn.has_all || !code.is_off_by_default())
    }

    /// The diagnostic as a `Warning` or an `Error`, or nothing if it is silenced.
    pub(super) fn judge(&self, diagnostic: Diagnostic) -> Option<Diagnostic> {
        let code = diagnostic.code;
        let lowering = [("allow", &self.allow), ("warn", &self.warn)].into_iter().find(|(_, codes)| codes.names(code));
        let is_error = match (diagnostic.severity, lowering) {
            (Severity::Error, None) => true,
            (Severity::Error, Some((flag, _))) if !diagnostic.is_plain => {
                return Some(unmoved(diagnostic, &format!("`--{flag} {}`", code.name())));
            }
            (Severity::Lenient(_), None) if self.strict => true,
            _ if !self.is_on(code) => return None,
            _ => self.deny.names(code) || self.deny.has_all,
        };
        Some(Diagnostic { severity: if is_error { Severity::Error } else { Severity::Warning }, ..diagnostic })
    }
}

/// The error, with the remark that the user's `means` have no say in it.
pub(super) fn unmoved(mut error: Diagnostic, means: &str) -> Diagnostic {
    let remark = message!("{means} cannot lower this error");
    let help = error.help.take().map_or_else(|| remark.clone(), |help| message!("{} ({})", help, remark));
    error.help(help)
}
