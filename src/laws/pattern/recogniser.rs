//! A law with no short formula, as the automaton that reads the digits of the variables.

use super::Quantity;
use crate::laws::automata::Automaton;

pub(crate) struct Recogniser {
    pub of: Quantity,
    /// What it tells, such as `losing(queen(a, b))`.
    pub subject: String,
    /// What each track holds. For values, the last is the subject.
    pub tracks: Vec<String>,
    /// The same condition in plain words, if it has some.
    pub words: Option<String>,
    pub automaton: Automaton,
}

impl Recogniser {
    /// The law as a sentence.
    pub(super) fn claim(&self) -> String {
        let Self { subject, tracks, automaton, .. } = self;
        let states = automaton.live_states();
        let machine =
            format!("an automaton of {states} state{}", if states == 1 { "" } else { "s" });
        match (&self.words, self.of) {
            (Some(words), _) => format!("{subject} exactly when {words}"),
            (None, Quantity::Outcome) => {
                format!(
                    "{subject} exactly when {machine} accepts the digits of {}",
                    tracks.join(", ")
                )
            }
            (None, Quantity::Value) => {
                let variables = tracks[..tracks.len() - 1].join(", ");
                format!(
                    "{subject} is the one number whose digits {machine} accepts after those of {variables}"
                )
            }
        }
    }

    /// How the numbers are written.
    pub fn digits(&self) -> String {
        let numeration = self.automaton.numeration();
        if numeration.base().is_some() {
            return format!("digits in {numeration}");
        }
        let places: Vec<_> = numeration.places().take(5).map(|place| place.to_string()).collect();
        format!("{numeration} digits, with the place values {}, ...", places.join(", "))
    }
}
