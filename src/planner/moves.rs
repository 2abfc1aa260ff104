//! A move in a position, and lists of distinct moves.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use foldhash::fast::FixedState;
use hashbrown::HashSet;

use crate::base::{Budget, Halt, Result, Walk, game};
use crate::position::{Part, Pieces, Position};
use crate::rules;

/// A move in one part of a position.
#[derive(Clone)]
pub struct Move {
    position: Arc<Position>,
    component: usize,
    pieces: Pieces,
    label: MoveLabel,
}

#[derive(Clone)]
enum MoveLabel {
    /// The game is asked when the label is wanted.
    Lazy,
    /// A rule file's code has been run for it, and may have given none.
    Found(Option<Arc<str>>),
}

impl Move {
    pub(crate) fn new(position: &Arc<Position>, component: usize, pieces: &[Part]) -> Self {
        Self {
            position: position.clone(),
            component,
            pieces: pieces.into(),
            label: MoveLabel::Lazy,
        }
    }

    /// Which part of the sum the move is made in, counted from 0.
    pub fn component(&self) -> usize {
        self.component
    }

    /// That part before the move.
    pub fn from(&self) -> Position {
        self.part().clone().into()
    }

    /// What the move leaves of that part.
    pub fn to(&self) -> Position {
        Position::from_parts(&self.pieces)
    }

    /// The whole position after the move.
    pub fn result(&self) -> Position {
        self.position.after(self.component, &self.pieces)
    }

    /// The move in a player's words, such as "take 3", if the game names its moves.
    pub fn label(&self) -> Option<String> {
        match &self.label {
            MoveLabel::Found(found) => found.as_deref().map(String::from),
            MoveLabel::Lazy => self.part().label(&self.pieces),
        }
    }

    /// Works out a label that comes from a rule file, while that can still fail or be stopped.
    /// If it fails, the move has no label.
    fn find_label(&mut self, budget: &Budget) -> Result<()> {
        if matches!(self.label, MoveLabel::Lazy)
            && let Some(found) = rules::label_of(self.part(), &self.pieces, budget)
        {
            self.label = MoveLabel::Found(None);
            self.label = MoveLabel::Found(found?.map(Arc::from));
        }
        Ok(())
    }

    /// The same for each of `moves`, before they are shown. After a failure, the rest get no label.
    pub(crate) fn find_labels<'a>(
        moves: impl IntoIterator<Item = &'a mut Self>,
        budget: &Budget,
    ) -> Result<()> {
        let mut moves = moves.into_iter();
        let found = moves.try_for_each(|played| played.find_label(budget));
        moves.for_each(|played| played.label = MoveLabel::Found(None));
        found
    }

    pub(super) fn position(&self) -> &Position {
        &self.position
    }

    /// Whether the position has other parts than the one moved in.
    pub(crate) fn is_in_sum(&self) -> bool {
        self.position.parts().len() > 1
    }

    fn part(&self) -> &Part {
        &self.position.parts()[self.component]
    }

    /// What the move changes. A move that changes nothing is the same in whichever part it is made.
    fn change(&self) -> Option<(usize, &[Part])> {
        (self.pieces[..] != *std::slice::from_ref(self.part()))
            .then_some((self.component, &self.pieces))
    }
}

/// Two moves of a position are equal if their results are. Pieces that split off are unordered.
impl PartialEq for Move {
    fn eq(&self, other: &Self) -> bool {
        let has_same_change = match (self.change(), other.change()) {
            (Some((i, a)), Some((j, b))) => i == j && game::same_parts(a, b),
            (a, b) => a.is_none() && b.is_none(),
        };
        has_same_change && self.position == other.position
    }
}

impl Eq for Move {}

impl Hash for Move {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        if let Some((component, pieces)) = self.change() {
            let hashes = pieces.iter().map(|piece| FixedState::default().hash_one(piece));
            (component, hashes.fold(0, u64::wrapping_add)).hash(hasher);
        }
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} -> {} in part {}", self.part(), self.to(), self.component)
    }
}

/// The distinct moves of a walk, up to a limit.
#[derive(Clone, Debug)]
pub(crate) struct MoveList {
    pub moves: Vec<Move>,
    /// Whether there are no others. It is false until the walk has ended.
    pub is_complete: bool,
    /// Whether some of the moves may lead round a cycle, so that the choice among them matters.
    pub can_go_round: bool,
    seen: HashSet<Move>,
    limit: usize,
}

impl MoveList {
    pub fn new(limit: usize) -> Self {
        Self {
            moves: Vec::new(),
            is_complete: false,
            can_go_round: false,
            seen: HashSet::new(),
            limit,
        }
    }

    /// The legal moves of `position`, up to `limit`.
    pub fn legal(position: &Position, limit: usize, budget: &Budget) -> Result<Self> {
        let (mut list, position) = (Self::new(limit), Arc::new(position.clone()));
        let walk = position.parts().iter().enumerate().try_for_each(|(index, part)| {
            part.options(budget, &mut |pieces| list.offer(&Move::new(&position, index, pieces)))
        });
        list.is_complete = game::completed(walk)?;
        Ok(list)
    }

    /// The same, with the labels that come from rule files worked out in the same walk.
    pub fn labelled(position: &Position, limit: usize, budget: &Budget) -> Result<Self> {
        let (mut list, position) = (Self::new(limit), Arc::new(position.clone()));
        let walk = position.parts().iter().enumerate().try_for_each(|(index, part)| {
            // For each option, the place that it took in the list, if it was new.
            let (mut places, mut labels) = (Vec::new(), Vec::new());
            let walk = rules::options_with_labels(part, budget, &mut labels, &mut |pieces| {
                let place = list.moves.len();
                list.offer(&Move::new(&position, index, pieces))?;
                places.push((place < list.moves.len()).then_some(place));
                Ok(())
            });
            for (place, label) in places.into_iter().zip(labels) {
                if let Some(place) = place {
                    list.moves[place].label = MoveLabel::Found(label.map(Arc::from));
                }
            }
            walk
        });
        list.is_complete = game::completed(walk)?;
        Ok(list)
    }

    /// Adds a move if it is new, and ends the walk at the first new one that does not fit.
    pub fn offer(&mut self, candidate: &Move) -> Walk {
        if !self.seen.contains(candidate) {
            if self.moves.len() == self.limit {
                return Err(Halt::ENOUGH);
            }
            self.seen.insert(candidate.clone());
            self.moves.push(candidate.clone());
        }
        Ok(())
    }

    /// Makes sure that `wanted` is listed, if need be in place of the last move.
    pub fn include(&mut self, wanted: &Move) {
        if let Some(last) = self.moves.last_mut().filter(|_| !self.seen.contains(wanted)) {
            *last = wanted.clone();
        }
    }
}
