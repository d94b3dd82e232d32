//! How the resource registry finds a type.
