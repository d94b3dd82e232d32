//! A large program holds millions of these. A new field that is mostly absent belongs in a `Box` or a `Thin`.

use super::{Call, Edge, Expr, Named, Node, Requirement, Slot};
use crate::base::value::Value;

const _: () = {
    assert!(size_of::<Value>() <= 24);
    assert!(size_of::<Expr>() <= 24);
    assert!(size_of::<Slot>() <= 56);
    assert!(size_of::<Call>() <= 80);
    assert!(size_of::<Named<Slot>>() <= 32);
    assert!(size_of::<Edge>() <= 80);
    assert!(size_of::<Requirement>() <= 240);
    assert!(size_of::<Node>() <= 312);
};
