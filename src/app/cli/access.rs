//! Who may read a file that is written. Only Unix has the modes for this.

use std::fs::{File, Metadata};
use std::io;
#[cfg(unix)]
use std::os::fd::AsFd;
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::Path;

use crate::ir::Program;

/// From the widest to the narrowest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    /// Those who could read the earlier file, or else those whom the umask lets.
    AsBefore,
    Owner,
}

impl Audience {
    /// For all that shows the values of `program`.
    pub fn of(program: &Program) -> Self {
        if program.sensitive.is_empty() { Self::AsBefore } else { Self::Owner }
    }
}

/// A file that did not exist.
#[cfg_attr(not(unix), expect(unused_variables))]
pub fn create(path: &Path, audience: Audience) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    if audience == Audience::Owner {
        options.mode(0o600);
    }
    options.write(true).create_new(true).open(path)
}

/// For what is open already, as after `> FILE` in a shell. A pipe or a device stays as it is.
#[cfg(unix)]
pub fn narrow(stream: impl AsFd, audience: Audience) -> io::Result<()> {
    if audience == Audience::AsBefore {
        return Ok(());
    }
    let file = File::from(stream.as_fd().try_clone_to_owned()?);
    let found = file.metadata()?;
    let mode = found.permissions().mode();
    if found.is_file() && mode & 0o077 != 0 {
        file.set_permissions(PermissionsExt::from_mode(mode & 0o700))
    } else {
        Ok(())
    }
}

#[cfg(not(unix))]
pub fn narrow<S>(_: S, _: Audience) -> io::Result<()> {
    Ok(())
}

/// Gives `draft` the owner and the group of the file that it replaces, as far as this user may give them.
#[cfg(unix)]
pub fn hand_over(draft: &File, earlier: &Metadata) {
    for (owner, group) in [(None, Some(earlier.gid())), (Some(earlier.uid()), None)] {
        let _ = fchown(draft, owner, group);
    }
}

#[cfg(not(unix))]
pub fn hand_over(_: &File, _: &Metadata) {}
