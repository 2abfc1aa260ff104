//! A game as formulas: its moves, and the positions from which its rules never fail.

use std::rc::Rc;

use super::symbolic::{Arithmetic, Number, execute};
use super::tracks::{self, MAX_WIDTH};
use super::{Subject, out_of_reach};
use crate::base::{Error, ErrorKind, Result};
use crate::laws::automata::{Effort, Map, Numbering, Track};
use crate::laws::logic::{Formula, Linear, Logic};
use crate::rules::ir::{Feedback, Program, Signature, lower_integers};

/// A game, and as bits, which of its coordinates are negative. Tracks hold absolute values.
pub(super) type Member = (Signature, u32);

pub(super) struct Relations {
    pub logic: Logic,
    /// Play starts from the first.
    pub kinds: Vec<Kind>,
    /// Those limits of the subject that no move passes.
    pub bounds: Vec<Option<u64>>,
    pub floors: Vec<u64>,
    /// Why the moves are only known to lie between the certain and the possible ones, if that is so.
    pub approximation: Option<Error>,
}

/// The positions that are a sum of these members. Most games have one kind, with one member.
#[derive(Clone)]
pub(super) struct Kind {
    pub members: Vec<Member>,
    pub width: usize,
    pub moves: Vec<Move>,
    /// The rules do not fail at these positions, and no move leaves them.
    pub domain: Formula,
}

#[derive(Clone)]
pub(super) struct Move {
    /// All that are possible.
    pub relation: Formula,
    pub certain: Formula,
    /// The kind of each part. There is at least one.
    pub parts: Vec<usize>,
}

/// Where the rule of a member fails, and its yields, possible and certain.
type Rule = (Formula, Vec<([Formula; 2], Vec<Member>)>);

impl Relations {
    const MAX_KINDS: usize = 64;

    pub fn of(subject: &Subject, effort: &mut Effort) -> Result<Self> {
        let mut this = Self::empty();
        match this.read(subject, effort) {
            Err(error) => Err(this.obstacle(error)),
            Ok(()) => Ok(this),
        }
    }

    pub fn empty() -> Self {
        let (kinds, bounds, floors, approximation) = Default::default();
        Self { logic: Logic::new(), kinds, bounds, floors, approximation }
    }

    /// What to tell the user when a proof fails with `error`.
    pub fn obstacle(&self, error: Error) -> Error {
        self.approximation.clone().filter(|_| error.kind() == ErrorKind::TooLarge).unwrap_or(error)
    }

    /// Does `work` on the game that has only the certain moves.
    pub fn with_certain_moves<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (kinds, approximation) = (self.kinds.clone(), self.approximation.take());
        self.kinds
            .iter_mut()
            .flat_map(|kind| &mut kind.moves)
            .for_each(|it| it.relation = it.certain);
        let result = work(self);
        (self.kinds, self.approximation) = (kinds, approximation);
        result
    }

    fn read(&mut self, subject: &Subject, effort: &mut Effort) -> Result<()> {
        let start: Vec<_> = subject.parts.iter().map(|part| (part.clone(), 0)).collect();
        let mut found = Numbering::from_iter([start]);
        let (mut programs, mut rules) = (Vec::new(), Map::<Member, Rc<Rule>>::default());
        while let Some(members) = found.get_index(self.kinds.len()).cloned() {
            if found.len() > Self::MAX_KINDS || width(&members) > MAX_WIDTH {
                return Err(Error::too_large("play reaches too many kinds of position"));
            }
            let mut kind =
                Kind { width: width(&members), members, moves: Vec::new(), domain: Formula::TRUE };
            for (index, member) in kind.members.clone().into_iter().enumerate() {
                if !rules.contains_key(&member) {
                    let rule = self.translate(&member, &mut programs, effort)?;
                    rules.insert(member.clone(), Rc::new(rule));
                }
                self.add_moves(&mut kind, index, &rules[&member], &mut found)?;
            }
            self.kinds.push(kind);
        }
        self.keep_limits(subject, effort)?;
        self.drop_unreached_kinds(effort)?;
        self.close_domain(effort)?;
        Ok(())
    }

    fn translate(
        &mut self,
        (signature, negative): &Member,
        programs: &mut Vec<Program>,
        effort: &mut Effort,
    ) -> Result<Rule> {
        let moves_in = |program: &Program| {
            program.targets.iter().position(|it| it.signature == *signature && it.moves.is_some())
        };
        if programs.iter().all(|program| moves_in(program).is_none()) {
            let starts = std::slice::from_ref(signature);
            programs.push(
                lower_integers(starts, &Feedback::for_proof(), effort.budget())
                    .map_err(out_of_reach)?,
            );
        }
        let found = programs.iter().find_map(|program| {
            Some((program, program.targets[moves_in(program)?].moves.as_ref()?))
        });
        let Some((program, function)) = found else {
            return Err(Error::too_large(format!("`{}` has no rule to read", signature.name())));
        };
        let (mut arguments, mut signs) = (Vec::new(), Vec::new());
        for index in 0..signature.width() {
            let (size, is_negative) =
                (Linear::variable(tracks::source(index)), negative >> index & 1 == 1);
            signs.push(self.logic.at_most(Linear::constant(is_negative.into()), size.clone()));
            arguments.push(Number::from(size * if is_negative { -1 } else { 1 }));
        }
        let is_signed = self.logic.and(signs);
        let arithmetic = &mut Arithmetic::new(&mut self.logic, effort);
        let ask =
            &mut |_: &mut Arithmetic, _, _: &[_], _| Err(Error::input("asks about a position"));
        let effects = execute(program, function, &arguments, is_signed, arithmetic, ask)?;
        let fails = self.logic.or([effects.fails, !is_signed]);
        self.approximation = self.approximation.take().or(effects.approximation);
        let mut yields = Vec::new();
        for option in effects.yields {
            let is_own = |&track: &Track| track < tracks::VALUE;
            if ![fails, option.relation, option.certain]
                .iter()
                .flat_map(|&it| self.logic.free(it))
                .all(is_own)
            {
                return Err(Error::too_large("a rule uses the variable of a loop that has ended"));
            }
            let is_made = self.logic.and([option.relation, !fails]);
            if self.logic.is_satisfiable(is_made, effort)? {
                let member = |&(target, signs): &(usize, u32)| {
                    (program.targets[target].signature.clone(), signs)
                };
                yields.push((
                    [option.relation, option.certain],
                    option.parts.iter().map(member).collect(),
                ));
            }
        }
        Ok((fails, yields))
    }

    /// Adds to `kind` the moves in its `index`th member.
    fn add_moves(
        &mut self,
        kind: &mut Kind,
        index: usize,
        (fails, yields): &Rule,
        found: &mut Numbering<Vec<Member>>,
    ) -> Result<()> {
        let (before, after) = (&kind.members[..index], &kind.members[index + 1..]);
        let shift = |track| track + tracks::source(width(before));
        let fails = self.logic.renamed(*fails, shift);
        kind.domain = self.logic.and([kind.domain, !fails]);
        for &([relation, certain], ref parts) in yields {
            if parts.len() > 1 {
                if kind.members.len() > 1 {
                    return Err(Error::too_large("a move splits one part of a misère sum"));
                }
                let parts = parts.iter().map(|part| found.insert_full(vec![part.clone()]).0);
                kind.moves.push(Move { relation, certain, parts: parts.collect() });
                continue;
            }
            let members = [before, parts, after].concat();
            let mut all = Vec::new();
            let last = (1..=width(after)).map(|back| (kind.width - back, width(&members) - back));
            for (from, to) in (0..width(before)).map(|same| (same, same)).chain(last) {
                let [from, to] = [tracks::source(from), tracks::part(0, to)].map(Linear::variable);
                all.push(self.logic.equal(from, to));
            }
            let parts = vec![found.insert_full(members).0];
            let [relation, certain] = [relation, certain].map(|it| {
                let shifted = self.logic.renamed(it, shift);
                self.logic.and(all.iter().copied().chain([shifted]))
            });
            kind.moves.push(Move { relation, certain, parts });
        }
        Ok(())
    }

    /// Narrows the first kind to those limits of `subject` that play respects.
    fn keep_limits(&mut self, subject: &Subject, effort: &mut Effort) -> Result<()> {
        let whole = self.kinds[0].domain;
        (self.bounds, self.floors) = (subject.bounds.clone(), subject.floors.clone());
        'narrow: loop {
            let mut limits = Vec::new();
            for (index, (&floor, &bound)) in self.floors.iter().zip(&self.bounds).enumerate() {
                let coordinate = || Linear::variable(tracks::source(index));
                let floor = Linear::constant(floor.into());
                limits.push((index, true, self.logic.at_most(floor, coordinate())));
                if let Some(bound) = bound {
                    let bound = Linear::constant(bound.into());
                    limits.push((index, false, self.logic.at_most(coordinate(), bound)));
                }
            }
            limits.retain(|it| it.2 != Formula::TRUE);
            self.kinds[0].domain = self.logic.and(limits.iter().map(|it| it.2).chain([whole]));
            for (index, is_floor, limit) in limits {
                let mut within = vec![Formula::TRUE; self.kinds.len()];
                within[0] = limit;
                for kind in 0..self.kinds.len() {
                    let leaves = self.leaves(kind, &within);
                    let passes = self.logic.and([leaves, self.kinds[kind].domain]);
                    if self.logic.is_satisfiable(passes, effort)? {
                        self.floors[index] *= u64::from(!is_floor);
                        self.bounds[index].take_if(|bound| !is_floor || *bound > Subject::SMALL);
                        continue 'narrow;
                    }
                }
            }
            return Ok(());
        }
    }

    /// Empties the domain of each kind that play reaches only from beyond the limits.
    fn drop_unreached_kinds(&mut self, effort: &mut Effort) -> Result<()> {
        let (mut reached, mut done) = (Numbering::from_iter([0]), 0);
        while let Some(&kind) = reached.get_index(done) {
            for option in &self.kinds[kind].moves {
                let is_made = self.logic.and([self.kinds[kind].domain, option.relation]);
                let is_new = option.parts.iter().any(|part| !reached.contains(part));
                if is_new && self.logic.is_satisfiable(is_made, effort)? {
                    reached.extend(option.parts.iter().copied());
                }
            }
            done += 1;
        }
        let unreached = self.kinds.iter_mut().enumerate().filter(|it| !reached.contains(&it.0));
        unreached.for_each(|(_, kind)| kind.domain = Formula::FALSE);
        Ok(())
    }

    /// Takes from the domain the positions that have a move out of it, until there are none.
    fn close_domain(&mut self, effort: &mut Effort) -> Result<()> {
        const ROUNDS: usize = 12;
        let mut first = None;
        'rounds: for _ in 0..ROUNDS {
            let (domains, mut is_closed) = (self.domains(), true);
            for kind in 0..self.kinds.len() {
                let leaves = self.leaves(kind, &domains);
                let exits = self.logic.and([domains[kind], leaves]);
                let sources = tracks::sources(self.kinds[kind].width);
                let exit = match self.logic.witness(exits, &sources, effort) {
                    Err(error) if error.kind() == ErrorKind::TooLarge && first.is_some() => {
                        break 'rounds;
                    }
                    exit => exit?,
                };
                if let Some(point) = exit {
                    first.get_or_insert((kind, point));
                    self.kinds[kind].domain = self.logic.and([domains[kind], !leaves]);
                    is_closed = false;
                }
            }
            if is_closed {
                return Ok(());
            }
        }
        let (kind, point) = first.expect("some move left the domain");
        let position = self.describe(kind, &point, effort);
        Err(Error::too_large(format!("a move from {position} leads to where the rules fail")))
    }

    pub fn domains(&self) -> Vec<Formula> {
        self.kinds.iter().map(|kind| kind.domain).collect()
    }

    /// The positions of `kind` with a move to a part that is not in the set for its own kind.
    pub fn leaves(&mut self, kind: usize, sets: &[Formula]) -> Formula {
        let mut any = Vec::new();
        for option in self.kinds[kind].moves.clone() {
            for (number, &part) in option.parts.iter().enumerate() {
                let is_outside = !self.of_part(sets[part], number, tracks::VALUE);
                any.push(self.before(&option, is_outside));
            }
        }
        self.logic.or(any)
    }

    /// What `formula` says of a position and its value, said of a part and of the track `value`.
    pub fn of_part(&mut self, formula: Formula, number: usize, value: Track) -> Formula {
        let name =
            |it| if it == tracks::VALUE { value } else { tracks::part(number, tracks::index(it)) };
        self.logic.renamed(formula, name)
    }

    /// The positions from which `option` leads to parts that satisfy `condition`.
    pub fn before(&mut self, option: &Move, condition: Formula) -> Formula {
        let both = self.logic.and([option.relation, condition]);
        self.logic.exists(&self.part_tracks(option), both)
    }

    pub fn part_tracks(&self, option: &Move) -> Vec<Track> {
        let of = |(number, &kind): (usize, &usize)| tracks::parts(number, self.kinds[kind].width);
        option.parts.iter().enumerate().flat_map(of).collect()
    }

    pub fn splits(&self) -> bool {
        self.kinds.iter().flat_map(|kind| &kind.moves).any(|option| option.parts.len() > 1)
    }

    /// The position at `point`, for a message.
    pub fn describe(&self, kind: usize, point: &[u128], effort: &Effort) -> String {
        match super::law::position(&self.kinds[kind].members, point, effort.budget()) {
            Ok(position) => position.to_string(),
            Err(_) => format!("{point:?}"),
        }
    }
}

pub(super) fn width(members: &[Member]) -> usize {
    members.iter().map(|member| member.0.width()).sum()
}
