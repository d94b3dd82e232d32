//! The fuzzer's targets. Each takes arbitrary bytes, and panics if a promise is broken.
//!
//! The programs in `fuzz/` and the seeded tests share this folder, so it uses nothing else of the tests. A target that
//! gives a `bool` tells whether its input has got past the parser.

mod baseline;
mod choices;
mod deployer;
mod dialects;
mod files;
mod fix;
pub mod generated;
mod ir_parts;
mod journal;
pub mod law;
pub mod mutation;
mod parsers;
mod plan;
mod runs;

pub use self::baseline::baseline;
pub use self::choices::Choices;
pub use self::dialects::dialects;
pub use self::fix::fix;
pub use self::journal::journal;
pub use self::law::law;
pub use self::parsers::{compile, ir, meta, scalars, yaml, yaql};
pub use self::plan::plan;
