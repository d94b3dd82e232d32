//! A compiler from TOSCA and OpenStack HOT to one normalized JSON IR.

mod diag;
mod eval;
mod grammar;
mod limits;
mod program;
mod request;
mod session;
mod source;
mod tosca;
mod value;
mod yaml;
