//! A line on the terminal that shows how far long work has come.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use crate::base::budget::Progress;

#[derive(Clone)]
pub(super) struct ProgressLine(Arc<Mutex<State>>);

struct State {
    /// When anything else was last written to the terminal.
    quiet_since: Instant,
    shown: Option<(ProgressBar, Stage)>,
}

/// What is being counted, and up to what.
type Stage = (&'static str, Option<u64>);

impl ProgressLine {
    /// Quick work shows nothing.
    const DELAY: Duration = Duration::from_millis(500);

    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(State { quiet_since: Instant::now(), shown: None })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn show(&self, &Progress { unit, done, total, ref detail }: &Progress) {
        let mut state = self.state();
        if state.quiet_since.elapsed() < Self::DELAY {
            return;
        }
        let (bar, stage) =
            state.shown.get_or_insert_with(|| (ProgressBar::no_length(), ("", None)));
        if std::mem::replace(stage, (unit, total)) != (unit, total) {
            let template = match total {
                Some(_) => "{spinner} {elapsed} [{bar:24}] {percent}% {wide_msg}",
                None => "{spinner} {elapsed} {wide_msg}",
            };
            let style = ProgressStyle::with_template(template).expect("the templates are valid");
            bar.set_style(style.progress_chars("=> "));
            bar.set_length(total.unwrap_or(u64::MAX));
            // What was done before the line appeared must not count towards the rate.
            bar.set_position(done);
            bar.reset_eta();
        }
        bar.set_position(done);
        bar.set_message(format!(
            "{} {unit}, {} a second{}",
            HumanCount(done),
            HumanCount(bar.per_sec() as u64),
            detail.as_ref().map_or(String::new(), |detail| format!("; {detail}"))
        ));
    }

    /// Makes way for other output.
    pub fn clear(&self) {
        let mut state = self.state();
        state.quiet_since = Instant::now();
        if let Some((bar, _)) = state.shown.take() {
            bar.finish_and_clear();
        }
    }
}
