//! Matrix Market: <https://math.nist.gov/MatrixMarket/formats.html>. An entry that is not zero is
//! an arc from its row to its column.

use std::io::Write;

use super::Document;
use super::document::{counted, excerpt};
use super::export::Export;
use crate::base::Result;
use crate::graph::builder::{Draft, Links};
use crate::graph::names::Names;

/// What the first line says.
struct Banner {
    is_dense: bool,
    /// How many numbers make up the value of an entry.
    parts: usize,
    /// Whether only one triangle is stored, and whether the diagonal is left out of that.
    is_mirrored: bool,
    is_skew: bool,
}

fn banner_line<'a>(document: &Document<'a>) -> Option<&'a str> {
    let is_banner = |line: &&str| {
        let start = line.trim_start_matches(['%', ' ']).get(.."MatrixMarket".len());
        start.is_some_and(|start| start.eq_ignore_ascii_case("MatrixMarket"))
    };
    document.lines(&['#']).take_while(|line| line.starts_with('%')).find(is_banner)
}

pub(super) fn detect(document: &Document) -> bool {
    banner_line(document).is_some()
}

impl Banner {
    fn of(document: &Document) -> Result<Self> {
        let line = banner_line(document).unwrap_or(&document.text[..0]);
        let lowered = line.trim_start_matches(['%', ' ']).to_lowercase();
        let words: Vec<_> = lowered.split_whitespace().collect();
        let wrong = || {
            let example = "%%MatrixMarket matrix coordinate pattern general";
            document.error(line, format!("expected a first line such as `{example}`"))
        };
        let [_, "matrix", layout @ ("coordinate" | "array"), field, symmetry, ..] = words[..]
        else {
            return Err(wrong());
        };
        let parts = match field {
            "pattern" if layout == "coordinate" => 0,
            "real" | "double" | "integer" | "unsigned-integer" => 1,
            "complex" => 2,
            _ => return Err(wrong()),
        };
        let (is_mirrored, is_skew) = match symmetry {
            "general" => (false, false),
            "symmetric" | "hermitian" => (true, false),
            "skew-symmetric" => (true, true),
            _ => return Err(wrong()),
        };
        Ok(Self { is_dense: layout == "array", parts, is_mirrored, is_skew })
    }

    /// Whether the value in the `words` of `line` is zero.
    fn is_zero(
        &self,
        document: &Document,
        line: &str,
        words: &mut dyn Iterator<Item = &str>,
    ) -> Result<bool> {
        (0..self.parts).try_fold(self.parts > 0, |is_zero, _| {
            let word = words
                .next()
                .ok_or_else(|| document.error(line, "this line ends before its value"))?;
            // Fortran writes `1.5D+00`.
            let value = word.parse::<f64>().or_else(|_| word.replace(['D', 'd'], "e").parse());
            let wrong =
                |_| document.error(word, format!("expected a number, and found {}", excerpt(word)));
            Ok(value.map_err(wrong)? == 0.0 && is_zero)
        })
    }

    /// The coordinates of a dense matrix's entries, column by column, and their number.
    fn places(&self, order: u32) -> (impl Iterator<Item = (u32, u32)>, u64) {
        let top = |column| if self.is_mirrored { column + u32::from(self.is_skew) } else { 0 };
        let places =
            (0..order).flat_map(move |column| (top(column)..order).map(move |row| (row, column)));
        let side = u64::from(order.saturating_sub(self.is_skew.into()));
        (places, if self.is_mirrored { side * (side + 1) / 2 } else { side * side })
    }
}

pub(super) fn read(document: &Document) -> Result<Draft> {
    let banner = Banner::of(document)?;
    let mut lines = document.lines(&['%', '#']);
    let header = lines.next().unwrap_or(document.end());
    let (order, entries) = sizes(document, header, banner.is_dense)?;
    let (mut places, stored) = banner.places(order);
    let (mut links, mut poller) = (Links::new(document.budget), document.budget.poller());
    let (mut found, mut zeros) = (0, 0);
    for line in lines {
        let mut words = line.split_whitespace();
        let mut index = || document.numbered_vertex(words.next(), line, order);
        let place = if banner.is_dense { places.next() } else { Some((index()?, index()?)) };
        if banner.is_zero(document, line, &mut words)? {
            zeros += 1;
        } else if let Some((row, column)) = place {
            links.add(row, column, !banner.is_mirrored)?;
        }
        found += 1;
        poller.tick()?;
    }
    document.check_count(header, entries.unwrap_or(stored), found, "value")?;
    if zeros > 0 && !banner.is_dense {
        document.note(format!("{} gave no arc", counted(zeros, "stored zero")));
    }
    Ok(links.draft(Names::Range(1..order + 1)))
}

/// The order of the matrix, and the number of its entries unless it is dense.
fn sizes(document: &Document, header: &str, is_dense: bool) -> Result<(u32, Option<u64>)> {
    let mut words = header.split_whitespace();
    let mut next = |what| document.whole_number(words.next(), header, what);
    let (rows, columns) = (next("the number of rows")?, next("the number of columns")?);
    if rows != columns {
        let message =
            format!("the matrix of a graph is square, and this one is {rows} by {columns}");
        return Err(document.error(header, message));
    }
    let entries = (!is_dense).then(|| next("the number of entries")).transpose()?;
    Ok((document.check_declared(header, rows)?, entries))
}

pub(super) fn write(graph: &Export, out: &mut dyn Write) -> Result<()> {
    let directed = graph.graph.is_directed();
    let symmetry = if directed { "general" } else { "symmetric" };
    writeln!(out, "%%MatrixMarket matrix coordinate pattern {symmetry}")?;
    graph.write_names('%', out)?;
    writeln!(out, "{0} {0} {1}", graph.order(), graph.link_count(directed))?;
    graph.each_link(directed, |from, to| {
        // A symmetric matrix stores its lower triangle.
        let (row, column) = if directed { (from, to) } else { (to, from) };
        writeln!(out, "{} {}", row + 1, column + 1)
    })
}

#[cfg(test)]
mod tests {
    use crate::graph::formats::testing::{assert_read, assert_refused};

    fn file(rest: &str) -> String {
        format!("%%MatrixMarket matrix {rest}")
    }

    #[test]
    fn every_layout_is_read() {
        assert_read(&[
            (&file("coordinate real general\n% c\n3 3 2\n1 2 -.5\n2 3 0.0\n"), "1>2 3"),
            (&file("Coordinate Pattern Symmetric\n2 2 2\n2 1\n2 2\n"), "1>2 2>1 2>2"),
            (&file("coordinate complex hermitian\n2 2 1\n2 1 0 1D0\n"), "1>2 2>1"),
            (&file("array integer general\n2 2\n0\n1\n0\n0\n"), "2>1"),
            (&file("array real symmetric\n2 2\n0\n0\n1\n"), "2>2 1"),
            (&file("array real skew-symmetric\n3 3\n0\n4\n0\n"), "1>3 3>1 2"),
        ]);
    }

    #[test]
    fn an_error_has_its_line_and_cause() {
        assert_refused(&[
            (&file("coordinate pattern general\n2 2 2\n1 2\n"), 2, "cut short"),
            (&file("coordinate pattern general\n2 3 1\n1 2\n"), 2, "square"),
            (&file("coordinate real general\n2 2 1\n1 2\n"), 3, "before its value"),
            (&file("array real general\n2 2\n1\n"), 2, "promises 4"),
            (&file("coordinate\n"), 1, "first line"),
        ]);
    }
}
