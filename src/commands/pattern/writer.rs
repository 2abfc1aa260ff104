//! The laws of a family, each marked proved or observed.

use std::io::{self, Write};

use serde::Serialize;

use crate::base::Play;
use crate::base::error::printable;
use crate::base::period::Period;
use crate::commands::output::columns::{Align, Columns};
use crate::commands::output::csv::{Sheet, cell};
use crate::commands::output::variables::{document_at, setting, term_cell};
use crate::commands::output::words;
use crate::laws::pattern::{Law, Periodic, Quantity, Recogniser};
use crate::planner::{Extent, Patterns, Statement};
use crate::position::Term;

/// The setting of a sweep. It is empty for an answer that stands alone.
type Setting<'a> = &'a [(&'a str, &'a Term)];

#[derive(Default, Serialize)]
struct StatementJson<'a> {
    kind: &'static str,
    of: &'static str,
    #[serde(flatten)]
    details: Option<Details>,
    claim: &'a str,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    theorem: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Details {
    Period {
        period: u64,
        preperiod: i64,
        saltus: i64,
        #[serde(skip_serializing_if = "Option::is_none")]
        exceptions: Option<Vec<i64>>,
    },
    Translation {
        shift: [i64; 2],
        saltus: i64,
    },
    SelfSimilar {
        equation: String,
    },
    Automaton {
        numeration: String,
        states: usize,
    },
}

fn kind(law: &Law) -> &'static str {
    match law {
        Law::Formula(_) => "formula",
        Law::Period(_) => "period",
        Law::Translation(_) => "translation",
        Law::SelfSimilar(_) => "self_similar",
        Law::Automaton(_) => "automaton",
    }
}

impl<'a> From<&'a Statement> for StatementJson<'a> {
    fn from(Statement { pattern, claim, theorem, doubt, .. }: &'a Statement) -> Self {
        let details = match &pattern.law {
            Law::Formula(_) => None,
            Law::Period(periodic) => Some(Details::Period {
                period: periodic.period.length,
                preperiod: periodic.preperiod() as i64,
                saltus: periodic.period.saltus as i64,
                exceptions: (!periodic.terms.is_empty()).then(|| periodic.exceptions().collect()),
            }),
            Law::Translation(it) => {
                Some(Details::Translation { shift: it.shift, saltus: it.saltus })
            }
            Law::SelfSimilar(rule) => Some(Details::SelfSimilar { equation: rule.equation() }),
            Law::Automaton(it) => Some(Details::Automaton {
                numeration: it.automaton.numeration().to_string(),
                states: it.automaton.live_states(),
            }),
        };
        Self {
            kind: kind(&pattern.law),
            of: if pattern.of == Quantity::Value { "value" } else { "outcome" },
            details,
            claim,
            status: if theorem.is_some() { "proved" } else { "observed" },
            theorem: *theorem,
            doubt: doubt.as_ref().map(ToString::to_string),
        }
    }
}

pub(crate) fn json(
    found: &Patterns,
    at: Setting<'_>,
    explanation: Option<&[String]>,
    is_complete: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut document = document_at(at, out)?;
    document.list("patterns")?;
    found
        .statements
        .iter()
        .try_for_each(|statement| document.item(StatementJson::from(statement)))?;
    document.field("positions", found.extent.positions)?;
    document.known("last", found.extent.last())?;
    document.known("obstacle", found.obstacle.as_ref())?;
    document.known("explanation", explanation)?;
    document.end(is_complete)
}

/// The columns after those of the swept variables.
pub(crate) const CSV_HEADER: [&str; 9] =
    ["kind", "of", "period", "preperiod", "saltus", "status", "last", "claim", "doubt"];

/// A row for each law, or in a sweep for the main one. With no law, the kind is "none".
pub(crate) fn csv(found: &Patterns, at: Setting<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut rows: Vec<_> = match at {
        [] => found.statements.iter().map(StatementJson::from).collect(),
        _ => main_law(found).into_iter().map(StatementJson::from).collect(),
    };
    if rows.is_empty() {
        rows.push(StatementJson { kind: "none", ..StatementJson::default() });
    }
    let mut sheet = Sheet::new(out);
    for StatementJson { kind, of, details, claim, status, doubt, .. } in rows {
        let period = match details {
            Some(Details::Period { period, preperiod, saltus, .. }) => {
                [period.to_string(), preperiod.to_string(), saltus.to_string()]
            }
            _ => Default::default(),
        };
        let last = cell(found.extent.last().filter(|_| status != "proved"));
        let doubt = doubt.unwrap_or_default();
        let cells = [kind, of, &period[0], &period[1], &period[2], status, &last, claim, &doubt];
        sheet.row(at.iter().map(|(_, value)| term_cell(value)).chain(cells.map(str::to_owned)))?;
    }
    sheet.end()
}

/// Sweeps compare periods, so the period of the values comes before any simpler law.
fn main_law(found: &Patterns) -> Option<&Statement> {
    let is_period = |it: &&Statement| {
        it.pattern.of == Quantity::Value && matches!(it.pattern.law, Law::Period(_))
    };
    found.statements.iter().find(is_period).or(found.statements.first())
}

/// One answer of a sweep.
pub(crate) fn line(
    found: &Patterns,
    at: Setting<'_>,
    is_complete: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let said = match main_law(found) {
        Some(statement @ Statement { pattern, claim, doubt, .. }) => {
            let law = match (&pattern.law, pattern.of) {
                (Law::Period(periodic), Quantity::Value) => period(periodic, &found.extent),
                _ => claim.clone(),
            };
            let doubt = doubt.as_ref().map(|doubt| format!("; {doubt}")).unwrap_or_default();
            format!("{law}, {}{doubt}", status(statement, &found.extent))
        }
        None => format!("no pattern found {}", found.extent),
    };
    let stopped = if is_complete { "" } else { " (stopped early)" };
    writeln!(out, "{}: {}{stopped}", setting(at), printable(&said))
}

pub(crate) fn text(
    found: &Patterns,
    family: &str,
    play: Play,
    is_complete: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "{}  ({})", words::shown(family), words::convention(play))?;
    let extent = &found.extent;
    let is_of_outcomes = |statement: &Statement| statement.pattern.of == Quantity::Outcome;
    if found.has_values
        && !found.statements.is_empty()
        && found.statements.iter().all(is_of_outcomes)
    {
        writeln!(out, "\nNo pattern found in the values {extent}.")?;
    }
    for (index, statement) in strongest(found).into_iter().enumerate() {
        let Statement { pattern, claim, doubt, .. } = statement;
        writeln!(out, "\n{}, {}:", heading(statement, extent), status(statement, extent))?;
        writeln!(out, "  {}", printable(claim))?;
        match &pattern.law {
            Law::Formula(formula) => {
                formula.gloss.iter().try_for_each(|gloss| writeln!(out, "  ({gloss})"))?
            }
            // A formula or the values before it have shown the same.
            Law::Period(periodic) if index == 0 => {
                fold(periodic, pattern.of, &extent.names[0], out)?
            }
            Law::Automaton(recogniser) => transitions(recogniser, out)?,
            _ => {}
        }
        if let Some(doubt) = doubt {
            writeln!(out, "  Do not trust it further out: {}.", printable(&doubt.to_string()))?;
        }
    }
    if found.statements.is_empty() {
        let is_small = extent.positions < 30;
        let advice =
            if is_small { " So small a table can show few; try a longer range." } else { "" };
        writeln!(out, "\nNo pattern found {extent}.{advice}")?;
    }
    if let Some(obstacle) =
        found.obstacle.as_ref().filter(|_| found.statements.iter().all(|it| it.theorem.is_none()))
    {
        writeln!(out, "\nNothing was proved: {}.", printable(obstacle))?;
    }
    if strongest(found).iter().any(|statement| statement.claim.contains("losing(")) {
        writeln!(out, "\nlosing(p): the player to move loses, so p is good to move to.")?;
    }
    if is_complete { Ok(()) } else { writeln!(out, "{}", words::STOPPED) }
}

/// The laws that do not follow from one before them that is proved for all positions.
pub(super) fn strongest(found: &Patterns) -> Vec<&Statement> {
    let mut kept = Vec::<&Statement>::new();
    for statement in &found.statements {
        // An automaton of the values leaves a short law of the outcomes worth stating.
        let implies = |it: &&Statement| {
            let is_short = !matches!(it.pattern.law, Law::Automaton(_));
            it.proof.is_some()
                && it.gives_all()
                && (is_short || it.pattern.of == statement.pattern.of)
                && it.pattern.of <= statement.pattern.of
        };
        if statement.proof.is_none() || !kept.iter().any(implies) {
            kept.push(statement);
        }
    }
    kept
}

/// How an automaton reads, and its arrows if they are few and no words have said it all.
fn transitions(recogniser: &Recogniser, out: &mut dyn Write) -> io::Result<()> {
    const MOST_COLUMNS: usize = 40;
    let (automaton, digits) = (&recogniser.automaton, recogniser.digits());
    if recogniser.words.is_some() {
        return writeln!(
            out,
            "  ({digits}; an automaton of {} reads them)",
            words::count(automaton.live_states(), "state")
        );
    }
    let Some((accepts, arrows)) = automaton.arrows(MOST_COLUMNS) else {
        return writeln!(out, "  ({digits})");
    };
    writeln!(
        out,
        "  ({digits}, read from the left, one of each number at a time; it starts in state 0)"
    )?;
    for (state, accepts) in accepts.into_iter().enumerate() {
        let own = arrows.iter().filter(|arrow| arrow.from == state);
        let own: Vec<_> =
            own.map(|arrow| format!("{} -> {}", arrow.columns.join(" "), arrow.to)).collect();
        let name = format!("state {state}{}", if accepts { ", accepts" } else { "" });
        writeln!(out, "    {name}{}{}", if own.is_empty() { "" } else { ": " }, own.join(", "))?;
    }
    Ok(())
}

fn heading(Statement { pattern, .. }: &Statement, extent: &Extent) -> String {
    let subject = if pattern.of == Quantity::Value { "The values" } else { "The outcomes" };
    match &pattern.law {
        Law::Formula(_) => format!("{subject} follow a formula"),
        Law::Period(periodic) if pattern.law.is_constant() => {
            format!("{subject} are constant from {} = {}", extent.names[0], periodic.preperiod())
        }
        Law::Period(periodic) => format!("{subject} have {}", period(periodic, extent)),
        Law::Automaton(_) => format!("{subject} follow an automaton"),
        Law::SelfSimilar(rule) => format!("{subject} obey {}", rule.equation()),
        Law::Translation(translation) => {
            let ([down, across], saltus) = (translation.shift, translation.saltus);
            let change =
                if saltus == 0 { "repeat".to_owned() } else { format!("change by {saltus}") };
            format!("{subject} {change} after a shift of ({down}, {across})")
        }
    }
}

fn period(periodic: &Periodic, extent: &Extent) -> String {
    let Period { length, saltus, .. } = periodic.period;
    let saltus = if saltus == 0 { String::new() } else { format!(" with saltus {saltus}") };
    format!("period {length}{saltus} from {} = {}", extent.names[0], periodic.preperiod())
}

fn status(statement: &Statement, extent: &Extent) -> String {
    match (statement.proof.as_ref().map(|proof| &proof.proposition), statement.theorem) {
        (Some(it), _) if it.conditions.is_empty() && it.variables.iter().all(|it| it.1 == 0) => {
            "proved for all positions".to_owned()
        }
        (Some(it), _) => format!("proved for all positions where {}", printable(&it.settings())),
        (None, Some(theorem)) => format!("proved by {theorem}"),
        (None, None) => format!("observed {extent} and not proved"),
    }
}

/// The terms in rows of one period each, if they fit on a screen, and the exceptions.
fn fold(periodic: &Periodic, of: Quantity, n: &str, out: &mut dyn Write) -> io::Result<()> {
    const WIDEST: u64 = 36;
    const TALLEST: u64 = 16;
    const MOST_EXCEPTIONS: usize = 20;
    let Period { start, length, saltus } = periodic.period;
    let exceptions: Vec<_> = periodic.exceptions().collect();
    let rows = start.div_ceil(length) + 1 + u64::from(saltus != 0);
    let is_folded = (2..=WIDEST).contains(&length) && rows <= TALLEST && !periodic.terms.is_empty();
    if is_folded {
        writeln!(out)?;
        let mut columns =
            Columns::new(out, "  ", vec![Align::Right; 1 + length as usize]).with_gap(1);
        for row in (0..rows).map(|row| periodic.first.saturating_add((row * length) as i64)) {
            let term = |at: i64| match (of, periodic.at(at), exceptions.contains(&at)) {
                (Quantity::Value, term, is_exception) => {
                    format!("{}{}", if is_exception { "*" } else { "" }, cell(term))
                }
                (Quantity::Outcome, term, is_exception) => format!(
                    "{}{}",
                    if is_exception { "*" } else { "" },
                    if term == Some(1) { "P" } else { "." }
                ),
            };
            let terms = (0..length as i64).map(|offset| term(row.saturating_add(offset)));
            columns.row([format!("{row}:")].into_iter().chain(terms))?;
        }
        columns.end()?;
    }
    if exceptions.is_empty() {
        return Ok(());
    }
    let listed: Vec<_> = exceptions.iter().take(MOST_EXCEPTIONS).map(i64::to_string).collect();
    let more = match exceptions.len() - listed.len() {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    let mark = if is_folded { " (*)" } else { "" };
    writeln!(out, "\n  Exceptions{mark}: {n} = {}{more}.", listed.join(", "))
}
