//! Every setting. A new one is a declaration here, its use, and a keyword in the Python package.

use std::path::PathBuf;

use super::Topic::{Checks, Facts, Inputs, Limits, Sources};
use super::merge::{self, Holder};
use super::{Form, Setting, settings};
use crate::api::{Options, Source};

settings! {
    inputs: Vec<(String, String)> {
        flag: Inputs.flag(
            "input",
            "NAME=VALUE",
            "Bind an input (HOT: a parameter); its declared type decides how VALUE is read",
        ),
        key: Some("inputs"),
        form: Input,
        merge: append,
        /// Binds an input, whose declared type decides how `value` is read (`--input`).
        fn input(name: impl Into<String>, value: impl Into<String>) => (name.into(), value.into());
    }

    input_files: Vec<Source> {
        flag: Inputs.flag("inputs", "FILE", "Bind the inputs in a YAML or JSON map"),
        key: Some("input-files"),
        form: File,
        merge: append,
        /// Binds the inputs in a YAML or JSON map (`--inputs`). [`input`](Self::input) wins over it.
        fn inputs(file: impl Into<Source>) => file.into();
    }

    environments: Vec<Source> {
        flag: Inputs.flag("environment", "FILE", "Merge a Heat environment over the earlier ones").short('e'),
        key: Some("environments"),
        form: File,
        merge: append,
        /// Merges a Heat environment over the earlier ones (`-e`).
        fn environment(file: impl Into<Source>) => file.into();
    }

    defaults: Option<bool> {
        flag: Inputs.switch("defaults", "Bind each top-level input that is still open to its default"),
        key: Some("defaults"),
        form: Switch,
        merge: replace,
        /// Binds each top-level input that is still open to its default (`--defaults`).
        fn defaults(defaults: bool) => defaults;
    }

    complete: Option<bool> {
        flag: Inputs.switch("complete", "Fail while a required input is open"),
        key: Some("complete"),
        form: Switch,
        merge: replace,
        /// Makes it an error that a required input stays open (`--complete`).
        fn complete(complete: bool) => complete;
    }

    secrets: Vec<String> {
        flag: Inputs.flag("secret", "NAME", "Treat an input as a secret, as HOT does a hidden parameter"),
        key: Some("secrets"),
        form: Text,
        merge: append,
        /// Treats the input `name` as a secret, as HOT does a `hidden` parameter (`--secret`).
        fn secret(name: impl Into<String>) => name.into();
    }

    reveal: Option<bool> {
        flag: Inputs.switch("reveal", "Let secrets be bound and written to the IR"),
        key: None,
        form: Switch,
        merge: replace,
        /// Lets secrets be bound and written to the IR (`--reveal`).
        fn reveal(reveal: bool) => reveal;
    }

    strict: Option<bool> {
        flag: Checks.switch("strict", "Refuse what the specification forbids but tools in the field accept"),
        key: Some("strict"),
        form: Switch,
        merge: replace,
        /// Refuses what the specification forbids but tools in the field accept (`--strict`).
        fn strict(strict: bool) => strict;
    }

    allowed: Vec<String> {
        flag: Checks.flag("allow", "CODE", "Silence a warning, or an error that can be lowered"),
        key: Some("allow"),
        form: Code,
        merge: append unless warned,
        /// Silences the warnings that have this [code](crate::Diagnostic::code), and the errors that can be lowered
        /// (`--allow`).
        fn allow(code: impl Into<String>) => code.into();
    }

    warned: Vec<String> {
        flag: Checks.flag("warn", "CODE", "Turn on a warning that is off by default, or `all`; or lower an error to one"),
        key: Some("warn"),
        form: Code,
        merge: append,
        /// Makes a warning of this [code](crate::Diagnostic::code): one that is off by default, or an error that can be
        /// lowered. `all` turns on every warning that is off (`--warn`).
        fn warn(code: impl Into<String>) => code.into();
    }

    denied: Vec<String> {
        flag: Checks.flag("deny", "CODE", "Make a warning an error; `all` fails on any warning"),
        key: Some("deny"),
        form: Code,
        merge: append unless allowed | warned,
        /// Makes errors of the warnings that have this [code](crate::Diagnostic::code), or of `all` (`--deny`).
        fn deny(code: impl Into<String>) => code.into();
    }

    limits: Vec<(String, u64)> {
        flag: Limits.flag("limit", "NAME=N", "Change a bound on what a run may spend"),
        key: Some("limits"),
        form: Limit,
        merge: append,
        /// Sets one of the bounds on what a run may spend, by the name that its diagnostic gives (`--limit`).
        fn limit(name: impl Into<String>, value: u64) => (name.into(), value);
    }

    dialect: Option<String> {
        flag: Sources.flag(
            "dialect",
            "NAME",
            "Read TOSCA as an orchestrator does: tosca-parser, im, alien4cloud, onap, or standard",
        ),
        key: Some("dialect"),
        form: Dialect,
        merge: replace,
        /// Reads TOSCA as the orchestrator `name` does (`--dialect`).
        fn dialect(name: impl Into<String>) => name.into();
    }

    imports: Vec<Source> {
        flag: Sources.flag("import", "PATH", "Put the TOSCA types of a file, or of a folder's files, in scope everywhere"),
        key: Some("import"),
        form: File,
        merge: append,
        /// Puts the TOSCA types of a file, or of the files in a folder, in scope everywhere (`--import`).
        fn import(path: impl Into<Source>) => path.into();
    }

    include_folders: Vec<PathBuf> {
        flag: Sources.flag("include", "DIR", "Search DIR, or a CSAR, for profiles, imports and nested templates").short('I'),
        key: Some("include"),
        form: Folder,
        merge: prepend,
        /// Searches `folder`, or a CSAR, for profiles, and for files that do not lie beside the one that names them (`-I`).
        fn include(folder: impl Into<PathBuf>) => folder.into();
    }

    root: Option<PathBuf> {
        flag: Sources.flag(
            "root",
            "DIR",
            "Let templates read only in DIR [default: the git work tree, the current folder or the entry's]",
        ),
        key: Some("root"),
        form: Folder,
        merge: replace,
        /// Sets the folder outside which templates may read nothing (`--root`).
        fn root(folder: impl Into<PathBuf>) => folder.into();
    }

    url_folders: Vec<(String, PathBuf)> {
        flag: Sources.flag("map-url", "PREFIX=DIR", "Read URLs that start with PREFIX from DIR"),
        key: Some("map-url"),
        form: NameAndFolder,
        merge: by_name,
        /// Reads URLs that start with `prefix` from `folder` (`--map-url`).
        fn map_url(prefix: impl Into<String>, folder: impl Into<PathBuf>) => (prefix.into(), folder.into());
    }

    allow_network: Option<bool> {
        flag: Sources.switch("allow-network", "Download the URLs that no --map-url covers"),
        key: None,
        form: Switch,
        merge: replace,
        /// Downloads what no [`map_url`](Self::map_url) covers (`--allow-network`). It needs the feature `network`.
        fn allow_network(allow_network: bool) => allow_network;
    }

    substitutes: Vec<(String, Option<Source>)> {
        flag: Sources.flag("substitute", "NODE[=FILE]", "Substitute a service for NODE, from FILE if it is given"),
        key: Some("substitute"),
        form: NameAndMaybeFile,
        merge: by_name,
        /// Treats `node` as having the `substitute` directive (`--substitute NODE`).
        fn substitute(node: impl Into<String>) => (node.into(), None);
        /// Substitutes the service in `file` for `node` (`--substitute NODE=FILE`).
        fn substitute_with(node: impl Into<String>, file: impl Into<Source>) => (node.into(), Some(file.into()));
    }

    resource_types: Vec<Source> {
        flag: Sources.flag("resource-types", "FILE", "Add a cloud's own Heat resource types"),
        key: Some("resource-types"),
        form: File,
        merge: append,
        /// Adds a cloud's own Heat resource types (`--resource-types`).
        fn resource_types(file: impl Into<Source>) => file.into();
    }

    state: Vec<Source> {
        flag: Facts.flag("state", "FILE", "Take run-time facts from a JSON or YAML file: ids and attributes, by node"),
        key: None,
        form: File,
        merge: append,
        /// Gives [`resolve`](crate::resolve) run-time facts, merged over the earlier ones (`--state`).
        fn state(file: impl Into<Source>) => file.into();
    }
}
