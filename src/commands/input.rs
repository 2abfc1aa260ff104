//! Standard input that heeds Ctrl-C and the time limit while it waits.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::base::platform::threads;
use crate::base::store::declare_input;
use crate::base::{Budget, Error};

pub(crate) struct Input {
    source: Source,
    chunk: Vec<u8>,
    used: usize,
    budget: Budget,
}

enum Source {
    Thread(Receiver<io::Result<Vec<u8>>>),
    /// The system gave no thread, so a read blocks.
    Direct,
    /// The run also writes to this file.
    Refused(Error),
}

/// `None` at the end of the input.
fn read_chunk() -> io::Result<Option<Vec<u8>>> {
    let mut chunk = vec![0; 1 << 16];
    loop {
        match io::stdin().read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            read => {
                chunk.truncate(read?);
                return Ok(Some(chunk).filter(|chunk| !chunk.is_empty()));
            }
        }
    }
}

impl Input {
    const CHUNKS_AHEAD: usize = 16;
    const POLL_INTERVAL: Duration = Duration::from_millis(20);

    /// A blocked read cannot be cancelled portably, so a thread of its own does the reading.
    pub fn open(budget: Budget) -> Self {
        let (sender, chunks) = mpsc::sync_channel(Self::CHUNKS_AHEAD);
        let read_ahead = move || {
            while let Some(chunk) = read_chunk().transpose() {
                let has_failed = chunk.is_err();
                if sender.send(chunk).is_err() || has_failed {
                    return;
                }
            }
        };
        let source = match declare_input(None, &budget) {
            Err(error) => Source::Refused(error),
            Ok(()) if threads::spawn_detached(read_ahead) => Source::Thread(chunks),
            Ok(()) => Source::Direct,
        };
        Self { source, chunk: Vec::new(), used: 0, budget }
    }

    /// Whether a whole line can be read with no wait.
    pub fn has_line(&self) -> bool {
        self.chunk[self.used..].contains(&b'\n')
    }
}

impl BufRead for Input {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.used == self.chunk.len() {
            self.budget.poll().map_err(io::Error::other)?;
            let chunk = match &self.source {
                Source::Thread(chunks) => match chunks.recv_timeout(Self::POLL_INTERVAL) {
                    Err(RecvTimeoutError::Timeout) => continue,
                    received => received.ok().transpose()?,
                },
                Source::Direct => read_chunk()?,
                Source::Refused(error) => return Err(io::Error::other(error.clone())),
            };
            let Some(chunk) = chunk else { break };
            (self.chunk, self.used) = (chunk, 0);
        }
        Ok(&self.chunk[self.used..])
    }

    fn consume(&mut self, amount: usize) {
        self.used += amount;
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
