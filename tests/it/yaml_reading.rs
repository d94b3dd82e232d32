//! YAML is read as the reference of each language reads it.
