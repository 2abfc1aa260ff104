//! Where the answer goes: to the front end, or to a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::base::store::{Draft, declare_output, is_standard_output, place_of};
use crate::base::{Budget, Error, Result};

pub(crate) struct Output<'a> {
    writer: BufWriter<Box<dyn Write + 'a>>,
    /// For messages.
    name: String,
    pending: Option<Pending>,
    is_terminal: bool,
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

impl<'a> Output<'a> {
    const BUFFER: usize = 1 << 16;

    /// The output of a command: `path`, with a place beside it for an incomplete answer, or `usual`.
    pub fn of_answer(
        path: Option<&Path>,
        usual: &'a mut dyn Write,
        is_standard_output: bool,
        budget: &Budget,
    ) -> Result<Self> {
        const PURPOSE: &str = "the answer";
        let Some(path) = path.filter(|path| !means_standard_output(path)) else {
            if is_standard_output {
                declare_output(None, PURPOSE, budget)?;
            }
            let is_terminal = is_standard_output && io::stdout().is_terminal();
            return Ok(Self { is_terminal, ..Self::to(usual, PURPOSE.to_owned()) });
        };
        let output = Self::open(path, PURPOSE, budget)?;
        if output.pending.is_some() {
            declare_output(Some(&partial(path)), INCOMPLETE, budget)?;
        }
        Ok(output)
    }

    /// Refuses a file that the run of `budget` reads, or writes for another `purpose`.
    pub fn open(path: &Path, purpose: &'static str, budget: &Budget) -> Result<Self> {
        if means_standard_output(path) {
            declare_output(None, purpose, budget)?;
            return Ok(Self::to(io::stdout(), purpose.to_owned()));
        }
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

    fn to(writer: impl Write + 'a, name: String) -> Self {
        let writer =
            BufWriter::with_capacity(Self::BUFFER, Box::new(writer) as Box<dyn Write + 'a>);
        Self { writer, name, pending: None, is_terminal: false, has_text: false, is_closed: false }
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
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

/// Replacing the file behind `/dev/stdout` would lose what `>>` was to add to.
fn means_standard_output(path: &Path) -> bool {
    path == Path::new("-") || is_standard_output(path)
}

fn cannot_write(name: &str, cause: &io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound => {
            Error::input(format!("cannot write {name}: its folder does not exist"))
        }
        _ => Error::input(format!("cannot write {name}: {cause}")),
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.has_text |= !bytes.is_empty();
        let mut written = self.writer.write_all(bytes);
        if self.is_terminal && bytes.contains(&b'\n') {
            written = written.and_then(|()| self.writer.flush());
        }
        self.checked(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = self.writer.flush();
        self.checked(flushed)
    }
}
