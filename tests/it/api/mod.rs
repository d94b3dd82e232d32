//! The Rust library.

pub mod library;
mod views;
