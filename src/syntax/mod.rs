//! From text to a tree, and the reader of keyname tables. It knows no keyname.

pub mod grammar;
pub mod yaml;
