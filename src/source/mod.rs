//! Source files, how one names another, and places in them. Nothing here touches the disk.

mod error;
mod find;
mod loader;
mod location;
mod memory;
mod sources;
mod span;

pub use error::LoadError;
pub use loader::{Depth, Loader};
pub use location::{Location, Root, is_url};
pub use memory::MemoryLoader;
pub use sources::{Role, Sources};
pub use span::{FileId, Span};
