//! `toscac explain`.

use std::io::{self, Write};

use super::report::ReportFlags;
use super::{Status, output};
use crate::api::Error;
use crate::base::diag::Code;
use crate::base::sort;

/// Tell what a diagnostic's code means, with a wrong and a right example
#[derive(clap::Args)]
pub struct Args {
    /// Such as `unknown-input`. Without it, all codes are listed
    code: Option<String>,
}

pub fn run(args: &Args) -> Status {
    ReportFlags::default().run(|_| match args.code.as_deref().map(Error::code_named).transpose()? {
        Some(code) => output::print(|out| explain(code, out)),
        None => output::print(list),
    })
}

fn list(out: &mut dyn Write) -> io::Result<()> {
    let mut codes = Code::ALL.to_vec();
    sort::by_key(&mut codes, |code| code.name());
    let width = codes.iter().map(|code| code.name().len()).max().unwrap_or_default();
    codes.iter().try_for_each(|code| writeln!(out, "{:width$}  {}", code.name(), code.summary()))
}

fn explain(code: Code, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", code.explanation())?;
    for (heading, lines) in ["Wrong", "Right"].into_iter().zip(code.examples().into_iter().flatten()) {
        writeln!(out, "\n{heading}:\n")?;
        lines.iter().try_for_each(|line| writeln!(out, "{}", format!("    {line}").trim_end()))?;
    }
    Ok(())
}
