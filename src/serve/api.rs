//! The questions of the JSON API. Each is the query and the rendering of a command.

use std::fmt::Display;
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::graph::{self, ReadOptions, Reading, Source};
use crate::kernel::{Conditions, Faults};
use crate::query::{
    self, Check, Family, Findings, GameGraph, Labelling, Need, PatternSearch, Solver, Sought,
    Table, Tally, Target, Turn,
};
use crate::render::check::Report;
use crate::render::json::Document;
use crate::render::labelling::Listing;
use crate::render::picture::{Medium, Picture};
use crate::render::table::{self as rows, Ending};
use crate::render::{Format, answer, games, kernel, page, pattern, turn};
use crate::value::Play;

/// What errors call the rule text of a request.
pub(super) const RULES: &str = "<rules>";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Route {
    Games,
    Solve,
    Moves,
    Table,
    Pattern,
    Check,
    Kernel,
    Draw,
    Convert,
    Read,
}

impl Route {
    pub fn named(name: &str) -> Option<Self> {
        Self::deserialize(IntoDeserializer::<serde::de::value::Error>::into_deserializer(name)).ok()
    }
}

/// The fields are named as the arguments and flags of the command line are.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Request {
    target: Option<String>,
    from: Vec<String>,
    family: Option<String>,
    claim: Option<String>,
    ranges: Vec<String>,
    rules: String,
    misere: bool,
    all: bool,
    explain: bool,
    limit: Option<usize>,
    check: Option<Vec<String>>,
    format: Option<String>,
}

/// The answer, as one line of JSON.
pub(super) fn answer(route: Route, body: &[u8], solver: &mut Solver) -> Result<Vec<u8>> {
    let request = if route == Route::Read { Request::default() } else { Request::parse(body)? };
    solver.play = if request.misere { Play::Misere } else { Play::Normal };
    if !request.rules.is_empty() {
        solver.add_rules(RULES, &request.rules)?;
    }
    let mut out = Bounded::default();
    match route {
        Route::Games => list_games(solver, &mut out),
        Route::Solve => request.solve(solver, &mut out),
        Route::Moves => request.moves(solver, &mut out),
        Route::Table => request.table(solver, &mut out),
        Route::Pattern => request.pattern(solver, &mut out),
        Route::Check => request.check(solver, &mut out),
        Route::Kernel => request.kernel(solver, &mut out),
        Route::Convert => request.convert(solver, &mut out),
        Route::Draw => request.draw(solver, &mut out),
        Route::Read => read(body, solver, &mut out),
    }?;
    let notes = solver.take_notes();
    if !notes.is_empty() {
        out.0.truncate(out.0.len() - "}\n".len());
        writeln!(out, r#","notes":{}}}"#, serde_json::json!(notes))?;
    }
    Ok(out.0)
}

impl Request {
    const MOVES_LISTED: usize = 1000;

    fn parse(body: &[u8]) -> Result<Self> {
        serde_json::from_slice(if body.is_empty() { b"{}" } else { body })
            .map_err(|error| Error::input(format!("the request cannot be read: {error}")))
    }

    fn target(&self, solver: &mut Solver) -> Result<Target> {
        solver.evaluate_target(given(&self.target, "target")?)?.with_tokens(&self.from)
    }

    fn family(&self, solver: &Solver) -> Result<Family> {
        Family::parse(solver, &self.ranges, &[], &[])
    }

    fn limit_or(&self, default: usize) -> usize {
        self.limit.map_or(default, |limit| if limit == 0 { usize::MAX } else { limit })
    }

    fn solve(&self, solver: &mut Solver, out: &mut dyn Write) -> Result<()> {
        match self.target(solver)? {
            Target::Position(position) if !self.all => {
                solver.move_limit = self.limit.map(|_| self.limit_or(0));
                let mut findings = Findings::new(position, solver.play);
                solver.find_verdict(&mut findings, Need::All)?;
                solver.find_moves(&mut findings, Need::All, true)?;
                let mut document = Document::new(out);
                let overtime = &mut solver.budget.overtime();
                let is_whole = answer::json(&findings, overtime, &mut document)?;
                overtime.result()?;
                Ok(document.end(is_whole)?)
            }
            target => {
                let (labelling, limit) =
                    (&Labelling::of(&target, solver)?, self.limit_or(usize::MAX));
                Listing { labelling, limit, explain: self.explain, budget: &solver.budget }
                    .write(Format::Json, out)
            }
        }
    }

    fn moves(&self, solver: &mut Solver, out: &mut dyn Write) -> Result<()> {
        let Target::Position(position) = self.target(solver)? else {
            return Err(Error::input("a graph is played with a token").help("write `token(G, v)`"));
        };
        let turn = Turn::of(position, self.limit_or(Self::MOVES_LISTED), solver)?;
        Ok(turn::json(&turn, solver.play, out)?)
    }

    fn table(&self, solver: &mut Solver, out: &mut dyn Write) -> Result<()> {
        let mut family = self.family(solver)?;
        family.is_open_ended = self.limit.is_some_and(|limit| limit > 0);
        let table = Table::parse(solver, given(&self.family, "family")?, family)?;
        let (job, limit) = (table.family.unset(), self.limit_or(usize::MAX) as u64);
        let mut writer = rows::begin(&table, &job, Format::Json, out)?;
        let is_whole = table.rows(&job, limit, solver, &mut |row| Ok(writer.row(row)?))?;
        Ok(writer.end(if is_whole { Ending::Whole } else { Ending::Cut })?)
    }

    fn pattern(&self, solver: &mut Solver, out: &mut dyn Write) -> Result<()> {
        let (position, ranges) = (given(&self.family, "family")?.to_owned(), self.ranges.clone());
        let request = query::Request { position, ranges, ..Default::default() };
        let search = PatternSearch::parse(request, solver)?;
        let (found, ended) = search.run(&search.table.family.unset(), solver);
        ended?;
        Ok(pattern::json(&found.unwrap_or_default(), &[], true, out)?)
    }

    fn check(&self, solver: &mut Solver, out: &mut dyn Write) -> Result<()> {
        let check = Check::parse(solver, given(&self.claim, "claim")?, self.family(solver)?)?;
        let (job, limit) = (check.family.unset(), self.limit_or(1) as u64);
        let (mut report, mut tally) =
            (Report::new(&check, &job, Format::Json, out)?, Tally::default());
        let is_whole =
            check.run(&job, limit, &mut tally, solver, &mut |it| Ok(report.add(&it)?))?;
        Ok(report.end(tally, is_whole, is_whole || self.limit.is_none())?)
    }

    fn kernel(&self, solver: &mut Solver, out: &mut dyn Write) -> Result<()> {
        let graph = &GameGraph::of(&self.target(solver)?, solver.play, &solver.budget)?;
        let set = self.check.as_ref().map(|names| solver.each_named(graph, names)).transpose()?;
        let (sought, play, budget) = (Sought::Kernel, solver.play, &solver.budget);
        let (format, code, is_conditional) = (Format::Json, None, false);
        let report = kernel::Report { graph, sought, play, format, code, is_conditional, budget };
        if let Some(set) = set {
            return report.check(&Faults::of(graph.digraph(), play, &set), out);
        }
        let kernels = solver.solutions(sought, graph, Conditions::default())?;
        if self.all || self.limit.is_some() {
            return report.all(&*kernels, self.limit_or(usize::MAX), out);
        }
        report.one(&*kernels, out)
    }

    fn convert(&self, solver: &mut Solver, out: &mut dyn Write) -> Result<()> {
        let (name, mut file) = (given(&self.format, "format")?, Bounded::default());
        let format = graph::Format::named(name)
            .ok_or_else(|| Error::input(format!("`{name}` is no format of graphs")))?;
        let target = self.target(solver)?;
        solver.export(&target, format, &mut file)?;
        attach(&file, out)
    }

    fn draw(&self, solver: &mut Solver, out: &mut dyn Write) -> Result<()> {
        let (title, mut file) = (given(&self.target, "target")?, Bounded::default());
        let medium = match self.format.as_deref().unwrap_or("svg") {
            "svg" => Medium::Svg,
            "png" => Medium::Png,
            "dot" => Medium::Dot,
            "tex" => Medium::Tikz,
            "html" => {
                page::standalone(&self.target(solver)?, None, false, solver, &mut file)?;
                return attach(&file, out);
            }
            other => return Err(Error::input(format!("`{other}` is no kind of picture"))),
        };
        let picture = Picture { medium, title, is_blank: false };
        let notes = if self.ranges.is_empty() {
            picture.of_target(&self.target(solver)?, solver, &mut file)?
        } else {
            picture.of_family(
                &Table::parse(solver, title, self.family(solver)?)?,
                solver,
                &mut file,
            )?
        };
        notes.into_iter().for_each(|note| solver.note(note));
        attach(&file, out)
    }
}

fn given<'a>(field: &'a Option<String>, name: &str) -> Result<&'a str> {
    field.as_deref().ok_or_else(|| Error::input(format!("the request has no `{name}`")))
}

fn list_games(solver: &Solver, out: &mut dyn Write) -> Result<()> {
    let [games, graphs] = games::catalogue(&solver.scope)?;
    Ok(games::write(&games, &graphs, Format::Json, out)?)
}

/// The file of a request to `read`, which is the body or else its field `base64`, and how to read it.
fn upload(body: &[u8]) -> Result<(Vec<u8>, ReadOptions)> {
    let mut fields: Map<String, Value> = serde_json::from_slice(body).unwrap_or_default();
    let Some(Value::String(file)) = fields.remove("base64") else {
        return Ok((body.to_vec(), ReadOptions::default()));
    };
    let wrong = |error: &dyn Display| Error::input(format!("the request cannot be read: {error}"));
    let file = BASE64_STANDARD.decode(file).map_err(|error| wrong(&error))?;
    Ok((file, serde_json::from_value(fields.into()).map_err(|error| wrong(&error))?))
}

/// The vertices and arcs of a graph file, in any format.
fn read(body: &[u8], solver: &Solver, out: &mut dyn Write) -> Result<()> {
    let (file, options) = upload(body)?;
    let source = Source::Stream { name: "the file", reader: &mut &file[..] };
    let Reading { graph, notes, .. } = graph::read(source, &options, &solver.budget)?;
    notes.into_iter().for_each(|note| solver.note(note));
    let mut document = Document::new(out);
    document.list("vertices")?;
    graph.digraph().vertices().try_for_each(|vertex| document.item(graph.name(vertex)))?;
    document.list("arcs")?;
    graph.digraph().arcs().try_for_each(|arc| document.item(arc))?;
    Ok(document.end(true)?)
}

/// An answer that is a file.
fn attach(file: &Bounded, out: &mut dyn Write) -> Result<()> {
    let mut document = Document::new(out);
    document.field("base64", BASE64_STANDARD.encode(&file.0))?;
    Ok(document.end(true)?)
}

/// An answer, which the server holds until it has been sent.
#[derive(Default)]
struct Bounded(Vec<u8>);

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > 16 << 20 {
            let error = Error::too_large("the answer passes 16 MiB");
            return Err(io::Error::other(error.help("ask for less, or use the command line")));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
