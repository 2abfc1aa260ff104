//! What a command is about: a position, a graph, a graph file or a graph on a stream.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::Solver;
use crate::base::error::near_miss;
use crate::base::message::{command, message, setting, setting_to};
use crate::base::{Error, Result};
use crate::games;
use crate::graph::{Graph, Source};
use crate::position::{Position, Term};
use crate::rules::{Evaluator, Role};

#[derive(Clone)]
pub(crate) enum Target {
    Position(Position),
    Graph(Arc<Graph>),
}

impl Target {
    /// Puts a token on each of the vertices `names`, if there are any.
    pub fn with_tokens(self, names: &[String]) -> Result<Self> {
        match self {
            _ if names.is_empty() => Ok(self),
            Self::Graph(graph) => games::tokens(graph, names).map(Self::Position),
            Self::Position(_) => Err(Error::input("tokens go on a graph, and this is a position")
                .help(message!["leave out ", setting("from")])),
        }
    }

    /// The position, for a command that cannot do with a bare graph.
    pub fn into_position(self) -> Result<Position> {
        let Self::Position(position) = self else {
            let help = message!["add ", setting_to("from", "VERTEX"), ", or write `token(G, v)`"];
            return Err(Error::input("say where the token starts").help(help));
        };
        Ok(position)
    }

    /// Whether `text` names a file that the solver may read, other than a rule file.
    pub fn is_graph_file(text: &Path, solver: &Solver) -> bool {
        !solver.environment.forbids_files
            && text.exists()
            && !text.is_dir()
            && text.extension() != Some("py".as_ref())
    }

    /// The file of this name if there is one, and otherwise the value of the expression.
    pub fn read(text: &Path, solver: &mut Solver) -> Result<Self> {
        if solver.environment.forbids_files {
            return Self::evaluate(&text.to_string_lossy(), solver);
        }
        let is_file = text.exists() && !text.is_dir();
        if is_file && text.extension().is_some_and(|extension| extension == "py") {
            let error =
                Error::input(format!("`{}` is a rule file, not a position", text.display()));
            return Err(error.help(message![
                "give a position of one of its games, and the file as ",
                setting("rules")
            ]));
        }
        if let Some(text) =
            text.to_str().filter(|text| !is_file && Self::is_expression(text, solver))
        {
            return Self::evaluate(text, solver);
        }
        let graph = solver.environment.read_graph(Source::File(text), &solver.budget);
        graph
            .map(Self::Graph)
            .map_err(|error| if text.exists() { error } else { hint_at_games(error, text) })
    }

    fn is_expression(text: &str, solver: &Solver) -> bool {
        let text = text.trim();
        let first_word =
            text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("");
        // A download is often named like "graph (1).dot".
        let extension = text.rsplit_once('.').map_or("", |(_, extension)| extension);
        let has_extension = extension.starts_with(char::is_alphabetic)
            && extension.chars().all(char::is_alphanumeric);
        let is_call =
            text.contains('(') || solver.scope.knows(first_word) && !text.contains(['/', '\\']);
        text.is_empty() || text == "0" || is_call && !has_extension
    }

    /// The value of an expression, which is never taken for the name of a file.
    fn evaluate(text: &str, solver: &mut Solver) -> Result<Self> {
        let expression = solver.scope.compile(text, &[], Role::Position)?;
        let mut evaluator = Evaluator::new(&solver.scope);
        match evaluator.term(&expression, &[], &mut solver.context()) {
            Ok(Term::Graph(graph)) => Ok(Self::Graph(graph)),
            Ok(Term::Position(position)) => Ok(Self::Position(position)),
            Err(error) if error.is_stop() => Err(error),
            // Either the empty sum, or a mistake that is best explained by asking for a position.
            _ => evaluator.position(&expression, &[], &mut solver.context()).map(Self::Position),
        }
    }
}

/// What is not a file may have been meant as a position.
fn hint_at_games(error: Error, text: &Path) -> Error {
    if let Some(Cow::Owned(family)) = text.to_str().map(games::expand_code) {
        return error.note(format!("a code is short for `{family}`; put a heap in place of `n`"));
    }
    let names = games::GAMES.iter().map(|entry| entry.signature.name);
    let first_word = text.to_string_lossy().split_whitespace().next().map(str::to_owned);
    match first_word.and_then(|word| games::find(near_miss(&word, names)?)) {
        Some(game) => error.note(format!("a position looks like \"{}\"", game.example)),
        None if text.extension().is_none() => error.note(message![
            "a position looks like \"nim(3, 4, 5)\"; ",
            command("games"),
            " lists the games"
        ]),
        None => error,
    }
}
