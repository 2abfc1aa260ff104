//! The working behind an answer, for `--explain`.

use std::time::Duration;

use indexmap::IndexSet;

use crate::base::{Error, ErrorKind, Play, Result, Value};
use crate::commands::output::theorem::argument;
use crate::engines::label::SizeLimit;
use crate::planner::{Labelling, Move, Solver, Target, Verdict};
use crate::position::{Part, Position};

pub(crate) struct Explanation {
    /// The statement of each theorem that covers some part.
    pub theorems: Vec<&'static str>,
    /// Why each proved law that the answer comes from is true, line by line.
    pub laws: Vec<Vec<String>>,
    /// The summands with their values, each heap of Nim apart. Empty unless there are several and
    /// the rule for Nim applies to them.
    pub summands: Vec<(String, Value)>,
    /// In normal play, one for each of the first few parts; in misère play, one for the whole.
    pub workings: Vec<Working>,
    /// Every position, if there are few.
    pub labelling: Option<Labelling>,
}

/// How the value of a position follows from those of its options.
pub(crate) struct Working {
    pub position: Position,
    pub verdict: Verdict,
    pub options: Vec<(Move, Verdict)>,
    pub lists_every_option: bool,
}

impl Explanation {
    const MOST_SUMMANDS: usize = 32;
    const MOST_WORKINGS: usize = 8;
    const MOST_OPTIONS: usize = 40;
    const TIME_BESIDE_THEOREM: Duration = Duration::from_secs(3);
    /// The most positions for which the rounds of labelling are shown.
    pub const SMALL_GRAPH: usize = 64;

    pub fn of(position: &Position, solver: &mut Solver) -> Result<Self> {
        let mut subjects = vec![position.clone()];
        if solver.play == Play::Normal && !position.parts().is_empty() {
            subjects.clear();
            for part in
                position.parts().iter().take(Self::MOST_WORKINGS).cloned().map(Position::from)
            {
                if !subjects.contains(&part) {
                    subjects.push(part);
                }
            }
        }
        let mut workings = Vec::new();
        for subject in subjects.into_iter().filter(|subject| !is_long(subject)) {
            // Its options have no values to show.
            if solver.planner.laws_of(&subject, solver.play).iter().any(|law| !law.has_values()) {
                continue;
            }
            let has_theorem = solver.play == Play::Normal
                && subject.parts().iter().any(|part| part.theorem().is_some());
            let work = |solver: &mut Solver| Working::of(subject, solver);
            // The options of a position that a theorem solves may be far harder than it is.
            workings.extend(match has_theorem {
                true => solver.briefly(Self::TIME_BESIDE_THEOREM, work)?,
                false => unless_too_large(work(solver))?,
            });
        }
        let laws = solver.planner.laws_of(position, solver.play);
        Ok(Self {
            laws: laws.iter().map(|law| argument(law, &solver.budget)).collect(),
            theorems: theorems(position, solver)?,
            summands: summands(position, solver)?,
            workings,
            labelling: if laws.is_empty() { small_labelling(position, solver)? } else { None },
        })
    }
}

impl Working {
    fn of(position: Position, solver: &mut Solver) -> Result<Self> {
        let mut list = solver.legal_moves(&position, Explanation::MOST_OPTIONS)?;
        Move::find_labels(&mut list.moves, &solver.budget)?;
        let mut judge = |position: &Position| {
            let (outcome, value) =
                solver.planner.judge(position, solver.play, true, &solver.budget)?;
            if value.is_skipped() {
                return Err(Error::too_large("a misère value is out of reach"));
            }
            Ok(Verdict { outcome, value: value.into_known() })
        };
        let verdict = judge(&position)?;
        let options = list
            .moves
            .into_iter()
            .map(|option| judge(&option.result()).map(|verdict| (option, verdict)));
        Ok(Self {
            verdict,
            options: options.collect::<Result<_>>()?,
            lists_every_option: list.is_complete,
            position,
        })
    }
}

/// Whether `position` has too many numbers for its options to be shown.
fn is_long(position: &Position) -> bool {
    const MOST_NUMBERS: usize = 200;
    position.size() > Explanation::MOST_SUMMANDS
        || position
            .parts()
            .iter()
            .filter_map(|part| part.theorem())
            .any(|(_, numbers)| numbers.len() > MOST_NUMBERS)
}

fn theorems(position: &Position, solver: &Solver) -> Result<Vec<&'static str>> {
    let (mut statements, mut poller) = (IndexSet::new(), solver.budget.poller());
    for part in position.parts().iter().filter(|_| solver.play == Play::Normal) {
        poller.tick()?;
        statements.extend(part.theorem().map(|(theorem, _)| theorem.statement()));
    }
    Ok(Vec::from_iter(statements))
}

fn summands(position: &Position, solver: &mut Solver) -> Result<Vec<(String, Value)>> {
    let is_nim_like = |part: &Part| part.nim_heaps().is_some();
    let adds_up = solver.play == Play::Normal || position.parts().iter().all(is_nim_like);
    if !adds_up || !(2..=Explanation::MOST_SUMMANDS).contains(&position.size()) {
        return Ok(Vec::new());
    }
    let values = solver.planner.values(position.parts(), &solver.budget)?;
    let summands =
        position.parts().iter().zip(values).flat_map(|(part, value)| match part.nim_heaps() {
            Some(heaps) if heaps.len() != 1 => {
                heaps.iter().map(|&heap| (format!("nim({heap})"), heap.into())).collect()
            }
            _ => vec![(part.to_string(), value)],
        });
    Ok(summands.collect())
}

fn small_labelling(position: &Position, solver: &mut Solver) -> Result<Option<Labelling>> {
    const SMALL: usize = Explanation::SMALL_GRAPH;
    if is_long(position) {
        return Ok(None);
    }
    let mut positions = 1;
    for part in position.parts() {
        let extent = SizeLimit { states: SMALL / positions, options: 4 * SMALL * SMALL };
        match unless_too_large(part.part_graph(extent, &solver.budget))? {
            Some(part_graph) if !part_graph.moves.splits() => positions *= part_graph.moves.len(),
            _ => return Ok(None),
        }
    }
    Labelling::of(&Target::Position(position.clone()), solver).map(Some)
}

fn unless_too_large<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
        other => other.map(Some),
    }
}
