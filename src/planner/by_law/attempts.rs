//! The laws that have been proved, and how much work has gone into those that have not.

use std::collections::{HashMap, HashSet};

use super::located::Located;
use super::{Application, Wanted};
use crate::base::{Budget, ErrorKind, Outcome, Play, Result};
use crate::laws::automata::Effort;
use crate::laws::pattern::Quantity;
use crate::laws::prover::{FULL_EFFORT, Prover, Subject};
use crate::position::{MisereClass, Part};
use crate::rules;

#[derive(Default)]
pub(in crate::planner) struct Laws {
    prover: Prover,
    /// The steps that each goal has had, or `u64::MAX` if more would not help.
    spent: HashMap<Goal, u64>,
    /// The games in which some position was found too large to list.
    too_large: HashSet<Subject>,
    /// How many questions a law might have answered.
    pub(super) questions: u64,
    pub(super) is_off: bool,
}

type Goal = (Subject, Quantity, Play);

pub(super) struct Question {
    pub located: Located,
    pub wanted: Wanted,
    pub play: Play,
}

impl Laws {
    /// A box of so many bits is searched sooner than a law is found.
    const SMALL: u32 = 16;
    /// One of more bits is too large to list.
    pub(super) const LISTABLE: u32 = 32;
    /// After so many questions the caller is filling a table, which a memo does faster than a law.
    const FEW_QUESTIONS: u64 = 64;

    /// Whether a law could be the quicker way to solve the sum of `parts`. Each row of a table asks.
    #[inline]
    pub(super) fn may_help(&self, parts: &[Part], play: Play) -> bool {
        let is_table = self.questions > Self::FEW_QUESTIONS && self.prover.laws().is_empty();
        let least = if is_table { Self::LISTABLE } else { Self::SMALL };
        let is_large = match parts {
            [part] => rules::bits_of(part).is_some_and(|bits| bits > least),
            _ => play == Play::Misere && Self::is_large_sum(parts, is_table),
        };
        is_large && !self.is_off
    }

    fn is_large_sum(parts: &[Part], is_table: bool) -> bool {
        const MOST_PARTS: usize = 6;
        let is_tame = |part: &Part| {
            part.nim_heaps().is_some()
                || matches!(part.misere_class(), MisereClass::Tame | MisereClass::NimHeap)
        };
        if parts.len() > MOST_PARTS || parts.iter().all(is_tame) {
            return false;
        }
        // Only its text tells the size of a built-in game's position, and a table has no time for that.
        !is_table || parts.iter().filter_map(rules::bits_of).sum::<u32>() > Self::LISTABLE
    }

    pub(super) fn question(parts: &[Part], wanted: Wanted, play: Play) -> Option<Question> {
        let located = Located::of(parts).filter(|it| it.bits().total > Self::SMALL)?;
        Some(Question { located, wanted, play })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.prover.laws().is_empty()
    }

    /// The strongest law that is known to cover the sum of `parts`.
    pub(super) fn applied_to(&self, parts: &[Part], play: Play) -> Option<Application> {
        let may_apply = !self.is_empty() && self.may_help(parts, play);
        self.strongest(&may_apply.then(|| Self::question(parts, Wanted::Outcome, play))??)
    }

    fn strongest(&self, Question { located, play, .. }: &Question) -> Option<Application> {
        let laws = self
            .prover
            .laws()
            .iter()
            .filter(|it| it.play() == *play && located.cover(it).is_some());
        let law = laws.max_by_key(|law| law.has_values())?.clone();
        Some(Application { law, located: located.clone() })
    }

    /// A law that gives what is wanted.
    pub(super) fn answer(&self, question: &Question) -> Option<Application> {
        let found = self.strongest(question)?;
        let has_value = || found.law.has_values() || found.outcome() == Outcome::P;
        let is_enough = match question.wanted {
            Wanted::Outcome => true,
            Wanted::ValueWithinReach => has_value() || self.gives_up_value(question),
            Wanted::Value => has_value(),
            Wanted::AllValues => found.law.has_values(),
        };
        is_enough.then_some(found)
    }

    fn gives_up_value(&self, question: &Question) -> bool {
        question.located.bits().total > Self::LISTABLE
            && self.too_large.contains(&question.located.subjects()[0])
            && self.open_goals(question).is_empty()
    }

    pub(super) fn note_too_large(&mut self, located: &Located) {
        self.too_large.insert(located.subjects().swap_remove(0));
    }

    /// What is still worth trying, each with the steps that it has left. Outcomes come first, since
    /// they are easier and may be enough.
    fn open_goals(&self, question: &Question) -> Vec<(Goal, u64)> {
        let (quantity, most) = match (self.strongest(question), question.wanted) {
            (None, _) => (Quantity::Outcome, FULL_EFFORT / 2),
            (Some(_), Wanted::ValueWithinReach) => (Quantity::Value, FULL_EFFORT / 32),
            (Some(_), _) => (Quantity::Value, FULL_EFFORT / 2),
        };
        let with_steps = |subject| {
            let goal = (subject, quantity, question.play);
            let left = most.saturating_sub(self.spent.get(&goal).copied().unwrap_or(0));
            (left > 0).then_some((goal, left))
        };
        question.located.subjects().into_iter().filter_map(with_steps).collect()
    }

    /// Whether more work may answer the question.
    pub(super) fn is_open(&self, question: &Question) -> bool {
        self.answer(question).is_none() && !self.open_goals(question).is_empty()
    }

    /// Shares so many steps among the open goals, until one is reached.
    pub(super) fn work(&mut self, question: &Question, steps: u64, budget: &Budget) -> Result<()> {
        let goals = self.open_goals(question);
        let share = steps / goals.len().max(1) as u64;
        for (goal, left) in goals {
            let effort = &mut Effort::new(share.min(left), budget);
            let proved = self.prover.prove(&goal.0, goal.1, goal.2, effort);
            let spent = self.spent.entry(goal).or_default();
            *spent += effort.spent();
            match proved {
                Err(error) if matches!(error.kind(), ErrorKind::Time | ErrorKind::Interrupted) => {
                    return Err(error);
                }
                Err(_) if effort.left() == 0 => {}
                Err(_) => *spent = u64::MAX,
                Ok(_) => {
                    *spent = u64::MAX;
                    break;
                }
            }
        }
        Ok(())
    }

    /// For `--verbose`.
    pub fn methods(&self) -> impl Iterator<Item = String> {
        self.prover.laws().iter().map(|law| {
            let games = Vec::from_iter(law.subject.parts.iter().map(|part| part.name())).join(" + ");
            let of = if law.has_values() { "values" } else { "outcomes" };
            let (states, numeration) = (law.states(), law.numeration());
            format!("{games}: a proved law of the {of}, as an automaton of {states} states ({numeration})")
        })
    }
}
