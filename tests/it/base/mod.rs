//! Values, limits and diagnostics.

pub mod comments;
pub mod diagnostics;
pub mod integers;
pub mod limits;
pub mod patterns;
pub mod policy;
