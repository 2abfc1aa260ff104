//! The solver: the games that are known, the convention, the budget and the planner.

use std::fmt;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use super::answer::{Answer, Findings, Need, Valuation};
use super::environment::Environment;
use super::labelling::Labelling;
use super::moves::{Move, MoveList};
use super::pattern::Extrapolator;
use super::plan::{Planner, Verdict};
use super::target::Target;
use crate::base::message::{Message, message, rust_spelling, setting_to};
use crate::base::{Budget, Error, ErrorKind, Outcome, Play, Result, Value};
use crate::graph::{self, Contents, Graph, ReadOptions, Source};
use crate::laws::prover::Prover;
use crate::position::Position;
use crate::rules::{Context, Evaluator, Oracle, Role, Scope};

/// Solves a position in normal play, with no time limit.
///
/// # Errors
///
/// If the game's rules fail, or the job needs more memory than is free.
pub fn solve(position: &Position) -> Result<Answer> {
    Solver::new().solve(position)
}

/// Answers questions about positions, and remembers what it has found for the next one.
///
/// Its methods fail if the input is wrong or the [`Budget`] runs out. It stays usable after that.
///
/// ```
/// use grundy::{Outcome, Play, Solver};
///
/// let mut solver = Solver::new().with_play(Play::Misere);
/// let mut good_to_say = Vec::new();
/// for total in 1..=12 {
///     let position = solver.parse(&format!("race({total})"))?;
///     if solver.outcome(&position)? == Outcome::P {
///         good_to_say.push(total);
///     }
/// }
/// assert_eq!(good_to_say, [2, 6, 10]);
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Solver {
    pub(super) environment: Arc<Environment>,
    pub(crate) scope: Scope,
    pub(crate) planner: Planner,
    pub(super) prover: Prover,
    pub(crate) play: Play,
    pub(crate) budget: Budget,
    pub(crate) move_limit: Option<usize>,
    /// Present if answers may rely on patterns that are only observed.
    pub(super) extrapolator: Option<Extrapolator>,
}

impl Solver {
    const MOVES_LISTED: usize = 100;
    /// Each move carries a whole position, so by default fewer are listed for a very long sum.
    const PARTS_LISTED: usize = 200_000;

    /// A solver for normal play, with the default [`Budget`].
    pub fn new() -> Self {
        Self::reading(ReadOptions::default())
    }

    /// A solver that reads graph files in a given way.
    pub(crate) fn reading(options: ReadOptions) -> Self {
        Self::in_environment(Environment::new(options))
    }

    /// A solver whose positions and rules can name no file.
    pub(crate) fn without_files() -> Self {
        Self::in_environment(Environment::without_files())
    }

    fn in_environment(environment: Environment) -> Self {
        let environment = Arc::new(environment);
        let scope = Scope::new(environment.clone());
        let (planner, prover, play, budget) = Default::default();
        Self {
            environment,
            scope,
            planner,
            prover,
            play,
            budget,
            move_limit: None,
            extrapolator: None,
        }
    }

    /// Plays by this convention.
    #[must_use]
    pub fn with_play(self, play: Play) -> Self {
        Self { play, ..self }
    }

    /// Works within this budget from now on.
    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Lists at most this many moves. The default is 100, or fewer for a sum of over 2,000 heaps.
    #[must_use]
    pub fn with_move_limit(self, limit: usize) -> Self {
        Self { move_limit: Some(limit), ..self }
    }

    /// Makes solvers with the same games and files, each with a memo of its own, for other threads.
    pub(crate) fn forks(&self) -> impl Fn(Budget) -> Self + Sync + use<> {
        let (environment, scope, play, move_limit) =
            (self.environment.clone(), self.scope.clone(), self.play, self.move_limit);
        let may_extrapolate = self.may_extrapolate();
        move |budget| Self {
            environment: environment.clone(),
            scope: scope.clone(),
            planner: Planner::default(),
            prover: Prover::default(),
            play,
            budget,
            move_limit,
            extrapolator: may_extrapolate.then(Extrapolator::default),
        }
    }

    /// Does some work under another budget.
    pub(super) fn within<T>(&mut self, budget: Budget, work: impl FnOnce(&mut Self) -> T) -> T {
        let usual = std::mem::replace(&mut self.budget, budget);
        let result = work(self);
        self.budget = usual;
        result
    }

    /// The result of `work`, or `None` if it takes longer than `time` or is too large.
    pub(crate) fn briefly<T>(
        &mut self,
        time: Duration,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        match self.within(self.budget.at_most(time), work) {
            Err(error) if error.is_stop() => self.budget.poll().map(|()| None),
            done => done.map(Some),
        }
    }

    /// Adds the games of a rule file, as `--rules` does.
    ///
    /// They take precedence over other games of the same names. Warnings about the file are among
    /// the [notes](Solver::take_notes).
    pub fn load_rules(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        self.add_rules(
            &path.to_string_lossy(),
            &graph::read_text(path, self.encoding(), &self.budget)?,
        )
    }

    /// The encoding that the user gave for all files.
    pub(crate) fn encoding(&self) -> Option<graph::Encoding> {
        self.environment.read_options.encoding
    }

    /// Adds the games in the text of a rule file. Errors call the file `name`.
    ///
    /// ```
    /// use grundy::{Outcome, Solver};
    ///
    /// let rules = "
    /// from grundy import game
    ///
    /// @game
    /// def halve(n):
    ///     for left in range(n // 2, n):
    ///         yield halve(left)
    /// ";
    /// let mut solver = Solver::new();
    /// solver.add_rules("halve.py", rules)?;
    /// let position = solver.parse("halve(62)")?;
    /// assert_eq!(solver.outcome(&position)?, Outcome::P);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn add_rules(&mut self, name: &str, text: &str) -> Result<()> {
        let warnings = self.scope.load(name, text.into(), &self.budget)?;
        warnings.into_iter().for_each(|warning| self.note(warning));
        Ok(())
    }

    /// The graph that `reader` holds.
    pub(crate) fn graph_from(&self, name: &str, reader: &mut dyn Read) -> Result<Arc<Graph>> {
        self.environment.read_graph(Source::Stream { name, reader }, &self.budget)
    }

    /// The graph of a source, or the stream of them if it is in graph6.
    pub(crate) fn open_graphs<'a>(&self, source: Source<'a>) -> Result<Contents<'a>> {
        self.environment.open_graphs(source, &self.budget)
    }

    /// Reads a position in the notation of the command line, such as `nim(3) + take(6, most=3)`.
    ///
    /// The text can name graph files, which are then read.
    pub fn parse(&mut self, text: &str) -> Result<Position> {
        self.parse_with(&mut Evaluator::new(&self.scope), text)
    }

    pub(crate) fn parse_with(&mut self, evaluator: &mut Evaluator, text: &str) -> Result<Position> {
        if let Some(sum) = self.scope.literal_sum(text, &self.budget) {
            return Ok(sum);
        }
        let expression = self.scope.compile(text, &[], Role::Position)?;
        evaluator.position(&expression, &[], &mut self.context())
    }

    pub(crate) fn context(&mut self) -> Context<'_> {
        Context { oracle: &mut self.planner, play: self.play, budget: &self.budget }
    }

    /// Who wins, the value, the winning moves and the best one.
    pub fn solve(&mut self, position: &Position) -> Result<Answer> {
        let findings = self.findings(position.clone(), Need::All, true)?;
        Ok(Answer::from_findings(findings).expect("both stages ended well"))
    }

    /// Both stages of an answer: [the verdict](Self::find_verdict), then [the moves](Self::find_moves).
    pub(crate) fn findings(
        &mut self,
        position: Position,
        need: Need,
        may_list: bool,
    ) -> Result<Findings> {
        let mut findings = Findings::new(position, self.play);
        self.find_verdict(&mut findings, need)?;
        self.find_moves(&mut findings, need, may_list)?;
        Ok(findings)
    }

    /// The verdict, without the value if only the outcome is within reach.
    pub(crate) fn verdict_within_reach(&mut self, position: &Position) -> Result<Verdict> {
        let (outcome, value) = match self.planner.judge(position, self.play, true, &self.budget) {
            Ok((outcome, value)) => (outcome, value.into_known()),
            Err(error) if error.kind() == ErrorKind::TooLarge => (self.outcome(position)?, None),
            Err(error) => return Err(error),
        };
        Ok(Verdict { outcome, value })
    }

    /// With `may_list`, a small game is labelled in full to find the fastest win.
    pub(crate) fn best_move(
        &mut self,
        position: &Position,
        may_list: bool,
    ) -> Result<Option<Move>> {
        Ok(self.findings(position.clone(), Need::Move, may_list)?.best_move.into_move())
    }

    /// Who wins, with no more work than that needs.
    pub fn outcome(&mut self, position: &Position) -> Result<Outcome> {
        self.planner.outcome(position, self.play, &self.budget)
    }

    /// The Grundy value, or in misère play the misère Grundy value, which is `None` if play can go
    /// on for ever.
    pub fn value(&mut self, position: &Position) -> Result<Option<Value>> {
        self.planner.value(position, self.play, &self.budget)
    }

    /// Every legal move. Moves with equal results count once.
    pub fn moves(&mut self, position: &Position) -> Result<Vec<Move>> {
        Ok(MoveList::labelled(position, usize::MAX, &self.budget)?.moves)
    }

    pub(crate) fn legal_moves(&mut self, position: &Position, limit: usize) -> Result<MoveList> {
        self.planner.legal_moves(position, limit, self.play, &self.budget)
    }

    /// Labels every position that can be reached from `position`; in a game that splits, every part.
    pub fn label(&mut self, position: &Position) -> Result<Labelling> {
        Labelling::of(&Target::Position(position.clone()), self)
    }

    /// Labels every vertex of the graph in a file, whose format is told from its content.
    pub fn label_file(&mut self, path: impl AsRef<Path>) -> Result<Labelling> {
        let graph = self.environment.read_graph(Source::File(path.as_ref()), &self.budget)?;
        Labelling::of(&Target::Graph(graph), self)
    }

    /// What was guessed, skipped or left out since the last call, in words.
    pub fn take_notes(&mut self) -> Vec<String> {
        self.take_messages().iter().map(|note| note.spelt(rust_spelling)).collect()
    }

    pub(crate) fn take_messages(&mut self) -> Vec<Message> {
        self.environment.take_notes()
    }

    pub(crate) fn note(&self, note: impl Into<Message>) {
        self.environment.note(note.into());
    }

    /// The first stage of an answer: the outcome, and the value if it is needed.
    pub(crate) fn find_verdict(&mut self, findings: &mut Findings, need: Need) -> Result<()> {
        if self.may_extrapolate() && self.guess_verdict(findings, need)? {
            return Ok(());
        }
        let position = findings.position.clone();
        if matches!(need, Need::Value | Need::All) {
            match self.judge(&position, need == Need::All) {
                Ok((outcome, value)) => {
                    (findings.outcome, findings.value) = (Some(outcome), value);
                    return Ok(());
                }
                // The outcome of a lone part may be known where its value is not.
                Err(error) if error.is_stop() && position.parts().len() == 1 => {
                    findings.outcome = self.outcome(&position).ok();
                    if findings.outcome.is_none()
                        || need == Need::Value
                        || error.kind() != ErrorKind::TooLarge
                    {
                        return Err(error);
                    }
                    self.note(format!("{}, so it is left out", error.message()));
                    return Ok(());
                }
                Err(error) => return Err(error),
            }
        }
        findings.outcome = Some(self.outcome(&position)?);
        Ok(())
    }

    /// The outcome and the value, which with `may_skip` is left out where it costs much more.
    pub(crate) fn judge(
        &mut self,
        position: &Position,
        may_skip: bool,
    ) -> Result<(Outcome, Valuation)> {
        let judged = self.planner.judge(position, self.play, may_skip, &self.budget)?;
        if judged.1.is_skipped() {
            let kind = if self.play == Play::Misere { "a misère" } else { "this" };
            let left_out = " Grundy value costs much more than the outcome, so it is left out; ";
            self.note(message![kind, left_out, setting_to("only", "value"), " insists on it"]);
        }
        Ok(judged)
    }

    /// The second stage: the moves, if they are needed. With `may_list`, a small game is labelled
    /// in full to learn its remoteness.
    pub(crate) fn find_moves(
        &mut self,
        findings: &mut Findings,
        need: Need,
        may_list: bool,
    ) -> Result<()> {
        let by_default = || {
            let with_theorem = findings.position.parts().iter().filter_map(|part| part.theorem());
            let length = with_theorem.map(|(_, numbers)| numbers.len()).sum::<usize>();
            let length = length.max(findings.position.size()).max(1);
            (Self::PARTS_LISTED / length).clamp(1, Self::MOVES_LISTED)
        };
        let limit = match need {
            Need::Outcome | Need::Value => return Ok(()),
            Need::Move => 0,
            Need::All => self.move_limit.unwrap_or_else(by_default),
        };
        let found = if findings.is_observed() {
            self.guess_moves(findings, limit)
        } else {
            self.planner.find_moves(findings, limit, may_list, &self.budget)
        };
        if need == Need::Move {
            findings.winning_moves = None;
        }
        let listed = findings.winning_moves.iter_mut().flat_map(|list| &mut list.moves);
        let mut shown = Vec::from_iter(findings.best_move.as_mut().into_iter().chain(listed));
        let labelled = self.planner.label_briefly(
            shown.iter_mut().map(|it| &mut **it),
            self.play,
            &self.budget,
        );
        found.and(labelled).and(Move::find_labels(shown, &self.budget))
    }

    /// Adds a note if a part has no move and was probably meant as the start of a game.
    pub(crate) fn note_finished_start(&self, position: &Position) -> Result<()> {
        for part in position.parts() {
            if let Some(meant) = part.likely_start()
                && MoveList::legal(&part.clone().into(), 1, &self.budget)?.moves.is_empty()
            {
                self.note(format!("{part} is already over; for a new game, write `{meant}`"));
                break;
            }
        }
        Ok(())
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("play", &self.play)
            .field("budget", &self.budget)
            .finish_non_exhaustive()
    }
}

/// The same as [`Solver::parse`].
impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Solver::new().parse(text)
    }
}
