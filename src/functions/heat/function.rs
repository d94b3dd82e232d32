//! All that is declared of one of Heat's pure functions.

use super::{Argument, HeatFn, Spelling};
use crate::base::value::Value;
use crate::functions::{Context, Cost, Material, Outcome, Pure};

/// It is given the items of a list argument, or else a list of the one argument.
type Code = fn(&Argument, &mut Context) -> Outcome;

pub struct Function {
    /// In the IR and in messages.
    pub name: &'static str,
    /// Tells the meanings of one name apart in the IR.
    pub variant: &'static str,
    pub spellings: &'static [Spelling],
    /// What takes its place where a call stands for its whole list, which it would take for a list of one.
    pub when_computed: Option<HeatFn>,
    /// Whether it gives a string whatever it is given.
    pub gives_text: bool,
    cost: Cost,
    material: Material,
    code: Code,
}

impl Function {
    /// One that reads all of its arguments, and that no template can call yet.
    pub(super) const fn new(name: &'static str, code: Code) -> Self {
        let (cost, material) = (Cost::Reads, Material::All);
        Self { name, variant: "", spellings: &[], when_computed: None, gives_text: false, cost, material, code }
    }

    /// One that tests `[value, setting]` for the constraint with this keyname.
    pub(super) const fn constraint(keyname: &'static str, code: Code) -> Self {
        Self::new(keyname, code).variant("constraint")
    }

    pub(super) const fn variant(self, variant: &'static str) -> Self {
        Self { variant, ..self }
    }

    pub(super) const fn spelt(self, spellings: &'static [Spelling]) -> Self {
        Self { spellings, ..self }
    }

    pub(super) const fn when_computed(self, other: HeatFn) -> Self {
        Self { when_computed: Some(other), ..self }
    }

    pub(super) const fn gives_text(self) -> Self {
        Self { gives_text: true, ..self }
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

    fn apply(&self, args: &[Value], context: &mut Context) -> Outcome {
        (self.code)(&Argument::root(self.name, &Value::from(args.to_vec())), context)
    }
}
