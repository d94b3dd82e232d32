//! A compiler from TOSCA and OpenStack HOT to one normalized JSON IR.

mod diag;
mod eval;
mod grammar;
mod limits;
mod program;
mod request;
mod session;
mod source;
mod value;
mod yaml;
