//! A compiler from TOSCA and OpenStack HOT to one normalized JSON IR.

mod diag;
mod limits;
mod source;
mod value;
mod yaml;
