//! Reading YAML.

pub mod saved;
pub mod yaml;
