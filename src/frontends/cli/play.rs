//! `grundy play`: a game in the terminal against a perfect opponent.

use std::io::{BufRead, Write};
use std::path::Path;

use clap::Args;

use crate::base::{Error, ErrorKind, Outcome, Play, Result};
use crate::commands::input::Input;
use crate::commands::output::words::{self, describe, shown};
use crate::commands::settings::SolverSettings;
use crate::commands::solve::answer::board;
use crate::commands::{Command, Session, Settings, Subject};
use crate::planner::{Move, MoveList, Need, Solver};
use crate::position::Position;

#[derive(Args)]
pub(super) struct Arguments {
    /// A position such as "nim(3, 4, 5)", or a graph or graph file with --from
    target: Subject,
    /// Put a token on this vertex of the graph; repeat it for more tokens
    #[arg(long, value_name = "VERTEX", allow_negative_numbers = true)]
    from: Vec<String>,
    /// Let the computer start
    #[arg(long)]
    second: bool,
    #[command(flatten)]
    settings: SolverSettings,
}

const HELP: &str = "Type the number of a move, its words, or the position that it leaves.\n\
                    Or type: hint, undo, moves (to list more), help, quit.";

impl Command for Arguments {
    fn settings(&self) -> Settings {
        self.settings.writing(None)
    }

    fn run(&self, session: &mut Session<'_>) -> Result<()> {
        if self.target.name() == Path::new("-") {
            return Err(Error::input(
                "`play` reads your moves from standard input, so the graph must be in a file",
            ));
        }
        let position = session.target(&self.target, &self.from)?.into_position()?;
        writeln!(
            session.output,
            "You against the computer ({}).\n{HELP}",
            words::convention(session.solver.play)
        )?;
        let input = Input::open(session.solver.budget.untimed());
        Match { session, input, position, earlier: Vec::new() }.play(self.second)
    }
}

struct Match<'a, 's> {
    session: &'a mut Session<'s>,
    input: Input,
    position: Position,
    /// The positions from which the person has moved.
    earlier: Vec<Position>,
}

enum Choice {
    Play(Move),
    Undo,
    Quit,
}

impl Match<'_, '_> {
    const MOVES_SHOWN: usize = 20;
    const MOVES_NUMBERED: usize = 1000;
    /// Each move holds a position, so fewer are numbered in a very long sum.
    const PARTS_HELD: usize = 1_000_000;

    fn play(mut self, mut is_computers_turn: bool) -> Result<()> {
        loop {
            writeln!(self.session.output, "\nPosition: {}", shown(&self.position))?;
            board(&self.position, &mut self.session.output)?;
            let limit =
                Self::MOVES_NUMBERED.min(Self::PARTS_HELD / self.position.size().max(1)).max(1);
            let position = self.position.clone();
            let solver = self.fresh_solver();
            let mut moves = solver.legal_moves(&position, limit)?;
            if !is_computers_turn {
                Move::find_labels(&mut moves.moves, &solver.budget)?;
            }
            if moves.moves.is_empty() {
                let who = if is_computers_turn { "The computer" } else { "You" };
                let person_wins = is_computers_turn == (self.session.solver.play == Play::Normal);
                let verdict = if person_wins { "You win!" } else { "The computer wins." };
                return Ok(writeln!(self.session.output, "{who} cannot move. {verdict}")?);
            }
            let choice = if is_computers_turn {
                let (_, best) = self.advice()?;
                writeln!(self.session.output, "The computer plays: {}", words::action(&best))?;
                Choice::Play(best)
            } else {
                self.ask(&moves)?
            };
            match choice {
                Choice::Play(played) => {
                    let before = std::mem::replace(&mut self.position, played.result());
                    self.earlier.extend((!is_computers_turn).then_some(before));
                    is_computers_turn = !is_computers_turn;
                }
                Choice::Undo => self.position = self.earlier.pop().unwrap_or(self.position),
                Choice::Quit => return Ok(()),
            }
        }
    }

    /// The solver with its clock started again: `--time` is for each question, not for the game.
    fn fresh_solver(&mut self) -> &mut Solver {
        self.session.solver.budget = self.session.solver.budget.restarted();
        self.session.solver
    }

    /// The outcome and the best move, in a position that has a move.
    fn advice(&mut self) -> Result<(Outcome, Move)> {
        let position = self.position.clone();
        let findings = self.fresh_solver().findings(position, Need::Move, true)?;
        Ok(findings
            .outcome
            .zip(findings.best_move.into_move())
            .expect("there is a move, so there is a best one"))
    }

    fn ask(&mut self, moves: &MoveList) -> Result<Choice> {
        self.list(moves, Self::MOVES_SHOWN)?;
        let mut hinted = None;
        loop {
            write!(self.session.output, "Your move> ")?;
            self.session.output.flush()?;
            let mut line = Vec::new();
            if self.input.read_until(b'\n', &mut line)? == 0 {
                writeln!(self.session.output)?;
                return Ok(Choice::Quit);
            }
            let typed = String::from_utf8_lossy(&line);
            let reply = match typed.trim().to_lowercase().as_str() {
                "" => continue,
                "quit" | "exit" => return Ok(Choice::Quit),
                "undo" if self.earlier.is_empty() => "There is no move to undo.".to_owned(),
                "undo" => return Ok(Choice::Undo),
                "hint" => match self.advice() {
                    Ok((outcome, best)) => hint(outcome, hinted.insert(best), moves),
                    Err(error) if error.is_stop() && error.kind() != ErrorKind::Interrupted => {
                        format!("There is no hint: {}.", error.message())
                    }
                    Err(error) => return Err(error),
                },
                "help" | "?" => HELP.to_owned(),
                "moves" => {
                    self.list(moves, Self::MOVES_NUMBERED)?;
                    continue;
                }
                _ => match self.understand(typed.trim(), moves, hinted.as_ref())? {
                    Ok(played) => return Ok(Choice::Play(played)),
                    Err(doubt) => format!("`{}` {doubt}", shown(typed.trim())),
                },
            };
            writeln!(self.session.output, "{reply}")?;
        }
    }

    fn list(&mut self, moves: &MoveList, most: usize) -> Result<()> {
        for (number, listed) in (1..).zip(moves.moves.iter().take(most)) {
            writeln!(self.session.output, "{number:>4}) {}", describe(listed))?;
        }
        if moves.moves.len() > most || !moves.is_complete {
            writeln!(self.session.output, "      ... and more")?;
        }
        Ok(())
    }

    /// The move that was typed, or else the end of a sentence that says why there is none.
    fn understand(
        &mut self,
        typed: &str,
        moves: &MoveList,
        hinted: Option<&Move>,
    ) -> Result<Result<Move, String>> {
        let words = squeezed(typed);
        let says = |listed: &&Move| {
            let names =
                [Some(words::action(listed)), listed.label(), Some(listed.result().to_string())];
            names.into_iter().flatten().any(|name| squeezed(&name).eq_ignore_ascii_case(&words))
        };
        let number = typed.strip_suffix(')').unwrap_or(typed).parse::<usize>().ok();
        if let Some(numbered) = number.and_then(|number| moves.moves.get(number.checked_sub(1)?)) {
            return Ok(match moves.moves.iter().find(says).filter(|named| *named != numbered) {
                None => Ok(numbered.clone()),
                Some(named) => Err(format!(
                    "is both a number in the list and a move. Type `{typed})` or `{}`.",
                    words::action(named)
                )),
            });
        }
        let position = self.position.clone();
        let solver = self.fresh_solver();
        let many = solver.legal_moves(&position, Self::PARTS_HELD / 10 / position.size().max(1))?;
        let mut named = Vec::from_iter(many.moves.iter().chain(hinted).filter(says));
        named.dedup();
        // Vertices can differ by their capitals alone.
        if named.len() > 1 {
            named.retain(|it| {
                [words::action(it), it.result().to_string()]
                    .iter()
                    .any(|name| squeezed(name) == words)
            });
        }
        let found = match (&named[..], solver.parse(typed)) {
            ([only], _) => Some((*only).clone()),
            ([], Ok(result)) => {
                solver.planner.move_to(&position, &result, &many, &solver.budget)?
            }
            _ => None,
        };
        Ok(found.ok_or_else(|| {
            let advice = match many.is_complete {
                true => "Type help for help.",
                false => "Among so many moves, type the position that yours leaves.",
            };
            format!("does not name one legal move. {advice}")
        }))
    }
}

fn hint(outcome: Outcome, best: &Move, moves: &MoveList) -> String {
    let lead = match outcome {
        Outcome::N => "You can win",
        Outcome::D => "You can hold the draw",
        Outcome::P => "Every move loses against perfect play. Try",
    };
    let number = moves.moves.iter().position(|listed| listed == best);
    let number = number.map(|index| format!(" (move {})", index + 1)).unwrap_or_default();
    format!("{lead}: {}{number}", describe(best))
}

/// Text as it is compared: spacing does not matter.
fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}
