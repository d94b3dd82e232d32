//! Tells an interface's keynames from the names of its operations.

use super::feature::Feature;
use super::tables::Table;
use super::tables::definitions::OPERATION;
use super::text;
use crate::base::versions::tosca::Version;
use crate::syntax::yaml::Node;

/// In 1.x, operations stand beside the keynames. A slip for a long keyname is no likely name of an operation,
/// but for a singular such as `notification`.
pub fn is_interface_keyname(table: &Table, version: Version, key: Node<'_>) -> bool {
    let (name, keynames) = (text(key), table.rows.iter().map(|row| row.name));
    let is_slip = |keyname: &str| keyname.len() > "type".len() && strsim::osa_distance(&name, keyname) <= 1;
    if !Feature::OperationsBesideKeynames.is_in(version) || keynames.clone().any(|keyname| keyname == name) {
        return true;
    }
    let is_singular = keynames.clone().any(|keyname| keyname.strip_suffix('s') == Some(name.as_str()));
    keynames.clone().any(is_slip) && !(is_singular && key.following().is_some_and(may_be_operation))
}

fn may_be_operation(body: Node<'_>) -> bool {
    body.entries().all(|(key, _)| OPERATION.rows.iter().any(|row| row.name == text(key)))
}
