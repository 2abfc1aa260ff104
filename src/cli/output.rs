//! Where the answer goes: standard output, or a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::progress::ProgressLine;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::store::{Draft, declare_output, is_standard_output, place_of};

pub(super) struct Output {
    writer: BufWriter<Box<dyn Write>>,
    /// For messages.
    name: String,
    pending: Option<Pending>,
    /// The progress line, if the answer shares a terminal with it.
    terminal: Option<ProgressLine>,
    has_text: bool,
    is_closed: bool,
}

/// A file that is being written, and has yet to take its place.
struct Pending {
    draft: Draft,
    path: PathBuf,
    purpose: &'static str,
    budget: Budget,
}

impl Output {
    const BUFFER: usize = 1 << 16;

    /// The output of a command. If it is a file, an incomplete answer has a place beside it.
    pub fn of_answer(
        path: Option<&Path>,
        budget: &Budget,
        progress: &ProgressLine,
    ) -> Result<Self> {
        let output = Self::open(path, "the answer", budget, progress)?;
        if let Some(Pending { path, .. }) = &output.pending {
            declare_output(Some(&partial(path)), INCOMPLETE, budget)?;
        }
        Ok(output)
    }

    /// Refuses a file that the run of `budget` reads, or writes for another `purpose`.
    pub fn open(
        path: Option<&Path>,
        purpose: &'static str,
        budget: &Budget,
        progress: &ProgressLine,
    ) -> Result<Self> {
        // Replacing the file behind `/dev/stdout` would lose what `>>` was to add to.
        let Some(path) = path.filter(|path| *path != Path::new("-") && !is_standard_output(path))
        else {
            declare_output(None, purpose, budget)?;
            let terminal = io::stdout().is_terminal().then(|| progress.clone());
            return Ok(Self { terminal, ..Self::to(io::stdout(), purpose.to_owned()) });
        };
        declare_output(Some(path), purpose, budget)?;
        let name = format!("`{}`", path.display());
        let failed = |error| cannot_write(&name, &error);
        // A device or a pipe cannot be replaced.
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Ok(Self::to(File::create(path).map_err(failed)?, name));
        }
        let place = place_of(path);
        Draft::remove_abandoned(&place);
        let draft = Draft::beside(&place).map_err(failed)?;
        let file = draft.file.try_clone().map_err(failed)?;
        let pending = Pending { draft, path: path.to_owned(), purpose, budget: budget.clone() };
        Ok(Self { pending: Some(pending), ..Self::to(file, name) })
    }

    pub fn to(writer: impl Write + 'static, name: String) -> Self {
        let writer = BufWriter::with_capacity(Self::BUFFER, Box::new(writer) as Box<dyn Write>);
        Self { writer, name, pending: None, terminal: None, has_text: false, is_closed: false }
    }

    pub fn has_text(&self) -> bool {
        self.has_text
    }

    /// Whether the reader has gone away, as `head` does. That is no error.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Puts the file in its place.
    pub fn commit(&mut self) -> Result<()> {
        // Taken first, so that a failed write leaves nothing behind.
        let pending = self.pending.take();
        self.flush()?;
        let Some(Pending { draft, path, purpose, budget }) = pending else { return Ok(()) };
        // A batch goes on past a line that was refused for reading this file.
        declare_output(Some(&path), purpose, &budget)?;
        draft.commit(&place_of(&path)).map_err(|error| cannot_write(&self.name, &error))
    }

    /// Puts the file beside its place, under a name that says it is not whole, and gives that.
    pub fn commit_as_partial(&mut self) -> Result<Option<PathBuf>> {
        let path = self.pending.as_mut().map(|pending| {
            (pending.path, pending.purpose) = (partial(&pending.path), INCOMPLETE);
            pending.path.clone()
        });
        self.commit().map(|()| path)
    }

    /// Leaves the file's place as it was.
    pub fn abandon(&mut self) -> Result<()> {
        if self.pending.take().is_some() { Ok(()) } else { self.commit() }
    }

    fn checked<T>(&mut self, result: io::Result<T>) -> io::Result<T> {
        result.map_err(|error| {
            self.is_closed |= error.kind() == io::ErrorKind::BrokenPipe;
            io::Error::other(cannot_write(&self.name, &error))
        })
    }
}

const INCOMPLETE: &str = "an incomplete answer";

fn partial(path: &Path) -> PathBuf {
    path.with_added_extension("partial")
}

/// Makes a write past the file-size limit fail like any other. By default it kills the process.
#[allow(unsafe_code)]
pub(super) fn survive_file_size_limit() {
    // SAFETY: ignoring a signal installs no handler, so no code of ours runs on it.
    #[cfg(unix)]
    let _ = unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

fn cannot_write(name: &str, cause: &io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound => {
            Error::input(format!("cannot write {name}: its folder does not exist"))
        }
        _ => Error::input(format!("cannot write {name}: {cause}")),
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.has_text |= !bytes.is_empty();
        let mut written = self.writer.write_all(bytes);
        if let Some(progress) = &self.terminal {
            progress.clear();
            if bytes.contains(&b'\n') {
                written = written.and_then(|()| self.writer.flush());
            }
        }
        self.checked(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = self.writer.flush();
        self.checked(flushed)
    }
}
