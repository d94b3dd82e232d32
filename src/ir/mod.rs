//! The IR as a file. Its layout is that of [`Program`](crate::program::Program).

mod read;

pub use read::{check_depth, from_json, read};
