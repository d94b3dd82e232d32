//! Values of TOSCA's types.
