//! The tests that enter by a public door: the library or the command. They share one binary, which links once.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "tests write files and run the command")]

mod api;
mod app;
mod base;
mod change;
mod deploy;
mod eval;
mod fuzzing;
mod host;
mod hot;
mod ir;
mod layers;
mod lint;
mod sandbox;
mod support;
mod syntax;
mod tosca;
mod view;
