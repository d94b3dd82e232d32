//! Source files, how one names another, and places in them. Nothing here touches the disk.

mod credential;
mod digest;
mod error;
mod find;
mod lines;
mod loader;
mod location;
mod memory;
mod secrets;
mod sources;
mod span;
mod url_map;

pub use credential::{Credential, without_password};
pub use digest::Algorithm;
pub use error::LoadError;
pub use find::named_paths;
pub use lines::LineIndex;
pub use loader::{Consumer, Depth, Loader};
pub use location::{Location, Root, is_url};
pub use memory::MemoryLoader;
pub use sources::{Role, Sources};
pub use span::{FileId, Span};
pub use url_map::UrlMap;
