//! Grammar as tables, in which a version is a column, and the one reader that checks a map against its table.
//!
//! Knows no keyname itself. A row names the table of its children, so a dialect's grammar can be walked from the root.

mod read;
mod table;

pub use read::{Fields, expect, read, read_among, read_short, unknown_keyname};
pub use table::{Keyname, Presence, Shape, Table, Version, key};
