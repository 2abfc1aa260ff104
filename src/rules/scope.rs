//! The names that expressions and rule files can use.

use std::sync::Arc;

use super::module::{Module, RuleGame};
use super::source::Source;
use super::syntax::NameResolver;
use super::syntax::tree::Known;
use super::{Builtin, Expression, Host, Role, library};
use crate::base::{Budget, Result};

/// The rule files loaded, the built-in games and the library, in that order. It is cheap to clone.
#[derive(Clone)]
pub(crate) struct Scope {
    pub(super) host: Arc<dyn Host>,
    builtins: Arc<[Builtin]>,
    /// The latest first.
    files: Arc<[Arc<Module>]>,
    /// Whether a built-in game stands for its [`Definition`].
    reads_definitions: bool,
}

/// A game of a rule file that has the same moves as one of the host.
pub(crate) struct Definition(pub(super) Known);

impl Scope {
    pub fn new(host: Arc<dyn Host>) -> Self {
        Self {
            builtins: host.builtins().into(),
            host,
            files: Arc::default(),
            reads_definitions: false,
        }
    }

    /// The same names, but a game of the host means its rules, where those are written down.
    pub fn for_proofs(&self) -> Self {
        Self { reads_definitions: true, ..self.clone() }
    }

    /// The rules of the game `name`, if they are written down.
    pub fn definition(&self, name: &str) -> Result<Option<Definition>> {
        let known = self.for_proofs().find(name)?;
        Ok(known.filter(|known| matches!(known, Known::Export(..))).map(Definition))
    }

    /// Adds the games, helpers and constants of a rule file, and gives its warnings.
    pub fn load(&mut self, file: &str, text: String, budget: &Budget) -> Result<Vec<String>> {
        let (module, mut warnings) = Module::load(file, text, None, self, budget)?;
        for game in &module.games {
            let name = &*game.function.name;
            if let Some(earlier) = self.files.iter().find(|file| file.game_named(name).is_some()) {
                warnings.push(format!("`{name}` of {file} replaces that of {}", earlier.file()));
            }
        }
        self.files = [module].iter().chain(&*self.files).cloned().collect();
        Ok(warnings)
    }

    pub fn host(&self) -> Arc<dyn Host> {
        self.host.clone()
    }

    pub(super) fn has_loaded(&self, module: &Module) -> bool {
        self.files.iter().any(|file| **file == *module)
    }

    /// Whether an expression could use `name` without its being a variable.
    pub fn knows(&self, name: &str) -> bool {
        !matches!(self.find(name), Ok(None))
    }

    /// Whether one of the files loaded gives `name` a meaning.
    pub fn defines(&self, name: &str) -> bool {
        self.files.iter().any(|file| file.export(name).is_some())
    }

    /// Checks `text` as an expression in `variables`.
    pub fn compile(&self, text: &str, variables: &[String], role: Role) -> Result<Expression> {
        let source = Arc::new(Source { file: None, text: text.into() });
        Expression::new(self, &source, source.whole(), variables, role)
    }

    /// The games of the files loaded. They hide any others of the same names.
    pub fn loaded_games(&self) -> Vec<RuleGame> {
        let mut games: Vec<RuleGame> = Vec::new();
        for game in self.files.iter().flat_map(|file| file.describe()) {
            if games.iter().all(|later| later.name != game.name) {
                games.push(game);
            }
        }
        games
    }

    /// The built-in games that are written as rule files.
    pub fn shipped_games(&self) -> Result<Vec<RuleGame>> {
        let modules = self.host.shipped_files().iter().map(|file| file.module());
        Ok(modules.collect::<Result<Vec<_>>>()?.into_iter().flat_map(|it| it.describe()).collect())
    }

    fn shipped_names(&self) -> impl Iterator<Item = &'static str> {
        self.host.shipped_files().iter().map(|file| file.name)
    }

    fn find_shipped(&self, name: &str) -> Result<Option<Known>> {
        let file = self.host.shipped_files().iter().find(|file| file.name == name);
        file.map_or(Ok(None), |file| Ok(file.module()?.export(name)))
    }
}

impl NameResolver for Scope {
    fn find(&self, name: &str) -> Result<Option<Known>> {
        let builtin = || self.builtins.iter().find(|builtin| builtin.name == name).copied();
        let in_files = self.files.iter().find_map(|file| file.export(name));
        let found = in_files.or_else(|| builtin().map(Known::Host));
        match found.or_else(|| library::for_expressions(name)) {
            None => self.find_shipped(name),
            Some(Known::Host(builtin)) if self.reads_definitions && builtin.is_game => {
                Ok(Some(self.host.definition(&builtin)?.map_or(Known::Host(builtin), |it| it.0)))
            }
            found => Ok(found),
        }
    }

    fn builtin(&self, name: &str, is_game: bool) -> Result<Option<Known>> {
        let is_wanted = |builtin: &&Builtin| (builtin.name, builtin.is_game) == (name, is_game);
        match self.builtins.iter().find(is_wanted) {
            None if is_game => self.find_shipped(name),
            found => Ok(found.copied().map(Known::Host)),
        }
    }

    fn builtin_names(&self, is_game: bool) -> Vec<&'static str> {
        let builtins = self.builtins.iter().filter(|it| it.is_game == is_game).map(|it| it.name);
        builtins.chain(self.shipped_names().filter(|_| is_game)).collect()
    }

    fn names(&self) -> Vec<String> {
        let in_files = self.files.iter().flat_map(|file| file.globals.keys());
        let builtins = self.builtins.iter().map(|builtin| builtin.name);
        let others = builtins.chain(self.shipped_names()).chain(library::names_for_expressions());
        in_files.map(|name| name.to_string()).chain(others.map(String::from)).collect()
    }
}
