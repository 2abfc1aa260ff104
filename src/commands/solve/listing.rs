//! Every position of a game, one to a row.

use std::borrow::Cow;
use std::io::Write;

use serde::Serialize;

use super::explain::Explanation;
use super::explanation;
use crate::base::{Budget, Length, Outcome, Result, Value};
use crate::commands::output::columns::{Align, Columns};
use crate::commands::output::csv::{Sheet, cell};
use crate::commands::output::json::{Document, Json};
use crate::commands::output::{Format, words};
use crate::graph::Digraph;
use crate::planner::{Label, Labelling};

/// A labelling, and how much of it to show.
pub(crate) struct Listing<'a> {
    pub labelling: &'a Labelling,
    pub limit: usize,
    /// Adds each position's successors and predecessors, and for a small graph the rounds.
    pub explain: bool,
    pub budget: &'a Budget,
}

#[derive(Serialize)]
struct RowJson<'a> {
    position: Cow<'a, str>,
    outcome: Json<Outcome>,
    value: Json<&'a Option<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remoteness: Option<Option<u32>>,
    in_degree: u32,
    out_degree: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    successors: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    predecessors: Option<Vec<Cow<'a, str>>>,
}

impl Listing<'_> {
    pub fn write(&self, format: Format, out: &mut dyn Write) -> Result<()> {
        match format {
            Format::Text | Format::Latex | Format::Bfile => self.text(out),
            Format::Json => self.json(out),
            Format::Csv => self.csv(out),
        }
    }

    fn digraph(&self) -> &Digraph {
        self.labelling.graph.digraph()
    }

    fn is_cut(&self) -> bool {
        self.limit < self.digraph().vertex_count()
    }

    fn for_each(&self, mut write: impl FnMut(Label<'_>) -> std::io::Result<()>) -> Result<()> {
        let mut poller = self
            .budget
            .counting("rows", Some(self.digraph().vertex_count().min(self.limit) as u64));
        self.labelling
            .iter()
            .take(self.limit)
            .try_for_each(|label| poller.tick().and_then(|()| Ok(write(label)?)))
    }

    fn in_degrees(&self) -> Vec<u32> {
        let mut degrees = vec![0; self.digraph().vertex_count()];
        let heads = self.digraph().vertices().flat_map(|vertex| self.digraph().successors(vertex));
        heads.for_each(|&head| degrees[head as usize] += 1);
        degrees
    }

    fn successors(&self, label: Label<'_>) -> Vec<String> {
        let sum = |parts: &[u32]| match parts {
            [] => "0".to_owned(),
            _ => parts
                .iter()
                .map(|&part| self.labelling.graph.name(part))
                .collect::<Vec<_>>()
                .join(" + "),
        };
        label.options().map(sum).collect()
    }

    fn text(&self, out: &mut dyn Write) -> Result<()> {
        let has_remoteness =
            self.labelling.iter().next().is_some_and(|label| label.length().is_some());
        let mut header = vec![
            if self.labelling.is_of_parts() { "part" } else { "position" },
            "outcome",
            "value",
        ];
        header.extend(has_remoteness.then_some("moves left"));
        let mut aligns =
            [Align::Left, Align::Left, Align::Right, Align::Right][..header.len()].to_vec();
        header.extend(self.explain.then_some("moves to"));
        aligns.push(Align::Left);

        let mut columns = Columns::new(out, "", aligns);
        columns.row(header)?;
        let (mut has_draw, mut has_infinite) = (false, false);
        let written = self.for_each(|label| {
            let verdict = label.verdict();
            has_draw |= verdict.outcome == Outcome::D;
            has_infinite |= verdict.value.as_ref().is_some_and(|value| value.finite().is_none());
            let mut cells = vec![
                label.name().into_owned(),
                verdict.outcome.to_string(),
                words::value_cell(verdict.value.as_ref()),
            ];
            cells.extend(
                has_remoteness
                    .then(|| label.remoteness().map_or("-".to_owned(), |moves| moves.to_string())),
            );
            cells.extend(self.explain.then(|| self.successors(label).join(", ")));
            columns.row(cells)
        });
        let out = columns.end()?;
        if written.is_err() {
            writeln!(out, "{}", words::STOPPED)?;
            return written;
        }
        if self.is_cut() {
            writeln!(out, "... and {} more", self.digraph().vertex_count() - self.limit)?;
        }
        writeln!(out, "\n{}", words::legend(has_draw))?;
        if has_infinite {
            writeln!(out, "{}", words::INFINITE_LEGEND)?;
        }
        if self.explain
            && has_remoteness
            && self.digraph().vertex_count() <= Explanation::SMALL_GRAPH
        {
            explanation::rounds_text(self.labelling, out)?;
        }
        Ok(())
    }

    fn json(&self, out: &mut dyn Write) -> Result<()> {
        let in_degrees = self.in_degrees();
        let reversed = self.explain.then(|| self.digraph().reversed(self.budget)).transpose()?;
        let mut document = Document::new(out);
        document.field("play", Json(self.labelling.play))?;
        document.list("positions")?;
        let written = self.for_each(|label| {
            let verdict = label.verdict();
            let name = |&vertex| self.labelling.graph.name(vertex);
            document.item(RowJson {
                position: label.name(),
                outcome: Json(verdict.outcome),
                value: Json(&verdict.value),
                remoteness: label.length().map(Length::moves),
                in_degree: in_degrees[label.vertex as usize],
                out_degree: label.options().len(),
                successors: self.explain.then(|| self.successors(label)),
                predecessors: reversed
                    .as_ref()
                    .map(|graph| graph.successors(label.vertex).iter().map(name).collect()),
            })
        });
        document.end(written.is_ok() && !self.is_cut())?;
        written
    }

    fn csv(&self, out: &mut dyn Write) -> Result<()> {
        let in_degrees = self.in_degrees();
        let mut sheet = Sheet::new(out);
        sheet.row(["position", "outcome", "value", "remoteness", "in_degree", "out_degree"])?;
        let written = self.for_each(|label| {
            let verdict = label.verdict();
            let degrees = [in_degrees[label.vertex as usize] as usize, label.options().len()]
                .map(|degree| degree.to_string());
            let cells = [
                label.name().into_owned(),
                verdict.outcome.to_string(),
                cell(verdict.value),
                cell(label.remoteness()),
            ];
            sheet.row(cells.into_iter().chain(degrees))
        });
        sheet.end()?;
        written
    }
}
