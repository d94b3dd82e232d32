//! What TOSCA is: its versions, keynames and functions.

pub mod category;
pub mod details;
pub mod tables;
pub mod version;
