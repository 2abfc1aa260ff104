//! The settings that many commands have.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::output::Format;
use crate::base::{Budget, Play};
use crate::graph::{self, Columns, Encoding, ReadOptions};
use crate::planner::{GenusOptions, Solver};

#[derive(Args, Clone, Default, Deserialize)]
pub(crate) struct Settings {
    #[command(flatten)]
    #[serde(flatten)]
    pub game: GameSettings,
    #[command(flatten)]
    #[serde(flatten)]
    pub output: OutputSettings,
    #[command(flatten)]
    #[serde(flatten)]
    pub reading: ReadSettings,
    #[command(flatten)]
    #[serde(flatten)]
    pub limits: Limits,
    #[arg(skip)]
    #[serde(skip)]
    pub writes: Writes,
}

/// What kind of thing a command writes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Writes {
    #[default]
    Answer,
    /// The rows of a table, which have more formats.
    Rows,
    /// A picture or a graph, in a format of the command's own.
    File,
}

impl Settings {
    pub fn solver(&self, budget: Budget) -> Solver {
        let options = ReadOptions { encoding: self.game.files.encoding, ..self.reading.options() };
        Solver::reading(options).with_play(self.game.play()).with_budget(budget)
    }
}

/// All the settings but those of the output, for a command that has its own.
#[derive(Args, Clone, Default, Deserialize)]
pub(crate) struct SolverSettings {
    #[command(flatten)]
    #[serde(flatten)]
    game: GameSettings,
    #[command(flatten)]
    #[serde(flatten)]
    reading: ReadSettings,
    #[command(flatten)]
    #[serde(flatten)]
    limits: Limits,
}

impl SolverSettings {
    pub fn writing(&self, file: Option<PathBuf>) -> Settings {
        let Self { game, reading, limits } = self.clone();
        let output =
            OutputSettings { output: file, format: Some(Format::Text), ..Default::default() };
        Settings { game, output, reading, limits, writes: Writes::File }
    }
}

#[derive(Args, Clone, Default, Deserialize)]
#[command(next_help_heading = "Game")]
#[serde(default)]
pub(crate) struct GameSettings {
    /// Whoever cannot move wins
    #[arg(long, alias = "misère")]
    #[serde(alias = "misère")]
    misere: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub files: RuleFiles,
}

#[derive(Args, Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct RuleFiles {
    /// Add the games of this Python file; may be repeated
    #[arg(short, long, value_name = "FILE")]
    pub rules: Vec<PathBuf>,
    /// The encoding of files that are not UTF-8, such as windows-1252
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<Encoding>,
}

impl From<RuleFiles> for GameSettings {
    fn from(files: RuleFiles) -> Self {
        Self { files, misere: false }
    }
}

impl GameSettings {
    pub fn play(&self) -> Play {
        if self.misere { Play::Misere } else { Play::Normal }
    }
}

#[derive(Args, Clone, Default, Deserialize)]
#[command(next_help_heading = "Output")]
#[serde(default)]
pub(crate) struct OutputSettings {
    /// How to write the answer [default: by the extension of -o, or text]
    #[arg(long)]
    format: Option<Format>,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write the answer to this file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Say how the answer was found, and how long that took
    #[arg(short, long)]
    pub verbose: bool,
}

impl OutputSettings {
    /// The format that is asked for, by name or by the extension of the file.
    pub fn format(&self) -> Option<Format> {
        let extension = self.output.as_ref().and_then(|file| file.extension()?.to_str());
        let by_extension = match extension.map(str::to_lowercase).as_deref() {
            Some("json" | "jsonl") => Some(Format::Json),
            Some("csv") => Some(Format::Csv),
            Some("tex") => Some(Format::Latex),
            _ => self.output.as_ref().map(|_| Format::Text),
        };
        self.format.or(self.json.then_some(Format::Json)).or(by_extension)
    }
}

#[derive(Args, Clone, Default, Deserialize)]
#[command(next_help_heading = "Graph files")]
#[serde(default)]
pub(crate) struct ReadSettings {
    /// The format of a graph file [default: told from its content]
    #[arg(long, value_name = "FORMAT", value_parser = graph_format(graph::Format::readable()))]
    input_format: Option<graph::Format>,
    /// The first row of an edge list is a header or a count, not an arc
    #[arg(long, num_args = 0, default_missing_value = "true", conflicts_with = "no_header")]
    header: Option<bool>,
    /// The first row of an edge list is an arc
    #[arg(long)]
    no_header: bool,
    /// The columns that hold the ends of an arc, by heading or by number from 1
    #[arg(long, value_name = "FROM,TO")]
    columns: Option<Columns>,
    /// What stands between the cells of a row: blank, tab, comma, semicolon or bar
    #[arg(long, value_name = "NAME")]
    separator: Option<graph::Separator>,
    /// A line such as `#a b` is a comment
    #[arg(long, num_args = 0, default_missing_value = "true", conflicts_with = "no_comments")]
    comments: Option<bool>,
    /// A line such as `#a b` is part of the graph
    #[arg(long)]
    no_comments: bool,
    /// Each edge is an arc that goes as it is written
    #[arg(long, num_args = 0, default_missing_value = "true", conflicts_with = "undirected")]
    directed: Option<bool>,
    /// Each arc is an edge, which goes both ways
    #[arg(long)]
    undirected: bool,
    /// Turn every arc around
    #[arg(long)]
    reverse: bool,
}

impl ReadSettings {
    fn options(&self) -> ReadOptions {
        let either = |yes: Option<bool>, no: bool| yes.or(no.then_some(false));
        ReadOptions {
            format: self.input_format,
            header: either(self.header, self.no_header),
            columns: self.columns.clone(),
            separator: self.separator,
            comments: either(self.comments, self.no_comments),
            directed: either(self.directed, self.undirected),
            reverse: self.reverse,
            encoding: None,
        }
    }
}

pub(crate) fn graph_format(
    formats: impl Iterator<Item = graph::Format>,
) -> impl TypedValueParser<Value = graph::Format> {
    let values = formats.map(|format| PossibleValue::new(format.name()).aliases(format.aliases()));
    PossibleValuesParser::new(values)
        .try_map(|name| graph::Format::named(&name).ok_or("no such format"))
}

#[derive(Args, Clone, Default, Deserialize)]
#[command(next_help_heading = "Resources")]
#[serde(default)]
pub(crate) struct Limits {
    /// Use at most this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads)]
    #[serde(deserialize_with = "threads_field")]
    threads: Option<NonZero<usize>>,
    /// Stop after this many seconds, with what is known so far
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    #[serde(deserialize_with = "seconds_field")]
    pub time: Option<Duration>,
    /// Stop at this much memory, such as 500M or 4G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    #[serde(deserialize_with = "size_field")]
    pub memory: Option<u64>,
    /// Save a long run in this file as it goes, and resume from what is there
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
}

impl Limits {
    pub fn budget(&self) -> Budget {
        let budget = self.threads.into_iter().fold(Budget::new(), Budget::with_threads);
        let budget = self.memory.into_iter().fold(budget, Budget::with_memory);
        let budget = self.checkpoint.iter().cloned().fold(budget, Budget::with_checkpoint);
        self.time.into_iter().fold(budget, Budget::with_time)
    }
}

/// What `solve` and `table` can tell of a position's misère theory.
#[derive(Args, Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(crate) struct MisereTheory {
    /// Give the genus, and say whether the position is tame or wild in misère play
    #[arg(long, conflicts_with_all = ["summary", "extrapolate"])]
    genus: bool,
    /// Give the misère canonical form
    #[arg(long, conflicts_with_all = ["summary", "extrapolate"])]
    form: bool,
}

impl MisereTheory {
    pub fn genus_options(self) -> GenusOptions {
        GenusOptions { genus: self.genus, form: self.form }
    }
}

/// The length of a list under a `limit`. None, or one of 0, means all.
pub(super) fn at_most(limit: Option<usize>) -> usize {
    limit.filter(|&limit| limit > 0).unwrap_or(usize::MAX)
}

fn threads(text: &str) -> Result<NonZero<usize>, &'static str> {
    text.parse()
        .ok()
        .filter(|count: &NonZero<usize>| count.get() <= 1024)
        .ok_or("write a number from 1 to 1024")
}

/// A positive number, and the letters after it in lower case.
fn quantity(text: &str) -> Option<(f64, String)> {
    let number = text.trim_end_matches(|c: char| c.is_alphabetic());
    let value = number.trim().parse().ok().filter(|&value: &f64| value > 0.0)?;
    Some((value, text[number.len()..].to_lowercase()))
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = quantity(text).and_then(|(number, unit)| {
        let (_, scale) = [("", 1.0), ("s", 1.0), ("ms", 0.001), ("m", 60.0), ("h", 3600.0)]
            .into_iter()
            .find(|(name, _)| *name == unit)?;
        Duration::try_from_secs_f64(number * scale).ok()
    });
    duration
        .ok_or("write a positive number of seconds, such as 10 or 0.5, or a time such as 30m or 2h")
}

pub(crate) fn size(text: &str) -> Result<u64, &'static str> {
    let bytes = quantity(text).and_then(|(number, unit)| {
        let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit);
        let power = ["", "k", "m", "g", "t"].iter().position(|&name| name == prefix)?;
        Some((number * 1024f64.powi(power as i32)) as u64)
    });
    bytes
        .filter(|&bytes| bytes >= 1 << 20)
        .ok_or("write a size of at least 1M, with its unit, such as 500M or 4G")
}

/// A field that is a number, or text as its flag takes it.
fn field<'de, D: Deserializer<'de>, T>(
    source: D,
    parse: fn(&str) -> Result<T, &'static str>,
) -> Result<Option<T>, D::Error> {
    let value = Value::deserialize(source)?;
    parse(value.as_str().unwrap_or(&value.to_string())).map(Some).map_err(D::Error::custom)
}

fn threads_field<'de, D: Deserializer<'de>>(it: D) -> Result<Option<NonZero<usize>>, D::Error> {
    field(it, threads)
}

fn seconds_field<'de, D: Deserializer<'de>>(it: D) -> Result<Option<Duration>, D::Error> {
    field(it, seconds)
}

fn size_field<'de, D: Deserializer<'de>>(it: D) -> Result<Option<u64>, D::Error> {
    field(it, size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_times_read_as_people_write_them() {
        for text in ["1.5G", "1.5gb", "1.5 GiB", "1536M", "1610612736"] {
            assert_eq!(size(text), Ok(3 << 29), "{text}");
        }
        for text in ["90", "90s", "1.5m", "9e1"] {
            assert_eq!(seconds(text), Ok(Duration::from_secs(90)), "{text}");
        }
        for text in ["", "0", "-1", "nan", "inf", "1x", "G"] {
            assert!(size(text).is_err() && seconds(text).is_err(), "{text}");
        }
        assert!(size("200").is_err());
    }
}
