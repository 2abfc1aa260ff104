//! Answers from a table filled along lines, where that beats the search.
//!
//! The cost of a table is known in advance, but a question may reach only a few of its positions. So
//! the search first gets a quarter of that time. A table is then at most a quarter late, and a
//! question takes at most five times as long as the search alone would.

use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;

use super::{LinearRule, RuleLines, padded};
use crate::base::engine::{ProgressRank, Recall, VisitRanked};
use crate::base::platform::Instant;
use crate::base::{
    Budget, Engine, ErrorKind, Length, Nimber, Outcome, Play, Result, Value, Visit, Walk, game,
};
use crate::engines::lines::{Goal, LineSolver, Lookup, Point};
use crate::rules::game::State;
use crate::rules::ir::{self, Signature};
use crate::rules::module::Module;

/// Work as short as this is done without a race.
const MOMENT: Duration = Duration::from_millis(20);
/// A game with a smaller box is not analysed until its search has taken a moment.
const SMALL_BOX: u64 = 1 << 12;

type NewSearch = fn(Arc<Module>, Play) -> Box<dyn Engine<State>>;

pub(in crate::rules) struct LineEngine {
    module: Arc<Module>,
    play: Play,
    search: Box<dyn Engine<State>>,
    new_search: NewSearch,
    has_searched: bool,
    variants: HashMap<usize, Variant>,
}

#[derive(Default)]
struct Variant {
    /// How long the search has had in races.
    searched: Duration,
    /// One for each signature that has been asked about, such as each length of a tuple.
    tables: Vec<Tables>,
    /// No further signature is analysed.
    is_closed: bool,
}

struct Tables {
    signature: Signature,
    rule: LinearRule,
    /// By [`LinearRule::constants`].
    solvers: HashMap<Point, Option<Solvers>>,
}

struct Solvers {
    values: LineSolver<RuleLines>,
    outcomes: LineSolver<RuleLines>,
}

enum Next {
    Answer(u64),
    Search,
    /// The search goes on until it has had this long in all.
    Race(Duration),
}

impl Solvers {
    /// A box of values that has `point` tells its outcome too, with no second table.
    fn suiting(&mut self, point: &Point, goal: Goal) -> &mut LineSolver<RuleLines> {
        let has_value = || self.outcomes.known(point).is_none() && self.values.covers(point);
        if goal == Goal::Values || has_value() { &mut self.values } else { &mut self.outcomes }
    }
}

impl Variant {
    /// The number of the tables for `key`, and its point.
    fn locate(&self, key: &[u8]) -> Option<(usize, Point)> {
        let mut coordinates = ir::Point::new();
        let number = self.tables.iter().position(|tables| {
            coordinates.clear();
            tables.signature.locate(key, &mut coordinates)
        })?;
        Some((number, padded(&coordinates)?))
    }

    fn known(&self, key: &[u8], goal: Goal) -> Option<u64> {
        let (number, point) = self.locate(key)?;
        let Tables { rule, solvers, .. } = &self.tables[number];
        let Solvers { values, outcomes } = solvers.get(&rule.constants(&point))?.as_ref()?;
        values.known(&point).or_else(|| outcomes.known(&point).filter(|_| goal == Goal::Outcomes))
    }

    /// The solver that is to answer about `key`, if it has lines, and its point.
    fn solver(
        &mut self,
        key: &[u8],
        goal: Goal,
        play: Play,
    ) -> Option<(&mut LineSolver<RuleLines>, Point)> {
        let (number, point) = self.locate(key)?;
        let Tables { rule, solvers, .. } = &mut self.tables[number];
        let solvers = solvers.entry(rule.constants(&point)).or_insert_with(|| {
            let lines = rule.lines(&point).filter(RuleLines::has_loop)?;
            let values = LineSolver::new(lines.clone(), Goal::Values, play);
            Some(Solvers { values, outcomes: LineSolver::new(lines, Goal::Outcomes, play) })
        });
        Some((solvers.as_mut()?.suiting(&point, goal), point))
    }

    fn next(
        &mut self,
        (module, play): (&Module, Play),
        key: &[u8],
        goal: Goal,
        budget: &Budget,
        make_room: &mut dyn FnMut(),
    ) -> Result<Next> {
        const MOST_SIGNATURES: usize = 8;
        if !self.is_closed && self.locate(key).is_none() {
            let found = Signature::of_integers(module, key);
            let found = found.filter(|(_, point)| !point.is_empty() && padded(point).is_some());
            let Some((signature, point)) = found else {
                self.is_closed = true;
                return Ok(Next::Search);
            };
            let sides = point.iter().map(|x| x.unsigned_abs() + 1);
            let is_small = sides.fold(1, u64::saturating_mul) < SMALL_BOX;
            // A checkpoint would be read and written for that moment.
            if is_small && self.searched < MOMENT && budget.checkpoint().is_none() {
                return Ok(Next::Race(MOMENT));
            }
            let rule = LinearRule::of(&signature, budget)?;
            self.is_closed = rule.is_none() || self.tables.len() + 1 == MOST_SIGNATURES;
            self.tables.extend(rule.map(|rule| Tables {
                signature,
                rule,
                solvers: HashMap::default(),
            }));
        }
        let searched = self.searched;
        let Some((solver, point)) = self.solver(key, goal, play) else { return Ok(Next::Search) };
        loop {
            match solver.lookup(&point, budget)? {
                Lookup::Known(value) => return Ok(Next::Answer(value)),
                Lookup::Needs(cost) if cost.filling < cost.searching => {
                    let lead = cost.filling.saturating_sub(MOMENT) / 4;
                    if searched < lead {
                        return Ok(Next::Race(lead));
                    }
                    make_room();
                    solver.start(budget);
                }
                _ => return Ok(Next::Search),
            }
        }
    }
}

impl LineEngine {
    pub fn before(
        module: Arc<Module>,
        play: Play,
        new_search: NewSearch,
    ) -> Box<dyn Engine<State>> {
        let (search, variants) = (new_search(module.clone(), play), HashMap::default());
        Box::new(Self { module, play, search, new_search, has_searched: false, variants })
    }

    /// What a table has of `state`. For outcomes, that only tells 0 from the rest.
    fn known(&self, state: &State, goal: Goal) -> Option<u64> {
        let key = state.key()?;
        self.variants.get(&self.module.registry.decode(key).0)?.known(key, goal)
    }

    /// The same, but a table whose box has `state` is first filled that far.
    fn reached(&mut self, state: &State, goal: Goal, budget: &Budget) -> Result<Option<u64>> {
        if let Some(key) = state.key()
            && let Some(variant) = self.variants.get_mut(&self.module.registry.decode(key).0)
            && variant.known(key, goal).is_none()
            && let Some((solver, point)) = variant.solver(key, goal, self.play)
        {
            solver.reach(&point, budget)?;
        }
        Ok(self.known(state, goal))
    }

    /// What `read` makes of a table's answer, or else the answer of `search`.
    fn answer<T>(
        &mut self,
        state: &State,
        goal: Goal,
        budget: &Budget,
        read: impl FnOnce(u64) -> T,
        search: impl Fn(&mut dyn Engine<State>, &Budget) -> Result<T>,
    ) -> Result<T> {
        if let Some(key) = state.key() {
            let variant = self.variants.entry(self.module.registry.decode(key).0).or_default();
            loop {
                // A search that has answered nothing gives its memory to the table.
                let mut make_room = || {
                    if !self.has_searched {
                        self.search = (self.new_search)(self.module.clone(), self.play);
                    }
                };
                let game = (&*self.module, self.play);
                let lead = match variant.next(game, key, goal, budget, &mut make_room)? {
                    Next::Answer(value) => return Ok(read(value)),
                    Next::Search => break,
                    Next::Race(lead) => lead,
                };
                let started = Instant::now();
                match search(&mut *self.search, &budget.at_most(lead - variant.searched)) {
                    Err(error) if error.is_stop() && error.kind() != ErrorKind::Interrupted => {
                        if budget.time_left() == Some(Duration::ZERO) {
                            return Err(error);
                        }
                        variant.searched = lead;
                    }
                    answer => {
                        variant.searched += started.elapsed();
                        self.has_searched = true;
                        return answer;
                    }
                }
            }
        }
        self.has_searched = true;
        search(&mut *self.search, budget)
    }
}

/// The cheapest table that tells whether a position is worth `target`.
fn goal_for(target: Nimber) -> Goal {
    if target == Nimber::ZERO { Goal::Outcomes } else { Goal::Values }
}

impl Engine<State> for LineEngine {
    fn method(&self) -> String {
        let tables = self.variants.values().flat_map(|variant| &variant.tables);
        let solvers = tables.flat_map(|tables| tables.solvers.values().flatten());
        let methods = solvers.flat_map(|it| [it.values.method(), it.outcomes.method()]);
        let mut methods = Vec::from_iter(methods.flatten());
        methods.sort();
        if methods.len() > 2 {
            methods = vec![format!("lines of moves, with {} tables", methods.len())];
        }
        methods.extend((self.has_searched || methods.is_empty()).then(|| self.search.method()));
        methods.join("; ")
    }

    fn value(&mut self, state: &State, budget: &Budget) -> Result<Value> {
        self.answer(state, Goal::Values, budget, Value::from, |it, budget| it.value(state, budget))
    }

    fn outcome(&mut self, state: &State, budget: &Budget) -> Result<Outcome> {
        let read = |value| Value::from(value).outcome();
        self.answer(state, Goal::Outcomes, budget, read, |it, budget| it.outcome(state, budget))
    }

    fn lone_outcome(&mut self, state: &State, budget: &Budget) -> Result<Option<Outcome>> {
        let read = |value| Some(Value::from(value).outcome());
        self.answer(state, Goal::Outcomes, budget, read, |it, budget| {
            it.lone_outcome(state, budget)
        })
    }

    fn is_worth(&mut self, state: &State, target: Nimber, budget: &Budget) -> Result<bool> {
        let (goal, read) = (goal_for(target), |value| value == target.0);
        self.answer(state, goal, budget, read, |it, budget| it.is_worth(state, target, budget))
    }

    fn recall(&mut self, state: &State, budget: &Budget) -> Result<Recall> {
        if self.known(state, Goal::Outcomes).is_none() {
            return self.search.recall(state, budget);
        }
        let is_losing = self.known(state, Goal::Outcomes) == Some(0);
        let value = self.known(state, Goal::Values).or(is_losing.then_some(0));
        Ok(Recall { value: value.map(Nimber), size: 0 })
    }

    fn options_worth(
        &mut self,
        state: &State,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, State>,
    ) -> Walk {
        match self.reached(state, goal_for(target), budget)? {
            Some(_) => self.ranked_options(state, target, budget, &mut |parts, _| visit(parts)),
            None => self.search.options_worth(state, target, budget, visit),
        }
    }

    fn ranked_options(
        &mut self,
        state: &State,
        target: Nimber,
        budget: &Budget,
        visit: VisitRanked<'_, State>,
    ) -> Walk {
        let goal = goal_for(target);
        match self.reached(state, goal, budget)? {
            None => self.search.ranked_options(state, target, budget, visit),
            Some(own) if own == target.0 => Ok(()),
            // All options of a known position are known.
            Some(_) => game::walk(&self.module, state, budget, |parts| {
                let end = Some(self.play.end_value().0);
                let is_wanted =
                    parts.first().map_or(end, |it| self.known(it, goal)) == Some(target.0);
                if is_wanted { visit(parts, ProgressRank::IRREVERSIBLE) } else { Ok(()) }
            }),
        }
    }

    fn is_endless(&self, state: &State) -> bool {
        self.known(state, Goal::Outcomes).is_none() && self.search.is_endless(state)
    }

    fn level(&mut self, state: &State, budget: &Budget) -> Result<u32> {
        self.known(state, Goal::Outcomes)
            .map_or_else(|| self.search.level(state, budget), |_| Ok(0))
    }

    fn remoteness(&mut self, state: &State, budget: &Budget) -> Result<Option<Length>> {
        match self.known(state, Goal::Outcomes) {
            Some(_) => Ok(None),
            None => self.search.remoteness(state, budget),
        }
    }

    fn splits(&mut self, state: &State, budget: &Budget) -> Result<bool> {
        self.answer(state, Goal::Outcomes, budget, |_| false, |it, budget| it.splits(state, budget))
    }
}
