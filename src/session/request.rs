//! What the user asks of a run, beside its entry. Files are named by locations, so nothing here knows of a disk.

use crate::base::source::Location;
use crate::base::value::Text;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// `--inputs`, in order. `inputs` wins over them.
    pub input_files: Vec<Location>,
    /// `--input NAME=VALUE`.
    pub inputs: Vec<(Text, Text)>,
    /// `-e`, in order.
    pub environments: Vec<Location>,
    pub defaults: bool,
    pub reveal: bool,
    /// `--secret NAME`.
    pub secrets: Vec<Text>,
    /// `--substitute NODE[=FILE]`.
    pub substitutes: Vec<(Text, Option<Location>)>,
    /// A CSAR's `Other-Definitions`: services that are candidates for substitution though nothing imports them.
    pub other_definitions: Vec<Location>,
    /// `--dialect`.
    pub dialect: Option<&'static str>,
    /// `--import`: files and folders.
    pub imports: Vec<Location>,
    pub resource_types: Vec<Location>,
    /// `--state`, merged in order.
    pub state: Vec<Location>,
    /// Whether a flag makes errors of warnings.
    pub is_strict: bool,
    /// Whether an open required input is an error.
    pub complete: bool,
    /// The workflow that is about to run, whose inputs come before the service's.
    pub workflow: Option<Text>,
}

impl Request {
    /// Whether an input is a secret, by its own declaration or by `--secret`.
    pub fn is_secret(&self, input: &Text, is_hidden: bool) -> bool {
        is_hidden || self.secrets.contains(input)
    }
}
