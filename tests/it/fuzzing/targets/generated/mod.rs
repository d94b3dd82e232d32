//! Turns choices into a well-formed service. Each node has bytes of its own, so a small change of them changes one node.

mod hot;
mod tosca;

use std::fmt;

use serde_json::{Map, Value, json};
use toscac::{Options, Outcome, Source};

use super::Choices;
use super::runs::options;

/// No service takes more bytes.
pub const LENGTH: usize = 640;
/// The bytes of one node, or of the inputs, the conditions or the outputs.
const PART: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Hot,
    Tosca1,
    Tosca2,
}

pub const LANGUAGES: [Language; 3] = [Language::Hot, Language::Tosca1, Language::Tosca2];

/// Files, of which the first is the entry, and a value for each of its inputs. The input `key` is a secret.
pub struct Service {
    files: Vec<(&'static str, String)>,
    pub inputs: Map<String, Value>,
}

impl Service {
    pub fn generate(language: Language, choices: Choices) -> Self {
        match language {
            Language::Hot => hot::service(choices),
            _ => tosca::service(choices, language == Language::Tosca2),
        }
    }

    fn new(files: [(&'static str, Value); 2], inputs: Value) -> Self {
        Self {
            files: files.map(|(name, it)| (name, it.to_string())).into(),
            inputs: inputs.as_object().unwrap().clone(),
        }
    }

    pub fn compile(&self, inputs: &Map<String, Value>) -> Outcome {
        let files = self.files.iter().map(|(name, text)| (name, text));
        toscac::compile(self.files[0].0, &binding(inputs).secret("key").files(files)).unwrap()
    }
}

/// As the target `compile` reads files.
impl fmt::Display for Service {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{}", self.files[0].1)?;
        self.files[1..].iter().try_for_each(|(name, text)| writeln!(formatter, "#file {name}\n{text}"))?;
        write!(formatter, "#file inputs.json\n{}", json!(self.inputs))
    }
}

pub fn binding(inputs: &Map<String, Value>) -> Options {
    options().reveal(true).inputs(Source::memory("inputs.json", json!(inputs).to_string()))
}
