//! The TOSCA front end.

mod normative;
