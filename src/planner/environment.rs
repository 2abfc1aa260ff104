//! What expressions can reach outside themselves: the catalogue, and graph files.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::base::message::Message;
use crate::base::{Budget, Error, Result};
use crate::games::{self, Call, GraphFiles};
use crate::graph::{self, Contents, Graph, ReadOptions, Reading, Source};
use crate::position::{Quoted, Term};
use crate::rules::{Builtin, Definition, Host, ShippedFile};

/// The graph files and the notes of a solver, shared with the solvers of a sweep.
#[derive(Default)]
pub(super) struct Environment {
    pub read_options: ReadOptions,
    pub forbids_files: bool,
    /// Each file is read once, so that its tokens share one labelling.
    files: Mutex<HashMap<String, Arc<Graph>>>,
    notes: Mutex<Vec<Message>>,
}

/// Neither collection can be left half changed, so a panic elsewhere does not spoil it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Environment {
    pub fn new(read_options: ReadOptions) -> Self {
        Self { read_options, ..Self::default() }
    }

    /// For a server, whose users must not read its files.
    pub fn without_files() -> Self {
        Self { forbids_files: true, ..Self::default() }
    }

    pub fn read_graph(&self, source: Source<'_>, budget: &Budget) -> Result<Arc<Graph>> {
        self.check_allowed(&source)?;
        let name = source.name();
        let Reading { graph, notes, .. } = graph::read(source, &self.read_options, budget)?;
        lock(&self.notes).extend(notes.into_iter().map(Message::from));
        Ok(Arc::new(graph.with_notation(format!("graph({})", Quoted(&name)))))
    }

    pub fn open_graphs<'a>(&self, source: Source<'a>, budget: &Budget) -> Result<Contents<'a>> {
        self.check_allowed(&source)?;
        let mut contents = graph::open(source, &self.read_options, budget)?;
        if let Contents::One(reading) = &mut contents {
            lock(&self.notes).extend(reading.notes.drain(..).map(Message::from));
        }
        Ok(contents)
    }

    fn check_allowed(&self, source: &Source<'_>) -> Result<()> {
        if self.forbids_files && matches!(source, Source::File(_)) {
            return Err(Error::input("the page cannot read the server's files")
                .help("list the arcs, as in `graph([(1, 2), (2, 3)])`"));
        }
        Ok(())
    }

    pub fn note(&self, note: Message) {
        let mut notes = lock(&self.notes);
        // Each row of a table may have the same to say.
        if !notes.iter().rev().take(2).any(|recent| *recent == note) {
            notes.push(note);
        }
    }

    pub fn take_notes(&self) -> Vec<Message> {
        std::mem::take(&mut lock(&self.notes))
    }
}

impl GraphFiles for Environment {
    fn open(&self, path: &str, budget: &Budget) -> Result<Arc<Graph>> {
        let mut files = lock(&self.files);
        if let Some(graph) = files.get(path) {
            return Ok(graph.clone());
        }
        let graph = self.read_graph(Source::File(Path::new(path)), budget)?;
        files.insert(path.to_owned(), graph.clone());
        Ok(graph)
    }
}

impl Host for Environment {
    fn builtins(&self) -> Vec<Builtin> {
        let names = |entries: &'static [games::Entry], is_game| {
            entries.iter().enumerate().map(move |(number, games::Entry { signature, .. })| {
                let (name, takes_vertex) = (signature.name, signature.takes_vertex());
                Builtin { name, is_game, takes_vertex, number }
            })
        };
        names(games::GAMES, true).chain(names(games::GRAPHS, false)).collect()
    }

    fn shipped_files(&self) -> &'static [&'static ShippedFile] {
        games::RULE_FILES
    }

    fn definition(&self, builtin: &Builtin) -> Result<Option<Definition>> {
        let text = games::RULE_TEXTS.iter().find(|text| text.name == builtin.name);
        text.map_or(Ok(None), |text| text.definition())
    }

    fn open_graph(&self, path: &str, budget: &Budget) -> Result<Arc<Graph>> {
        self.open(path, budget)
    }

    fn opened_graphs(&self) -> Vec<(String, Arc<Graph>)> {
        lock(&self.files).iter().map(|(path, graph)| (path.clone(), graph.clone())).collect()
    }

    fn call(
        &self,
        builtin: &Builtin,
        positional: &[Term],
        keywords: &[(&str, Term)],
        budget: &Budget,
    ) -> Result<Term> {
        let entries = if builtin.is_game { games::GAMES } else { games::GRAPHS };
        let entry = &entries[builtin.number];
        (entry.build)(&Call::bind(&entry.signature, positional, keywords, self, budget)?)
    }
}
