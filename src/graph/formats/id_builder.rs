//! Vertices that a file declares by id, perhaps with labels, and the arcs that refer to them.

use std::borrow::Cow;

use super::Document;
use super::document::excerpt;
use crate::base::{Poller, Result};
use crate::graph::Vertex;
use crate::graph::builder::{Draft, Links};
use crate::graph::interner::Interner;
use crate::graph::names::Names;

pub(super) struct IdBuilder<'a> {
    document: &'a Document<'a>,
    pub ids: Interner,
    /// For each vertex that is not declared yet, where it was first mentioned.
    undeclared: Vec<Option<&'a str>>,
    labels: Labels<'a>,
    /// The ends of each link, and whether it is directed if it overrides the default of the file.
    links: Vec<(Vertex, Vertex, Option<bool>)>,
    poller: Poller<'a>,
}

impl<'a> IdBuilder<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        let (ids, undeclared, labels, links) = Default::default();
        Self {
            document,
            ids,
            undeclared,
            labels,
            links,
            poller: document.budget.counting("arcs", None),
        }
    }

    /// Declares `id`, for formats in which that may be done more than once.
    pub fn redeclare(&mut self, id: &str) -> Result<()> {
        let v = self.mention(id, "")?;
        self.undeclared[v as usize] = None;
        Ok(())
    }

    pub fn declare(&mut self, id: &str, place: &str) -> Result<Vertex> {
        let twice = || format!("the vertex {} is declared twice", excerpt(id));
        let v = self.mention(id, "")?;
        let was_undeclared = self.undeclared[v as usize].take().is_some();
        if was_undeclared { Ok(v) } else { Err(self.document.error(place, twice())) }
    }

    pub fn label(&mut self, v: Vertex, label: Cow<'a, str>) {
        self.labels.set(v, label);
    }

    pub fn drop_labels(&mut self) {
        self.labels = Labels::default();
    }

    pub fn link(
        &mut self,
        [from, to]: [&str; 2],
        directed: Option<bool>,
        place: &'a str,
    ) -> Result<()> {
        let link = (self.mention(from, place)?, self.mention(to, place)?, directed);
        self.links.push(link);
        self.poller.tick()
    }

    /// The vertex with this id, which may be declared later.
    pub fn mention(&mut self, id: &str, place: &'a str) -> Result<Vertex> {
        let v = self.ids.intern(id, self.document.budget)?;
        self.undeclared.resize(self.ids.len(), Some(place));
        Ok(v)
    }

    /// Fails if an arc has an end that is not declared, unless the file declares none at all.
    pub fn finish(self, directed_by_default: bool) -> Result<Draft> {
        let stray = (0..).zip(&self.undeclared).find_map(|(v, place)| Some((v, (*place)?)));
        if let Some((v, place)) = stray.filter(|_| self.undeclared.contains(&None)) {
            let message = format!("the vertex {} is not declared", excerpt(self.ids.name(v)));
            return Err(self.document.error(place, message));
        }
        let mut links = Links::new(self.document.budget);
        for (from, to, directed) in self.links {
            links.add(from, to, directed.unwrap_or(directed_by_default))?;
        }
        Ok(links.draft(self.labels.or_ids(Names::Text(self.ids), self.document)?))
    }
}

#[derive(Default)]
pub(super) struct Labels<'a>(Vec<(Vertex, Cow<'a, str>)>);

impl<'a> Labels<'a> {
    pub fn set(&mut self, v: Vertex, label: Cow<'a, str>) {
        if !label.is_empty() {
            self.0.push((v, label));
        }
    }

    /// The labels as names, with ids for the vertices that have none, if all those differ.
    pub fn or_ids(mut self, ids: Names, document: &Document) -> Result<Names> {
        if self.0.iter().all(|(v, label)| ids.name(*v) == *label) {
            return Ok(ids);
        }
        self.0.sort_by_key(|&(v, _)| v);
        self.0.dedup_by_key(|(v, _)| *v);
        let (mut names, mut labels) = (Interner::default(), self.0.into_iter().peekable());
        for v in 0..ids.len() as Vertex {
            let name = labels.next_if(|&(own, _)| own == v).map_or(ids.name(v), |(_, label)| label);
            if names.intern(&name, document.budget)? != v {
                let name = excerpt(&name);
                document
                    .note(format!("two vertices have the label {name}, so all go by their ids"));
                return Ok(ids);
            }
        }
        document.note("vertices go by their labels, and not by their ids");
        Ok(Names::Text(names))
    }
}

/// `text` with references such as `&quot;` and `&#233;` resolved. A stray `&` stands for itself.
pub(super) fn unescaped(text: &str) -> Cow<'_, str> {
    quick_xml::escape::unescape(text).unwrap_or(text.into())
}

/// `text` with a numeric reference for each quote, `&` and backslash, and for what is not `plain`.
pub(super) fn escaped(text: &str, is_plain: impl Fn(char) -> bool) -> String {
    let spelt = |c: char| match is_plain(c) && !matches!(c, '"' | '&' | '\\') {
        true => String::from(c),
        false => format!("&#{};", u32::from(c)),
    };
    text.chars().map(spelt).collect()
}
