//! Values that come back at a growing distance, such as g(2n + 1) = g(n). No automaton holds those.
//!
//! Call a heap with its options its *window*. In Maximum Nim each window is an interval, and the
//! options of `n` are the window of `n - 1`, less at most one heap. Then, by induction, the values in
//! a window of `k` heaps are 0 to `k - 1` in some order. So `n` has the value of the heap that was
//! dropped, or if none was, its value is its number of options.
//!
//! Automata check that a game is of this kind. Each value in a claim is then a variable that obeys
//! the recurrence for a few steps, and the claim must hold whatever else those variables are.

use std::sync::Arc;

use super::Subject;
use super::claim::{Claim, Query, coordinates};
use super::relations::Relations;
use super::symbolic::{Arithmetic, Number};
use super::tracks;
use crate::base::{Error, Play, Result};
use crate::laws::automata::{Automaton, Effort, Map, Numeration, Track};
use crate::laws::logic::{Formula, Linear, Logic, Mona};
use crate::laws::pattern::Quantity;

/// How many steps of the recurrence are followed.
const DEPTH: usize = 3;

/// A heap, another number, and a third that is bound.
const N: Track = tracks::source(0);
const M: Track = tracks::part(0, 0);
const K: Track = M + 1;

/// What is known of the values of a game, as sets of pairs.
struct Facts {
    domain: Arc<Automaton>,
    /// A heap, and a number that is not its value.
    is_not_worth: Arc<Automaton>,
    have_one_value: Arc<Automaton>,
    have_two_values: Arc<Automaton>,
}

/// A question of the claim.
struct Asked {
    subject: Subject,
    path: Formula,
    heap: Track,
    value: Track,
}

/// Fails with [`TooLarge`](crate::base::ErrorKind::TooLarge) unless `claim` follows from the
/// recurrence. Nothing is guessed.
pub(super) fn prove(claim: &Claim, mona: &mut Mona, effort: &mut Effort) -> Result<()> {
    let mut logic = Logic::new();
    let mut variables: Vec<_> = (0..claim.lowest.len() as Track).collect();
    let settings = variables.clone();
    let (mut games, mut asked) = (Map::<Subject, Facts>::default(), Vec::<Asked>::new());
    let (mut contradictions, mut asks_for_value) = (Vec::new(), false);
    let arithmetic = &mut Arithmetic::new(&mut logic, effort);
    let meaning = claim.meaning(&settings, arithmetic, &mut |arithmetic, query| {
        let Query { subject, path, quantity, .. } = &query;
        if query.play != Play::Normal || query.arguments.len() != 1 || subject.parts.len() != 1 {
            return Err(does_not_follow());
        }
        asks_for_value |= *quantity == Quantity::Value;
        let subject = Subject::from(subject.parts[0].clone());
        if !games.contains_key(&subject) {
            games.insert(subject.clone(), Facts::of(&subject, mona, arithmetic.effort)?);
        }
        let (facts, (heap, is_natural)) = (&games[&subject], coordinates(&query, arithmetic)?);
        let this = Asked { subject, path: *path, heap: heap[0], value: arithmetic.logic.fresh() };
        // One variable cannot stand for the values in all turns of a loop.
        let is_heap =
            arithmetic.logic.equal(Linear::variable(this.heap), Linear::variable(this.value));
        let is_heap = arithmetic.closed(is_heap);
        variables.push(this.value);
        let mut free = [is_heap, *path].into_iter().flat_map(|it| arithmetic.logic.free(it));
        if free.any(|it| !variables.contains(it)) {
            return Err(does_not_follow());
        }

        let is_wrong = member(&facts.is_not_worth, [this.heap, this.value], arithmetic);
        contradictions.push(arithmetic.logic.and([this.path, is_wrong]));
        for other in asked.iter().filter(|it| it.subject == this.subject) {
            let [first, second] = [this.value, other.value].map(Linear::variable);
            let is_same = arithmetic.logic.equal(first, second);
            for (set, is_wrong) in
                [(&facts.have_one_value, !is_same), (&facts.have_two_values, is_same)]
            {
                let applies = member(set, [this.heap, other.heap], arithmetic);
                contradictions
                    .push(arithmetic.logic.and([this.path, other.path, applies, is_wrong]));
            }
        }
        let is_position = member(&facts.domain, [this.heap; 2], arithmetic);
        let is_unknown = !arithmetic.logic.and([is_natural, is_position]);
        let is_zero = arithmetic.logic.equal(Linear::variable(this.value), Linear::default());
        let answer = match quantity {
            Quantity::Value => Number::variable(this.value),
            Quantity::Outcome => Number::truth(is_zero),
        };
        asked.push(this);
        Ok((answer, is_unknown))
    })?;
    let obeys = contradictions.into_iter().map(|it| !it);
    let fails = logic.and(obeys.chain([meaning.is_setting, !meaning.holds]));
    let objection = logic.or([meaning.is_unknown, fails]);
    if !asks_for_value
        || logic.free(objection).iter().any(|it| !variables.contains(it))
        || logic.is_satisfiable(objection, effort)?
        || !logic.is_satisfiable(meaning.is_setting, effort)?
    {
        return Err(does_not_follow());
    }
    mona.add("The claim follows from the recurrence.", &mut logic);
    Ok(())
}

fn member(set: &Arc<Automaton>, pair: [Track; 2], arithmetic: &mut Arithmetic) -> Formula {
    let set = arithmetic.logic.set(set);
    let member = at(set, pair, arithmetic.logic);
    arithmetic.closed(member)
}

impl Facts {
    fn of(subject: &Subject, mona: &mut Mona, effort: &mut Effort) -> Result<Self> {
        let mut relations = Relations::of(subject, effort)?;
        if relations.kinds.len() > 1 || relations.splits() || relations.approximation.is_some() {
            return Err(does_not_follow());
        }
        let (kind, logic) = (&relations.kinds[0], &mut relations.logic);
        let [n, m, k] = [N, M, K].map(Linear::variable);
        let is_move = logic.or(kind.moves.iter().map(|option| option.relation));
        let is_option = logic.and([kind.domain, is_move]);
        let is_itself = logic.equal(n.clone(), m.clone());
        let is_either = logic.or([is_move, is_itself]);
        let is_in_window = logic.and([kind.domain, is_either]);
        let is_previous = logic.equal(m.clone() + 1, n.clone());
        let was_in_window = compose(is_previous, is_in_window, logic);
        let is_dropped = logic.and([kind.domain, was_in_window, !is_option]);

        let (is_between, is_below) =
            (logic.less(m.clone(), k.clone()), logic.less(k.clone(), n.clone()));
        let objections = [
            vec![is_option, !was_in_window],
            vec![is_dropped, at(is_dropped, [N, K], logic), is_between],
            vec![is_option, is_between, is_below, !at(is_option, [N, K], logic)],
        ];
        for all in objections {
            let objection = logic.and(all);
            if logic.is_satisfiable(objection, effort)? {
                return Err(does_not_follow());
            }
        }
        mona.add("The options are the last window, less at most one heap.", logic);

        let reaches = [logic.equal(k + m, n), at(is_in_window, [N, K], logic)];
        let reaches = logic.and(reaches);
        let has_so_many = logic.exists(&[K], reaches);
        let has_more = compose(has_so_many, is_previous, logic);
        let keeps_all = !logic.exists(&[M], is_dropped);
        let is_new_value = logic.and([keeps_all, has_so_many, !has_more]);
        let is_other_value = logic.and([keeps_all, !is_new_value]);
        let is_impossible = logic.or([!has_so_many, is_other_value]);

        let mut repeats = logic.and([kind.domain, is_itself]);
        for _ in 0..DEPTH {
            let further = compose(repeats, is_dropped, logic);
            repeats = logic.or([repeats, further]);
        }
        let is_not_worth = compose(repeats, is_impossible, logic);
        let [is_repeated, is_source] = [repeats, is_option].map(|it| at(it, [M, N], logic));
        let have_one_value = compose(repeats, is_repeated, logic);
        let have_two_values = logic.or([is_option, is_source]);
        let numeration = logic.numeration(is_in_window).unwrap_or(Numeration::BINARY);
        let mut set = |formula| logic.automaton(formula, numeration, effort);
        Ok(Self {
            domain: set(kind.domain)?,
            is_not_worth: set(is_not_worth)?,
            have_one_value: set(have_one_value)?,
            have_two_values: set(have_two_values)?,
        })
    }
}

/// What `relation` says of `N` and `M`, said of `pair`.
fn at(relation: Formula, pair: [Track; 2], logic: &mut Logic) -> Formula {
    logic.renamed(relation, |track| pair[usize::from(track == M)])
}

/// `first` leads from `N` to some number, from which `second` leads to `M`.
fn compose(first: Formula, second: Formula, logic: &mut Logic) -> Formula {
    let both = [at(first, [N, K], logic), at(second, [K, M], logic)];
    let both = logic.and(both);
    logic.exists(&[K], both)
}

fn does_not_follow() -> Error {
    Error::too_large("the claim does not follow from a recurrence")
}
