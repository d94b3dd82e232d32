//! Which parts of a repository's `credential` are secret (TOSCA 1.3 §5.3.6).

/// A keyname that the standard lacks counts as secret too.
pub fn is_secret_in_credential(keyname: &str) -> bool {
    !["protocol", "token_type", "user"].contains(&keyname)
}
