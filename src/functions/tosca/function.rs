//! All that is declared of one of TOSCA's pure functions.

use std::ops::RangeInclusive;

use super::args::Args;
use crate::base::value::Value;
use crate::base::versions::tosca::Version;
use crate::functions::{Context, Cost, Material, Outcome, Pure};

/// Any number of arguments.
pub const MANY: usize = usize::MAX;

type Code = fn(Args, &mut Context) -> Outcome;

pub struct Function {
    /// In the IR and in a template, where 2.0 puts `$` before it.
    pub name: &'static str,
    /// Tells the meanings of one name apart in the IR.
    pub variant: &'static str,
    /// The versions that can call it by its name. There are none if only a constraint of 1.x lowers to it.
    pub versions: Option<RangeInclusive<Version>>,
    /// How many arguments it takes.
    pub arity: RangeInclusive<usize>,
    cost: Cost,
    material: Material,
    code: Code,
}

impl Function {
    /// One that came with 2.0, and reads all of its arguments.
    pub(super) const fn new(name: &'static str, arity: RangeInclusive<usize>, code: Code) -> Self {
        let versions = Some(Version::V2_0..=Version::V2_0);
        Self { name, variant: "", versions, arity, cost: Cost::Reads, material: Material::All, code }
    }

    pub(super) const fn variant(self, variant: &'static str) -> Self {
        Self { variant, ..self }
    }

    pub(super) const fn versions(self, versions: RangeInclusive<Version>) -> Self {
        Self { versions: Some(versions), ..self }
    }

    pub(super) const fn only_as_constraint(self) -> Self {
        Self { versions: None, ..self }
    }

    pub(super) const fn costs(self, cost: Cost) -> Self {
        Self { cost, ..self }
    }

    pub(super) const fn works_on(self, material: Material) -> Self {
        Self { material, ..self }
    }
}

impl Pure for Function {
    fn cost(&self) -> Cost {
        self.cost
    }

    fn material(&self) -> Material {
        self.material
    }

    fn apply(&self, values: &[Value], context: &mut Context) -> Outcome {
        let args = Args { name: self.name, values };
        args.count(&self.arity)?;
        if values.iter().any(|value| matches!(value, Value::Invalid)) {
            return Ok(Value::Invalid);
        }
        (self.code)(args, context)
    }
}
