//! Finds moves by running the user's functions in CPython.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::Mutex;

use foldhash::fast::FixedState;
use grundy::Walk;
use grundy::internal::{self, Piece};
use hashbrown::{HashMap, HashTable};
use pyo3::call::PyCallArgs;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::iterator::PySendResult;
use pyo3::types::{PyDict, PyIterator, PyString, PyTuple};
use smallvec::SmallVec;

use crate::errors::{Raised, lock};
use crate::helper;
use crate::position::{Kind, Position, is_zero};
use crate::rule::{Call, Digest, PACKED_BITS, Rule, unpack};

/// Gives each position of a Python game a key, and answers the solver's questions about keys.
///
/// ```text
/// 0 | game: 6 bits | packed arguments: 57 bits
/// 1 | the number of a call in the table
/// ```
#[derive(Default)]
pub struct Callbacks {
    table: Mutex<Table>,
    pub raised: Raised,
}

const UNPRINTABLE: &str = "<a position that cannot be printed>";
const NUMBERED: u64 = 1 << 63;
const PACKED_GAMES: usize = 1 << (63 - PACKED_BITS);

/// Only the thread that runs the job uses it, so its lock may be held while Python compares.
#[derive(Default)]
struct Table {
    games: Vec<Py<Rule>>,
    calls: Vec<Call>,
    /// The hash and the number of each call.
    numbers: HashTable<(u64, usize)>,
    /// How many positions of each game have been expanded, by its identity.
    expansions: HashMap<u64, u64>,
}

impl Table {
    fn key(&mut self, py: Python<'_>, call: &Call) -> PyResult<u64> {
        let digest = match call.digest {
            Digest::Packed(packed) if let Some(game) = self.game_number(py, &call.game) => {
                return Ok((game as u64) << PACKED_BITS | packed);
            }
            Digest::Packed(packed) => packed,
            Digest::Hashed(hash) => hash as u64,
        };
        let hash = FixedState::default().hash_one((digest, call.game.get().identity));
        for &(other, number) in self.numbers.iter_hash(hash) {
            if other == hash && self.calls[number].equals(call, py)? {
                return Ok(NUMBERED | number as u64);
            }
        }
        let number = self.calls.len();
        self.numbers.insert_unique(hash, (hash, number), |&(hash, _)| hash);
        self.calls.push(call.clone_ref(py));
        Ok(NUMBERED | number as u64)
    }

    fn game_number(&mut self, py: Python<'_>, game: &Py<Rule>) -> Option<usize> {
        let known = self.games.iter().position(|it| it.get().identity == game.get().identity);
        known.or_else(|| {
            (self.games.len() < PACKED_GAMES).then(|| self.games.push(game.clone_ref(py)))?;
            Some(self.games.len() - 1)
        })
    }
}

/// Options are handed on so many at a time, so that their look-ups wait for memory together.
const BATCH: usize = 64;

/// The first so many expansions of each game are audited, and then the 16th, the 32nd and so on.
const ALWAYS_AUDITED: u64 = 8;

type Pieces = SmallVec<[Piece; 2]>;

/// The options of one position, as its function gives them.
struct Moves<'a, 'py> {
    callbacks: &'a Callbacks,
    from: Call,
    key: u64,
    items: Bound<'py, PyIterator>,
}

impl Callbacks {
    pub fn key(&self, py: Python<'_>, call: &Call) -> PyResult<u64> {
        lock(&self.table).key(py, call)
    }

    pub fn call(&self, py: Python<'_>, key: u64) -> PyResult<Call> {
        let table = lock(&self.table);
        if key & NUMBERED != 0 {
            return Ok(table.calls[(key ^ NUMBERED) as usize].clone_ref(py));
        }
        let game = table.games[(key >> PACKED_BITS) as usize].clone_ref(py);
        let digest = Digest::Packed(key & ((1 << PACKED_BITS) - 1));
        Ok(Call { game, arguments: unpack(py, key)?.unbind(), digest })
    }

    pub fn is_used(&self) -> bool {
        let table = lock(&self.table);
        table.games.len() + table.calls.len() > 0
    }

    fn moves<'py>(&self, py: Python<'py>, from: Call, key: u64) -> PyResult<Moves<'_, 'py>> {
        let (game, arguments) = (from.game.bind(py), from.arguments.bind(py));
        let function = game.getattr(intern!(py, "__wrapped__"))?;
        let returned = match game.get().rules().len() {
            0 => function.call1(arguments)?,
            count => {
                let (state, rules) = (arguments.len() - count, PyDict::new(py));
                let mut pairs = game.get().rules().zip(arguments.iter().skip(state));
                pairs.try_for_each(|(name, value)| rules.set_item(name, value))?;
                function.call(arguments.get_slice(0, state), Some(&rules))?
            }
        };
        let items = match returned.try_iter() {
            Ok(items) => items,
            Err(_) if returned.is_none() => PyTuple::empty(py).try_iter()?,
            Err(_) => return Err(mistake(py, "returned", (game, &returned))),
        };
        Ok(Moves { callbacks: self, from, key, items })
    }

    /// Now and then has Python look for mistakes in the rule that is about to run.
    fn audit(&self, py: Python<'_>, Call { game, arguments, .. }: &Call) -> PyResult<()> {
        let number = *(lock(&self.table).expansions.entry(game.get().identity))
            .and_modify(|number| *number += 1)
            .or_insert(1);
        if number <= ALWAYS_AUDITED || number.is_power_of_two() {
            helper(py, "_audit", "audit")?.call1((game, arguments))?;
        }
        Ok(())
    }

    fn text(&self, py: Python<'_>, key: u64) -> PyResult<String> {
        Bound::new(py, Position(Kind::Own(self.call(py, key)?)))?.str()?.extract()
    }

    #[cold]
    fn failure(&self, py: Python<'_>, key: u64, raised: PyErr) -> grundy::Error {
        let position = self.text(py, key).unwrap_or_else(|_| UNPRINTABLE.into());
        let note = format!("while finding the moves from {position}");
        let _ = helper(py, "_errors", "add_notes")
            .and_then(|add| add.call1((raised.value(py), [note])));
        self.raised.keep(py, raised)
    }
}

impl<'py> Moves<'_, 'py> {
    /// Unlike `next`, this sees the value that a generator returns.
    #[inline]
    fn next_item(&self) -> PyResult<Option<Bound<'py, PyAny>>> {
        let py = self.items.py();
        match self.items.send(&py.None().into_bound(py))? {
            PySendResult::Next(item) => Ok(Some(item)),
            PySendResult::Return(value) if value.is_none() => Ok(None),
            PySendResult::Return(value) => {
                helper(py, "_mistakes", "check_return")?.call1((&self.from.game, value))?;
                Ok(None)
            }
        }
    }

    /// Reads up to a batch of options, and notes where the pieces of each end.
    #[inline]
    fn read_batch(&self, pieces: &mut Pieces, ends: &mut Vec<usize>) -> PyResult<()> {
        while ends.len() < BATCH
            && let Some(item) = self.next_item()?
        {
            self.read(&item, pieces)?;
            ends.push(pieces.len());
        }
        Ok(())
    }

    /// Adds the parts of an option to `pieces`, and gives its label.
    #[inline]
    fn read(
        &self,
        item: &Bound<'py, PyAny>,
        pieces: &mut Pieces,
    ) -> PyResult<Option<Bound<'py, PyString>>> {
        if let Ok(position) = item.cast_exact::<Position>() {
            return self.add(position, pieces).map(|()| None);
        }
        let (label, option) = match item.extract::<(Bound<'py, PyString>, Bound<'py, PyAny>)>() {
            Ok((label, option)) => (Some(label), option),
            Err(_) => (None, item.clone()),
        };
        match option.cast_exact::<Position>() {
            Ok(position) => self.add(position, pieces)?,
            Err(_) if is_zero(&option) => {}
            Err(_) => {
                return Err(mistake(item.py(), "yielded", (&self.from.game, item, &self.items)));
            }
        }
        Ok(label)
    }

    #[inline]
    fn add(&self, position: &Bound<'py, Position>, pieces: &mut Pieces) -> PyResult<()> {
        for part in Position::summands(position.as_unbound()) {
            match &part.get().0 {
                Kind::Own(call) => pieces.push(Piece::keyed(self.key(position.py(), call)?)),
                _ => pieces.extend(Piece::all_of(&part.get().native()?)),
            }
        }
        Ok(())
    }

    #[inline]
    fn key(&self, py: Python<'_>, call: &Call) -> PyResult<u64> {
        match call.digest {
            // Most moves stay in their own game, whose number is at hand.
            Digest::Packed(packed) if self.key < NUMBERED && call.game.is(&self.from.game) => {
                Ok(self.key >> PACKED_BITS << PACKED_BITS | packed)
            }
            _ => self.callbacks.key(py, call),
        }
    }

    /// The label of the first option that leaves `wanted`, in any order.
    fn label(&self, wanted: &[Piece]) -> PyResult<Option<String>> {
        while let Some(item) = self.next_item()? {
            let mut pieces = Pieces::new();
            let label = self.read(&item, &mut pieces)?;
            if internal::same_parts(&pieces, wanted) {
                return Ok(label.map(|label| label.to_string()));
            }
        }
        Ok(None)
    }
}

#[cold]
fn mistake<'py>(py: Python<'py>, kind: &str, arguments: impl PyCallArgs<'py>) -> PyErr {
    let made = helper(py, "_mistakes", kind).and_then(|make| make.call1(arguments));
    made.map_or_else(|error| error, PyErr::from_value)
}

impl internal::Callbacks for Callbacks {
    fn options(&self, key: u64, visit: &mut dyn FnMut(&[Piece]) -> Walk) -> Walk {
        self.raised.check()?;
        Python::attach(|py| {
            let failed = |raised| self.failure(py, key, raised);
            let moves = self.call(py, key).and_then(|from| self.audit(py, &from).map(|()| from));
            let moves = moves.and_then(|from| self.moves(py, from, key)).map_err(failed)?;
            let (mut pieces, mut ends) = (Pieces::new(), Vec::new());
            loop {
                let read = moves.read_batch(&mut pieces, &mut ends);
                let (mut start, is_last) = (0, ends.len() < BATCH);
                for end in ends.drain(..) {
                    visit(&pieces[std::mem::replace(&mut start, end)..end])?;
                }
                read.map_err(failed)?;
                if is_last {
                    return Ok(());
                }
                pieces.clear();
            }
        })
    }

    fn constants(&self, key: u64) -> grundy::Result<BTreeSet<u64>> {
        Python::attach(|py| {
            let found = self.call(py, key).and_then(|call| {
                helper(py, "_constants", "constants_of")?.call1((call.game,))?.extract::<Vec<u64>>()
            });
            found.map(BTreeSet::from_iter).map_err(|raised| self.raised.keep_for_good(raised))
        })
    }

    fn write(&self, key: u64) -> String {
        Python::attach(|py| {
            self.text(py, key).unwrap_or_else(|raised| {
                // An error of the rule itself says more than one in printing the way to it.
                if !self.raised.is_pending() {
                    self.raised.keep_for_good(raised);
                }
                UNPRINTABLE.into()
            })
        })
    }

    fn label(&self, from: u64, to: &[Piece]) -> Option<String> {
        self.raised.check().ok()?;
        Python::attach(|py| {
            let label = self.call(py, from).and_then(|call| self.moves(py, call, from)?.label(to));
            label.map_err(|raised| self.raised.keep_for_good(raised)).ok()?
        })
    }

    fn without_gil(&self, work: &mut (dyn FnMut() + Send)) {
        Python::attach(|py| py.detach(work));
    }
}
