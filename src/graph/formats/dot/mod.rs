//! The DOT language of Graphviz: <https://graphviz.org/doc/info/lang.html>.

mod lexer;
mod write;

use std::borrow::Cow;
use std::ops::Range;

use hashbrown::{HashMap, HashSet};

use super::Document;
use super::document::{MAX_DEPTH, excerpt};
use crate::base::{Error, Result};
use crate::graph::builder::{Builder, Draft};
use crate::graph::{Encoding, Vertex, text};
use lexer::{Lexer, Token, TokenKind};
pub(super) use write::write;

/// The encoding that the attribute `charset` names.
pub(super) fn charset(document: &Document) -> Option<Encoding> {
    if !detect(document) {
        return None;
    }
    let mut lexer = Lexer::new(document);
    let mut tokens = std::iter::from_fn(|| lexer.next().ok().map(|token| token.kind))
        .take_while(|kind| *kind != TokenKind::End);
    tokens.find(|kind| matches!(kind, TokenKind::Id(name) if name == "charset"))?;
    match (tokens.next()?, tokens.next()?) {
        (TokenKind::Symbol('='), TokenKind::Id(label)) => text::declared_as(&label),
        _ => None,
    }
}

/// Whether the text opens as a DOT graph does, even with a typo in the keyword.
pub(super) fn detect(document: &Document) -> bool {
    let mut lexer = Lexer::new(document);
    let tokens: Vec<_> = (0..5).map_while(|_| lexer.next().ok()).map(|token| token.kind).collect();
    let is_slip = |word: &str| crate::base::error::near_miss(word, ["digraph"]).is_some();
    match &tokens[..] {
        [TokenKind::Keyword("digraph"), ..]
        | [TokenKind::Keyword("strict"), TokenKind::Keyword(_), ..] => true,
        [first, TokenKind::Symbol('{'), ..]
        | [first, TokenKind::Id(_), TokenKind::Symbol('{'), ..] => {
            matches!(first, TokenKind::Keyword("graph"))
                || matches!(first, TokenKind::Id(word) if is_slip(word))
        }
        _ => false,
    }
}

pub(super) fn read(document: &Document) -> Result<Draft> {
    let mut lexer = Lexer::new(document);
    let mut parser = DotParser {
        document,
        token: lexer.next()?,
        lexer,
        builder: Builder::new(document.budget),
        directed: true,
        seen: None,
        subgraphs: HashMap::new(),
        mentioned: Vec::new(),
        depth: 0,
        drawn_otherwise: None,
    };
    parser.graph()?;
    if let Some(place) = parser.drawn_otherwise {
        let line = document.line(place);
        document
            .note(format!("arcs go as written: `dir` on line {line} only changes their drawing"));
    }
    Ok(parser.builder.draft())
}

struct DotParser<'a> {
    document: &'a Document<'a>,
    lexer: Lexer<'a>,
    token: Token<'a>,
    builder: Builder<'a>,
    directed: bool,
    /// The edges so far, in a strict graph, which has no parallel ones.
    seen: Option<HashSet<(Vertex, Vertex)>>,
    /// The members of each named subgraph, which may be opened again.
    subgraphs: HashMap<Cow<'a, str>, Vec<Vertex>>,
    /// The vertices mentioned in the open subgraphs and statements, outermost first.
    mentioned: Vec<Vertex>,
    depth: usize,
    drawn_otherwise: Option<&'a str>,
}

impl<'a> DotParser<'a> {
    fn graph(&mut self) -> Result<()> {
        if self.accept(TokenKind::Keyword("strict"))? {
            self.seen = Some(HashSet::new());
        }
        self.directed = self.accept(TokenKind::Keyword("digraph"))?;
        if !self.directed && !self.accept(TokenKind::Keyword("graph"))? {
            return Err(self
                .expected("`digraph` or `graph`")
                .suggest(self.token.text, ["digraph"]));
        }
        self.id()?;
        self.block()?;
        self.accept(TokenKind::Symbol(';'))?;
        match self.token.kind {
            TokenKind::End => Ok(()),
            TokenKind::Keyword("digraph" | "graph" | "strict") => Err(self
                .document
                .error(self.token.text, "a second graph starts here")
                .help("put each graph in a file of its own")),
            _ => Err(self.expected("nothing after the graph's last `}`")),
        }
    }

    fn block(&mut self) -> Result<()> {
        let opening = self.token.text;
        self.expect('{')?;
        if self.depth > MAX_DEPTH {
            let message = format!("subgraphs can be nested at most {MAX_DEPTH} deep");
            return Err(self.document.error(opening, message));
        }
        self.depth += 1;
        while !self.accept(TokenKind::Symbol('}'))? {
            if self.token.kind == TokenKind::End {
                let line = self.document.line(opening);
                let message = format!("the file ends before the `{{` of line {line} is closed");
                return Err(self.document.error(self.token.text, message));
            }
            if !self.accept(TokenKind::Symbol(';'))? {
                self.statement()?;
            }
            if self.depth == 1 {
                self.mentioned.clear();
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn statement(&mut self) -> Result<()> {
        if let TokenKind::Keyword("graph" | "node" | "edge") = self.token.kind {
            let keyword = self.advance()?.text;
            if self.token.kind != TokenKind::Symbol('[') {
                let help = format!("`{keyword}` is a keyword: as a name it needs quotes");
                return Err(self.expected("`[`").help(help));
            }
            return self.attributes();
        }
        let name = self.id()?;
        if name.is_some() && self.accept(TokenKind::Symbol('='))? {
            return self.required_id("a value").map(drop);
        }
        let mut tails = self.operand(name, false)?;
        while let TokenKind::Link { directed } = self.token.kind {
            if directed != self.directed {
                let (message, help) = match directed {
                    true => ("`->` in an undirected `graph`", "write `digraph` at the top"),
                    false => ("`--` in a `digraph`", "write `a -> b -> a` for an arc each way"),
                };
                return Err(self.document.error(self.token.text, message).help(help));
            }
            self.advance()?;
            let name = self.id()?;
            let heads = self.operand(name, true)?;
            self.link(tails, heads.clone())?;
            tails = heads;
        }
        self.attributes()
    }

    /// One side of an arrow, which starts with `name` if that has been read. Returns its vertices as
    /// a range of `mentioned`.
    fn operand(&mut self, name: Option<Cow<'a, str>>, is_head: bool) -> Result<Range<usize>> {
        let start = self.mentioned.len();
        match name {
            Some(name) => {
                self.vertex(&name)?;
                while self.accept(TokenKind::Symbol(','))? {
                    let name = self.required_id("a vertex")?;
                    self.vertex(&name)?;
                }
            }
            None => self.subgraph(is_head)?,
        }
        Ok(start..self.mentioned.len())
    }

    fn vertex(&mut self, name: &str) -> Result<()> {
        self.mentioned.push(self.builder.vertex(name)?);
        while self.accept(TokenKind::Symbol(':'))? {
            self.required_id("a port")?;
        }
        Ok(())
    }

    fn subgraph(&mut self, is_head: bool) -> Result<()> {
        let name = match self.token.kind {
            TokenKind::Keyword("subgraph") => self.advance().and_then(|_| self.id())?,
            TokenKind::Symbol('{') => None,
            TokenKind::Symbol('-' | '.') | TokenKind::Keyword(_) => {
                return Err(self.expected("a vertex").help("put such a name in double quotes"));
            }
            _ => return Err(self.expected("a vertex")),
        };
        let start = self.mentioned.len();
        if name.is_none() || self.token.kind == TokenKind::Symbol('{') {
            self.block()?;
        }
        let mut members = self.mentioned.split_off(start);
        let is_linked = is_head || matches!(self.token.kind, TokenKind::Link { .. });
        if let Some(name) = name {
            let all = self.subgraphs.entry(name).or_default();
            all.extend(&members);
            if is_linked {
                members.clone_from(all);
            }
        }
        let mut distinct = HashSet::new();
        self.mentioned.extend(members.into_iter().filter(|&v| distinct.insert(v)));
        self.document.budget.poll()
    }

    fn link(&mut self, tails: Range<usize>, heads: Range<usize>) -> Result<()> {
        self.document.budget.claim::<(Vertex, Vertex)>(tails.len().saturating_mul(heads.len()))?;
        for &from in &self.mentioned[tails] {
            for &to in &self.mentioned[heads.clone()] {
                let key = if self.directed { (from, to) } else { (from.min(to), from.max(to)) };
                if self.seen.as_mut().is_none_or(|seen| seen.insert(key)) {
                    self.builder.links.add(from, to, self.directed)?;
                }
            }
        }
        Ok(())
    }

    fn attributes(&mut self) -> Result<()> {
        while self.accept(TokenKind::Symbol('['))? {
            while !self.accept(TokenKind::Symbol(']'))? {
                let place = self.token.text;
                let key = self.required_id("an attribute or `]`")?;
                if self.accept(TokenKind::Symbol('='))? {
                    let value = self.required_id("a value")?;
                    if key == "dir" && value != if self.directed { "forward" } else { "none" } {
                        self.drawn_otherwise.get_or_insert(place);
                    }
                }
                if let TokenKind::Symbol(',' | ';') = self.token.kind {
                    self.advance()?;
                }
            }
        }
        Ok(())
    }

    fn advance(&mut self) -> Result<Token<'a>> {
        Ok(std::mem::replace(&mut self.token, self.lexer.next()?))
    }

    fn accept(&mut self, kind: TokenKind) -> Result<bool> {
        if self.token.kind == kind { self.advance().map(|_| true) } else { Ok(false) }
    }

    fn expect(&mut self, symbol: char) -> Result<()> {
        if self.accept(TokenKind::Symbol(symbol))? {
            Ok(())
        } else {
            Err(self.expected(&format!("`{symbol}`")))
        }
    }

    fn id(&mut self) -> Result<Option<Cow<'a, str>>> {
        let TokenKind::Id(id) = &mut self.token.kind else { return Ok(None) };
        let id = std::mem::take(id);
        self.advance().map(|_| Some(id))
    }

    fn required_id(&mut self, what: &str) -> Result<Cow<'a, str>> {
        self.id()?.ok_or_else(|| self.expected(what))
    }

    fn expected(&self, what: &str) -> Error {
        let found = match self.token.kind {
            TokenKind::End => "the end of the file".to_owned(),
            _ => excerpt(self.token.text),
        };
        self.document.error(self.token.text, format!("expected {what}, and found {found}"))
    }
}

#[cfg(test)]
mod tests {
    use crate::graph::formats::testing::{arcs, reading, refusal};

    #[test]
    fn every_kind_of_statement_is_read() {
        for (text, expected) in [
            ("digraph { \"a\" -> b -> c [color=red] }", "a>b b>c"),
            ("/* c */ strict DiGraph \"G\" { // x\n# 1\n rankdir=LR; node [a=b; c=d][e]; z }", "z"),
            ("graph { a -- b }", "a>b b>a"),
            ("digraph { a -> {b; c} -> d }", "a>b a>c b>d c>d"),
            ("digraph { a, b -> c:p:ne }", "a>c b>c"),
            (
                "digraph { subgraph s {a -> b} subgraph s {c} x -> subgraph s {} }",
                "a>b x>a x>b x>c",
            ),
            ("digraph { \"a\\\"\" + \"b\" -> <<i>c</i>> }", "a\"b><i>c</i>"),
            ("digraph { \"a\\\nb\" -> \"c\\\\\" }", "ab>c\\\\"),
            ("digraph{-1.5->.5->é_2->\"-1.5\"}", "-1.5>.5 .5>é_2 é_2>-1.5"),
            ("```dot\ndigraph { a -> b }\n```\n", "a>b"),
        ] {
            assert_eq!(arcs(text), expected, "{text}");
        }
    }

    #[test]
    fn only_a_strict_graph_merges_parallel_edges() {
        let edges = |text: &str| reading(text).graph.edges().len();
        assert_eq!(edges("graph { a -- b -- a; a -- {c c} }"), 3);
        assert_eq!(edges("strict graph { a -- b -- a; a -- c }"), 2);
    }

    #[test]
    fn an_error_has_its_line_and_cause() {
        for (text, line, cause) in [
            ("digraph {\n a -> b\n", 2, "`{` of line 1"),
            ("digraph {\n a -> ;\n}", 2, "expected a vertex"),
            ("digraph {\n a -- b }", 2, "`--` in a `digraph`"),
            ("digraph {\n\n \"a -> b }", 3, "never closed"),
            ("digraph { a-b }", 1, "double quotes"),
            ("digraph { node -> b }", 1, "keyword"),
            ("diagraph { a -> b }", 1, "did you mean `digraph`"),
            ("digraph { a }\ndigraph { b }", 2, "second graph"),
            (&format!("digraph {}", "{".repeat(100_000)), 1, "nested"),
        ] {
            let error = refusal(text);
            assert!(error.contains(&format!("g:{line}:")) && error.contains(cause), "{error}");
        }
    }
}
