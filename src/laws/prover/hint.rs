//! A claim as a guess. `losing(f(a, b)) == (a == b)` names the set of P-positions outright.

use std::sync::Arc;

use super::claim::{Claim, Query};
use super::kernel::{Encoding, Guess};
use super::law::Law;
use super::symbolic::{Arithmetic, Number};
use super::tracks::{self, VALUE};
use super::{Game, Prover};
use crate::base::{Error, Result};
use crate::laws::automata::{Automaton, Effort, Relation};
use crate::laws::logic::{Formula, Linear, Logic};
use crate::laws::pattern::Quantity;

/// What a claim with one question says about the positions that it covers.
struct Hint {
    query: Query,
    encoding: Encoding,
    set: Arc<Automaton>,
    covered: Arc<Automaton>,
}

impl Prover {
    /// Keeps the law that `claim` states, if that is right. If it is wrong, gives the true law as far
    /// as its first flaw.
    pub(super) fn follow_hint(
        &mut self,
        claim: &Claim,
        effort: &mut Effort,
    ) -> Result<Option<Arc<Law>>> {
        /// The positions that the claim leaves out are worked out from the rules, so many moves deep.
        const GAP: usize = 4;
        let Hint { query, encoding, set, covered } =
            match effort.attempt(u64::MAX, |it| Hint::of(claim, false, it))? {
                Some(hint) => hint,
                None => Hint::of(claim, true, effort)?,
            };
        if self.known(&query.subject, (query.quantity, query.play, None)).is_some() {
            return Ok(None);
        }
        let Game { relations, descent, .. } = self.game(&query.subject, effort)?;
        if relations.kinds.len() > 1 {
            return Ok(None);
        }
        let (numeration, domain) = (set.numeration(), relations.kinds[0].domain);
        let mut guess = Guess { encoding, play: query.play, sets: vec![set.clone()] };
        let logic = &mut relations.logic;
        let (stated, covered) = (logic.set(&set), logic.set(&covered));
        let gap = logic.and([domain, !covered]);
        for _ in 0..if logic.is_empty(gap, numeration, effort)? { 0 } else { GAP } {
            let implied = guess.implied(0, relations, effort)?;
            let filled = relations.logic.and([gap, implied]);
            let all = relations.logic.or([stated, filled]);
            guess.sets[0] = relations.logic.automaton(all, numeration, effort)?;
        }
        if guess.find_flaw(relations, effort)?.is_some() {
            return Ok(guess.salvage(relations, descent, effort)?.map(Arc::new));
        }
        let law = Law::new(guess, relations, descent, effort)?;
        self.laws.push(Arc::new(law));
        Ok(None)
    }
}

impl Hint {
    /// The answer is left as an unknown on the track of the value, and the claim is solved for it.
    fn of(claim: &Claim, is_power: bool, effort: &mut Effort) -> Result<Self> {
        let mut logic = Logic::new();
        let variables: Vec<_> = claim.lowest.iter().map(|_| logic.fresh()).collect();
        let arithmetic = &mut Arithmetic::new(&mut logic, effort);
        let is_one = arithmetic.logic.equal(Linear::variable(VALUE), Linear::constant(1));
        let mut queries = Vec::new();
        let meaning = claim.meaning(&variables, arithmetic, &mut |arithmetic, query| {
            let unknown = match query.quantity {
                Quantity::Outcome => Number::truth(is_one),
                Quantity::Value if is_power => arithmetic.exponent(VALUE).into(),
                Quantity::Value => Number::variable(VALUE),
            };
            queries.push(query);
            Ok((unknown, Formula::FALSE))
        })?;
        let no_hint = || Error::too_large("the claim states no law");
        let Ok([query]) = <[Query; 1]>::try_from(queries) else { return Err(no_hint()) };
        let mut all = vec![query.path, !meaning.is_unknown];
        for (index, argument) in query.arguments.iter().enumerate() {
            let coordinate = Number::variable(tracks::source(index));
            all.push(
                arithmetic
                    .compare(&coordinate, Relation::Equal, argument)
                    .map_err(|_| no_hint())?,
            );
        }
        let encoding = match query.quantity {
            Quantity::Outcome => Encoding::Losing,
            Quantity::Value if is_power => Encoding::Power,
            Quantity::Value => Encoding::Value,
        };
        let is_asked = logic.and(all);
        let hidden = [&variables[..], &[VALUE]].concat();
        let covered = logic.exists(&hidden, is_asked);
        let is_outcome = encoding == Encoding::Losing;
        let is_answer = if is_outcome { is_one } else { encoding.is_value(&mut logic, effort)? };
        let set = logic.and([is_asked, meaning.is_setting, meaning.holds, is_answer]);
        let set = logic.exists(if is_outcome { &hidden } else { &variables }, set);
        if logic.free(set).iter().chain(logic.free(covered)).any(|&track| track > VALUE) {
            return Err(no_hint());
        }
        let set = logic.decide(set, effort)?;
        Ok(Self {
            covered: logic.automaton(covered, set.numeration(), effort)?,
            set,
            encoding,
            query,
        })
    }
}
