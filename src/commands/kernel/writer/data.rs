//! Kernels and Grundy functions as JSON and CSV.

use std::io::{self, Write};

use num_bigint::BigUint;
use serde::ser::{Serialize, Serializer};

use super::{Ask, KernelWriter, Listing};
use crate::base::Result;
use crate::commands::kernel::vertices::Sought;
use crate::commands::output::csv::{Sheet, cell};
use crate::commands::output::json::{Document, Text};
use crate::commands::output::{Format, words};
use crate::engines::kernel::{Faults, Obstacle};
use crate::graph::Vertex;

/// A list of vertices, or with `has_values` an object with a value for each vertex.
struct Named<'a> {
    report: &'a KernelWriter<'a>,
    items: &'a [u32],
    has_values: bool,
}

impl Serialize for Named<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let name = |v| self.report.name(v);
        match self.has_values {
            true => serializer.collect_map((0..).map(name).take(self.items.len()).zip(self.items)),
            false => serializer.collect_seq(self.items.iter().copied().map(name)),
        }
    }
}

#[derive(serde::Serialize)]
struct ObstacleJson<'a> {
    part: Named<'a>,
    odd_cycle: Named<'a>,
}

impl KernelWriter<'_> {
    fn document<'o>(&self, out: &'o mut dyn Write) -> io::Result<Document<'o>> {
        let mut document = Document::new(out);
        document.known("graph", self.code).map(|()| document)
    }

    fn vertices<'s>(&'s self, items: &'s [Vertex]) -> Named<'s> {
        Named { report: self, items, has_values: false }
    }

    fn solution<'s>(&'s self, items: &'s [u32]) -> Named<'s> {
        Named { report: self, items, has_values: self.sought == Sought::Function }
    }

    pub(super) fn one_json(
        &self,
        found: Option<&[u32]>,
        obstacle: Option<&Obstacle>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut document = self.document(out)?;
        document.field("exists", found.is_some())?;
        document.known(self.sought.key(), found.map(|found| self.solution(found)))?;
        let reason = obstacle.map(|Obstacle { part, odd_cycle }| ObstacleJson {
            part: self.vertices(part),
            odd_cycle: self.vertices(odd_cycle),
        });
        document.known("obstacle", reason)?;
        document.end(true)
    }

    pub(super) fn list_json(&self, listing: Listing, out: &mut dyn Write) -> Result<()> {
        let mut document = self.document(out)?;
        document.list(&format!("{}s", self.sought.key()))?;
        let listed = listing(&mut |solution| document.item(self.solution(solution)));
        document.end(matches!(listed, Ok(true)))?;
        listed.map(drop)
    }

    /// A row for each member of each kernel, or for each vertex of each function.
    pub(super) fn list_csv(&self, listing: Listing, out: &mut dyn Write) -> Result<()> {
        let mut number = 0u64;
        let listed = listing(&mut |solution| {
            number += 1;
            let row = |(at, &item): (Vertex, &u32)| match self.sought {
                Sought::Kernel => vec![number.to_string(), self.name(item).into_owned()],
                Sought::Function => {
                    vec![number.to_string(), self.name(at).into_owned(), item.to_string()]
                }
            };
            self.rows((0..solution.len() as Vertex).zip(solution).map(row), out)
        });
        listed.map(drop)
    }

    pub(super) fn count_data(&self, count: &BigUint, out: &mut dyn Write) -> io::Result<()> {
        if self.format == Format::Csv {
            return self.rows([vec![count.to_string()]], out);
        }
        let mut document = self.document(out)?;
        document.field("count", Text(count))?;
        document.end(true)
    }

    pub(super) fn check_json(&self, faults: &Faults, out: &mut dyn Write) -> io::Result<()> {
        let mut document = self.document(out)?;
        document.field("stable", faults.inner_arc.is_none())?;
        document.field("absorbing", faults.unabsorbed.is_none())?;
        document.field("is_kernel", faults.is_kernel())?;
        document.known("inner_arc", faults.inner_arc.map(|(a, b)| [self.name(a), self.name(b)]))?;
        document.known("unabsorbed", faults.unabsorbed.map(|v| self.name(v)))?;
        document.known("removed", faults.removed.map(|v| self.name(v)))?;
        document.end(true)
    }

    pub(super) fn check_csv(&self, faults: &Faults, out: &mut dyn Write) -> io::Result<()> {
        let (from, to) = faults.inner_arc.unzip();
        let truths = [from.is_none(), faults.unabsorbed.is_none(), faults.is_kernel()];
        let names =
            [from, to, faults.unabsorbed, faults.removed].map(|v| cell(v.map(|v| self.name(v))));
        self.rows([truths.iter().map(bool::to_string).chain(names).collect()], out)
    }

    fn rows(
        &self,
        rows: impl IntoIterator<Item = Vec<String>>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        // A sheet flushes when it ends, which is too slow to do to the output for each answer.
        let mut text = Vec::new();
        let mut sheet = Sheet::new(&mut text);
        for row in rows {
            sheet.row(self.code.into_iter().chain(row.iter().map(String::as_str)))?;
        }
        sheet.end()?;
        out.write_all(&text)
    }
}

pub(crate) fn csv_header(sought: Sought, ask: Ask, is_stream: bool) -> String {
    let columns = match (ask, sought) {
        (Ask::Count, _) => "count",
        (Ask::Check, _) => "stable,absorbing,is_kernel,inner_from,inner_to,unabsorbed,removed",
        (_, Sought::Kernel) => "kernel,vertex",
        (_, Sought::Function) => "function,vertex,value",
    };
    format!("{}{columns}", if is_stream { "graph," } else { "" })
}

/// How many of some `graphs` are `solvable`.
pub(crate) fn census(
    sought: Sought,
    [graphs, solvable]: [u64; 2],
    is_complete: bool,
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    let key = format!("with_{}", sought.key());
    match format {
        Format::Json => {
            let mut document = Document::new(out);
            document.field("graphs", graphs)?;
            document.field(&key, solvable)?;
            document.end(is_complete)
        }
        Format::Csv => writeln!(out, "graphs,{key}\n{graphs},{solvable}"),
        _ => {
            let (graphs, verb) =
                (words::count(graphs, "graph"), if solvable == 1 { "has" } else { "have" });
            writeln!(out, "{solvable} of {graphs} {verb} a {}.", sought.noun())?;
            if is_complete { Ok(()) } else { writeln!(out, "{}", words::STOPPED) }
        }
    }
}
