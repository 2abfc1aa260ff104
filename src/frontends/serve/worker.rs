//! The process that answers one question. Being a process, it has its own memory to be limited, it
//! can be killed at any moment, and it cannot take the server down.
//!
//! It reads a line with the limits, the route and a length, and then the body of the request. It
//! writes lines of JSON: progress, and last an answer or an error.

use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::time::Duration;

use hyper::StatusCode;
use hyper::body::Bytes;
use serde_json::{Value, json};

use crate::base::budget::Progress;
use crate::base::{Budget, Result};
use crate::frontends::api::Api;

/// The input of a worker.
pub(super) fn input(api: &Api, route: &str, body: &[u8]) -> io::Result<Vec<u8>> {
    Ok([&serde_json::to_vec(&(api, route, body.len()))?[..], b"\n", body].concat())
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

    pub fn progress(progress: &Progress) -> Self {
        Self::Progress((Api::progress(progress) + "\n").into())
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

fn answer() -> Result<String> {
    let mut heading = String::new();
    io::stdin().read_line(&mut heading)?;
    let (api, route, length): (Api, String, usize) =
        serde_json::from_str(&heading).map_err(io::Error::from)?;
    let mut body = vec![0; length];
    io::stdin().read_exact(&mut body)?;
    // The input stays open for as long as the server lives, however that ends.
    std::thread::spawn(|| std::process::exit(io::stdin().read(&mut [0]).map_or(2, |_| 1)));
    let budget = api.budget(|line| drop(writeln!(io::stdout(), "{line}")));
    enforce(budget.clone());
    // The process is about to end, and freeing a large memo takes long.
    api.answer(&route, &body, &mut ManuallyDrop::new(Api::solver(budget)))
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

/// Holds the output to the end, so that only one thread writes the last line.
fn finish(answer: Result<String>) -> ! {
    let line = answer.unwrap_or_else(|error| Api::refusal(&error));
    let mut output = io::stdout().lock();
    std::process::exit(writeln!(output, "{line}").is_err().into())
}
