//! Whether a proof is sound.

use std::io::{self, Write};

use super::proofs::Verification;
use crate::base::Nimber;
use crate::base::error::printable;
use crate::commands::output::Format;
use crate::commands::output::csv::{Sheet, cell};
use crate::commands::output::json::Document;
use crate::commands::output::words::{count, shown};
use crate::laws::proof::Claim;
use crate::laws::prover::{Certificate, Entry, Method, Proposition};

pub(crate) fn write(
    verification: &Verification,
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Json => json(verification, Document::new(out)),
        Format::Csv => csv(verification, Sheet::new(out)),
        _ => text(verification, out),
    }
}

const TRUSTED: &str = "the translation of the rules into formulas, and the operations on automata";

/// What a certificate proves, in a sentence for each theorem.
fn statements(certificate: &Certificate) -> Vec<String> {
    let sentence = |entry: &Entry| {
        let Proposition { claim, variables, conditions, misere } = &entry.proposition;
        let lead = if variables.is_empty() && conditions.is_empty() {
            "It holds".to_owned()
        } else {
            format!("For all {}", entry.proposition.settings())
        };
        let play = if *misere { ", in misère play" } else { "" };
        format!(
            "{lead}{play}: {}{claim}",
            if entry.method == Method::Evaluation { "its automaton gives " } else { "" }
        )
    };
    certificate.theorems.iter().map(sentence).collect()
}

/// The outcome's letter, and the value if it is claimed.
fn claimed(claim: Claim) -> (&'static str, Option<u64>) {
    match claim {
        Claim::Worth(Nimber::ZERO) => ("P", Some(0)),
        Claim::Worth(value) => ("N", Some(value.0)),
        Claim::Wins => ("N", None),
    }
}

fn text(verification: &Verification, out: &mut dyn Write) -> io::Result<()> {
    match verification {
        Verification::Invalid { reason } => {
            writeln!(out, "The proof is not valid: {}.", printable(reason))
        }
        Verification::ValidLaw(certificate) => {
            writeln!(out, "The proof is valid.")?;
            statements(certificate).iter().try_for_each(|it| writeln!(out, "{}", printable(it)))?;
            writeln!(out, "The check guesses nothing. It trusts {TRUSTED}.")
        }
        Verification::Valid { position, claim, parts } => {
            let (_, value) = claimed(*claim);
            let ending = if value == Some(0) { "loses" } else { "wins" };
            writeln!(out, "The proof is valid. It covers {}.", count(parts, "position"))?;
            write!(out, "In {} the player to move {ending}", shown(position))?;
            value.map_or(Ok(()), |value| write!(out, ", and the Grundy value is {value}"))?;
            writeln!(out, ".")
        }
    }
}

fn json(verification: &Verification, mut document: Document<'_>) -> io::Result<()> {
    document.field("valid", !matches!(verification, Verification::Invalid { .. }))?;
    match verification {
        Verification::ValidLaw(certificate) => {
            document.field("theorems", statements(certificate))?;
            document.field("trusts", TRUSTED)?;
        }
        Verification::Invalid { reason } => document.field("reason", reason)?,
        Verification::Valid { position, claim, parts } => {
            let (outcome, value) = claimed(*claim);
            document.field("position", position.to_string())?;
            document.field("outcome", outcome)?;
            document.known("value", value)?;
            document.field("positions", parts)?;
        }
    }
    document.end(true)
}

fn csv(verification: &Verification, mut sheet: Sheet<'_>) -> io::Result<()> {
    sheet.row(["valid", "position", "outcome", "value", "reason"])?;
    match verification {
        Verification::Invalid { reason } => sheet.row(["false", "", "", "", reason])?,
        Verification::ValidLaw(_) => sheet.row(["true", "", "", "", ""])?,
        Verification::Valid { position, claim, .. } => {
            let (outcome, value) = claimed(*claim);
            sheet.row(["true", &position.to_string(), outcome, &cell(value), ""])?;
        }
    }
    sheet.end()
}
