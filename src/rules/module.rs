//! A rule file, checked. All threads share it.

use std::sync::{Arc, Weak};

use indexmap::IndexMap;

use super::game::{Programs, Registry};
use super::instance::Instance;
use super::source::{Source, Span};
use super::syntax::lower_file;
use super::syntax::tree::{Function, Known, Slot};
use super::{Host, Scope};
use crate::base::{Budget, Error, Result};
use crate::position::Theorem;

/// Each engine gets a theorem of its own, since some keep tables.
pub(super) type NewTheorem = fn() -> Box<dyn Theorem>;

pub(super) struct Module {
    pub this: Weak<Self>,
    pub host: Arc<dyn Host>,
    pub top_level: Function,
    /// The name of each global, with the number of places that assign it.
    pub globals: IndexMap<Box<str>, usize>,
    /// How many further globals hold constants.
    pub constants: usize,
    pub games: Vec<GameDefinition>,
    /// Whether each named global is a game.
    pub is_game: Vec<bool>,
    /// What solves the game of a shipped file.
    pub new_theorem: Option<NewTheorem>,
    pub registry: Registry,
    pub programs: Programs,
}

/// A function under `@game`.
pub(super) struct GameDefinition {
    pub function: Arc<Function>,
    /// The global that holds it.
    pub slot: Slot,
    pub doc: Box<str>,
    /// Its name and parameters.
    pub signature: Span,
    /// All of it, from the decorator on.
    pub whole: Span,
}

/// A game of a rule file, for the catalogue.
pub(crate) struct RuleGame {
    pub name: String,
    pub signature: String,
    /// The first paragraph of its docstring.
    pub summary: String,
    /// What follows `Example:` in its docstring.
    pub example: Option<String>,
    pub source: String,
}

impl Module {
    const MAX_BYTES: usize = 16 << 20;

    /// Checks a file and runs its top level. Also gives the warnings.
    pub fn load(
        file: &str,
        text: String,
        new_theorem: Option<NewTheorem>,
        scope: &Scope,
        budget: &Budget,
    ) -> Result<(Arc<Self>, Vec<String>)> {
        if text.len() > Self::MAX_BYTES {
            let limit = Self::MAX_BYTES >> 20;
            return Err(Error::input(format!(
                "`{file}` is longer than a rule file may be: {limit} MiB"
            )));
        }
        let source = Arc::new(Source { file: Some(file.into()), text });
        let lowered = lower_file(&source, scope)?;
        let mut is_game = vec![false; lowered.globals.len()];
        lowered.games.iter().for_each(|game| is_game[game.slot] = true);
        let module = Arc::new_cyclic(|this| Self {
            this: this.clone(),
            host: scope.host.clone(),
            top_level: lowered.top_level,
            globals: lowered.globals,
            constants: lowered.constants,
            games: lowered.games,
            is_game,
            new_theorem,
            registry: Registry::default(),
            programs: Programs::default(),
        });
        Instance::of(&module, budget)?;
        Ok((module, lowered.warnings))
    }

    pub fn file(&self) -> &str {
        self.top_level.source.file.as_deref().unwrap_or_default()
    }

    pub fn export(self: &Arc<Self>, name: &str) -> Option<Known> {
        self.globals.get_index_of(name).map(|slot| Known::Export(self.clone(), slot))
    }

    pub fn game_named(&self, name: &str) -> Option<&GameDefinition> {
        self.games.iter().find(|game| *game.function.name == *name)
    }

    pub fn describe(&self) -> impl Iterator<Item = RuleGame> {
        let source = &self.top_level.source;
        let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        self.games.iter().map(move |game| {
            let lines = || game.doc.trim_start().lines().map(str::trim);
            let summary =
                lines().take_while(|line| !line.is_empty() && !line.starts_with("Example:"));
            let example = lines().find_map(|line| line.strip_prefix("Example:"));
            // Where a file has one game, its imports and helpers belong to that.
            let shown = if self.games.len() == 1 { source.whole() } else { game.whole };
            RuleGame {
                name: game.function.name.to_string(),
                signature: one_line(source.slice(game.signature)),
                summary: summary.collect::<Vec<_>>().join(" "),
                example: example.map(one_line),
                source: source.slice(shown).trim_end().replace("\r\n", "\n"),
            }
        })
    }
}
