//! Makes flags of the library's settings, and options of those flags.

use std::marker::PhantomData;
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueHint, value_parser};

use super::access::Audience;
use super::failure::Failure;
use super::opener::Opener;
use crate::api::Options;
use crate::api::settings::{Flag, Form, SETTINGS, Setting, Topic};

/// What a kind of command takes.
pub trait Topics {
    /// Each with its heading in `--help`.
    const ALL: &[(Topic, Option<&str>)];
}

/// The commands that compile an entry.
pub struct Compiling;
pub struct Resolving;
pub struct Deploying;
pub struct Planning;
/// The commands that read an IR as it is.
pub struct Reading;

const INPUTS: (Topic, Option<&str>) = (Topic::Inputs, Some("Inputs"));
const CHECKS: (Topic, Option<&str>) = (Topic::Checks, Some("Checks"));
const LIMITS: (Topic, Option<&str>) = (Topic::Limits, Some("Checks"));

impl Topics for Compiling {
    const ALL: &[(Topic, Option<&str>)] = &[INPUTS, CHECKS, LIMITS, (Topic::Sources, Some("Sources"))];
}

impl Topics for Resolving {
    const ALL: &[(Topic, Option<&str>)] = &[INPUTS, CHECKS, LIMITS, (Topic::Facts, None)];
}

impl Topics for Deploying {
    const ALL: &[(Topic, Option<&str>)] = &[INPUTS, LIMITS];
}

impl Topics for Planning {
    const ALL: &[(Topic, Option<&str>)] = &[(Topic::Facts, None), (Topic::Limits, None)];
}

impl Topics for Reading {
    const ALL: &[(Topic, Option<&str>)] = &[(Topic::Limits, None)];
}

/// The flags for the settings of some topics.
pub struct SettingFlags<T> {
    matches: ArgMatches,
    topics: PhantomData<T>,
}

impl<T: Topics> SettingFlags<T> {
    /// What the flags say, and what has opened their files.
    pub fn options(&self) -> Result<(Options, Opener), Failure> {
        let (limits, others): (Vec<_>, Vec<_>) =
            settings_of(T::ALL).partition(|(it, _)| it.flag.topic == Topic::Limits);
        let mut options = Options::new();
        let mut opener = Opener::default();
        // The limits come first, as they bound what is read from a pipe.
        for stage in [limits, others] {
            opener.limits = options.limits()?;
            for (setting, _) in stage {
                apply(setting, &self.matches, &mut options, &mut opener)?;
            }
        }
        // A wrong name is told at once, and not for each entry.
        options.policy()?;
        options.chosen_dialect()?;
        Ok((options, opener))
    }

    /// For a command that makes its runs at once, and ends.
    pub fn options_of_last_run(&self) -> Result<(Options, Opener), Failure> {
        let (mut options, opener) = self.options()?;
        options.is_last_run = true;
        Ok((options, opener))
    }

    /// Who may read the IR.
    pub fn audience(&self) -> Audience {
        if self.matches.get_flag("reveal") { Audience::Owner } else { Audience::AsBefore }
    }
}

impl<T: Topics> Args for SettingFlags<T> {
    fn augment_args(command: Command) -> Command {
        settings_of(T::ALL).fold(command, |command, (setting, heading)| {
            command.args([flag(setting)].into_iter().chain(undoing_flag(setting)).map(|it| it.help_heading(heading)))
        })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<T> FromArgMatches for SettingFlags<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self { matches: matches.clone(), topics: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}

fn settings_of(
    topics: &[(Topic, Option<&'static str>)],
) -> impl Iterator<Item = (&'static Setting, Option<&'static str>)> {
    SETTINGS.iter().filter_map(|setting| {
        let (_, heading) = topics.iter().find(|(topic, _)| *topic == setting.flag.topic)?;
        Some((setting, *heading))
    })
}

fn flag(setting: &Setting) -> Arg {
    let Flag { long, short, value_name, help, .. } = setting.flag;
    let flag = Arg::new(long).long(long).short(short).help(help);
    let action = if setting.is_repeatable { ArgAction::Append } else { ArgAction::Set };
    let with_value = |flag: Arg| flag.value_name(value_name).action(action);
    match setting.form {
        Form::Switch(_) => flag.action(ArgAction::SetTrue),
        Form::File(_) => with_value(flag).value_parser(value_parser!(PathBuf)),
        Form::Folder(_) => with_value(flag).value_parser(value_parser!(PathBuf)).value_hint(ValueHint::DirPath),
        _ => with_value(flag),
    }
}

/// `--no-…`, for a switch that `toscac.toml` can turn on.
fn undoing_name(setting: &Setting) -> Option<String> {
    (matches!(setting.form, Form::Switch(_)) && setting.key.is_some()).then(|| format!("no-{}", setting.flag.long))
}

fn undoing_flag(setting: &Setting) -> Option<Arg> {
    // clap takes only names that last as long as the process.
    let (name, undone) = (&*undoing_name(setting)?.leak(), setting.flag.long);
    let flag = Arg::new(name).long(name).help(format!("Undo --{undone}, or that key of toscac.toml"));
    Some(flag.action(ArgAction::SetTrue).overrides_with(undone).hide_short_help(true))
}

fn apply(setting: &Setting, matches: &ArgMatches, options: &mut Options, opener: &mut Opener) -> Result<(), Failure> {
    let flag = &setting.flag;
    let texts = || matches.get_many::<String>(flag.long).into_iter().flatten();
    let paths = || matches.get_many::<PathBuf>(flag.long).into_iter().flatten();
    let pairs = || texts().map(|text| pair(text, flag)).collect::<Result<Vec<_>, _>>();
    match setting.form {
        Form::Switch(put) if matches.get_flag(flag.long) => put(options, true),
        Form::Switch(put) if undoing_name(setting).is_some_and(|name| matches.get_flag(&name)) => put(options, false),
        // `toscac.toml` decides.
        Form::Switch(_) => {}
        Form::Text(put) | Form::Code(put) | Form::Dialect(put) => texts().for_each(|text| put(options, text.clone())),
        Form::File(put) => {
            for path in paths() {
                put(options, opener.open(path)?);
            }
        }
        Form::Folder(put) => paths().for_each(|path| put(options, path.clone())),
        Form::Input(put) => pairs()?.into_iter().for_each(|(name, value)| put(options, (name.into(), value.into()))),
        Form::Limit(put) => {
            for (name, value) in pairs()? {
                let no_number = |_| Failure::Usage(format!("the limit `{name}` takes a whole number, not `{value}`"));
                put(options, (name.into(), value.parse().map_err(no_number)?));
            }
        }
        Form::NameAndFolder(put) => pairs()?.into_iter().for_each(|(name, it)| put(options, (name.into(), it.into()))),
        Form::NameAndMaybeFile(put) => {
            for text in texts() {
                match text.split_once('=') {
                    Some((name, file)) => put(options, (name.into(), Some(opener.open(file.as_ref())?))),
                    None => put(options, (text.clone(), None)),
                }
            }
        }
    }
    Ok(())
}

/// The complaint does not repeat `text`, which may be a secret.
fn pair<'t>(text: &'t str, Flag { long, value_name, .. }: &Flag) -> Result<(&'t str, &'t str), Failure> {
    let parts = text.split_once('=').filter(|(name, _)| !name.is_empty());
    let complaint = || format!("an `=` or the name before it is missing: write `--{long} {value_name}`");
    parts.ok_or_else(|| Failure::Usage(complaint()))
}
