//! A temporary folder in which the `toscac` command runs.

use std::fs;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Output};

use expect_test::Expect;
use serde_json::Value;
use tempfile::TempDir;

/// The smallest template that compiles.
pub const EMPTY: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
/// The same in HOT.
pub const HOT: &str = "heat_template_version: 2021-04-16\n";

/// A template that does nothing but import `reference`, in line 2 from column 12 on.
pub fn importing(reference: &str) -> String {
    format!("{EMPTY}imports: [ '{reference}' ]\n")
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        // Sets the default root, whatever lies above the temporary folder.
        fs::create_dir(sandbox.path(".git")).unwrap();
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    /// With the files of `examples/shop`.
    pub fn shop() -> Self {
        Self::with(&[
            ("shop.yaml", include_str!("../../examples/shop/shop.yaml")),
            ("server.yaml", include_str!("../../examples/shop/server.yaml")),
            ("busy.env.yaml", include_str!("../../examples/shop/busy.env.yaml")),
        ])
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `toscac` with `arguments`, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_toscac"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    pub fn run_with_input(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).and_then(|()| file.rewind()).unwrap();
        self.command(arguments).stdin(file).output().unwrap().into()
    }
}

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        Self {
            status: status.code(),
            stdout: String::from_utf8(stdout).unwrap(),
            stderr: String::from_utf8(stderr).unwrap(),
        }
    }
}

impl Ran {
    /// Asserts the exit status and all of standard error.
    #[track_caller]
    pub fn check(&self, status: i32, expected: Expect) -> &Self {
        expected.assert_eq(&self.stderr);
        assert_eq!(self.status, Some(status));
        self
    }

    /// Asserts success, with nothing reported.
    #[track_caller]
    pub fn clean(&self) -> &Self {
        assert_eq!((self.status, self.stderr.as_str()), (Some(0), ""));
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// The files that the IR on standard output records, without the embedded ones.
    #[track_caller]
    pub fn files(&self) -> Vec<String> {
        let files: Vec<String> = serde_json::from_value(self.json()["source"]["files"].take()).unwrap();
        files.into_iter().filter(|name| !name.starts_with('<')).collect()
    }
}
