//! The versions of both languages. They are the columns of the tables of keynames and of functions alike.

pub mod hot;
pub mod tosca;
