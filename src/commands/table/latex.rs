//! Tables as LaTeX that needs no package, and users' text made safe for it.

use std::io::{self, Write};

use super::grid::Grid;
use super::rows::{Ending, Rows, header, is_grid, later_cells};
use crate::base::{Error, Outcome};
use crate::commands::output::variables::term_cell;
use crate::commands::output::words;
use crate::planner::{Row, Table};
use crate::position::Term;

/// The names of the small Greek letters from U+03B1, as mathematics sets them.
const GREEK: &str = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - \
                     pi rho varsigma sigma tau upsilon varphi chi psi omega";

/// What stands for a character that LaTeX would not print as itself.
fn command(c: char) -> Option<String> {
    let greek = || GREEK.split(' ').nth((c as usize).checked_sub('α' as usize)?);
    Some(match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '\'' => "\\textquotesingle{}".to_owned(),
        '`' => "\\textasciigrave{}".to_owned(),
        '<' | '>' | '|' => format!("${c}$"),
        // After the end of a row, these would be read as its options. The quote is active in babel.
        '[' | ']' | '*' => format!("{{{c}}}"),
        '"' => "{\\char34}".to_owned(),
        '∞' => "$\\infty$".to_owned(),
        '₀'..='₉' => format!("${{}}_{}$", u32::from(c) - u32::from('₀')),
        '…' => "\\dots{}".to_owned(),
        _ => format!("$\\{}$", greek().filter(|&name| name != "-")?),
    })
}

fn is_plain(c: char) -> bool {
    let is_latin = ('À'..='ž').contains(&c) && !"ĦħĸĿŀŉŦŧ".contains(c);
    c == ' ' || c.is_ascii_graphic() || is_latin
}

pub(crate) fn can_set(c: char) -> bool {
    is_plain(c) || command(c).is_some()
}

/// `text` as LaTeX prints it. A character that pdfLaTeX has no glyph for becomes its code point.
pub(crate) fn escaped(text: &str) -> String {
    let (mut result, mut last) = (String::new(), None);
    for c in text.chars() {
        // Two hyphens or commas would join into another sign.
        if last.replace(c) == Some(c) && matches!(c, '-' | ',') {
            result += "{}";
        }
        match command(c) {
            Some(command) => result += &command,
            None if is_plain(c) => result.push(c),
            None => result += &format!("{{[}}U+{:04X}{{]}}", u32::from(c)),
        }
    }
    result
}

/// A table is held until its end, since its shape depends on all its rows.
pub(super) struct LatexRows<'a> {
    table: &'a Table,
    /// The setting of the swept variables, if there are any.
    setting: String,
    rows: Vec<(Vec<Term>, Outcome, Vec<String>)>,
    out: &'a mut dyn Write,
}

impl<'a> LatexRows<'a> {
    const MOST_ROWS: usize = 100_000;
    /// How many characters fit across a page.
    const LINE: usize = 72;
    const LINES_ON_A_PAGE: usize = 40;

    pub fn new(table: &'a Table, setting: String, out: &'a mut dyn Write) -> Self {
        Self { table, setting, rows: Vec::new(), out }
    }

    /// The lines of cells, the first line and the first column being headings, and whether they
    /// may be broken between columns.
    fn lines(&mut self) -> (Vec<Vec<String>>, bool) {
        let names = self.table.family.names(false);
        if is_grid(self.table) {
            let mut grid = Grid::default();
            self.rows
                .iter()
                .for_each(|(at, outcome, later)| grid.add(at, *outcome, later.first().cloned()));
            if grid.is_worth_drawing() {
                return (grid.lines(&names).collect(), true);
            }
        }
        let cells = |(at, outcome, later): (Vec<Term>, Outcome, Vec<String>)| {
            at.iter().map(term_cell).chain([outcome.to_string()]).chain(later).collect()
        };
        let headings = header(self.table).into_iter().map(String::from).collect();
        let lines: Vec<Vec<_>> =
            [headings].into_iter().chain(self.rows.drain(..).map(cells)).collect();
        if names.len() > 1 {
            return (lines, false);
        }
        let turned = |column: usize| lines.iter().map(|line| line[column].clone()).collect();
        ((0..lines[0].len()).map(turned).collect(), true)
    }

    fn tabular(&mut self, lines: &[&Vec<String>], columns: &[usize]) -> io::Result<()> {
        writeln!(self.out, "\\begin{{tabular}}{{r|{}}}", "r".repeat(columns.len() - 1))?;
        for (index, line) in lines.iter().enumerate() {
            let cell = |&column: &usize| match line[column].strip_prefix("inf(") {
                Some(exits) if index > 0 && column > 0 => escaped(&format!("∞({exits}")),
                _ => escaped(&line[column]),
            };
            let cells: Vec<_> = columns.iter().map(cell).collect();
            let rule = if index == 0 { " \\hline" } else { "" };
            writeln!(self.out, "  {} \\\\{rule}", cells.join(" & "))?;
        }
        writeln!(self.out, "\\end{{tabular}}")
    }
}

impl Rows for LatexRows<'_> {
    fn row(&mut self, row: Row<'_>) -> io::Result<()> {
        if self.rows.len() == Self::MOST_ROWS {
            let error = Error::too_large("a LaTeX table holds at most 100,000 rows");
            return Err(io::Error::other(error.help("draw it, or write it as CSV")));
        }
        let at = self.table.family.values(row.at, false).cloned().collect();
        self.rows.push((at, row.outcome, later_cells(self.table, &row)));
        Ok(())
    }

    fn end(mut self: Box<Self>, ending: Ending) -> io::Result<()> {
        if !self.setting.is_empty() {
            writeln!(self.out, "{}:\n", escaped(&self.setting))?;
        }
        let (lines, may_break) = self.lines();
        let width = |column: usize| {
            2 + lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0)
        };
        let widest = (1..lines[0].len()).map(width).max().unwrap_or(1);
        let fitting = (Self::LINE.saturating_sub(width(0)) / widest).max(1);
        let columns: Vec<_> = (1..lines[0].len()).collect();
        let mut is_first = true;
        for columns in columns.chunks(if may_break { fitting } else { usize::MAX }) {
            for page in lines[1..].chunks(Self::LINES_ON_A_PAGE) {
                if !std::mem::take(&mut is_first) {
                    writeln!(self.out, "\n\\medskip")?;
                }
                let page: Vec<_> = lines[..1].iter().chain(page).collect();
                self.tabular(&page, &[&[0], columns].concat())?;
            }
        }
        match ending {
            _ if is_first => writeln!(self.out, "No rows."),
            Ending::Whole if self.setting.is_empty() => Ok(()),
            Ending::Whole => writeln!(self.out),
            Ending::Cut => writeln!(self.out, "\n\\dots{{}} and more\n"),
            Ending::Stopped => writeln!(self.out, "\n{}\n", words::STOPPED),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_is_never_a_command() {
        assert_eq!(escaped("\\input{x} 5% a_b"), "\\textbackslash{}input\\{x\\} 5\\% a\\_b");
        assert_eq!(escaped("łódź α ω 棋\n"), "łódź $\\alpha$ $\\omega$ {[}U+68CB{]}{[}U+000A{]}");
    }
}
