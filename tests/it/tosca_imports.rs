//! Imports, repositories, profiles and namespaces.
