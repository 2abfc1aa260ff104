//! Pictures. A game graph or a plot is laid out once as a [`Scene`], which each format then writes.

mod automaton;
mod axes;
mod diagram;
mod dot;
mod font;
mod layers;
mod legend;
mod map;
mod marks;
mod names;
mod palette;
mod png;
mod scatter;
mod scene;
mod squares;
mod svg;
mod tikz;

use std::io::Write;

use crate::base::message::{Message, message, setting};
use crate::base::{Budget, Error, Play, Result};
use crate::commands::draw::excerpt::Excerpt;
use crate::commands::draw::samples::Samples;
use crate::engines::label::SizeLimit;
use crate::planner::{Solver, Table, Target, Verdict};
use scene::Scene;
use squares::Squares;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Medium {
    Svg,
    Png,
    Dot,
    Tikz,
}

/// How a picture is to be made.
pub(crate) struct Picture<'a> {
    pub medium: Medium,
    pub title: &'a str,
    /// Leaves the answers off, for a worksheet.
    pub is_blank: bool,
}

/// A game graph with its answers, unless it is blank.
struct Subject<'a> {
    title: &'a str,
    play: Play,
    excerpt: Excerpt,
    verdicts: Option<Vec<Verdict>>,
}

/// A family's rows, and what to show of them.
struct Plot<'a> {
    title: &'a str,
    play: Play,
    samples: Samples,
    shows: Shows,
    /// The most marks along an axis.
    detail: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shows {
    Nothing,
    Outcomes,
    Values,
}

impl Picture<'_> {
    /// The largest game that is drawn as a grid, whole with its arcs, and the part of a larger one.
    const GRID: SizeLimit = SizeLimit { states: 1700, options: 100_000 };
    const WHOLE: SizeLimit = SizeLimit { states: 100, options: 250 };
    const NEIGHBOURHOOD: SizeLimit = SizeLimit { states: 30, options: 70 };

    /// Draws a game graph, and gives notes on what it left out.
    pub fn of_target(
        &self,
        target: &Target,
        solver: &mut Solver,
        out: &mut dyn Write,
    ) -> Result<Vec<Message>> {
        let (mut excerpt, squares) = self.excerpt(target, solver)?;
        let verdicts = if self.is_blank { None } else { excerpt.solve(target, solver)? };
        let mut notes = Vec::new();
        if !excerpt.is_whole() {
            let (shown, start) =
                (excerpt.names.len(), crate::commands::output::words::shown(&excerpt.names[0]));
            notes.push(message![format!(
                "the graph is too large to draw whole, so this shows {shown} positions near {start}"
            )]);
        }
        if verdicts.is_none() && !self.is_blank {
            let seconds = Excerpt::PATIENCE.as_secs();
            let blank = format!("the game was not solved in {seconds} s, so it is drawn blank; ");
            notes.push(message![blank, setting("time"), " allows more"]);
        }
        let subject = Subject { title: self.title, play: solver.play, excerpt, verdicts };
        if self.medium == Medium::Dot {
            dot::write(&subject, out)?;
            return Ok(notes);
        }
        let scene = match squares {
            Some(squares) => squares.scene(&subject),
            None => diagram::scene(&subject, &solver.budget)?,
        };
        notes.extend(self.write(&scene, &solver.budget, out)?);
        Ok(notes)
    }

    /// As much of the game as is drawn, with its grid if it is drawn as one.
    fn excerpt(&self, target: &Target, solver: &mut Solver) -> Result<(Excerpt, Option<Squares>)> {
        let excerpt = Excerpt::of(target, Self::GRID, solver)?;
        let (vertices, arcs) = (excerpt.digraph.vertex_count(), excerpt.digraph.arc_count());
        if vertices == 0 {
            return Err(Error::input("there is nothing to draw: the graph has no vertex"));
        }
        let may_be_grid = excerpt.is_whole() && self.medium != Medium::Dot;
        let squares = if may_be_grid { Squares::of(&excerpt, &solver.budget)? } else { None };
        let fits = vertices <= Self::WHOLE.states && arcs <= Self::WHOLE.options;
        if squares.is_some() || fits && excerpt.is_whole() {
            return Ok((excerpt, squares));
        }
        drop(excerpt);
        Ok((Excerpt::of(target, Self::NEIGHBOURHOOD, solver)?, None))
    }

    /// Plots a family of one or two variables, and gives notes on what it left out.
    pub fn of_family(
        &self,
        table: &Table,
        solver: &mut Solver,
        out: &mut dyn Write,
    ) -> Result<Vec<Message>> {
        if self.medium == Medium::Dot {
            return Err(Error::input("DOT holds a graph, and a family is drawn as a plot")
                .help("write it as svg, png or tex"));
        }
        let samples = Samples::of(table, solver)?;
        let shows = match (self.is_blank, table.outcomes_only) {
            (true, _) => Shows::Nothing,
            (_, true) => Shows::Outcomes,
            _ => Shows::Values,
        };
        // TeX keeps a whole picture in its fixed memory.
        let detail = if self.medium == Medium::Tikz { 150 } else { 600 };
        let plot = Plot { title: self.title, play: solver.play, samples, shows, detail };
        let scene = match plot.samples.variables.len() {
            1 => scatter::scene(&plot),
            _ => map::scene(&plot),
        };
        Ok(self.write(&scene, &solver.budget, out)?.into_iter().collect())
    }

    /// Writes the scene, with a note if some text could not be shown as it is.
    fn write(
        &self,
        scene: &Scene,
        budget: &Budget,
        out: &mut dyn Write,
    ) -> Result<Option<Message>> {
        let lacking = |has: fn(char) -> bool| scene.texts().flat_map(str::chars).find(|&c| !has(c));
        let note = match self.medium {
            Medium::Png => lacking(font::has).map(|c| format!("the built-in font has no `{c}`")),
            Medium::Tikz => lacking(crate::commands::table::latex::can_set)
                .map(|c| format!("LaTeX cannot set `{c}`, so its code point stands for it")),
            _ => None,
        };
        match self.medium {
            Medium::Png => png::write(scene, budget, out)?,
            Medium::Tikz => tikz::write(scene, out)?,
            _ => svg::write(scene, out)?,
        }
        Ok(note.map(|note| message![note, "; an SVG shows any script"]))
    }
}
