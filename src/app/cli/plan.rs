//! `toscac plan`.

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::Status;
use super::flags::{Planning, SettingFlags};
use super::output::print;
use super::report::{ReportFlags, takes_colour};
use crate::api::{self, Effect};

const GATED: [Effect; 4] = [Effect::Create, Effect::Update, Effect::Replace, Effect::Delete];

/// Say what changing a deployment from one IR to another will do
///
/// The exit status is 1 if Heat would refuse the change, or if --fail-on names something that it does or may do.
#[derive(clap::Args)]
pub struct Args {
    /// The IR that is deployed; `-` is standard input
    old: PathBuf,
    /// The IR to change to
    new: PathBuf,
    /// Take ids, attributes and the members of groups from the deployment's journal
    #[arg(long, value_name = "FILE", conflicts_with = "state")]
    journal: Option<PathBuf>,
    /// Fail if the change does one of these to any node, or may do it
    #[arg(long, value_name = "ACTION,…", value_delimiter = ',', value_parser = actions())]
    fail_on: Vec<Effect>,
    /// How the plan and the diagnostics are written
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    flags: SettingFlags<Planning>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// With the values before and after, and in colour on a terminal
    #[default]
    Human,
    /// As `toscac schema plan` describes it
    Json,
}

/// A refusal fails in any case, so naming it changes nothing.
fn actions() -> impl TypedValueParser<Value = Effect> {
    let names = GATED.into_iter().chain([Effect::Refuse]).map(Effect::name);
    let named = |name: String| GATED.into_iter().find(|action| action.name() == name).unwrap_or(Effect::Refuse);
    PossibleValuesParser::new(names).map(named)
}

pub fn run(args: &Args) -> Status {
    let mut fails = false;
    let report = if args.format == Format::Json { ReportFlags::json() } else { ReportFlags::default() };
    let status = report.run(|reporter| {
        let (options, mut opener) = args.flags.options_of_last_run()?;
        let (old, new) = (opener.open(&args.old)?, opener.open(&args.new)?);
        // The process is about to end, which frees a large plan much faster than dropping it.
        let outcome = ManuallyDrop::new(match &args.journal {
            Some(journal) => api::plan_with_journal(old, new, opener.open(journal)?, &options)?,
            None => api::plan(old, new, &options)?,
        });
        reporter.report(outcome.diagnostics());
        let Some(plan) = outcome.plan() else { return Ok(()) };
        let named =
            Vec::from_iter(GATED.into_iter().filter(|it| args.fail_on.contains(it) && plan.has(*it)).map(Effect::name));
        fails = plan.has(Effect::Refuse) || !named.is_empty();
        print(|out| {
            match args.format {
                Format::Json => return plan.write_json(out),
                Format::Human if io::stdout().is_terminal() && takes_colour() => write!(out, "{plan:#}")?,
                Format::Human => write!(out, "{plan}")?,
            }
            if named.is_empty() { Ok(()) } else { writeln!(out, "This fails `--fail-on {}`.", named.join(",")) }
        })
    });
    if fails { status.max(Status::Rejected) } else { status }
}
