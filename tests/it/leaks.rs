//! No command writes a secret.
