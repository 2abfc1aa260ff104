//! The mex of a position's options, whose values compiled code marks as it goes.

use super::table::Cell;

/// One row of marks for each walk that is under way, since walks nest.
///
/// A value is marked by writing the row's stamp at its index, so a row is cleared only once in 255
/// walks. With stamp 7, the row `[7, 7, 6, 7, ...]` has mex 2. The width is a power of two above
/// every value so far, so any XOR of values is in range too.
pub struct MexRows {
    rows: Vec<StampRow>,
    width: usize,
}

struct StampRow {
    stamps: Vec<u8>,
    stamp: u8,
}

const CHUNK: usize = 32;

impl Default for MexRows {
    fn default() -> Self {
        Self { rows: Vec::new(), width: CHUNK }
    }
}

impl MexRows {
    /// How many walks may nest.
    #[inline]
    pub fn depth_limit(&self) -> usize {
        const BYTES: usize = 16 << 20;
        (BYTES >> self.width.trailing_zeros()).clamp(16, 4096)
    }

    /// An empty row for the walk at `depth`, and its stamp. It stays put until the rows are widened.
    #[inline]
    pub fn begin(&mut self, depth: usize) -> (*mut u8, u8) {
        if depth == self.rows.len() {
            self.rows.push(StampRow { stamps: vec![0; self.width], stamp: 0 });
        }
        let row = &mut self.rows[depth];
        if row.stamp == u8::MAX {
            row.stamps.fill(0);
            row.stamp = 0;
        }
        row.stamp += 1;
        (row.stamps.as_mut_ptr(), row.stamp)
    }

    /// The least value that the walk at `depth` has not marked, unless the rows are too short for it.
    #[inline]
    pub fn mex(&self, depth: usize) -> Option<Cell> {
        let StampRow { stamps, stamp } = &self.rows[depth];
        let (chunks, _) = stamps.as_chunks::<CHUNK>();
        let at = chunks.iter().position(|chunk| *chunk != [*stamp; CHUNK])?;
        Some((at * CHUNK + chunks[at].iter().position(|mark| mark != stamp)?) as Cell)
    }

    pub fn has_room_for(&self, value: u64) -> bool {
        value < self.width as u64
    }

    /// Doubles the rows, and says whether values that large fit in a cell. No walk may be under way.
    pub fn widen(&mut self) -> bool {
        const MAX_WIDTH: usize = 1 << 30;
        let can_grow = self.width < MAX_WIDTH;
        if can_grow {
            *self = Self { rows: Vec::new(), width: 2 * self.width };
        }
        can_grow
    }
}
