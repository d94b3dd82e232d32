//! How a requirement finds its target.
