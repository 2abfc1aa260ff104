//! Kernels and Grundy functions in words.

use std::io::{self, Write};

use num_bigint::BigUint;

use super::{KernelWriter, Listing};
use crate::base::error::{abridged, printable};
use crate::base::message::{Spelling, command, setting_to};
use crate::base::{Play, Result};
use crate::commands::kernel::vertices::{Sought, split_names};
use crate::commands::output::columns::{Align, Columns};
use crate::commands::output::words;
use crate::engines::kernel::{Faults, Obstacle};
use crate::graph::Vertex;

/// How many vertices of an obstacle are named.
const NAMED: usize = 20;

pub(crate) fn caveat(sought: Sought, spelling: Spelling) -> String {
    let solve = spelling(&command("solve"));
    let noun = sought.noun();
    format!(
        "Play here can be endless, so a {noun} does not promise a win. `{solve}` says who wins."
    )
}

impl KernelWriter<'_> {
    /// A name as `--check` reads it back.
    fn item(&self, v: Vertex) -> String {
        let name = self.name(v);
        let is_word = || !name.is_empty() && name.chars().all(char::is_alphanumeric);
        let stands_alone = || split_names(&format!("{name},x")) == [&*name, "x"];
        if is_word() || !name.starts_with(['"', '\'', '“']) && stands_alone() {
            return printable(&name).into_owned();
        }
        format!("\"{}\"", printable(&name).replace('"', "\"\""))
    }

    /// `{a, c}` or `{a: 0, b: 1}`.
    fn braced(&self, solution: &[u32], out: &mut dyn Write) -> io::Result<()> {
        let mut line = String::from("{");
        for (&item, at) in solution.iter().zip(0..) {
            line += if at == 0 { "" } else { ", " };
            line += &match self.sought {
                Sought::Kernel => self.item(item),
                Sought::Function => format!("{}: {item}", self.item(at)),
            };
        }
        write!(out, "{line}}}")
    }

    /// What a line of a stream's answers starts with.
    fn lead(&self) -> String {
        self.code.map(|code| format!("{}: ", abridged(code, 1000))).unwrap_or_default()
    }

    /// "no kernel", "2 such kernels".
    fn counted(&self, count: impl ToString) -> String {
        let noun =
            format!("{}{}", if self.is_conditional { "such " } else { "" }, self.sought.noun());
        match &*count.to_string() {
            "0" => format!("no {noun}"),
            count => words::count(count, &noun),
        }
    }

    fn there_are(&self, count: impl ToString) -> String {
        let count = count.to_string();
        let verb = if count == "0" || count == "1" { "is" } else { "are" };
        let play = if self.play == Play::Misere { " in misère play" } else { "" };
        format!("There {verb} {}{play}.", self.counted(count))
    }

    pub(super) fn one_text(
        &self,
        found: Option<&[u32]>,
        obstacle: Option<&Obstacle>,
        is_endless: bool,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        match (found, self.code, self.sought) {
            (None, Some(_), _) => writeln!(out, "{}{}", self.lead(), self.counted(0)),
            (Some(found), Some(_), _) => self.line(found, out),
            (None, None, _) => {
                writeln!(out, "{}", self.there_are(0))?;
                obstacle.map_or(Ok(()), |obstacle| self.reason(obstacle, out))
            }
            (Some(found), None, Sought::Kernel) => self.kernel(found, is_endless, out),
            (Some(found), None, Sought::Function) => self.function(found, is_endless, out),
        }
    }

    fn line(&self, solution: &[u32], out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{}", self.lead())?;
        self.braced(solution, out)?;
        writeln!(out)
    }

    fn kernel(&self, kernel: &[Vertex], is_endless: bool, out: &mut dyn Write) -> io::Result<()> {
        let (size, order) = (kernel.len(), self.graph.digraph().vertex_count());
        let article = if is_endless { "A" } else { "The only" };
        let play = if self.play == Play::Misere { " in misère play" } else { "" };
        let vertices = if order == 1 { "vertex" } else { "vertices" };
        writeln!(out, "{article} kernel{play}, with {size} of {order} {vertices}:\n")?;
        self.line(kernel, out)?;
        let save = if self.play == Play::Misere { " that has a move" } else { "" };
        writeln!(
            out,
            "\nNo move joins two of these, and every other vertex{save} has a move to one."
        )?;
        match is_endless {
            true => writeln!(out, "{}", caveat(self.sought, self.spelling)),
            false => {
                writeln!(out, "At these the player to move loses, so they are good to move to.")
            }
        }
    }

    fn function(&self, values: &[u32], is_endless: bool, out: &mut dyn Write) -> io::Result<()> {
        let mut columns = Columns::new(out, "", vec![Align::Left, Align::Right]);
        columns.row(["vertex", "value"])?;
        for (value, v) in values.iter().zip(0..) {
            columns.row([self.name(v), value.to_string().into()])?;
        }
        let out = columns.end()?;
        let save = if self.play == Play::Misere { ", or 1 where there is no move" } else { "" };
        writeln!(
            out,
            "\nEach value is the least that is missing among the vertex's options{save}."
        )?;
        match is_endless {
            true => writeln!(out, "{}", caveat(self.sought, self.spelling)),
            false => writeln!(out, "There is no cycle, so this is the only Grundy function."),
        }
    }

    fn reason(
        &self,
        Obstacle { part, odd_cycle }: &Obstacle,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let some = |vertices: &[Vertex], separator: &str| {
            let mut items: Vec<_> = vertices.iter().take(NAMED).map(|&v| self.item(v)).collect();
            items.extend(
                (vertices.len() > NAMED).then(|| format!("... {} more", vertices.len() - NAMED)),
            );
            items.join(separator)
        };
        if part.len() < self.graph.digraph().vertex_count() {
            let noun = self.sought.noun();
            writeln!(out, "\nNo move leaves this part, and it has no {noun} of its own:")?;
            writeln!(out, "  {{{}}}", some(part, ", "))?;
        }
        let (cycle, start) = (some(odd_cycle, " -> "), self.item(odd_cycle[0]));
        writeln!(out, "\nThat takes an odd cycle, and here is one:\n  {cycle} -> {start}")?;
        let solve = (self.spelling)(&command("solve"));
        writeln!(out, "\nThe game can be played all the same. `{solve}` says who wins.")
    }

    pub(super) fn list_text(
        &self,
        listing: Listing,
        is_endless: bool,
        out: &mut dyn Write,
    ) -> Result<()> {
        let mut count = 0u64;
        write!(out, "{}", self.lead())?;
        let listed = listing(&mut |solution| {
            count += 1;
            match self.code {
                Some(_) if count > 1 => write!(out, " ").and_then(|()| self.braced(solution, out)),
                Some(_) => self.braced(solution, out),
                None => self.line(solution, out),
            }
        });
        let gap = if count > 0 { "\n" } else { "" };
        match (&listed, self.code) {
            (Err(_), _) => writeln!(out, "{gap}{}", words::STOPPED),
            (Ok(_), Some(_)) if count == 0 => writeln!(out, "{}", self.counted(0)),
            (Ok(is_whole), Some(_)) => writeln!(out, "{}", if *is_whole { "" } else { " ..." }),
            (Ok(true), None) => writeln!(out, "{gap}{}", self.there_are(count)),
            (Ok(false), None) => writeln!(
                out,
                "... and more, which `{}` counts.\n",
                (self.spelling)(&setting_to("count", true))
            ),
        }?;
        if is_endless && count > 0 && self.code.is_none() {
            writeln!(out, "{}", caveat(self.sought, self.spelling))?;
        }
        listed.map(drop)
    }

    pub(super) fn count_text(&self, count: &BigUint, out: &mut dyn Write) -> io::Result<()> {
        match self.code {
            Some(_) => writeln!(out, "{}{}", self.lead(), self.counted(count)),
            None => writeln!(out, "{}", self.there_are(count)),
        }
    }

    pub(super) fn check_text(&self, faults: &Faults, out: &mut dyn Write) -> io::Result<()> {
        let verdict = if faults.is_kernel() { "a kernel" } else { "not a kernel" };
        if self.code.is_some() {
            return writeln!(out, "{}{verdict}", self.lead());
        }
        writeln!(out, "The set is {verdict}.\n")?;
        match faults.inner_arc.map(|(from, to)| (self.item(from), self.item(to))) {
            Some((from, to)) => {
                writeln!(out, "Not stable: the move from {from} to {to} stays in it.")
            }
            None => writeln!(out, "Stable: no move joins two of its members."),
        }?;
        match faults.unabsorbed.map(|v| self.item(v)) {
            Some(name) => {
                writeln!(out, "Not absorbing: {name} is outside, and has no move into it.")
            }
            None => writeln!(out, "Absorbing: every other vertex has a move into it."),
        }?;
        faults.removed.map(|v| self.item(v)).map_or(Ok(()), |name| {
            writeln!(
                out,
                "It holds {name}, which has no move: in misère play, who moves there loses."
            )
        })
    }
}
