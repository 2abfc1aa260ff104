//! Both engines for keys, against memoised search on whole states.

use std::num::NonZero;
use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;

use super::{KeyFormat, KeyedSearch, Search, SearchFailure, SearchedGame};
use crate::base::keys::{KeyedGame, OptionSink};
use crate::base::{Budget, Engine, Game, Nimber, Options, Play, Result, Walk};
use crate::engines::label::{KeyLabels, MemoSearch, Shortcut};

/// A game with any options. Most vertices are keys of one to three bytes.
#[derive(Clone, Debug)]
struct Listed(Arc<Vec<Vec<Vec<State>>>>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum State {
    Key(Vec<u8>),
    Nim(u8),
}

fn state(vertex: usize) -> State {
    State::Key(vec![vertex as u8; 1 + vertex % 3])
}

impl Game for Listed {
    type State = State;

    fn options(&self, state: &State, options: &mut impl Options<State>) -> Walk {
        match state {
            State::Key(key) => {
                self.0[usize::from(key[0])].iter().try_for_each(|it| options.sum(it))
            }
            State::Nim(heap) => (0..*heap).try_for_each(|left| options.one(State::Nim(left))),
        }
    }
}

impl KeyedGame for Listed {
    fn key(state: &State) -> Option<&[u8]> {
        if let State::Key(key) = state { Some(key) } else { None }
    }

    fn state(key: &[u8]) -> State {
        State::Key(key.into())
    }

    fn add_options(&self, key: &[u8], _: &Budget, sink: &mut impl OptionSink<State>) -> Walk {
        self.0[usize::from(key[0])].iter().try_for_each(|parts| {
            for part in parts {
                match part {
                    State::Key(key) => sink.key(key),
                    State::Nim(_) => sink.other(part.clone()),
                }
            }
            sink.end_option()
        })
    }

    fn obvious_value(state: &State) -> Option<Nimber> {
        if let State::Nim(heap @ ..3) = *state { Some(Nimber(heap.into())) } else { None }
    }
}

impl SearchedGame for Listed {
    fn table_speedup(&self, _: &State) -> Option<f32> {
        None
    }

    fn other_games(&self, play: Play) -> Box<dyn Shortcut<State>> {
        Box::new(MemoSearch::new(self.clone(), play))
    }

    fn key_format(&self) -> Box<dyn KeyFormat> {
        unreachable!("these tests keep no checkpoint")
    }
}

impl Shortcut<State> for MemoSearch<Listed> {
    fn value(&mut self, state: &State, budget: &Budget) -> Result<Option<Nimber>> {
        Ok(Engine::value(self, state, budget)?.finite())
    }
}

/// Games of 120 vertices whose options have up to `most_parts`. A few moves lead back, if they `loop`.
fn games(most_parts: usize, loops: bool) -> impl Strategy<Value = Listed> {
    let option = prop_oneof![6 => vec(any::<u16>(), 1), 1 => vec(any::<u16>(), 0..=most_parts)];
    vec(vec(option, 0..9), 120).prop_map(move |vertices| {
        let part = |from: usize, random: u16, is_alone: bool| match usize::from(random) {
            random if random % 200 == 1 && loops && is_alone => state(random % 119),
            random if random % 16 == 0 || from == 0 => State::Nim((random % 23) as u8),
            random => state(from - 1 - random % from.min(30)),
        };
        let option = |from, parts: &Vec<u16>| {
            parts.iter().map(|&random| part(from, random, parts.len() == 1)).collect()
        };
        let options = |(from, options): (usize, &Vec<_>)| {
            options.iter().map(|parts| option(from, parts)).collect()
        };
        Listed(Arc::new(vertices.iter().enumerate().map(options).collect()))
    })
}

/// The same game, with only those options that are one key.
fn plain(Listed(vertices): &Listed) -> Listed {
    let is_key = |parts: &&Vec<State>| matches!(parts[..], [State::Key(_)]);
    let keys = |options: &Vec<_>| options.iter().filter(is_key).cloned().collect();
    Listed(Arc::new(vertices.iter().map(keys).collect()))
}

fn assert_agree(game: &Listed, play: Play, may_give_up: bool, threads: usize) {
    let budget = Budget::new().with_threads(NonZero::new(threads).unwrap());
    let mut plain = MemoSearch::new(game.clone(), play);
    let mut listing = MemoSearch::with_labels(game.clone(), play, (), KeyLabels::default());
    let mut search = KeyedSearch::new(game.clone(), play);
    for (vertex, question) in (0..120).rev().step_by(7).zip([Some(0), Some(1), None].iter().cycle())
    {
        let state = state(vertex);
        let value = Engine::value(&mut plain, &state, &budget).unwrap();
        assert_eq!(listing.value(&state, &budget).unwrap(), value);
        assert_eq!(listing.is_endless(&state), plain.is_endless(&state));
        match search.answer(std::slice::from_ref(&state), *question, &budget) {
            Ok(Some(found)) => assert_eq!(value, found.into()),
            Ok(None) => assert!(question.is_some_and(|asked| value != u64::from(asked).into())),
            Err(SearchFailure::Unsuited) if may_give_up => {}
            Err(_) => panic!("the search failed at {state:?}"),
        }
    }
}

proptest! {
    #![proptest_config(crate::base::testing::seeded(12))]

    #[test]
    fn values_agree(game in games(1, false), sums in games(3, false), threads in 1..4_usize) {
        for game in [plain(&game), game] {
            assert_agree(&game, Play::Normal, false, threads);
            assert_agree(&game, Play::Misere, false, threads);
        }
        assert_agree(&sums, Play::Normal, false, threads);
    }

    #[test]
    fn values_agree_beside_cycles(game in games(1, true), threads in 1..4_usize) {
        for game in [plain(&game), game] {
            assert_agree(&game, Play::Normal, true, threads);
            assert_agree(&game, Play::Misere, true, threads);
        }
    }
}

#[test]
fn a_cycle_is_ruled_out_only_by_an_order_that_all_moves_follow() {
    let may_reach_cycle = |options: &[usize]| {
        let mut vertices = vec![Vec::new(); 10];
        vertices[6] = vec![vec![state(0)]];
        vertices[9] = vec![vec![state(6)]];
        vertices[6].extend(options.iter().map(|&vertex| vec![state(vertex)]));
        let (mut search, budget) =
            (KeyedSearch::new(Listed(vertices.into()), Play::Normal), Budget::new());
        assert!(search.answer(&[state(0)], None, &budget).is_ok());
        search.may_reach_cycle(&state(6), &budget).unwrap()
    };
    assert!(!may_reach_cycle(&[3]) && may_reach_cycle(&[9]) && may_reach_cycle(&[6]));
}
