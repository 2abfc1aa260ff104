//! Imports, which are all resolved before the program runs.

use ruff_python_ast as ast;
use ruff_text_size::Ranged;

use super::lower::Lowerer;
use super::names::{Bindings, Resolution};
use super::tree::Known;
use crate::base::Result;
use crate::base::error::near_miss;
use crate::rules::library::{self, MODULES};

/// What an imported name stands for.
#[derive(Clone)]
pub(super) enum Import {
    Module(&'static str),
    Value(Known),
    /// The decorator `game`.
    Game,
    /// A name that only annotations use, and they are never evaluated.
    Annotation,
}

/// Modules whose names are of use only in annotations.
const FOR_ANNOTATIONS: [&str; 3] = ["typing", "collections.abc", "__future__"];

/// What `from typing import *` gives, as far as an alias may need it.
const TYPING: &str = "AbstractSet Any Callable Collection Dict Final FrozenSet Generator Hashable \
    Iterable Iterator List Literal Mapping NewType Optional Sequence Set Tuple TypeAlias TypeVar Union";

/// Whether `test` is `__name__ == "__main__"`.
pub(super) fn is_main_guard(test: &ast::Expr) -> bool {
    let ast::Expr::Compare(compare) = test else { return false };
    let ([ast::CmpOp::Eq], [right]) = (&*compare.ops, &*compare.comparators) else { return false };
    let is_guard = |name: &ast::Expr, text: &ast::Expr| {
        name.as_name_expr().is_some_and(|name| name.id.as_str() == "__name__")
            && text.as_string_literal_expr().is_some_and(|text| text.value.to_str() == "__main__")
    };
    is_guard(&compare.left, right) || is_guard(right, &compare.left)
}

impl Lowerer<'_> {
    pub(super) fn declare_imports(&mut self, bindings: &Bindings) -> Result<()> {
        for stmt in &bindings.imports {
            match stmt {
                ast::Stmt::Import(stmt) => {
                    stmt.names.iter().try_for_each(|alias| self.import_module(alias, bindings))?;
                }
                ast::Stmt::ImportFrom(stmt) => self.import_from(stmt, bindings)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn import_module(&mut self, alias: &ast::Alias, bindings: &Bindings) -> Result<()> {
        let module = self.module_named(&alias.name, alias)?;
        // `import grundy.games` binds `grundy`.
        let first = module.split('.').next().unwrap_or(module);
        match &alias.asname {
            Some(name) => self.bind(name, Import::Module(module), alias, bindings),
            None => self.bind(first, Import::Module(first), alias, bindings),
        }
    }

    fn import_from(&mut self, stmt: &ast::StmtImportFrom, bindings: &Bindings) -> Result<()> {
        let name = stmt.module.as_ref().map_or("", ast::Identifier::as_str);
        let module = self.module_named(&(".".repeat(stmt.level as usize) + name), stmt)?;
        for alias in &stmt.names {
            if alias.name.as_str() != "*" {
                let import = self.member(module, &alias.name)?;
                self.bind(alias.asname.as_ref().unwrap_or(&alias.name), import, alias, bindings)?;
                continue;
            }
            for name in self.members(module) {
                if !bindings.assigned.contains_key(name)
                    && let Some(import) = self.find_member(module, name)?
                {
                    self.locals().imports.insert(name.into(), import);
                }
            }
        }
        Ok(())
    }

    fn bind(
        &mut self,
        name: &str,
        import: Import,
        node: &impl Ranged,
        bindings: &Bindings,
    ) -> Result<()> {
        if bindings.assigned.contains_key(name) {
            let error = self.error(node, format!("`{name}` is both imported and defined here"));
            return Err(error.help("remove the import, or rename it with `as`"));
        }
        self.locals().imports.insert(name.into(), import);
        Ok(())
    }

    fn module_named(&self, name: &str, node: &impl Ranged) -> Result<&'static str> {
        let mut known = MODULES.into_iter().chain(["grundy.games"]).chain(FOR_ANNOTATIONS);
        known.find(|module| *module == name).ok_or_else(|| {
            let error = self
                .unsupported(node, &format!("the module `{name}` is"))
                .note(format!("the modules are {} and grundy.games", MODULES.join(", ")));
            let help = match name {
                "sys" => "remove it: games of any depth need no `setrecursionlimit`",
                "collections" => "use a dict with `get`, a list, or the method `count`",
                "copy" => "copy with `list(row)`, or `[list(row) for row in board]`",
                _ if let Some(meant) = near_miss(name, MODULES) => &format!("did you mean `{meant}`?"),
                _ => "import the file in Python: with the Python package `grundy`, rules can use any library",
            };
            error.help(help)
        })
    }

    fn member(&self, module: &'static str, name: &ast::Identifier) -> Result<Import> {
        self.find_member(module, name)?.ok_or_else(|| {
            let error = if module.starts_with("grundy") {
                self.error(name, format!("`{module}` has no `{name}`"))
            } else {
                self.unsupported(name, &format!("`{module}.{name}` is"))
            };
            match self.missing_import(name) {
                Some(import) => error.help(format!("write `{import}`")),
                None => error.suggest(name, self.members(module)),
            }
        })
    }

    fn find_member(&self, module: &str, name: &str) -> Result<Option<Import>> {
        let known = match (module, name) {
            _ if FOR_ANNOTATIONS.contains(&module) => return Ok(Some(Import::Annotation)),
            ("grundy", "Position") => return Ok(Some(Import::Annotation)),
            ("grundy", "game") => return Ok(Some(Import::Game)),
            ("grundy", "games") => return Ok(Some(Import::Module("grundy.games"))),
            ("grundy.games", _) => self.resolver.builtin(name, true)?,
            ("grundy", _) => self.resolver.builtin(name, false)?,
            _ => None,
        };
        Ok(known.or_else(|| library::member(module, name)).map(Import::Value))
    }

    fn members(&self, module: &str) -> Vec<&'static str> {
        let mut names = match module {
            "grundy" => [vec!["game"], self.resolver.builtin_names(false)].concat(),
            "grundy.games" => self.resolver.builtin_names(true),
            "typing" | "collections.abc" => TYPING.split_whitespace().collect(),
            _ => Vec::new(),
        };
        names.extend(library::member_names(module));
        names
    }

    /// The line that would give a file `name`.
    pub(super) fn missing_import(&self, name: &str) -> Option<String> {
        if MODULES.contains(&name) {
            return Some(format!("import {name}"));
        }
        let mut modules = ["grundy.games"].into_iter().chain(MODULES);
        let module =
            modules.find(|module| name.len() > 1 && self.members(module).contains(&name))?;
        Some(format!("from {module} import {name}"))
    }

    /// What a name or a dotted name stands for, if it was imported.
    pub(super) fn imported(&mut self, expr: &ast::Expr) -> Result<Option<Import>> {
        match expr {
            ast::Expr::Name(name) => Ok(match self.meaning(&name.id) {
                Some(Resolution::Import(import)) => Some(import),
                // An expression needs no imports.
                None if self.role.is_some() => MODULES
                    .into_iter()
                    .find(|module| name.id.as_str() == *module)
                    .map(Import::Module),
                _ => None,
            }),
            ast::Expr::Attribute(dotted) => {
                match self.nested(expr, |this| this.imported(&dotted.value))? {
                    Some(Import::Module(module)) => self.member(module, &dotted.attr).map(Some),
                    _ => Ok(None),
                }
            }
            _ => Ok(None),
        }
    }
}
