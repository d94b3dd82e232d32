//! The pure functions: values in, a value out. It knows no syntax, no program and no evaluator.
//!
//! A function is declared once, beside its code: its name in the IR, its spellings and versions, the shape of its
//! arguments and its cost. One line in the list of [`tosca`] or [`heat`] makes it known to all else.
//!
//! Arguments may hold unknown and invalid values at any depth, and their number is not checked beforehand. A function
//! folds what it soundly can and otherwise gives an unknown of its result's kind. It fails only if it would fail
//! whatever the unknowns turn out to be, or if an unknown's kind cannot fit.

mod context;
mod cost;
pub mod heat;
pub mod tosca;

pub use context::{Compiled, Context};
pub use cost::Cost;
pub use heat::HeatFn;
pub use tosca::ToscaFn;

use crate::base::diag::Problem;
use crate::base::value::{Kind, Value};

pub type Outcome = Result<Value, Problem>;

/// What the evaluator asks of a function of either language.
pub trait Pure {
    fn cost(&self) -> Cost;
    fn material(&self) -> Material;
    fn apply(&self, args: &[Value], context: &mut Context) -> Outcome;
}

/// The arguments that a function works on. The others only say how it works, as a delimiter does, and so they are no
/// part of a secret that it makes.
#[derive(Clone, Copy)]
pub enum Material {
    All,
    AfterFirst,
    Only(usize),
}

impl Material {
    pub fn includes(self, position: usize) -> bool {
        match self {
            Self::All => true,
            Self::AfterFirst => position > 0,
            Self::Only(only) => position == only,
        }
    }
}

/// Makes an enum of a language's functions, so that other code can match on them. Each stands for its declaration.
macro_rules! functions {
    ($(#[$doc:meta])* $set:ident { $($function:ident = $declaration:path,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $set { $($function,)* }

        impl $set {
            pub const ALL: &[Self] = &[$(Self::$function),*];

            pub fn name(self) -> &'static str {
                self.declared().name
            }

            pub fn declared(self) -> &'static Function {
                match self { $(Self::$function => &$declaration,)* }
            }
        }
    };
}
use functions;

/// A truth that may not be known yet.
type Truth = Option<bool>;

fn truth(truth: Truth) -> Value {
    truth.map_or(Value::unknown(Kind::Boolean), Value::Bool)
}

/// True as soon as one is, whatever the others turn out to be.
pub fn any(truths: impl IntoIterator<Item = Truth>) -> Truth {
    let mut outcome = Some(false);
    for truth in truths {
        match truth {
            Some(true) => return Some(true),
            Some(false) => {}
            None => outcome = None,
        }
    }
    outcome
}

pub fn all(truths: impl IntoIterator<Item = Truth>) -> Truth {
    any(truths.into_iter().map(|truth| truth.map(|it| !it))).map(|it| !it)
}
