mod command;
mod hot;
mod instances;
mod journal;
mod orders;
mod secrets;
pub mod support;
mod values;
mod workflows;
