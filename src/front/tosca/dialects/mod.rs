//! The types that are built in.

pub mod normative;
