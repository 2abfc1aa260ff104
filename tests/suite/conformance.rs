//! What every game of the catalogue must do. A game is tested by being listed.

use grundy::{Move, Play, Position, Solver};

use crate::brute::Brute;
use crate::command::grundy;

fn examples() -> Vec<Position> {
    let catalogue = grundy("games --json").json();
    let games = catalogue["games"].as_array().unwrap();
    assert!(games.len() >= 8);
    games.iter().map(|game| game["example"].as_str().unwrap().parse().unwrap()).collect()
}

/// The first position along one line of play from which at most `most` can be reached.
fn small_enough(mut position: Position, most: usize) -> Position {
    // A line that keeps splitting gets wider for a long time before it gets any smaller.
    let width = |option: &Position| match option.to_string() {
        over if over == "0" => usize::MAX,
        sum => sum.matches(" + ").count(),
    };
    for turn in 0..200 {
        if Brute::explore(&position, most).is_some() {
            return position;
        }
        let moves = Solver::new().moves(&position).unwrap();
        let mut options: Vec<_> = moves.iter().map(Move::result).collect();
        let narrowest = options.iter().map(width).min();
        options.retain(|option| Some(width(option)) == narrowest);
        position = options.swap_remove(turn * 7 % options.len());
    }
    panic!("{position} never gets small");
}

fn explore(position: &Position) -> Brute {
    Brute::explore(position, usize::MAX).unwrap()
}

#[test]
fn each_game_agrees_with_brute_force() {
    for example in examples() {
        let brute = explore(&small_enough(example.clone(), 64));
        for play in [Play::Normal, Play::Misere] {
            brute.check(play, || Solver::new().with_play(play), true);
            brute.check_labelling(play);
        }
    }
}

#[test]
fn each_game_agrees_with_brute_force_beside_a_nim_heap() {
    for example in examples() {
        let brute = explore(&(small_enough(example.clone(), 20) + "nim(2)".parse().unwrap()));
        for play in [Play::Normal, Play::Misere] {
            brute.check(play, || Solver::new().with_play(play), true);
        }
    }
}

#[test]
fn each_position_prints_as_it_can_be_typed() {
    let mut solver = Solver::new();
    for example in examples() {
        let options = solver.moves(&example).unwrap();
        assert!(!options.is_empty(), "{example} is no example of play");
        for position in options.iter().map(|option| option.result()).chain([example]) {
            let text = position.to_string();
            assert_eq!(solver.parse(&text).unwrap(), position);
            assert!(
                !text.contains(['"', '$', '`', '!']),
                "{text} is not safe between double quotes"
            );
        }
    }
}
