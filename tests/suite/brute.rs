//! The slow, plain reference: a position multiplied out, and labelled straight from the definitions.

use std::collections::{BTreeSet, HashMap};

use grundy::{Nimber, Outcome, Play, Position, Solver, Value};

/// Every position that can be reached from number 0.
pub struct Brute {
    pub positions: Vec<Position>,
    options: Vec<Vec<usize>>,
    numbers: HashMap<Vec<String>, usize>,
}

/// The order of the parts makes no difference to the play.
pub fn key(position: &Position) -> Vec<String> {
    let mut parts: Vec<_> = position.to_string().split(" + ").map(str::to_owned).collect();
    parts.sort();
    parts
}

impl Brute {
    /// `None` if there are more than `most` positions.
    pub fn explore(start: &Position, most: usize) -> Option<Self> {
        let mut solver = Solver::new();
        let mut brute = Self {
            positions: vec![start.clone()],
            options: Vec::new(),
            numbers: [(key(start), 0)].into(),
        };
        while let Some(position) = brute.positions.get(brute.options.len()) {
            let mut options = Vec::new();
            for result in solver.moves(position).unwrap().iter().map(|legal| legal.result()) {
                options.push(*brute.numbers.entry(key(&result)).or_insert_with(|| {
                    brute.positions.push(result);
                    brute.positions.len() - 1
                }));
            }
            brute.options.push(options);
            if brute.positions.len() > most {
                return None;
            }
        }
        Some(brute)
    }

    fn number(&self, position: &Position) -> usize {
        self.numbers[&key(position)]
    }

    /// A position is worth k exactly when it loses beside a Nim heap of k.
    fn normal_values(&self) -> Vec<Value> {
        let ending = ending_values(&self.options, 0);
        if let Some(values) = ending.into_iter().map(|value| value.map(Value::from)).collect() {
            return values;
        }
        let heaps = 1 + self.options.iter().map(Vec::len).max().unwrap_or(0);
        let product = (0..self.options.len() * heaps).map(|node| {
            let (position, heap) = (node / heaps, node % heaps);
            let in_game = self.options[position].iter().map(|next| next * heaps + heap);
            in_game.chain((0..heap).map(|left| position * heaps + left)).collect()
        });
        let labels = labels(&product.collect::<Vec<_>>(), Play::Normal);
        let finite = |position: usize| {
            (0..heaps).find(|heap| labels[position * heaps + heap].0 == Outcome::P)
        };
        let value = |position: usize| match finite(position) {
            Some(heap) => Value::from(heap as u64),
            None => Value::infinite(
                self.options[position]
                    .iter()
                    .filter_map(|&next| finite(next))
                    .map(|heap| Nimber::new(heap as u64)),
            ),
        };
        (0..self.options.len()).map(value).collect()
    }

    /// Checks all that `solver` says of each position, and that following `best_move` wins.
    pub fn check(&self, play: Play, mut solver: impl FnMut() -> Solver, shares_memo: bool) {
        let labels = labels(&self.options, play);
        let values: Vec<_> = match play {
            Play::Normal => self.normal_values().into_iter().map(Some).collect(),
            _ => ending_values(&self.options, 1)
                .into_iter()
                .map(|value| value.map(Value::from))
                .collect(),
        };
        let mut current = solver();
        // The moves that can be played when the winner follows `best_move`.
        let mut played = vec![Vec::new(); self.options.len()];
        for (number, position) in self.positions.iter().enumerate().rev() {
            if !shares_memo {
                current = solver();
            }
            let answer = current.solve(position).unwrap();
            let (outcome, remoteness) = labels[number];
            let context = format!("{position} in {play:?} play");
            assert_eq!(answer.outcome(), outcome, "{context}");
            assert_eq!(current.outcome(position).unwrap(), outcome, "{context}");
            assert!(
                answer.value() == values[number].as_ref(),
                "{context}: {answer:?}, not {:?}",
                values[number]
            );

            let legal = current.moves(position).unwrap();
            let winning =
                legal.iter().filter(|legal| labels[self.number(&legal.result())].0 == Outcome::P);
            let winning: Vec<_> = winning.collect();
            assert_eq!(answer.winning_moves().len(), winning.len(), "{context}: {answer:?}");
            assert!(
                winning.iter().all(|&wins| answer.winning_moves().contains(wins)),
                "{context}: {answer:?}"
            );

            let Some(best) = answer.best_move() else {
                assert!(legal.is_empty(), "{context} has a move");
                continue;
            };
            assert!(legal.contains(best), "{context}: {best:?}");
            let next = self.number(&best.result());
            match outcome {
                Outcome::N => played[number] = vec![next],
                Outcome::P => played[number] = self.options[number].clone(),
                Outcome::D => assert_eq!(labels[next].0, Outcome::D, "{context}: {best:?}"),
            }
            assert!(outcome != Outcome::N || labels[next].0 == Outcome::P, "{context}: {best:?}");
            if let Some(moves) = answer.remoteness() {
                assert_eq!(
                    (Some(moves), Some(moves - 1)),
                    (remoteness, labels[next].1),
                    "{context}"
                );
            }
        }
        let endless = ending_values(&played, 0).iter().position(Option::is_none);
        assert_eq!(
            endless.map(|number| &self.positions[number]),
            None,
            "best_move goes round in {play:?} play"
        );
    }

    /// Checks the label of each position that `Solver::label` lists.
    pub fn check_labelling(&self, play: Play) {
        let labels = labels(&self.options, play);
        let labelling = Solver::new().with_play(play).label(&self.positions[0]).unwrap();
        let mut met = BTreeSet::new();
        for label in labelling.iter() {
            let mut parts: Vec<_> =
                label.name().split(" + ").filter(|&part| part != "0").map(str::to_owned).collect();
            parts.sort();
            parts.extend(parts.is_empty().then(|| "0".to_owned()));
            // In a game that splits, a part may never stand alone.
            let Some(&number) = self.numbers.get(&parts) else { continue };
            met.insert(number);
            assert_eq!(label.outcome(), labels[number].0, "{label:?}");
            assert!(
                label.remoteness().is_none() || label.remoteness() == labels[number].1,
                "{label:?}"
            );
        }
        let lists_whole_positions = labelling.iter().any(|label| label.remoteness().is_some());
        assert!(!lists_whole_positions || met.len() == self.positions.len());
    }
}

/// The outcome and remoteness of each vertex, by rounds.
fn labels(options: &[Vec<usize>], play: Play) -> Vec<(Outcome, Option<u32>)> {
    let at_end = if play == Play::Normal { Outcome::P } else { Outcome::N };
    let mut labels = vec![(Outcome::D, None); options.len()];
    for round in 0.. {
        let label = |(options, &old): (&Vec<usize>, &(Outcome, Option<u32>))| match old.0 {
            Outcome::D if options.is_empty() => (at_end, Some(round)),
            Outcome::D if options.iter().any(|&next| labels[next].0 == Outcome::P) => {
                (Outcome::N, Some(round))
            }
            Outcome::D if options.iter().all(|&next| labels[next].0 == Outcome::N) => {
                (Outcome::P, Some(round))
            }
            _ => old,
        };
        let next: Vec<_> = options.iter().zip(&labels).map(label).collect();
        if std::mem::replace(&mut labels, next) == labels {
            break;
        }
    }
    labels
}

/// The mex value of each vertex from which play always ends.
fn ending_values(options: &[Vec<usize>], at_end: u64) -> Vec<Option<u64>> {
    let mut values = vec![None; options.len()];
    loop {
        let value = |options: &Vec<usize>| {
            let seen: Vec<u64> = options.iter().map(|&next| values[next]).collect::<Option<_>>()?;
            if seen.is_empty() { Some(at_end) } else { (0..).find(|value| !seen.contains(value)) }
        };
        let next: Vec<_> = options.iter().map(value).collect();
        if std::mem::replace(&mut values, next) == values {
            return values;
        }
    }
}
