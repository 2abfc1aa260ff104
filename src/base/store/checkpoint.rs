//! The state of a long run, saved so that a later run can go on from it.
//!
//! ```text
//! "grundy checkpoint\n" | layout | kind | version | subject | payload ... | CRC-32
//! ```
//!
//! Numbers are 64 bits, least byte first. A text is its length and its UTF-8. The engine that
//! `kind` names owns the payload and its `version`. The checksum is a number, over all before it.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use super::{Draft, place_of};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result, abridged};
use crate::base::platform::Instant;

const MAGIC: &[u8] = b"grundy checkpoint\n";
const LAYOUT: u64 = 1;
const BUFFER: usize = 1 << 16;
const CHECKED_PER_POLL: usize = 4 << 20;

/// What an engine keeps in its checkpoints.
#[derive(Clone, Copy)]
pub(crate) struct Contents {
    /// Names the engine in the file and in messages: "heap values".
    pub kind: &'static str,
    /// The version that is written. Every earlier one must still be read.
    pub version: u64,
}

/// The bytes that an engine saved, already checked. Its `limit` is how many are left.
pub(crate) type Payload = io::Take<BufReader<File>>;

/// The checkpoint file of one run.
pub(crate) struct Checkpoint {
    place: PathBuf,
    /// For messages.
    name: String,
    contents: Contents,
    subject: String,
    due: Instant,
    /// The length of the file when this run last loaded or saved it.
    length: u64,
    /// The file as the run found it, which stays readable once it is replaced, and its payload.
    inherited: Option<(File, Range<u64>)>,
}

impl Checkpoint {
    const SHORTEST_INTERVAL: Duration = Duration::from_secs(2);
    /// The work between two saves lasts this many times as long as a save.
    const WORK_PER_SAVE: u32 = 30;

    /// The checkpoint that `budget` asks for, if any. `subject` says exactly what is being solved:
    /// a file saved for any other is refused, and so is a second subject in the same run.
    pub fn of(budget: &Budget, contents: Contents, subject: &str) -> Result<Option<Self>> {
        let Some((path, holder)) = budget.claim_checkpoint(subject) else { return Ok(None) };
        if holder != subject {
            let (first, second) = (abridged(&holder, 80), abridged(subject, 80));
            return Err(Error::input(format!(
                "a checkpoint holds one game, and this run has both {first} and {second}"
            ))
            .help("solve each in a run of its own, with a checkpoint of its own"));
        }
        let checkpoint = Self {
            place: place_of(path),
            name: format!("the checkpoint `{}`", path.display()),
            contents,
            subject: subject.to_owned(),
            due: Instant::now() + Self::SHORTEST_INTERVAL,
            length: 0,
            inherited: None,
        };
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(checkpoint.refusal("is not a file"));
        }
        Draft::remove_abandoned(&checkpoint.place);
        // Better to learn now than after hours that nothing can be saved.
        Draft::beside(&checkpoint.place).map_err(|error| checkpoint.cannot_save(&error))?;
        Ok(Some(checkpoint))
    }

    /// Has `read` read the whole payload, given its version. `None` if nothing is saved yet.
    ///
    /// An [`Error`] wrapped by `io::Error::other` comes out as it is.
    pub fn load<T>(
        &mut self,
        budget: &Budget,
        read: impl FnOnce(u64, &mut Payload) -> io::Result<T>,
    ) -> Result<Option<T>> {
        let loaded = File::open(&self.place).and_then(|file| {
            self.length = file.metadata()?.len();
            // An empty file, as `touch` and `mktemp` make, is a fresh start.
            if self.length == 0 {
                return Ok(None);
            }
            let (version, mut payload) = self.open(file, budget)?;
            let state = read(version, &mut payload)?;
            if payload.limit() == 0 { Ok(Some(state)) } else { Err(damage()) }
        });
        self.describe_failure(loaded)
    }

    /// Loads, and keeps the payload for [`Self::save_with_inherited`]. It is for an engine whose
    /// table may drop entries, which must not be lost from the file.
    pub fn inherit(
        &mut self,
        budget: &Budget,
        read: impl FnOnce(u64, &mut Payload) -> io::Result<()>,
    ) -> Result<()> {
        self.inherited = self.load(budget, |version, payload| {
            let start = payload.get_mut().stream_position()?;
            let kept = (payload.get_ref().get_ref().try_clone()?, start..start + payload.limit());
            read(version, payload).map(|()| kept)
        })?;
        Ok(())
    }

    fn describe_failure<T>(&self, loaded: io::Result<Option<T>>) -> Result<Option<T>> {
        loaded.or_else(|error| match error.downcast::<Error>() {
            Ok(error) => Err(error),
            Err(error) => match error.kind() {
                io::ErrorKind::NotFound => Ok(None),
                io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof => {
                    Err(self.refusal("is damaged"))
                }
                _ => Err(Error::input(format!("cannot read {}: {error}", self.name))),
            },
        })
    }

    fn open(&self, file: File, budget: &Budget) -> io::Result<(u64, Payload)> {
        let refuse = |reason: &str| Err(io::Error::other(self.refusal(reason)));
        let checked = file.metadata()?.len().saturating_sub(8);
        let mut reader = BufReader::with_capacity(BUFFER, file);
        if !reader.fill_buf()?.iter().zip(MAGIC).all(|(found, wanted)| found == wanted) {
            return refuse("is some other kind of file");
        }
        let mut sink = Checkchecksummed { inner: io::sink(), hasher: crc32fast::Hasher::new() };
        for start in (0..checked).step_by(CHECKED_PER_POLL) {
            if start > 0 {
                budget.report("bytes", start, Some(checked)).map_err(io::Error::other)?;
            }
            let length = (checked - start).min(CHECKED_PER_POLL as u64);
            io::copy(&mut reader.by_ref().take(length), &mut sink)?;
        }
        if read_u64(&mut reader)? != u64::from(sink.hasher.finalize()) {
            return Err(damage());
        }
        reader.rewind()?;
        let mut rest = reader.take(checked);
        rest.read_exact(&mut [0; MAGIC.len()])?;
        const TOO_NEW: &str = "was saved by a newer version of grundy";
        if read_u64(&mut rest)? != LAYOUT {
            return refuse(TOO_NEW);
        }
        let (kind, version) = (read_text(&mut rest)?, read_u64(&mut rest)?);
        let subject = read_text(&mut rest)?;
        if (&*kind, &subject) != (self.contents.kind, &self.subject) {
            let (theirs, ours) = (abridged(&subject, 80), abridged(&self.subject, 80));
            return refuse(&format!(
                "belongs to another game: it has {kind} of {theirs}, not {ours}"
            ));
        }
        if version > self.contents.version { refuse(TOO_NEW) } else { Ok((version, rest)) }
    }

    /// Whether enough work has been done since the last save. It reads the clock.
    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// Replaces the file with one whose payload `write` writes. On failure the old one stays.
    pub fn save(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.save_with_inherited(|_, out| write(out))
    }

    /// The same, and `write` is given the payload that was [inherited](Self::inherit).
    pub fn save_with_inherited(
        &mut self,
        write: impl FnOnce(Option<&mut Payload>, &mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let started = Instant::now();
        let drafted = self.draft(|out| write(self.inherited_payload()?.as_mut(), out));
        let (draft, length) = drafted.map_err(|error| self.cannot_save(&error))?;
        if self.saved_by_others()?.is_none_or(|theirs| theirs <= length) {
            draft.commit(&self.place).map_err(|error| self.cannot_save(&error))?;
            self.length = length;
        }
        let interval = Self::SHORTEST_INTERVAL.max(started.elapsed() * Self::WORK_PER_SAVE);
        self.due = Instant::now() + interval;
        Ok(())
    }

    fn inherited_payload(&self) -> io::Result<Option<Payload>> {
        let Some((file, bytes)) = &self.inherited else { return Ok(None) };
        let mut reader = BufReader::with_capacity(BUFFER, file.try_clone()?);
        reader.seek(SeekFrom::Start(bytes.start))?;
        Ok(Some(reader.take(bytes.end - bytes.start)))
    }

    /// The length of the file, if another run of the same game has saved in it meanwhile. Anything
    /// else that was put there is refused.
    fn saved_by_others(&self) -> Result<Option<u64>> {
        self.describe_failure(File::open(&self.place).and_then(|file| {
            let length = file.metadata()?.len();
            if length == self.length || length == 0 {
                return Ok(None);
            }
            // The run's own budget may be spent.
            self.open(file, &Budget::new()).map(|_| Some(length))
        }))
    }

    /// A whole new file, and its length.
    fn draft(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<(Draft, u64)> {
        let draft = Draft::beside(&self.place)?;
        let checksummed = Checkchecksummed { inner: &draft.file, hasher: crc32fast::Hasher::new() };
        let mut out = BufWriter::with_capacity(BUFFER, checksummed);
        out.write_all(MAGIC)?;
        write_u64(&mut out, LAYOUT)?;
        write_bytes(&mut out, self.contents.kind.as_bytes())?;
        write_u64(&mut out, self.contents.version)?;
        write_bytes(&mut out, self.subject.as_bytes())?;
        write(&mut out)?;
        let Checkchecksummed { mut inner, hasher } = out.into_inner()?;
        write_u64(&mut inner, hasher.finalize().into())?;
        let length = inner.stream_position()?;
        Ok((draft, length))
    }

    fn refusal(&self, reason: &str) -> Error {
        Error::input(format!("{} {reason}", self.name))
            .note("it was left as it is")
            .help("name another file to start afresh")
    }

    fn cannot_save(&self, cause: &io::Error) -> Error {
        match cause.kind() {
            io::ErrorKind::NotFound => {
                Error::input(format!("cannot save {}: its folder does not exist", self.name))
            }
            _ => Error::input(format!("cannot save {}: {cause}", self.name))
                .note("whatever was saved in it before is still there"),
        }
    }
}

fn damage() -> io::Error {
    io::ErrorKind::InvalidData.into()
}

pub(crate) fn write_u64(out: &mut dyn Write, number: u64) -> io::Result<()> {
    out.write_all(&number.to_le_bytes())
}

pub(crate) fn read_u64(reader: &mut impl Read) -> io::Result<u64> {
    let mut bytes = [0; 8];
    reader.read_exact(&mut bytes).map(|()| u64::from_le_bytes(bytes))
}

/// Writes the length and then the bytes.
pub(crate) fn write_bytes(out: &mut dyn Write, bytes: &[u8]) -> io::Result<()> {
    write_u64(out, bytes.len() as u64)?;
    out.write_all(bytes)
}

pub(crate) fn read_bytes(reader: &mut impl Read) -> io::Result<Vec<u8>> {
    let (length, mut bytes) = (read_u64(reader)?, Vec::new());
    let read = reader.take(length).read_to_end(&mut bytes)?;
    if read as u64 == length { Ok(bytes) } else { Err(damage()) }
}

pub(crate) fn read_text(reader: &mut impl Read) -> io::Result<String> {
    String::from_utf8(read_bytes(reader)?).map_err(|_| damage())
}

/// Keeps the checksum of what is written.
struct Checkchecksummed<W> {
    inner: W,
    hasher: crc32fast::Hasher,
}

impl<W: Write> Write for Checkchecksummed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner.write(bytes).inspect(|&written| self.hasher.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    const NUMBER: Contents = Contents { kind: "a number", version: 1 };

    fn at(path: &Path, contents: Contents, subject: &str) -> Checkpoint {
        let budget = Budget::new().with_checkpoint(path.to_owned());
        Checkpoint::of(&budget, contents, subject).unwrap().unwrap()
    }

    fn number(checkpoint: &mut Checkpoint) -> Result<Option<u64>> {
        checkpoint.load(&Budget::new(), |_, payload| read_u64(payload))
    }

    fn saved(number: u64) -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run");
        at(&path, NUMBER, "nim").save(|out| write_u64(out, number)).unwrap();
        (folder, path)
    }

    #[test]
    fn what_is_saved_is_loaded() {
        let (folder, path) = saved(7);
        assert_eq!(number(&mut at(&path, NUMBER, "nim")).unwrap(), Some(7));
        assert_eq!(number(&mut at(&folder.path().join("new"), NUMBER, "nim")).unwrap(), None);
    }

    #[test]
    fn any_changed_byte_and_any_cut_is_refused() {
        let (_folder, path) = saved(7);
        let (whole, mut checkpoint) = (fs::read(&path).unwrap(), at(&path, NUMBER, "nim"));
        for index in 1..whole.len() {
            let mut changed = whole.clone();
            changed[index] ^= 1;
            for bytes in [&changed, &whole[..index]] {
                fs::write(&path, bytes).unwrap();
                let error = number(&mut checkpoint).unwrap_err();
                let message = error.message();
                assert!(
                    message.ends_with("damaged") || message.ends_with("kind of file"),
                    "{error}"
                );
            }
        }
    }

    #[test]
    fn another_game_or_a_newer_version_is_refused() {
        let (_folder, path) = saved(7);
        let refusal = |contents, subject| number(&mut at(&path, contents, subject)).unwrap_err();
        assert!(refusal(NUMBER, "chomp").message().contains("a number of nim, not chomp"));
        assert!(
            refusal(Contents { kind: "a table", ..NUMBER }, "nim").message().contains("another")
        );
        assert!(refusal(Contents { version: 0, ..NUMBER }, "nim").message().contains("newer"));
    }

    #[test]
    fn what_another_run_saved_meanwhile_is_replaced_only_by_more() {
        let (_folder, path) = saved(7);
        let mut ours = at(&path, NUMBER, "nim");
        number(&mut ours).unwrap();
        at(&path, NUMBER, "nim").save(|out| out.write_all(&[1; 24])).unwrap();
        let theirs = fs::read(&path).unwrap();
        ours.save(|out| out.write_all(&[2; 16])).unwrap();
        assert_eq!(fs::read(&path).unwrap(), theirs);
        ours.save(|out| out.write_all(&[2; 32])).unwrap();
        assert!(fs::read(&path).unwrap().len() > theirs.len());
        let refusal = at(&path, NUMBER, "chomp").save(|out| out.write_all(&[3; 99])).unwrap_err();
        assert!(refusal.message().contains("another game"));
    }

    #[test]
    fn one_run_saves_one_game() {
        let (_folder, path) = saved(7);
        let budget = Budget::new().with_checkpoint(path);
        assert!(Checkpoint::of(&budget, NUMBER, "nim").is_ok());
        let error = Checkpoint::of(&budget, NUMBER, "chomp").err().unwrap();
        assert!(error.message().contains("both nim and chomp"));
    }

    #[test]
    fn a_failed_or_killed_save_leaves_the_last_one_and_no_litter() {
        let (folder, path) = saved(7);
        fs::write(folder.path().join(".run.1.draft"), "half a save").unwrap();
        let mut checkpoint = at(&path, NUMBER, "nim");
        let full = checkpoint.save(|out| {
            out.write_all(&[0; 3 * BUFFER])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(full.unwrap_err().message().starts_with("cannot save"));
        assert_eq!(number(&mut checkpoint).unwrap(), Some(7));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
