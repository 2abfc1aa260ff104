//! Keeps a run from writing over a file that it reads, or from writing one file twice.
//!
//! Files are compared by device and inode, so links and other spellings make no difference. Readers
//! and writers declare their files to the run's [`Budget`], in any order.

use std::fs;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::base::budget::Budget;
use crate::base::error::{Error, Result};

/// Declares that the run reads `path`, or with `None` standard input. Fails if it also writes it.
pub(crate) fn declare_input(path: Option<&Path>, budget: &Budget) -> Result<()> {
    let mut files = budget.files();
    files.inputs.insert(path.map(Path::to_owned));
    let input = path.map_or(Name::Stdin, Name::Path);
    match outputs(&files.outputs, budget).find(|&(output, _)| output.is(input)) {
        Some((output, purpose)) => Err(overwrites_input(output, purpose, input)),
        None => Ok(()),
    }
}

/// Declares that the run writes `path`, or with `None` standard output, for a `purpose` such as
/// "the proof". Fails if it also reads that file, or writes it for another purpose.
pub(crate) fn declare_output(
    path: Option<&Path>,
    purpose: &'static str,
    budget: &Budget,
) -> Result<()> {
    let mut files = budget.files();
    let output = path.map_or(Name::Stdout, Name::Path);
    let mut inputs = files.inputs.iter().map(|it| it.as_deref().map_or(Name::Stdin, Name::Path));
    if let Some(input) = inputs.find(|&input| input.is(output)) {
        return Err(overwrites_input(output, purpose, input));
    }
    let clash = outputs(&files.outputs, budget).find(|&(it, its)| its != purpose && it.is(output));
    if let Some((other, its)) = clash {
        let name = if path.is_some() { output } else { other };
        return Err(Error::input(format!("{name} is named for both {its} and {purpose}"))
            .help("give each a file of its own"));
    }
    files.outputs.insert((path.map(Path::to_owned), purpose));
    Ok(())
}

/// Whether standard output has been sent to the file at `path`.
pub(crate) fn is_standard_output(path: &Path) -> bool {
    Name::Path(path).is(Name::Stdout)
}

/// Where a file written to `path` belongs: at the end of its links, even if nothing is there yet.
pub(crate) fn place_of(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
    let chain = std::iter::successors(std::path::absolute(path).ok(), follow);
    let end = chain.take(MOST_LINKS).last().unwrap_or_else(|| path.to_owned());
    let in_real_folder = || Some(end.parent()?.canonicalize().ok()?.join(end.file_name()?));
    in_real_folder().unwrap_or(end)
}

fn outputs<'a>(
    declared: impl IntoIterator<Item = &'a (Option<PathBuf>, &'static str)>,
    budget: &'a Budget,
) -> impl Iterator<Item = (Name<'a>, &'static str)> {
    let named = |(path, purpose): &'a (Option<PathBuf>, _)| {
        (path.as_deref().map_or(Name::Stdout, Name::Path), *purpose)
    };
    let checkpoint = budget.checkpoint().map(|path| (Name::Path(path), "the checkpoint"));
    checkpoint.into_iter().chain(declared.into_iter().map(named))
}

fn overwrites_input(output: Name, purpose: &str, input: Name) -> Error {
    let error = Error::input(format!("{purpose} would overwrite {input}, which this run reads"))
        .help(format!("name another file for {purpose}"));
    if output == input { error } else { error.note(format!("{output} is the same file")) }
}

#[derive(Clone, Copy, PartialEq)]
enum Name<'a> {
    Path(&'a Path),
    Stdin,
    Stdout,
}

impl Name<'_> {
    /// Whether both are one ordinary file, or will be. Any number may share a device or a pipe.
    fn is(self, other: Self) -> bool {
        match (self.handle(), other.handle(), self, other) {
            (Some(first), Some(second), ..) => first == second,
            (.., Self::Path(first), Self::Path(second)) => {
                fs::metadata(first).ok().is_none_or(|about| about.is_file())
                    && place_of(first) == place_of(second)
            }
            _ => false,
        }
    }

    fn handle(self) -> Option<Handle> {
        let handle = match self {
            // Opening a pipe could wait for ever.
            Self::Path(path) if !path.is_file() => return None,
            Self::Path(path) => Handle::from_path(path),
            Self::Stdin => Handle::stdin(),
            Self::Stdout => Handle::stdout(),
        };
        handle.ok().filter(|it| it.as_file().metadata().is_ok_and(|about| about.is_file()))
    }
}

impl std::fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Path(path) => write!(f, "`{}`", path.display()),
            Self::Stdin => f.write_str("the file on standard input"),
            Self::Stdout => f.write_str("the file on standard output"),
        }
    }
}
