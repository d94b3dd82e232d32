//! What the `validate` methods of Heat 27's plugins refuse without asking a cloud.
//!
//! A plugin asks either whether a property is `None` or whether it is empty, which `Set` and `Filled` tell apart.

mod aws;
mod heat;
mod neutron;
mod nova;
mod services;
mod spelling;

use crate::ir::TypeRule;

type Rules = &'static [TypeRule];

const TABLES: [&[(&str, Rules)]; 5] = [aws::TYPES, heat::TYPES, neutron::TYPES, nova::TYPES, services::TYPES];

pub fn of_type(name: &str) -> Rules {
    TABLES.into_iter().flatten().find(|(other, _)| *other == name).map_or(&[], |(_, rules)| rules)
}

#[cfg(test)]
mod tests;
