//! The Rust library.

pub mod library;
