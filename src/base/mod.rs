//! What every layer speaks of: limits, files and places, values and diagnostics. It knows no YAML and no template.

pub mod address;
pub mod diag;
pub mod limits;
pub mod memory;
pub mod ordered;
pub mod printable;
pub mod sort;
pub mod source;
pub mod stack;
pub mod thin;
pub mod value;
pub mod versions;
pub mod work;
