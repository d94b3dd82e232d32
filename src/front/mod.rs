//! The front ends, which lower sources to a program. They evaluate nothing.

#[cfg(test)]
mod grammar_spec;
pub mod hot;
pub mod tosca;
