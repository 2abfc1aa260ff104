//! Adds users' own games, written in Python, to a solver.

use std::path::Path;

use super::Solver;
use crate::base::error::Result;
use crate::graph;

impl Solver {
    /// Adds the games of a rule file, as `--rules` does.
    ///
    /// They take precedence over other games of the same names. Warnings about the file are among
    /// the [notes](Solver::take_notes).
    pub fn load_rules(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        self.add_rules(
            &path.to_string_lossy(),
            &graph::read_text(path, self.encoding(), &self.budget)?,
        )
    }

    /// The encoding that the user gave for all files.
    pub(crate) fn encoding(&self) -> Option<graph::Encoding> {
        self.environment.read_options.encoding
    }

    /// Adds the games in the text of a rule file. Errors call the file `name`.
    ///
    /// ```
    /// use grundy::{Outcome, Solver};
    ///
    /// let rules = "
    /// from grundy import game
    ///
    /// @game
    /// def halve(n):
    ///     for left in range(n // 2, n):
    ///         yield halve(left)
    /// ";
    /// let mut solver = Solver::new();
    /// solver.add_rules("halve.py", rules)?;
    /// let position = solver.parse("halve(62)")?;
    /// assert_eq!(solver.outcome(&position)?, Outcome::P);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn add_rules(&mut self, name: &str, text: &str) -> Result<()> {
        let warnings = self.scope.load(name, text.into(), &self.budget)?;
        warnings.into_iter().for_each(|warning| self.note(warning));
        Ok(())
    }
}
