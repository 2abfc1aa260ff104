use std::ops::ControlFlow;

use super::*;
use crate::base::Budget;
use crate::laws::polynomial::Polynomial;

fn effort() -> Effort {
    Effort::new(u64::MAX, &Budget::new())
}

fn systems() -> impl Iterator<Item = Numeration> {
    let pairs = [(2, 0), (3, 0), (5, 0), (1, 1), (2, 1), (3, 1), (2, 2), (4, -1)];
    pairs.into_iter().map(|(p, q)| Numeration::new(p, q).unwrap())
}

fn linear(
    system: Numeration,
    terms: &[(Track, i128)],
    relation: Relation,
    bound: i128,
) -> Automaton {
    Automaton::linear(system, terms, relation, bound, &mut effort()).unwrap()
}

fn assert_pairs(set: &Automaton, holds: impl Fn(i128, i128) -> bool) {
    for (a, b) in (0..24).flat_map(|a| (0..24).map(move |b| (a, b))) {
        let found = set.contains(|track| [a, b][track as usize] as u128);
        assert_eq!(found, holds(a, b), "({a}, {b}) in {}", set.numeration);
    }
}

#[test]
fn linear_constraints_agree_with_arithmetic() {
    for system in systems() {
        for (p, q, bound) in [(1, -1, 0), (2, -3, 5), (-1, -1, -17), (1, 2, 30), (-2, 1, -4)] {
            let terms = [(0, p), (1, q)];
            assert_pairs(&linear(system, &terms, Relation::Equal, bound), |a, b| {
                p * a + q * b == bound
            });
            assert_pairs(&linear(system, &terms, Relation::AtMost, bound), |a, b| {
                p * a + q * b <= bound
            });
        }
    }
}

#[test]
fn a_huge_constant_is_exact_and_cheap() {
    let bound = 10u128.pow(18) + 7;
    for system in systems() {
        let set = linear(system, &[(0, 1)], Relation::AtMost, bound as i128);
        assert!(set.states() < 500 && set.contains(|_| bound) && !set.contains(|_| bound + 1));
        let sum = set.sum(&Polynomial::variable(0), &mut effort()).unwrap();
        assert_eq!(sum, Some((bound * (bound + 1) / 2).into()));
        assert_eq!(set.greatest().unwrap(), Some(bound));
        let beyond = set.complement(&mut effort()).unwrap();
        assert_eq!(beyond.shortest().unwrap(), Some(vec![bound + 1]));
        assert_eq!(beyond.count(&mut effort()).unwrap(), None);
    }
}

#[test]
fn connectives_projection_and_renaming_agree_with_arithmetic() {
    let effort = &mut effort();
    for system in systems() {
        // The hidden number is longer than the others.
        let sum = linear(system, &[(0, 2), (1, 1), (2, -1)], Relation::Equal, -9);
        let triple =
            linear(system, &[(2, 1), (3, -3)], Relation::Equal, 0).project(&[3], effort).unwrap();
        let both =
            sum.combine(&triple, Connective::AND, effort).unwrap().project(&[2], effort).unwrap();
        assert_pairs(&both, |a, b| (2 * a + b) % 3 == 0);
        let small = linear(system, &[(1, 1)], Relation::AtMost, 6);
        let either = small.combine(&both, Connective::OR, effort).unwrap();
        assert_pairs(&either, |a, b| b <= 6 || (2 * a + b) % 3 == 0);
        let swapped = either.renamed(|track| 1 - track, effort).unwrap();
        assert_pairs(&swapped, |a, b| a <= 6 || (2 * b + a) % 3 == 0);
        assert_eq!(swapped.renamed(|track| 1 - track, effort).unwrap(), either);
        let rest = either.complement(effort).unwrap();
        assert_eq!(rest.least(&[0, 1], effort).unwrap(), Some(vec![0, 7]));
        assert_eq!(rest.least(&[1, 0], effort).unwrap(), Some(vec![7, 0]));
        assert!(rest.renamed(|_| 0, effort).unwrap().is_empty());
    }
}

#[test]
fn members_are_listed_and_counted() {
    for system in systems() {
        let set = linear(system, &[(0, 1), (1, 2), (2, 1)], Relation::AtMost, 11);
        let mut listed = Vec::new();
        let visit = &mut |tuple: &[u128]| {
            listed.push(tuple.to_vec());
            ControlFlow::Continue(())
        };
        set.for_each_member(|track| (track == 1).then_some(5), 9, &mut effort(), visit).unwrap();
        listed.sort();
        assert_eq!(listed, [[0, 5, 0], [0, 5, 1], [1, 5, 0]]);
        let count: u32 = (0..6).map(|b| (12 - 2 * b) * (13 - 2 * b) / 2).sum();
        assert_eq!(set.count(&mut effort()).unwrap(), Some(count.into()));
    }
}

#[test]
fn bits_and_powers_are_recognised() {
    let xor = Automaton::bitwise(0b0110, &mut effort()).unwrap();
    assert!(xor.contains(|track| [12, 10, 6][track as usize]) && !xor.contains(|_| 1));
    let fibonacci = Automaton::place_values(Numeration::FIBONACCI, &mut effort()).unwrap();
    assert_eq!(Vec::from_iter((0..20).filter(|&n| fibonacci.contains(|_| n))), [1, 2, 3, 5, 8, 13]);
}

#[test]
fn work_stops_at_its_limit() {
    let mut effort = Effort::new(1000, &Budget::new());
    let terms = [(0, 1), (1, -100_003)];
    let work =
        |it: &mut Effort| Automaton::linear(Numeration::BINARY, &terms, Relation::Equal, 0, it);
    assert_eq!(effort.attempt(500, work).unwrap(), None);
    assert!((400..500).contains(&effort.left()));
}
