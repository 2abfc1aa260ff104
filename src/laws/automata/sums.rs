//! Counts and sums over the members of a finite set, which may be far too many to list.

use std::rc::Rc;

use num_bigint::{BigInt, BigUint};

use super::diagram::Node;
use super::{Automaton, Effort, Map, Numbering, Track};
use crate::base::{Error, Result};
use crate::laws::polynomial::{Monomial, Polynomial};

impl Automaton {
    /// The sum of `term` over the members, unless they are infinitely many. Its variables are the
    /// numbers on the tracks, in order.
    ///
    /// The automaton of a finite set has no loop but that of the zeros in front. So each node is
    /// visited once, and keeps the sums of some monomials over the endings that it accepts. Their
    /// variables are the numbers that an ending spells, and the next two place values.
    pub fn sum(&self, term: &Polynomial, effort: &mut Effort) -> Result<Option<BigInt>> {
        let Some(length) = self.longest() else { return Ok(None) };
        self.places(length)?;
        let mut adder = Adder::new(self, term, effort)?;
        let mut sums = adder.at_end(0);
        let mut node = self.roots[0];
        for (index, &track) in self.tracks.iter().enumerate() {
            for digit in 1..self.numeration.radix() {
                adder.add_digit(node, index, digit, &mut sums, effort)?;
            }
            node = self.diagrams.child(node, track, 0);
        }
        // The place values are not in `term`, so it does not matter that these are of one column back.
        Ok(Some(term.terms().zip(sums).map(|((_, coefficient), sum)| coefficient * sum).sum()))
    }

    /// How many members there are, unless they are infinitely many.
    pub fn count(&self, effort: &mut Effort) -> Result<Option<BigUint>> {
        Ok(self.sum(&Polynomial::constant(1), effort)?.map(|count| count.into_parts().1))
    }

    /// The first `length` place values.
    fn places(&self, length: usize) -> Result<Vec<u128>> {
        let places = Vec::from_iter(self.numeration.places().take(length));
        (places.len() == length)
            .then_some(places)
            .ok_or_else(|| Error::too_large("a number is past 2**120"))
    }

    /// The numbers that members have on `track`.
    pub fn numbers_on(&self, track: Track, effort: &mut Effort) -> Result<Self> {
        let others = Vec::from_iter(self.tracks.iter().copied().filter(|&it| it != track));
        self.project(&others, effort)?.widened(&[track], effort)
    }

    /// The greatest member of a set with one track, unless it is empty or infinite.
    pub fn greatest(&self) -> Result<Option<u128>> {
        let Some(length) = self.longest() else { return Ok(None) };
        // For each state, the greatest ending that it accepts, which grows by one digit a round.
        let mut endings = Vec::from_iter(self.accepts.iter().map(|it| it.then_some(0)));
        for place in self.places(length)? {
            let longer = |state| {
                let ending = |digit| {
                    Some(digit as u128 * place + endings[self.next_state(state, |_| digit)]?)
                };
                (0..self.numeration.radix()).filter_map(ending).max()
            };
            endings = (0..self.states()).map(longer).collect();
        }
        Ok(endings[0])
    }

    /// Visits each number on `track` in rising order, with how many members have it. The set is
    /// finite, and none of those numbers is above `greatest`.
    pub fn count_by(
        &self,
        track: Track,
        greatest: u128,
        effort: &mut Effort,
        visit: &mut dyn FnMut(u128, BigUint) -> Result<()>,
    ) -> Result<()> {
        // First come the columns in front of those numbers, of which there may be any count.
        let mut all = Ways::from_iter([(Node::leaf(0), BigUint::from(1u8))]);
        let mut latest = all.clone();
        while !latest.is_empty() {
            latest = self.read_column(&latest, (track, 0), effort)?;
            latest.remove(&Node::leaf(0));
            latest.iter().for_each(|(&state, count)| *all.entry(state).or_default() += count);
        }
        let places = self.places(self.numeration.length(greatest))?;
        let mut stack = vec![(all, places.len(), 0)];
        while let Some((ways, left, number)) = stack.pop() {
            let Some(place) = left.checked_sub(1) else {
                let accepted = ways.iter().filter(|(state, _)| self.accepts[state.state()]);
                let count: BigUint = accepted.map(|(_, count)| count).sum();
                if count != BigUint::ZERO {
                    visit(number, count)?;
                }
                continue;
            };
            for digit in (0..self.numeration.radix()).rev() {
                let next = self.read_column(&ways, (track, digit), effort)?;
                if !next.is_empty() {
                    stack.push((next, place, number + digit as u128 * places[place]));
                }
            }
        }
        Ok(())
    }

    /// The ways after one more column, in which one track has a given digit.
    fn read_column(&self, ways: &Ways, given: (Track, usize), effort: &mut Effort) -> Result<Ways> {
        let roots = ways.iter().map(|(state, count)| (self.roots[state.state()], count.clone()));
        let mut nodes = Vec::from_iter(roots);
        for &track in &self.tracks {
            effort.spend(nodes.len())?;
            let digits =
                if track == given.0 { given.1..given.1 + 1 } else { 0..self.numeration.radix() };
            let mut next = Ways::default();
            for (node, count) in &nodes {
                for digit in digits.clone() {
                    *next.entry(self.diagrams.child(*node, track, digit)).or_default() += count;
                }
            }
            nodes = next.into_iter().collect();
        }
        let is_live = |node: &Node| self.accepts[node.state()] || self.roots[node.state()] != *node;
        Ok(nodes.into_iter().filter(|(node, _)| is_live(node)).collect())
    }
}

/// How many words lead to each node.
type Ways = Map<Node, BigUint>;

/// For each monomial, the monomials and their coefficients that a substitution turns it into.
type Substitution = Vec<Vec<(usize, BigInt)>>;

struct Adder<'a> {
    set: &'a Automaton,
    dead: Option<Node>,
    /// The value of each monomial for the ending with no digits. Those of the term come first.
    empty: Vec<BigInt>,
    /// For each track and each digit, that of putting the digit in front of an ending.
    digits: Vec<Substitution>,
    /// That of moving on to the next place value.
    column: Substitution,
    known: Map<(Node, usize), Rc<[BigInt]>>,
}

impl<'a> Adder<'a> {
    const MAX_MONOMIALS: usize = 4000;

    fn new(set: &'a Automaton, term: &Polynomial, effort: &mut Effort) -> Result<Self> {
        let (width, numeration, variable) =
            (set.tracks.len(), set.numeration, Polynomial::variable);
        let (place, next_place, radix) = (variable(width), variable(width + 1), numeration.radix());
        let advanced = match numeration.q {
            0 => [place.scaled(radix), Polynomial::default()],
            q => [next_place.clone(), next_place.scaled(numeration.p) + place.scaled(q)],
        };
        let mut monomials: Numbering<Monomial> = term.terms().map(|it| it.0.clone()).collect();
        let (mut digits, mut column) =
            (vec![Substitution::new(); width * radix], Substitution::new());
        let (mut empty, origin) = (Vec::new(), [vec![0; width], vec![1, radix as i128]].concat());
        while let Some(monomial) =
            monomials.get_index(empty.len()).cloned().map(Polynomial::monomial)
        {
            if monomials.len() > Self::MAX_MONOMIALS {
                return Err(Error::too_large("the polynomial has too high a degree"));
            }
            effort.spend(100 * digits.len())?;
            let mut turned_into = |by: &dyn Fn(usize) -> Polynomial| {
                let sum = monomial.substituted(by);
                Vec::from_iter(
                    sum.terms().map(|it| (monomials.insert_full(it.0.clone()).0, it.1.clone())),
                )
            };
            for (number, substitution) in digits.iter_mut().enumerate() {
                let added =
                    |index| place.scaled(if index == number / radix { number % radix } else { 0 });
                substitution.push(turned_into(&|index| variable(index) + added(index)));
            }
            let moved = |index: usize| index.checked_sub(width).map(|it| advanced[it].clone());
            column.push(turned_into(&|index| moved(index).unwrap_or_else(|| variable(index))));
            empty.push(monomial.at(&origin));
        }
        Ok(Self {
            set,
            dead: set.sink(false).map(Node::leaf),
            empty,
            digits,
            column,
            known: Map::default(),
        })
    }

    fn at_end(&self, state: usize) -> Vec<BigInt> {
        if self.set.accepts[state] {
            self.empty.clone()
        } else {
            vec![BigInt::ZERO; self.empty.len()]
        }
    }

    /// Adds to `sums` the endings from `node` that have `digit` on the `index`th track.
    fn add_digit(
        &mut self,
        node: Node,
        index: usize,
        digit: usize,
        sums: &mut [BigInt],
        effort: &mut Effort,
    ) -> Result<()> {
        let next = self.set.diagrams.child(node, self.set.tracks[index], digit);
        if Some(next) != self.dead {
            let later = crate::base::stack::with_room(|| self.sums(next, index + 1, effort))?;
            add_substituted(
                sums,
                &self.digits[index * self.set.numeration.radix() + digit],
                &later,
            );
        }
        Ok(())
    }

    /// The sums over the endings from `node`, when the tracks from the `index`th on are to be read.
    fn sums(&mut self, node: Node, index: usize, effort: &mut Effort) -> Result<Rc<[BigInt]>> {
        if let Some(known) = self.known.get(&(node, index)) {
            return Ok(known.clone());
        }
        effort.spend(self.empty.len())?;
        let mut sums;
        if index == self.set.tracks.len() {
            sums = self.at_end(node.state());
            let longer = self.sums(self.set.roots[node.state()], 0, effort)?;
            add_substituted(&mut sums, &self.column, &longer);
        } else {
            sums = vec![BigInt::ZERO; self.empty.len()];
            for digit in 0..self.set.numeration.radix() {
                self.add_digit(node, index, digit, &mut sums, effort)?;
            }
        }
        Ok(self.known.entry((node, index)).or_insert(sums.into()).clone())
    }
}

fn add_substituted(sums: &mut [BigInt], substitution: &Substitution, before: &[BigInt]) {
    for (sum, terms) in sums.iter_mut().zip(substitution) {
        terms.iter().for_each(|(monomial, coefficient)| *sum += coefficient * &before[*monomial]);
    }
}
