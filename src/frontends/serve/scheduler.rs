//! Shares the machine among jobs, so that a long one never holds up a click.
//!
//! Every job starts in the quick lane. One that runs too long there moves to the slow lane, or if
//! that is full, is ended and waits to start again.

use std::ffi::OsString;
use std::io;
use std::process::Stdio;
use std::sync::OnceLock;
use std::time::Duration;

use hyper::StatusCode;
use hyper::body::Bytes;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;
use tokio::sync::Semaphore;
use tokio::sync::mpsc::Sender;
use tokio::time::timeout;

use super::worker::{self, Line};
use crate::base::budget::Progress;
use crate::base::{Budget, Result};
use crate::frontends::api::Api;

pub(super) struct Scheduler {
    quick: Semaphore,
    slow: Semaphore,
    program: Vec<OsString>,
    api: Api,
}

pub(super) struct Job {
    pub route: String,
    pub body: Bytes,
    pub progress: Option<Sender<Line>>,
}

impl Job {
    /// A client that is slow to read misses some of the progress.
    fn send_progress(&self, line: Line) {
        let _ = self.progress.as_ref().map(|progress| progress.try_send(line));
    }
}

/// How to start the command again, where the running program is an interpreter.
pub(crate) static PROGRAM: OnceLock<Vec<OsString>> = OnceLock::new();

impl Scheduler {
    const QUICK_LANE_TIME: Duration = Duration::from_millis(500);

    pub fn new(api: Api) -> Result<Self> {
        let cores = Budget::new().threads();
        let [quick, slow] = [cores.clamp(4, 8), (cores / 2).clamp(2, 8)].map(Semaphore::new);
        let program = match PROGRAM.get() {
            Some(program) => program.clone(),
            None => vec![std::env::current_exe()?.into()],
        };
        Ok(Self { quick, slow, program, api })
    }

    pub async fn answer(&self, job: &Job) -> Line {
        let permit = self.quick.acquire().await;
        let mut run = Box::pin(self.run(job));
        if let Ok(answer) = timeout(Self::QUICK_LANE_TIME, &mut run).await {
            return answer;
        }
        drop(permit);
        if let Ok(_permit) = self.slow.try_acquire() {
            return run.await;
        }
        drop(run);
        job.send_progress(Line::progress(&Progress {
            unit: "waiting",
            done: 0,
            total: None,
            detail: None,
        }));
        let Ok(_permit) = timeout(self.api.time, self.slow.acquire()).await else {
            let message = "the server is busy with other long jobs; try again soon";
            return Line::refusal(StatusCode::SERVICE_UNAVAILABLE, message);
        };
        self.run(job).await
    }

    async fn run(&self, job: &Job) -> Line {
        self.run_worker(job).await.unwrap_or_else(|error| {
            let message = format!("the solver gave no answer: {error}");
            Line::refusal(StatusCode::INTERNAL_SERVER_ERROR, &message)
        })
    }

    /// The worker holds itself to its limits, and is killed if this future is dropped.
    async fn run_worker(&self, job: &Job) -> io::Result<Line> {
        let mut worker = Command::new(&self.program[0])
            .args(&self.program[1..])
            .args(["serve", "--worker"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .kill_on_drop(true)
            .spawn()?;
        let mut input = worker.stdin.take().expect("it was piped");
        input.write_all(&worker::input(&self.api, &job.route, &job.body)?).await?;
        let mut output = BufReader::new(worker.stdout.take().expect("it was piped"));
        loop {
            let mut bytes = Vec::new();
            output.read_until(b'\n', &mut bytes).await?;
            match Line::read(bytes.into()) {
                Some(line @ Line::Progress(_)) => job.send_progress(line),
                Some(last) => return Ok(last),
                None => return Err(io::Error::other(worker.wait().await?.to_string())),
            }
        }
    }
}
