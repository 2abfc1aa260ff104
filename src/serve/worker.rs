//! The process that answers one question. Being a process, it has its own memory to be limited, it
//! can be killed at any moment, and it cannot take the server down.
//!
//! It reads a line with the terms, the route and a length, and then the body of the request. It
//! writes lines of JSON: progress, and last an answer or an error.

use std::io::{self, Read, Write};
use std::num::NonZero;
use std::time::Duration;

use hyper::StatusCode;
use hyper::body::Bytes;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::api::{self, Route};
use crate::budget::{Budget, Progress};
use crate::error::{Error, ErrorKind, Result};
use crate::query::Solver;

/// What every job is given.
#[derive(Serialize, Deserialize)]
pub(crate) struct Terms {
    pub time: Duration,
    pub memory: u64,
    /// The name and the text of each rule file that the server was started with.
    pub rules: Vec<(String, String)>,
}

impl Terms {
    /// The input of a worker.
    pub(super) fn order(&self, route: Route, body: &[u8]) -> io::Result<Vec<u8>> {
        Ok([&serde_json::to_vec(&(self, route, body.len()))?[..], b"\n", body].concat())
    }
}

pub(super) enum Line {
    Progress(Bytes),
    Last(StatusCode, Bytes),
}

impl Line {
    pub fn read(bytes: Bytes) -> Option<Self> {
        if !bytes.ends_with(b"\n") {
            return None;
        }
        if bytes.starts_with(br#"{"progress":"#) {
            return Some(Self::Progress(bytes));
        }
        let mut status = StatusCode::OK;
        if bytes.starts_with(br#"{"error":"#) {
            let is_bad = serde_json::from_slice::<Value>(&bytes).ok()?["error"]["kind"] == "input";
            status =
                if is_bad { StatusCode::BAD_REQUEST } else { StatusCode::UNPROCESSABLE_ENTITY };
        }
        Some(Self::Last(status, bytes))
    }

    pub fn progress(&Progress { unit, done, total, .. }: &Progress) -> Self {
        Self::Progress(line(&json!({"progress": {"unit": unit, "done": done, "total": total}})))
    }

    pub fn refusal(status: StatusCode, message: &str) -> Self {
        let error = json!({"kind": "refused", "message": message, "report": message});
        Self::Last(status, line(&json!({ "error": error })))
    }

    pub fn into_bytes(self) -> Bytes {
        let (Self::Progress(bytes) | Self::Last(_, bytes)) = self;
        bytes
    }
}

fn line(document: &Value) -> Bytes {
    format!("{document}\n").into()
}

/// Answers the question on standard input, and ends the process.
pub(crate) fn work() -> ! {
    finish(answer())
}

fn answer() -> Result<Vec<u8>> {
    let mut heading = String::new();
    io::stdin().read_line(&mut heading)?;
    let (terms, route, length): (Terms, Route, usize) =
        serde_json::from_str(&heading).map_err(io::Error::from)?;
    let mut body = vec![0; length];
    io::stdin().read_exact(&mut body)?;
    // The input stays open for as long as the server lives, however that ends.
    std::thread::spawn(|| std::process::exit(io::stdin().read(&mut [0]).map_or(2, |_| 1)));
    let limits = Budget::new().with_time(terms.time).with_memory(terms.memory);
    enforce(limits.clone());
    let budget = limits.with_threads(NonZero::<usize>::MIN).with_watcher(|progress| {
        let _ = io::stdout().write_all(&Line::progress(progress).into_bytes());
    });
    let mut solver = Solver::without_files().with_budget(budget);
    terms.rules.iter().try_for_each(|(name, text)| solver.add_rules(name, text))?;
    solver.take_notes();
    let answer = api::answer(route, &body, &mut solver);
    std::mem::forget(solver);
    answer
}

/// Polls the limits from a thread of its own, for a step so long that the work does not.
fn enforce(limits: Budget) {
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(Duration::from_millis(20));
            if let Err(error) = limits.poll() {
                finish(Err(error));
            }
        }
    });
}

/// Holds the output to the end, so that only one thread has the last word.
fn finish(answer: Result<Vec<u8>>) -> ! {
    let bytes = answer.map_or_else(|error| described(&error), Bytes::from);
    let mut output = io::stdout().lock();
    std::process::exit(output.write_all(&bytes).is_err().into())
}

fn described(error: &Error) -> Bytes {
    let kind = match error.kind() {
        ErrorKind::Input => "input",
        ErrorKind::Time | ErrorKind::Interrupted => "time",
        ErrorKind::Memory => "memory",
        ErrorKind::TooLarge => "too_large",
    };
    let mut fields = json!({"kind": kind, "message": error.message(), "report": error.to_string()});
    if let Some(number) = error.line_in(api::RULES) {
        fields["line"] = number.into();
    }
    if !error.readings().is_empty() {
        fields["readings"] = error.readings().into();
    }
    line(&json!({ "error": fields }))
}
