//! The groups of flags that commands share, and the library's options that they stand for.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::access::Audience;
use super::failure::Failure;
use super::opener::Opener;
use super::setup::{ProjectFlags, Setup};
use crate::api::Options;

/// The flags of every command that compiles an entry.
#[derive(Args)]
pub struct CompileFlags {
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    sources: SourceFlags,
    #[command(flatten)]
    project: ProjectFlags,
}

/// The flags that `resolve` takes too.
#[derive(Args)]
pub struct RunFlags {
    #[command(flatten)]
    inputs: InputFlags,
    #[command(flatten)]
    checks: CheckFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Inputs")]
struct InputFlags {
    /// Bind an input (HOT: a parameter); its declared type decides how VALUE is read
    #[arg(long, value_name = "NAME=VALUE")]
    input: Vec<String>,
    /// Bind the inputs in a YAML or JSON map
    #[arg(long, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Merge a Heat environment over the earlier ones
    #[arg(short, long, value_name = "FILE")]
    environment: Vec<PathBuf>,
    /// Bind each top-level input that is still open to its default
    #[arg(long)]
    defaults: bool,
    /// Undo --defaults, or that key of toscac.toml
    #[arg(long, overrides_with = "defaults", hide_short_help = true)]
    no_defaults: bool,
    /// Fail while a required input is open
    #[arg(long)]
    complete: bool,
    /// Undo --complete, or that key of toscac.toml
    #[arg(long, overrides_with = "complete", hide_short_help = true)]
    no_complete: bool,
    /// Treat an input as a secret, as HOT does a hidden parameter
    #[arg(long, value_name = "NAME")]
    secret: Vec<String>,
    /// Let secrets be bound and written to the IR
    #[arg(long)]
    reveal: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Sources")]
struct SourceFlags {
    /// Search DIR for profiles, imports and nested templates
    #[arg(short = 'I', long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    include: Vec<PathBuf>,
    /// Let templates read only in DIR [default: the git work tree, the current folder or the entry's]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    root: Option<PathBuf>,
    /// Read URLs that start with PREFIX from DIR
    #[arg(long, value_name = "PREFIX=DIR")]
    map_url: Vec<String>,
    /// Download the URLs that no --map-url covers
    #[arg(long)]
    allow_network: bool,
    /// Substitute a service for NODE, from FILE if it is given
    #[arg(long, value_name = "NODE[=FILE]")]
    substitute: Vec<String>,
    /// Add a cloud's own Heat resource types
    #[arg(long, value_name = "FILE")]
    resource_types: Vec<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Checks")]
struct CheckFlags {
    /// Refuse what the specification forbids but tools in the field accept
    #[arg(long)]
    strict: bool,
    /// Undo --strict, or that key of toscac.toml
    #[arg(long, overrides_with = "strict", hide_short_help = true)]
    no_strict: bool,
    /// Silence a warning, or the error digest-mismatch
    #[arg(long, value_name = "CODE")]
    allow: Vec<String>,
    /// Make a warning an error
    #[arg(long, value_name = "CODE")]
    deny: Vec<String>,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Args)]
pub struct LimitFlags {
    /// Change a bound on what a run may spend
    #[arg(long, value_name = "NAME=N")]
    limit: Vec<String>,
}

impl CompileFlags {
    pub fn audience(&self) -> Audience {
        self.run.audience()
    }

    /// The project's file, if a flag names it.
    pub fn config(&self) -> Option<&PathBuf> {
        self.project.config.as_ref()
    }

    pub fn setup(&self) -> Result<Setup, Failure> {
        let (options, mut opener) = self.run.options()?;
        Setup::new(&self.project, self.sources.apply(options, &mut opener)?, opener)
    }

    pub fn setup_for_snapshots(&self) -> Result<Setup, Failure> {
        if self.run.inputs.reveal {
            return Err(Failure::Usage("snapshots hold no secrets, so `corpus` does not take `--reveal`".to_owned()));
        }
        self.setup()
    }
}

impl RunFlags {
    /// Who may read the IR.
    pub fn audience(&self) -> Audience {
        if self.inputs.reveal { Audience::Owner } else { Audience::AsBefore }
    }

    pub fn options(&self) -> Result<(Options, Opener), Failure> {
        let options = self.checks.apply(Options::new())?;
        let mut opener = Opener::new(&options)?;
        Ok((self.inputs.apply(options, &mut opener)?, opener))
    }
}

impl InputFlags {
    fn apply(&self, mut options: Options, opener: &mut Opener) -> Result<Options, Failure> {
        for text in &self.input {
            let (name, value) = pair(text, "--input NAME=VALUE")?;
            options = options.input(name, value);
        }
        options = opener.add_each(options, &self.inputs, Options::inputs)?;
        options = opener.add_each(options, &self.environment, Options::environment)?;
        options = self.secret.iter().fold(options, Options::secret);
        options = switch(self.defaults, self.no_defaults).fold(options, Options::defaults);
        options = switch(self.complete, self.no_complete).fold(options, Options::complete);
        Ok(options.reveal(self.reveal))
    }
}

impl SourceFlags {
    fn apply(&self, mut options: Options, opener: &mut Opener) -> Result<Options, Failure> {
        options = self.include.iter().fold(options, Options::include);
        options = self.root.iter().fold(options, Options::root);
        for text in &self.map_url {
            let (prefix, folder) = pair(text, "--map-url PREFIX=DIR")?;
            options = options.map_url(prefix, folder);
        }
        for text in &self.substitute {
            options = match text.split_once('=') {
                Some((node, file)) => options.substitute_with(node, opener.open(file.as_ref())?),
                None => options.substitute(text),
            };
        }
        options = opener.add_each(options, &self.resource_types, Options::resource_types)?;
        Ok(options.allow_network(self.allow_network))
    }
}

impl CheckFlags {
    fn apply(&self, mut options: Options) -> Result<Options, Failure> {
        options = self.allow.iter().fold(options, Options::allow);
        options = self.deny.iter().fold(options, Options::deny);
        options = self.limits.apply(options)?;
        // A wrong code is told at once, and not for each entry.
        options.policy()?;
        Ok(switch(self.strict, self.no_strict).fold(options, Options::strict))
    }
}

impl LimitFlags {
    /// For a command that takes no other flags, reads an IR or two, and ends.
    pub fn options(&self) -> Result<(Options, Opener), Failure> {
        let mut options = self.apply(Options::new())?;
        options.is_last_run = true;
        let opener = Opener::new(&options)?;
        Ok((options, opener))
    }

    fn apply(&self, mut options: Options) -> Result<Options, Failure> {
        for text in &self.limit {
            let (name, value) = pair(text, "--limit NAME=N")?;
            let not_a_number = |_| Failure::Usage(format!("the limit `{name}` takes a whole number, not `{value}`"));
            options = options.limit(name, value.parse().map_err(not_a_number)?);
        }
        Ok(options)
    }
}

/// What `--x` and `--no-x` say. If neither is given, `toscac.toml` decides.
fn switch(on: bool, off: bool) -> impl Iterator<Item = bool> {
    (on || off).then_some(on).into_iter()
}

/// The complaint does not repeat `text`, which may be a secret.
fn pair<'t>(text: &'t str, form: &str) -> Result<(&'t str, &'t str), Failure> {
    let parts = text.split_once('=').filter(|(name, _)| !name.is_empty());
    parts.ok_or_else(|| Failure::Usage(format!("an `=` or the name before it is missing: write `{form}`")))
}
