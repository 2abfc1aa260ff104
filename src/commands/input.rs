//! Standard input that heeds Ctrl-C and the time limit while it waits.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::base::budget::Budget;
use crate::base::store::declare_input;

pub(crate) struct Input {
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Vec<u8>,
    used: usize,
    budget: Budget,
}

impl Input {
    const CHUNK: usize = 1 << 16;
    const CHUNKS_AHEAD: usize = 16;
    const PATIENCE: Duration = Duration::from_millis(20);

    /// A blocked read cannot be cancelled portably, so a thread of its own does the reading.
    pub fn open(budget: Budget) -> Self {
        let (sender, chunks) = mpsc::sync_channel(Self::CHUNKS_AHEAD);
        let declared = declare_input(None, &budget);
        std::thread::spawn(move || {
            if let Err(error) = declared {
                return drop(sender.send(Err(io::Error::other(error))));
            }
            let mut buffer = vec![0; Self::CHUNK];
            loop {
                let chunk = match io::stdin().read(&mut buffer) {
                    Ok(0) => return,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    read => read.map(|length| buffer[..length].to_vec()),
                };
                let has_failed = chunk.is_err();
                if sender.send(chunk).is_err() || has_failed {
                    return;
                }
            }
        });
        Self { chunks, chunk: Vec::new(), used: 0, budget }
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
            match self.chunks.recv_timeout(Self::PATIENCE) {
                Ok(chunk) => (self.chunk, self.used) = (chunk?, 0),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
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
