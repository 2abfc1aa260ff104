//! Pajek networks: `*Vertices N`, and then sections of arcs, edges, lists or a matrix.

use std::io::Write;

use super::Document;
use super::document::excerpt;
use super::export::Export;
use super::id_builder::{Labels, escaped, unescaped};
use crate::base::Result;
use crate::graph::builder::{Draft, Links};
use crate::graph::names::Names;

const COMMENTS: &[char] = &['%', '#'];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Vertices,
    Pairs {
        directed: bool,
    },
    Lists {
        directed: bool,
    },
    Matrix,
    /// A partition or a vector of a project file, with a `*Vertices` of its own.
    Skipped,
}

/// The first word of a line that starts with `*`, in lowercase, and the rest.
fn keyword(line: &str) -> Option<(String, &str)> {
    let rest = line.strip_prefix('*')?.trim_start();
    let end = rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len());
    Some((rest[..end].to_lowercase(), &rest[end..]))
}

/// Real files have titles above this line.
fn header<'a>(document: &Document<'a>) -> Option<&'a str> {
    let is_header = |line: &&str| keyword(line).is_some_and(|(word, _)| word == "vertices");
    document.lines(COMMENTS).take(50).find(is_header)
}

pub(super) fn detect(document: &Document) -> bool {
    let first = document.lines(COMMENTS).next().and_then(keyword);
    header(document).is_some()
        || first.is_some_and(|(word, _)| ["network", "arcs", "edges"].contains(&&*word))
}

pub(super) fn read(document: &Document) -> Result<Draft> {
    let Some(header) = header(document) else {
        let first = document.lines(COMMENTS).next().unwrap_or(document.end());
        return Err(
            document.error(first, "a Pajek network starts with `*Vertices` and their number")
        );
    };
    let mut sizes = keyword(header).map_or("", |(_, rest)| rest).split_whitespace();
    let count = document.whole_number(sizes.next(), header, "the number of vertices")?;
    let order = document.check_declared(header, count)?;
    let first_mode = sizes.next().and_then(|word| word.parse().ok()).filter(|&size| size < order);
    let mut reader = PajekParser {
        document,
        order,
        first_mode,
        section: (Section::Vertices, header),
        items: 0,
        labels: Labels::default(),
        links: Links::new(document.budget),
    };
    let mut poller = document.budget.poller();
    for line in document.lines(COMMENTS).skip_while(|line| line.as_ptr() != header.as_ptr()).skip(1)
    {
        match keyword(line) {
            Some((word, _)) => reader.enter(&word, line)?,
            None => reader.row(line)?,
        }
        poller.tick()?;
    }
    reader.finish()
}

struct PajekParser<'a> {
    document: &'a Document<'a>,
    order: u32,
    /// In a two-mode network, the number of vertices of the first kind.
    first_mode: Option<u32>,
    /// The current section, and its heading line.
    section: (Section, &'a str),
    /// The vertices, or the entries of a matrix, in the section so far.
    items: u64,
    labels: Labels<'a>,
    links: Links<'a>,
}

impl<'a> PajekParser<'a> {
    fn enter(&mut self, word: &str, line: &'a str) -> Result<()> {
        self.check_matrix()?;
        let section = match word {
            "arcs" | "edges" => Section::Pairs { directed: word == "arcs" },
            "arcslist" | "edgeslist" => Section::Lists { directed: word == "arcslist" },
            "matrix" => Section::Matrix,
            "vertices" if self.section.0 == Section::Skipped => Section::Skipped,
            "partition" | "vector" | "permutation" | "cluster" | "hierarchy" => {
                let number = self.document.line(line);
                self.document.note(format!("the {word} at line {number} was skipped"));
                Section::Skipped
            }
            "network" | "vertices" => {
                let error = self.document.error(line, "a second graph starts here");
                return Err(error.help("put each graph in a file of its own"));
            }
            _ => {
                let error =
                    self.document.error(line, format!("{} is no section of Pajek", excerpt(line)));
                return Err(
                    error.suggest(word, ["Arcs", "Edges", "Arcslist", "Edgeslist", "Matrix"])
                );
            }
        };
        (self.section, self.items) = ((section, line), 0);
        Ok(())
    }

    fn row(&mut self, line: &'a str) -> Result<()> {
        let (document, order) = (self.document, self.order);
        let vertex = |word| document.numbered_vertex(word, line, order);
        let mut words = line.split_whitespace().peekable();
        match self.section.0 {
            Section::Vertices => {
                let number = words.next();
                let label = self.label(line[number.map_or(0, str::len)..].trim_start())?;
                self.labels.set(vertex(number)?, unescaped(label));
                self.items += 1;
            }
            Section::Pairs { directed } => {
                // The number of a relation.
                words.next_if(|word| word.ends_with(':'));
                self.links.add(vertex(words.next())?, vertex(words.next())?, directed)?;
            }
            Section::Lists { directed } => {
                let from = vertex(words.next())?;
                // A minus sign marks a negative line.
                for to in words.map(|word| vertex(Some(word.trim_start_matches('-')))) {
                    self.links.add(from, to?, directed)?;
                }
            }
            Section::Matrix => words.try_for_each(|word| self.entry(word))?,
            Section::Skipped => {}
        }
        Ok(())
    }

    fn label(&self, text: &'a str) -> Result<&'a str> {
        let Some(inside) = text.strip_prefix('"') else {
            return Ok(text.split_whitespace().next().unwrap_or_default());
        };
        let unclosed = || self.document.error(text, "this quote is not closed on its line");
        // networkx leaves the quotes within a label as they are.
        let ends = || inside.match_indices('"').map(|(at, _)| at);
        let is_last = |&at: &usize| inside[at + 1..].chars().next().is_none_or(char::is_whitespace);
        ends().find(is_last).or(ends().next()).map(|at| &inside[..at]).ok_or_else(unclosed)
    }

    /// The rows of the matrix, and the first vertex of its columns.
    fn shape(&self) -> (u32, u32) {
        self.first_mode.map_or((self.order, 0), |size| (size, size))
    }

    fn entry(&mut self, word: &str) -> Result<()> {
        let wrong = |_| {
            self.document.error(word, format!("expected a number, and found {}", excerpt(word)))
        };
        let value: f64 = word.parse().map_err(wrong)?;
        let (rows, first) = self.shape();
        let width = u64::from(self.order - first).max(1);
        let (row, column) = (self.items / width, (self.items % width) as u32);
        self.items += 1;
        if value != 0.0 && row < rows.into() {
            self.links.add(row as u32, first + column, self.first_mode.is_none())?;
        }
        Ok(())
    }

    fn check_matrix(&self) -> Result<()> {
        let ((Section::Matrix, heading), (rows, first)) = (self.section, self.shape()) else {
            return Ok(());
        };
        let entries = u64::from(rows) * u64::from(self.order - first);
        self.document.check_count(heading, entries, self.items, "value")
    }

    fn finish(self) -> Result<Draft> {
        self.check_matrix()?;
        if let (Section::Vertices, heading) = self.section {
            if self.items > 0 {
                self.document.check_count(heading, self.order.into(), self.items, "row")?;
            }
            self.document.note("there is no `*Arcs` or `*Edges`, so the graph has no arcs");
        }
        Ok(self.links.draft(self.labels.or_ids(Names::Range(1..self.order + 1), self.document)?))
    }
}

pub(super) fn write(graph: &Export, out: &mut dyn Write) -> Result<()> {
    graph.check_names("Pajek", |name| !name.is_empty() && !name.contains('\0'))?;
    writeln!(out, "*Vertices {}", graph.order())?;
    graph.each_vertex(|v| {
        writeln!(out, "{} \"{}\"", v + 1, escaped(&graph.name(v), |c| !c.is_control()))
    })?;
    let directed = graph.graph.is_directed();
    writeln!(out, "{}", if directed { "*Arcs" } else { "*Edges" })?;
    graph.each_link(directed, |from, to| writeln!(out, "{} {}", from + 1, to + 1))
}

#[cfg(test)]
mod tests {
    use crate::graph::formats::testing::{assert_read, assert_refused};

    #[test]
    fn every_section_is_read() {
        assert_read(&[
            ("*Vertices 3\r\n*Arcs\r\n1 2 0.5 c Blue\r\n*Edges\r\n", "1>2 3"),
            ("A title\n*Network x\n*vertices 2\n1 \"a b\" 0.1\n2 c\n*edges\n1 2\n", "a b>c c>a b"),
            ("*Vertices 3\n*Arcslist\n1 2 -3\n*Edgeslist\n2 3\n", "1>2 1>3 2>3 3>2"),
            ("*Vertices 2\n*Matrix\n0 1\n0 0\n*Partition p\n*Vertices 2\n1\n1\n", "1>2"),
            ("*Vertices 3 1\n*Matrix\n0 1\n", "1>3 3>1 2"),
            ("*Vertices 2\n*Arcs :1 \"likes\"\n1 2\n*Arcs\n2: 2 1\n", "1>2 2>1"),
        ]);
    }

    #[test]
    fn an_error_has_its_line_and_cause() {
        assert_refused(&[
            ("*Vertices 2\n*Arcs\n1 3\n", 3, "no vertex 3"),
            ("*Vertices 2\n*Arcs\n1", 3, "ends before"),
            ("*Vertices 3\n1 \"a\"\n", 1, "cut short"),
            ("*Vertices 2\n1 \"a\n", 2, "quote"),
            ("*Vertices 2\n*Matrix\n0 1\n", 2, "promises 4"),
            ("*Vertices 2\n*Arks\n", 2, "did you mean `Arcs`"),
            ("*Vertices 5000000000\n", 1, "too many"),
            ("*Arcs\n1 2\n", 1, "*Vertices"),
        ]);
    }
}
