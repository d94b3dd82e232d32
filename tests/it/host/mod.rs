//! The disk, archives and the network.

pub mod archives;
pub mod network;
