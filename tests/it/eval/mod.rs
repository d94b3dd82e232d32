//! What evaluation does in both languages.

pub mod deploying;
pub mod instances;
pub mod law;
pub mod leaks;
pub mod secrets;
pub mod typed_values;
