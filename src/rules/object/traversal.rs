//! The limits on one pass over nested data.

use crate::base::{Error, Result};

/// How deeply data may be nested where it is compared, shown or made part of a position.
const MAX_DEPTH: usize = 200;

/// The depth of the items of something at `depth`. A list may contain itself.
#[inline]
pub fn deeper(depth: usize) -> Result<usize> {
    if depth < MAX_DEPTH {
        return Ok(depth + 1);
    }
    Err(Error::input(format!("this data is nested more than {MAX_DEPTH} levels deep")))
}

/// One pass over nested data. Shared items are visited repeatedly, so it may take exponential time.
#[derive(Default)]
pub struct Traversal {
    /// The items met so far, other than those of the outermost collection.
    nested_items: usize,
}

impl Traversal {
    const MAX_NESTED_ITEMS: usize = 1 << 24;

    /// Counts a collection of `len` items at `depth`, and gives the depth of those.
    #[inline]
    pub fn enter(&mut self, len: usize, depth: usize) -> Result<usize> {
        if depth > 0 {
            self.count(len)?;
        }
        deeper(depth)
    }

    #[inline]
    pub fn count(&mut self, items: usize) -> Result<()> {
        self.nested_items += items;
        if self.nested_items > Self::MAX_NESTED_ITEMS { Err(Self::too_large()) } else { Ok(()) }
    }

    #[inline]
    pub fn count_text(&mut self, text: &str) -> Result<()> {
        self.count(text.len() / 64)
    }

    #[cold]
    fn too_large() -> Error {
        let millions = Self::MAX_NESTED_ITEMS >> 20;
        Error::too_large(format!("this data has more than {millions} million nested items"))
            .note("an item counts once for each place in which it stands")
    }
}
