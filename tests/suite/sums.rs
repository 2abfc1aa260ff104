//! Random games and sums against brute force on the multiplied-out graph.

use std::collections::HashMap;
use std::fmt;

use grundy::{ErrorKind, Game, Options, Outcome, Play, Position, Solver, Value, Walk};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::brute::{Brute, key};
use crate::testing::seeded;

/// For each state its options, each a sum of states.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Listed(Vec<Vec<Vec<usize>>>);

impl Game for Listed {
    type State = usize;

    fn options(&self, &state: &usize, options: &mut impl Options<usize>) -> Walk {
        self.0[state].iter().try_for_each(|parts| options.sum(parts))
    }

    fn write(&self, state: &usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{state} of {:?}", self.0)
    }
}

/// States 0 to 2 lead only to each other, in cycles or not. So do 3 to 5, which may also end the
/// game or split into lower ones. The multiplied-out graph is therefore finite.
fn listed_game() -> impl Strategy<Value = Listed> {
    let low = vec(vec(0..3usize, 1), 0..3);
    let high = vec(prop_oneof![3 => vec(0..6usize, 1), 1 => vec(0..3usize, 0..3)], 0..4);
    (vec(low, 3), vec(high, 3)).prop_map(|(low, high)| Listed([low, high].concat()))
}

/// Three tiers of two states. A move may stay in its tier and shed pieces of the lower ones.
fn shedding_game() -> impl Strategy<Value = Listed> {
    let tier = |first: usize| {
        let shed = vec(0..first.max(1), 0..=first.min(2));
        let option = (prop::option::weighted(0.6, first..first + 2), shed)
            .prop_map(|(kept, shed)| kept.into_iter().chain(shed).collect());
        vec(vec(option, 1..4), 2)
    };
    (tier(0), tier(2), tier(4)).prop_map(|(low, middle, high)| Listed([low, middle, high].concat()))
}

/// Plays every defence against `best_move`. `ended` tells of each position met whether play is past it.
fn assert_best_move_ends(
    position: &Position,
    solver: &mut Solver,
    ended: &mut HashMap<Vec<String>, bool>,
) {
    match ended.insert(key(position), false) {
        Some(has_ended) => assert!(has_ended, "best_move goes round at {position}"),
        None => {
            assert!(key(position).len() < 60, "best_move sheds for ever at {position}");
            let answer = solver.solve(position).unwrap();
            let moves = match answer.outcome() {
                Outcome::N => vec![answer.best_move().unwrap().clone()],
                _ => solver.moves(position).unwrap(),
            };
            for played in moves {
                // Large cases are cut short, but no line of play is.
                if ended.len() < 300 || answer.outcome() == Outcome::N {
                    assert_best_move_ends(&played.result(), solver, ended);
                }
            }
        }
    }
    ended.insert(key(position), true);
}

fn tokens(most: usize) -> impl Strategy<Value = Position> {
    (vec((0..6u8, 0..6u8), 0..12), vec(0..6u8, 1..=most)).prop_map(|(arcs, vertices)| {
        let token =
            |vertex| format!("token(graph({arcs:?}, vertices=[0, 1, 2, 3, 4, 5]), {vertex})");
        vertices.into_iter().map(|vertex| token(vertex).parse().unwrap()).sum()
    })
}

fn nim_like() -> impl Strategy<Value = Position> {
    prop_oneof![
        vec(0..4u8, 0..3).prop_map(|heaps| format!("nim(*{heaps:?})")),
        (0..7u8, 1..4u8).prop_map(|(n, most)| format!("take({n}, most={most})")),
        (0..7u8, 1..4u8).prop_map(|(total, most)| format!("race({total}, target=5, most={most})")),
    ]
    .prop_map(|text| text.parse().unwrap())
}

fn classic() -> impl Strategy<Value = Position> {
    let others = prop_oneof![
        (0..4u8, 0..4u8).prop_map(|(a, b)| format!("piles({a}, {b})")),
        (0..3u8, 0..5u8).prop_map(|(a, b)| format!("wythoff({a}, {b})")),
        (1..4u8, 1..4u8).prop_map(|(rows, cols)| format!("corner(rows={rows}, cols={cols})")),
        (0..9u8, vec(1..6u8, 1..4))
            .prop_map(|(n, moves)| format!("subtraction({n}, moves={moves:?})")),
    ];
    prop_oneof![nim_like(), others.prop_map(|text| text.parse().unwrap())]
}

fn check(position: &Position, shares_memo: bool) -> Result<(), TestCaseError> {
    let brute = Brute::explore(position, 150).ok_or(TestCaseError::reject("too large"))?;
    for play in [Play::Normal, Play::Misere] {
        brute.check(play, || Solver::new().with_play(play), shares_memo);
        brute.check_labelling(play);
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn sums_of_nim_heaps_and_their_equals(parts in vec(nim_like(), 0..4)) {
        check(&parts.into_iter().sum(), true)?;
    }

    #[test]
    fn sums_of_classic_games(parts in vec(classic(), 1..3)) {
        check(&parts.into_iter().sum(), true)?;
    }

    #[test]
    fn tokens_on_graphs_with_cycles(tokens in tokens(2), heap in 0..3u8, shares_memo: bool) {
        check(&tokens, shares_memo)?;
        check(&(tokens + format!("nim({heap})").parse().unwrap()), shares_memo)?;
    }

    #[test]
    fn games_that_loop_and_split(game in listed_game(), states in vec(3..6usize, 1..3), shares_memo: bool) {
        check(&states.into_iter().map(|state| Position::new(game.clone(), state)).sum(), shares_memo)?;
    }

    #[test]
    fn best_move_ends_games_whose_cycles_shed_pieces(game in shedding_game()) {
        let (mut solver, part) = (Solver::new(), |state| Position::new(game.clone(), state));
        for (a, b) in (2..6).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            let position = part(b) + part(a);
            if solver.outcome(&position).unwrap() != Outcome::D {
                assert_best_move_ends(&position, &mut solver, &mut HashMap::new());
            }
        }
    }

    #[test]
    fn loopy_games_of_different_kinds(game in listed_game(), token in tokens(1)) {
        check(&(Position::new(game, 5) + token), false)?;
    }

    #[test]
    fn subtraction_periods_hold_far_past_the_proof(moves in vec(1..12usize, 1..5), is_misere: bool) {
        let mut solver = Solver::new().with_play(if is_misere { Play::Misere } else { Play::Normal });
        let mut values: Vec<u64> = Vec::new();
        for n in 0..3000usize {
            let options: Vec<_> = moves.iter().filter_map(|&k| Some(values[n.checked_sub(k)?])).collect();
            let mex = (0..).find(|value| !options.contains(value)).unwrap();
            values.push(if options.is_empty() { is_misere.into() } else { mex });
        }
        for n in (0..3000).rev().step_by(61) {
            let position = solver.parse(&format!("subtraction({n}, moves={moves:?})")).unwrap();
            prop_assert_eq!(solver.value(&position).unwrap(), Some(values[n].into()));
        }
    }
}

#[test]
fn a_cycle_that_sheds_a_piece_each_time_round_is_still_solved() {
    // State 2 can end the game, or stay and shed a Nim heap of 1.
    let shedding = Listed(vec![vec![], vec![vec![0]], vec![vec![0], vec![2, 1]]]);
    // Beside such a heap every move loses: two of them cancel, and then the opponent ends the game.
    let answer = grundy::solve(&Position::new(shedding, 2)).unwrap();
    assert_eq!(answer.value(), Some(&Value::from(1)));
}

#[test]
fn the_best_move_does_not_undo_what_a_cycle_can_shed_again() {
    // State 1 is a Nim heap of 1. State 2 can become one, or stay and shed one.
    let game = Listed(vec![vec![], vec![vec![]], vec![vec![1], vec![1, 2]]]);
    let part = |state| Position::new(game.clone(), state);
    let answer = grundy::solve(&(part(1) + part(2))).unwrap();
    assert_eq!(answer.best_move().unwrap().result(), part(1) + part(1));
}

#[test]
fn a_game_that_doubles_for_ever_is_refused() {
    let amoeba = Listed(vec![vec![vec![0, 0]]]);
    assert_eq!(grundy::solve(&Position::new(amoeba, 0)).unwrap_err().kind(), ErrorKind::TooLarge);
}
