//! A batch: one position a line in, one answer a line out.

use std::io::{BufRead, Read, Write};
use std::path::Path;

use super::answer;
use crate::base::Result;
use crate::commands::Session;
use crate::commands::input::Input;
use crate::commands::output::Format;
use crate::commands::output::csv::Sheet;
use crate::commands::output::json::Document;
use crate::graph::text::decode;
use crate::graph::{Encoding, load_file};
use crate::planner::{Findings, GenusOptions, Need};
use crate::rules::Evaluator;

pub(super) fn run(
    path: &Path,
    need: Need,
    genus_options: GenusOptions,
    session: &mut Session<'_>,
) -> Result<()> {
    let input = session.input(path);
    let name = if input.is_some() { "standard input".into() } else { path.to_string_lossy() };
    let evaluator = Evaluator::new(&session.solver.scope);
    let encoding = session.solver.encoding();
    let mut batch =
        Batch { name: &name, encoding, line: 0, need, genus_options, evaluator, session };
    if let Some(input) = input {
        return batch.stream(input);
    }
    let bytes = load_file(path, &batch.session.solver.budget)?;
    batch.session.csv_header(batch.csv_header())?;
    batch.lines(bytes)?;
    if batch.line == 0 {
        batch.session.note(format!("`{name}` is empty, so there is nothing to solve"));
    }
    Ok(())
}

struct Batch<'a, 's> {
    name: &'a str,
    encoding: Option<Encoding>,
    line: usize,
    need: Need,
    genus_options: GenusOptions,
    evaluator: Evaluator,
    session: &'a mut Session<'s>,
}

impl Batch<'_, '_> {
    fn csv_header(&self) -> Vec<&'static str> {
        answer::csv_header(self.session.solver.may_extrapolate(), self.genus_options)
    }

    /// Answers each line before it waits for the next, so that another program can converse with it.
    fn stream(&mut self, mut input: Input) -> Result<()> {
        self.session.csv_header(self.csv_header())?;
        let start = input.fill_buf()?;
        let marked = encoding_rs::Encoding::for_bom(start).map(|(encoding, _)| encoding);
        self.encoding = marked.map(Encoding).or(self.encoding);
        // In UTF-16 the byte of a line feed need not end a line.
        let is_utf16 = self.encoding.is_some_and(|it| !it.0.is_ascii_compatible());
        loop {
            let mut bytes = Vec::new();
            let length = if is_utf16 {
                input.read_to_end(&mut bytes)?
            } else {
                input.read_until(b'\n', &mut bytes)?
            };
            if length == 0 {
                return Ok(());
            }
            self.lines(bytes)?;
            if !input.has_line() {
                self.session.output.flush()?;
            }
        }
    }

    fn lines(&mut self, bytes: Vec<u8>) -> Result<()> {
        let text = decode(bytes, self.encoding, self.name, self.line + 1)?;
        for line in text.lines().flat_map(|line| line.split('\r')) {
            self.line += 1;
            let line = unquoted(line.trim());
            if !line.is_empty() && !line.starts_with('#') {
                self.answer(line)?;
            }
        }
        Ok(())
    }

    /// A line that fails still gets its line of output, so that the answers stay in step.
    fn answer(&mut self, text: &str) -> Result<()> {
        let Session { solver, output, format, .. } = &mut *self.session;
        solver.budget.report("lines", self.line as u64, None)?;
        // A line of text or CSV has room for one move.
        let moves =
            if self.need == Need::All && *format != Format::Json { Need::Move } else { self.need };
        let solved = solver.parse_with(&mut self.evaluator, text).and_then(|position| {
            let mut findings = Findings::new(position, solver.play);
            solver.find_verdict(&mut findings, self.need)?;
            findings.genus_and_form.find(&findings.position, self.genus_options, solver)?;
            solver.find_moves(&mut findings, moves, false)?;
            Ok(findings)
        });
        let overtime = &mut solver.budget.overtime();
        match (&solved, *format) {
            (Ok(findings), Format::Text | Format::Latex | Format::Bfile) => {
                answer::line(findings, self.need, output)?
            }
            (Err(_), Format::Text | Format::Latex | Format::Bfile) => writeln!(output, "error")?,
            (_, Format::Json) => {
                let mut document = Document::new(output);
                let is_whole = match &solved {
                    Ok(findings) => answer::json(findings, overtime, &mut document)?,
                    Err(error) => document.field("error", error.message()).map(|()| false)?,
                };
                document.end(is_whole)?;
            }
            (_, Format::Csv) => {
                // A sheet flushes when it ends, which is too slow to do to the output for each line.
                let mut row = Vec::new();
                let mut sheet = Sheet::new(&mut row);
                match &solved {
                    Ok(findings) => answer::csv(findings, &mut sheet)?,
                    Err(_) => {
                        let columns =
                            answer::csv_header(solver.may_extrapolate(), self.genus_options).len();
                        sheet.row((0..columns).map(|column| if column == 0 { text } else { "" }))?
                    }
                }
                sheet.end()?;
                output.write_all(&row)?;
            }
        }
        let solved = solved.and(overtime.result());
        self.session.pass_on_notes();
        if let Err(error) = solved {
            let error = error.on_line(self.name, self.line);
            if self.session.solver.budget.poll().is_err() {
                return Err(error);
            }
            self.session.fail(error);
        }
        Ok(())
    }
}

/// A spreadsheet puts a cell that holds a comma between double quotes.
fn unquoted(line: &str) -> &str {
    let inside = line.strip_prefix('"').and_then(|line| line.strip_suffix('"'));
    inside.filter(|inside| !inside.contains('"')).map_or(line, str::trim)
}
