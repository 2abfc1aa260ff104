//! The values of heaps 0, 1, 2, ..., each in as few bytes as the largest needs.

use std::io::{self, Read, Write};
use std::ops::BitXor;

use crate::base::store::{Payload, read_u64, write_u64};
use crate::base::{Budget, Error, Result};

/// An unsigned integer that holds a value.
pub(super) trait Cell:
    Copy + Default + Ord + BitXor<Output = Self> + Into<i128> + Send + Sync
{
    const MAX: usize;

    /// `value` must not pass [`Self::MAX`].
    fn new(value: usize) -> Self;
    fn get(self) -> usize;
}

macro_rules! cell {
    ($($integer:ty),*) => {$(
        impl Cell for $integer {
            const MAX: usize = <$integer>::MAX as usize;

            #[inline(always)]
            fn new(value: usize) -> Self {
                debug_assert!(value <= <Self as Cell>::MAX);
                value as Self
            }

            #[inline(always)]
            fn get(self) -> usize {
                self as usize
            }
        }
    )*};
}

cell!(u8, u16, u32);

pub(super) enum HeapValues {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
}

/// Evaluates an expression that is generic over the vector of [`Cell`]s in some [`HeapValues`].
macro_rules! with_cells {
    ($values:expr, |$cells:ident| $body:expr) => {
        match $values {
            $crate::engines::heap::values::HeapValues::U8($cells) => $body,
            $crate::engines::heap::values::HeapValues::U16($cells) => $body,
            $crate::engines::heap::values::HeapValues::U32($cells) => $body,
        }
    };
}
pub(super) use with_cells;

impl Default for HeapValues {
    fn default() -> Self {
        Self::U8(Vec::new())
    }
}

impl HeapValues {
    #[inline]
    pub fn len(&self) -> usize {
        with_cells!(self, |cells| cells.len())
    }

    #[inline]
    pub fn get(&self, heap: usize) -> usize {
        with_cells!(self, |cells| cells[heap].get())
    }

    /// Adds the value of the next heap, and widens every cell if it has to.
    #[inline]
    pub fn push(&mut self, value: usize, budget: &Budget) -> Result<()> {
        fn try_push<T: Cell>(cells: &mut Vec<T>, value: usize) -> bool {
            (value <= T::MAX).then(|| cells.push(T::new(value))).is_some()
        }
        while !with_cells!(self, |cells| try_push(cells, value)) {
            self.widen(budget)?;
        }
        Ok(())
    }

    /// The same for many.
    pub fn append(&mut self, values: &[u16], budget: &Budget) -> Result<()> {
        fn try_append<T: Cell>(cells: &mut Vec<T>, values: &[u16]) -> bool {
            let fit = usize::from(values.iter().fold(0, |all, value| all | value)) <= T::MAX;
            fit.then(|| cells.extend(values.iter().map(|&value| T::new(value.into())))).is_some()
        }
        while !with_cells!(self, |cells| try_append(cells, values)) {
            self.widen(budget)?;
        }
        Ok(())
    }

    /// Whether some value has passed 16 bits.
    pub fn is_wide(&self) -> bool {
        matches!(self, Self::U32(_))
    }

    pub fn truncate(&mut self, count: usize) {
        with_cells!(self, |cells| cells.truncate(count));
    }

    #[cold]
    fn widen(&mut self, budget: &Budget) -> Result<()> {
        fn widened<T: Cell, U: Cell>(cells: &[T], budget: &Budget) -> Result<Vec<U>> {
            budget.claim::<U>(cells.len())?;
            Ok(cells.iter().map(|cell| U::new(cell.get())).collect())
        }
        *self = match self {
            Self::U8(cells) => Self::U16(widened(cells, budget)?),
            Self::U16(cells) => Self::U32(widened(cells, budget)?),
            Self::U32(_) => return Err(Error::too_large("the value of a heap has reached 2^32")),
        };
        Ok(())
    }

    /// Writes the bytes in a cell, as a number, and then each cell with its least byte first.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        with_cells!(self, |cells| write_cells(cells, out))
    }

    pub fn read(payload: &mut Payload, budget: &Budget) -> io::Result<Self> {
        let width = read_u64(payload)?;
        let bytes = usize::try_from(payload.limit()).unwrap_or(usize::MAX);
        budget.claim::<u8>(bytes).map_err(io::Error::other)?;
        match width {
            1 => read_cells(payload, bytes).map(Self::U8),
            2 => read_cells(payload, bytes).map(Self::U16),
            4 => read_cells(payload, bytes).map(Self::U32),
            _ => Err(io::ErrorKind::InvalidData.into()),
        }
    }
}

/// So many cells are read or written at once.
const BATCH: usize = 1 << 16;

fn write_cells<T: Cell>(cells: &[T], out: &mut dyn Write) -> io::Result<()> {
    write_u64(out, size_of::<T>() as u64)?;
    let mut buffer = vec![0; BATCH * size_of::<T>()];
    cells.chunks(BATCH).try_for_each(|batch| {
        for (bytes, cell) in buffer.chunks_exact_mut(size_of::<T>()).zip(batch) {
            bytes.copy_from_slice(&cell.get().to_le_bytes()[..size_of::<T>()]);
        }
        out.write_all(&buffer[..size_of_val(batch)])
    })
}

fn read_cells<T: Cell>(reader: &mut impl Read, bytes: usize) -> io::Result<Vec<T>> {
    let count = bytes / size_of::<T>();
    let (mut cells, mut buffer) = (Vec::with_capacity(count), Vec::new());
    while cells.len() < count {
        buffer.resize(BATCH.min(count - cells.len()) * size_of::<T>(), 0);
        reader.read_exact(&mut buffer)?;
        let value =
            |bytes: &[u8]| bytes.iter().rfold(0, |high, &byte| high << 8 | usize::from(byte));
        cells.extend(buffer.chunks_exact(size_of::<T>()).map(|bytes| T::new(value(bytes))));
    }
    Ok(cells)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_too_large_for_its_cell_widens_them_all() {
        let (mut values, budget) = (HeapValues::default(), Budget::new());
        let pushed = [3, 255, 256, 0, 65_535, 65_536, u32::MAX as usize];
        pushed.iter().for_each(|&value| values.push(value, &budget).unwrap());
        assert!((0..values.len()).map(|heap| values.get(heap)).eq(pushed));
        if let Ok(beyond) = usize::try_from(1u64 << 32) {
            assert!(values.push(beyond, &budget).is_err());
        }
    }
}
