//! Text in aligned columns. The first rows set the widths, and the rest stream.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use crate::base::error::printable;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Right,
}

pub(crate) struct Columns<'a> {
    out: &'a mut dyn Write,
    indent: &'static str,
    gap: usize,
    aligns: Vec<Align>,
    widths: Vec<usize>,
    /// The rows not yet written, or `None` once the widths are set.
    held: Option<Vec<Vec<String>>>,
}

impl<'a> Columns<'a> {
    const ROWS_HELD: usize = 2000;
    /// A longer cell pushes the rest of its own row aside, and not every other row too.
    const WIDEST: usize = 80;

    pub fn new(out: &'a mut dyn Write, indent: &'static str, aligns: Vec<Align>) -> Self {
        Self { out, indent, gap: 2, widths: vec![0; aligns.len()], aligns, held: Some(Vec::new()) }
    }

    /// Puts so many spaces between columns, in place of two.
    pub fn with_gap(self, gap: usize) -> Self {
        Self { gap, ..self }
    }

    pub fn row<S: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = S>) -> io::Result<()> {
        let cells: Vec<_> =
            cells.into_iter().map(|cell| printable(cell.as_ref()).into_owned()).collect();
        for (width, cell) in self.widths.iter_mut().zip(&cells) {
            *width = cell.width().min(Self::WIDEST).max(*width);
        }
        let Some(held) = &mut self.held else { return self.write(&cells) };
        held.push(cells);
        if held.len() < Self::ROWS_HELD { Ok(()) } else { self.release() }
    }

    /// Writes what is held, and gives the output back.
    pub fn end(mut self) -> io::Result<&'a mut dyn Write> {
        self.release()?;
        Ok(self.out)
    }

    fn release(&mut self) -> io::Result<()> {
        self.held.take().into_iter().flatten().try_for_each(|cells| self.write(&cells))
    }

    fn write(&mut self, cells: &[String]) -> io::Result<()> {
        let mut line = String::from(self.indent);
        for ((cell, width), &align) in cells.iter().zip(&self.widths).zip(&self.aligns) {
            let padding = width.saturating_sub(cell.width());
            let before = if align == Align::Right { padding } else { 0 };
            line.extend(std::iter::repeat_n(' ', before));
            line.push_str(cell);
            line.extend(std::iter::repeat_n(' ', padding - before + self.gap));
        }
        writeln!(self.out, "{}", line.trim_end())
    }
}
