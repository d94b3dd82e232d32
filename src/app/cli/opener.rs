//! Opens the files on the command line. Pipes are read at once, so that several runs can use them.

use std::io;
use std::path::Path;

use super::failure::Failure;
use crate::api::{Error, Source};
use crate::base::limits::Limits;
use crate::host::Given;

#[derive(Default)]
pub struct Opener {
    pub limits: Limits,
    pub has_read_stdin: bool,
}

impl Opener {
    /// `-` is standard input.
    pub fn open(&mut self, path: &Path) -> Result<Source, Failure> {
        let given = if path != "-" {
            Given::on_disk(path.to_owned()).rereadable(&self.limits)
        } else if std::mem::replace(&mut self.has_read_stdin, true) {
            return Err(Failure::Usage("only one file can be `-`, as standard input is read once".to_owned()));
        } else {
            Given::piped(path.to_owned(), io::stdin().lock(), &self.limits)
        };
        Ok(Source(given.map_err(Error::opening(path))?))
    }
}
