//! The IR as a file. Its layout is that of [`Program`](crate::program::Program).

mod pointer;
mod read;
mod schema;
mod sensitive;
mod walk;

pub use pointer::Pointer;
pub use read::{check_depth, read};
pub use schema::schema;
pub use sensitive::locate_secrets;
pub use walk::each_expression;
