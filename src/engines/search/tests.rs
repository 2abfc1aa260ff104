//! The pruned search against plain mex, on tables of every size and on several threads.

use std::collections::HashMap;
use std::num::NonZero;

use proptest::prelude::*;

use super::bitset_table::BitsetTable;
use super::driver::Driver;
use super::{GameBoard, Grid, Removal};
use super::{GenericSearch, Search, SearchFailure};
use crate::base::testing::seeded;
use crate::base::{Budget, Game, Nimber, Options, Play, Walk};

/// The game as what each move needs and what it deletes, with nothing split or merged.
struct Deletions(Vec<(u32, u32)>);

impl Deletions {
    /// `vertices` are numbered in order from 0.
    fn new(vertices: &[usize], is_edge: impl Fn(usize, usize) -> bool, removal: Removal) -> Self {
        let all = || 0..vertices.len();
        let is_edge = &is_edge;
        let around = |a: usize| all().filter(move |&b| is_edge(vertices[a], vertices[b]));
        let moves = |a: usize| match removal {
            Removal::Edge => around(a).map(|b| (1 << a | 1 << b, 1 << a | 1 << b)).collect(),
            Removal::Neighbourhood => vec![(1 << a, around(a).fold(1 << a, |set, b| set | 1 << b))],
        };
        Self(all().flat_map(moves).collect())
    }

    fn after(&self, left: u32) -> impl Iterator<Item = u32> {
        self.0
            .iter()
            .filter(move |(needs, _)| needs & !left == 0)
            .map(move |(_, gone)| left & !gone)
    }

    fn mex(&self, left: u32, memo: &mut HashMap<u32, u32>) -> u32 {
        if let Some(&value) = memo.get(&left) {
            return value;
        }
        let seen = self.after(left).fold(0u64, |seen, next| seen | 1 << self.mex(next, memo));
        *memo.entry(left).or_insert(seen.trailing_ones())
    }
}

impl Game for Deletions {
    type State = u32;

    fn options(&self, &left: &u32, options: &mut impl Options<u32>) -> Walk {
        self.after(left).try_for_each(|next| options.one(next))
    }
}

fn on_threads(threads: usize) -> Budget {
    Budget::new().with_threads(NonZero::new(threads).unwrap())
}

/// Asks about each small value, and then for the value, with a table that grows or overflows.
fn assert_worth(board: GameBoard<'_>, bits: &[usize], value: u32, fixed_bytes: Option<usize>) {
    let (mut search, budget) = (
        Driver::new(BitsetTable::new(board.game(Play::Normal), fixed_bytes).unwrap()),
        on_threads(3),
    );
    for asked in [4, 0, 2, 1] {
        let answer = search.answer(bits, Some(asked), &budget).unwrap();
        assert!(answer == Some(value) || answer.is_none() && asked != value, "{asked}: {answer:?}");
    }
    assert_eq!(search.answer(bits, None, &budget).unwrap(), Some(value));
}

fn removals() -> impl Strategy<Value = Removal> {
    prop_oneof![Just(Removal::Edge), Just(Removal::Neighbourhood)]
}

fn tables() -> impl Strategy<Value = Option<usize>> {
    prop_oneof![Just(None), Just(Some(1024))]
}

proptest! {
    #![proptest_config(seeded(14))]

    /// The cells lie in a window, anywhere in a frame of one, two, three or many words.
    #[test]
    fn grids_agree_with_plain_mex(
        (rows, cols) in prop::sample::select(&[(4, 4), (5, 7), (4, 24), (9, 10), (4, 37), (15, 16)]),
        (corner, holes) in (any::<[usize; 2]>(), any::<[u16; 2]>()),
        (removal, fixed_bytes) in (removals(), tables()),
    ) {
        let [top, left] = [corner[0] % (rows - 3), corner[1] % (cols - 3)];
        let is_free = |index: &usize| (holes[0] & holes[1]) >> index & 1 == 0;
        let cell = |index| (top + index / 4) * cols + left + index % 4;
        let cells: Vec<_> = (0..16).filter(is_free).map(cell).collect();
        let is_edge = |a: usize, b: usize| (a / cols).abs_diff(b / cols) + (a % cols).abs_diff(b % cols) == 1;
        let value = Deletions::new(&cells, is_edge, removal).mex((1 << cells.len()) - 1, &mut HashMap::new());
        let grid = Grid { rows, cols };
        let bits: Vec<_> = cells.iter().map(|&cell| grid.bit(cell)).collect();
        assert_worth(GameBoard::Grid(grid, removal), &bits, value, fixed_bytes);
    }

    /// A circulant has many symmetries, until its extra edges spoil them. Spacing makes more words.
    #[test]
    fn graphs_agree_with_plain_mex(
        (order, jumps) in (1..12usize, 0..16u32),
        extra in prop::collection::vec((0..12usize, 0..12usize), 0..5),
        spacing in prop::sample::select(&[1, 1, 1, 9, 24]),
        (removal, fixed_bytes) in (removals(), tables()),
    ) {
        let is_arc = |a, b| jumps << 1 >> ((order + b - a) % order) & 1 == 1 || extra.contains(&(a, b));
        let is_edge = |a: usize, b: usize| a != b && (is_arc(a / spacing, b / spacing) || is_arc(b / spacing, a / spacing));
        let vertices: Vec<_> = (0..order).map(|v| v * spacing).collect();
        let around = |a: usize| vertices.iter().copied().filter(|&b| a.is_multiple_of(spacing) && is_edge(a, b)).collect();
        let lists: Vec<Vec<_>> = (0..order * spacing).map(around).collect();
        let (game, all) = (Deletions::new(&vertices, is_edge, removal), (1 << order) - 1);
        let value = game.mex(all, &mut HashMap::new());
        assert_worth(GameBoard::Graph(&lists, removal), &vertices, value, fixed_bytes);
        let generic = GenericSearch::new(game).answer(&[all], None, &Budget::new());
        prop_assert_eq!(generic.ok(), Some(Some(Nimber(value.into()))));
    }
}

/// The value is from the tests of MCGS. The search is long enough for threads to start.
#[test]
fn threads_agree_on_a_table_that_overflows() {
    let grid = Grid { rows: 3, cols: 8 };
    let bits: Vec<_> = (0..24).map(|cell| grid.bit(cell)).collect();
    let game = GameBoard::Grid(grid, Removal::Edge).game(Play::Normal);
    let mut search = Driver::new(BitsetTable::new(game, Some(1 << 14)).unwrap());
    assert_eq!(search.answer(&bits, None, &on_threads(4)).unwrap(), Some(3));
    assert!(search.nodes > 2000, "{}", search.nodes);
}

#[test]
fn a_cycle_is_left_to_listing_even_beside_its_twin() {
    /// 2 splits into two of 1, which can pass or end.
    struct Passes;

    impl Game for Passes {
        type State = u8;

        fn options(&self, &state: &u8, options: &mut impl Options<u8>) -> Walk {
            if state == 2 { options.sum(&[1, 1]) } else { options.sum(&[]).and(options.one(1)) }
        }
    }

    let answer = GenericSearch::new(Passes).answer(&[2], None, &Budget::new());
    assert!(matches!(answer, Err(SearchFailure::Unsuited)));
}
