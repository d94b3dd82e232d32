//! `floor SOURCE IR OUTPUT`: parses a source to events, and writes the bytes of its finished IR again.

#![allow(clippy::disallowed_methods, reason = "reading and writing files is all that this does")]

use std::error::Error;
use std::{env, fs, hint};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, source, ir, output] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: floor SOURCE IR OUTPUT".into());
    };
    for event in saphyr_parser::Parser::new_from_str(&fs::read_to_string(source)?) {
        hint::black_box(event?);
    }
    Ok(fs::write(output, fs::read(ir)?)?)
}
