//! A proof as a text file.
//!
//! ```text
//! grundy proof 1
//! position cram(2, 3)
//! value 1
//! 1 0 0 2 1 0
//! end 5d0f7a3c
//! ```
//!
//! The claim is `value N` or `outcome N`. The steps follow as numbers, and the last line has the
//! CRC-32 of the others, each ended by one line feed.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::checker::{Adviser, Claim, Failure, Lemmas, Reason};
use crate::base::message::{command, message, setting};
use crate::base::{Error, Nimber};
use crate::position::Part;

const MAGIC: &str = "grundy proof ";
const VERSION: u64 = 1;
const STEPS_PER_LINE: usize = 32;

pub(crate) struct Proof {
    /// As it would be typed.
    pub position: String,
    pub claim: Claim,
    pub steps: Vec<u32>,
}

impl Proof {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut hasher = crc32fast::Hasher::new();
        let mut put = |line: &str| {
            add_line(&mut hasher, line);
            writeln!(out, "{line}")
        };
        put(&format!("{MAGIC}{VERSION}"))?;
        put(&format!("position {}", self.position))?;
        match self.claim {
            Claim::Worth(value) => put(&format!("value {value}"))?,
            Claim::Wins => put("outcome N")?,
        }
        for steps in self.steps.chunks(STEPS_PER_LINE) {
            let mut line = String::new();
            steps.iter().for_each(|step| _ = write!(line, "{step} "));
            put(line.trim_end())?;
        }
        writeln!(out, "end {:08x}", hasher.finalize())
    }

    pub fn read(text: &str) -> Result<Self, Failure> {
        let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let damaged = || Failure::Unsound("the file has been changed".to_owned());
        let first = lines.first().copied().unwrap_or_default();
        match first.strip_prefix(MAGIC).map(str::parse) {
            Some(Ok(VERSION)) => {}
            Some(Ok(later)) if later > VERSION => {
                return Err(
                    Error::input("the proof was written by a newer version of grundy").into()
                );
            }
            Some(_) => return Err(damaged()),
            None if MAGIC.starts_with(first) => {}
            None => {
                let error = Error::input("the file is not a proof");
                return Err(error
                    .help(message![
                        command("solve"),
                        ", ",
                        command("check"),
                        " or ",
                        command("pattern"),
                        " with ",
                        setting("proof"),
                        " writes one"
                    ])
                    .into());
            }
        }
        let [_, position, claim, steps @ ..] = strip_checksum(&lines)? else {
            return Err(damaged());
        };
        let claim = match claim.split_once(' ') {
            Some(("value", value)) => Claim::Worth(Nimber(value.parse().map_err(|_| damaged())?)),
            Some(("outcome", "N")) => Claim::Wins,
            _ => return Err(damaged()),
        };
        let steps = steps.iter().flat_map(|line| line.split(' ')).map(str::parse);
        Ok(Self {
            position: position.strip_prefix("position ").ok_or_else(damaged)?.to_owned(),
            claim,
            steps: steps.collect::<Result<_, _>>().map_err(|_| damaged())?,
        })
    }
}

fn add_line(hasher: &mut crc32fast::Hasher, line: &str) {
    hasher.update(line.as_bytes());
    hasher.update(b"\n");
}

/// The lines before the last, if that has their checksum.
fn strip_checksum<'a>(lines: &'a [&'a str]) -> Result<&'a [&'a str], Failure> {
    let Some((last, body)) = lines.split_last().filter(|(last, _)| last.starts_with("end ")) else {
        return Err(Failure::Unsound("the file has been cut short".to_owned()));
    };
    let mut hasher = crc32fast::Hasher::new();
    body.iter().for_each(|line| add_line(&mut hasher, line));
    if *last != format!("end {:08x}", hasher.finalize()) {
        return Err(Failure::Unsound("the file has been changed".to_owned()));
    }
    Ok(body)
}

impl Reason {
    /// The reason as a step of a proof.
    pub fn step(&self) -> usize {
        match self {
            Self::OwnValue => 0,
            Self::Option(number) => number + 1,
        }
    }
}

/// The steps of a proof that are still to be read.
pub(crate) struct StepReader<'a>(pub &'a [u32]);

impl StepReader<'_> {
    fn next(&mut self) -> Result<usize, Failure> {
        let step = self.0.split_off_first().map(|&step| step as usize);
        step.ok_or_else(|| Failure::Unsound("its steps end too soon".to_owned()))
    }
}

impl Adviser for StepReader<'_> {
    fn value(&mut self, _: &Part) -> Result<Nimber, Failure> {
        Ok(Nimber(self.next()? as u64))
    }

    fn option(&mut self, _: &Part, _: Nimber, _: &Lemmas) -> Result<usize, Failure> {
        self.next()
    }

    fn reason(&mut self, _: &Part, _: Nimber, _: &Lemmas) -> Result<Reason, Failure> {
        Ok(self.next()?.checked_sub(1).map_or(Reason::OwnValue, Reason::Option))
    }

    fn last(&mut self, _: &[&Part]) -> Result<usize, Failure> {
        self.next()
    }
}
