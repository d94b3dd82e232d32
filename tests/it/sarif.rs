//! The SARIF log.
