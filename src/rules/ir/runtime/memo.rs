//! Remembers the results of slow calls by their arguments, at the far end of memory.

use foldhash::HashMap;

use super::objects::Writer;
use super::{Fault, Memory, keys};
use crate::rules::ir::{Program, Type};
use crate::rules::object::Object;

/// The results of one call, for as long as the same arguments come up often enough.
#[derive(Default)]
pub(super) struct CallMemo {
    addresses: HashMap<Box<[u8]>, usize>,
    hits: usize,
    is_given_up: bool,
    /// The key of the call that is being made, if its result is to be kept.
    pending: Vec<u8>,
}

impl CallMemo {
    /// The address of the result for the arguments at `address`. With none, the caller must make
    /// the call.
    pub fn recall(
        &mut self,
        types: &[Type],
        address: usize,
        program: &Program,
        memory: &[i64],
    ) -> Result<Option<usize>, Fault> {
        const FREE: usize = 1 << 12;
        const MOST: usize = 1 << 18;
        self.pending.clear();
        if self.is_given_up {
            return Ok(None);
        }
        keys::encode(0, types, &memory[address..], &program.universes, memory, &mut self.pending)?;
        let found = self.addresses.get(&*self.pending).copied();
        self.hits += usize::from(found.is_some());
        if self.addresses.len() >= MOST.min(FREE + self.hits) {
            self.pending.clear();
            // Results that are seldom wanted again do not pay for their look-ups.
            self.is_given_up = self.hits < FREE / 8;
        }
        Ok(found)
    }

    /// Whether the result of the call that is being made is to be kept.
    pub fn is_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Puts that result on the stack, or beyond it if it is to be kept. Gives its address if it has
    /// the type `ty`.
    pub fn write(
        &mut self,
        result: &Object,
        ty: &Type,
        program: &Program,
        memory: &mut Memory,
    ) -> Result<Option<usize>, Fault> {
        let (is_kept, mut is_full) = (self.is_pending(), false);
        let mut place = |words: &[i64]| {
            let mut address = memory.allocate(words.len()).inspect_err(|_| is_full = true).ok()?;
            if is_kept {
                (memory.top, memory.limit) = (address, memory.limit - words.len());
                address = memory.limit;
            }
            memory.words[address..][..words.len()].copy_from_slice(words);
            Some(address)
        };
        let mut words = Vec::new();
        let written = Writer { universes: &program.universes, place: &mut place }
            .write(result, ty, &mut words);
        let address = written.and_then(|()| place(&words));
        if let Some(address) = address.filter(|_| is_kept) {
            self.addresses.insert(self.pending[..].into(), address);
        }
        if is_full { Err(Fault::OutOfMemory) } else { Ok(address) }
    }

    pub fn forget(&mut self, goes_on: bool) {
        self.addresses = HashMap::default();
        self.is_given_up |= !goes_on;
    }
}
