//! Integers stay exact at any size.
