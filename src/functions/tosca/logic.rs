//! Functions of truths. `and` and `or` are not among them, as they choose what to evaluate.

use super::Function;
use crate::functions::truth;

/// Also HOT's `not`.
pub const NOT: Function = Function::new("not", 1..=1, |args, _| Ok(truth(args.boolean(0)?.map(|it| !it))));
pub const XOR: Function =
    Function::new("xor", 2..=2, |args, _| Ok(truth(args.boolean(0)?.zip(args.boolean(1)?).map(|(a, b)| a != b))));
