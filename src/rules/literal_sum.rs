//! A fast parser for long sums of built-in games with integer arguments, as in contest input:
//! `take(9, most=3) + nim(4, 5) + ...`. The full parser is several times slower and keeps the tree.

use smallvec::SmallVec;

use super::syntax::NameResolver;
use super::syntax::tree::Known;
use super::{Builtin, Scope};
use crate::base::Budget;
use crate::position::{Position, Term};

impl Scope {
    /// The position of `text`, if it is such a sum and has no fault. Any other text, and so every
    /// error, is left to the parser.
    pub fn literal_sum(&self, text: &str, budget: &Budget) -> Option<Position> {
        let (mut scanner, mut poller) = (Scanner { rest: text }, budget.poller());
        let (mut sum, mut last) = (Position::default(), None::<Builtin>);
        loop {
            poller.tick().ok()?;
            let name = scanner.word()?;
            let game = last.filter(|game| game.name == name).or_else(|| self.host_game(name))?;
            let LiteralArguments { positional, keywords } = scanner.arguments()?;
            let Ok(Term::Position(part)) = self.host.call(&game, &positional, &keywords, budget)
            else {
                return None;
            };
            (sum, last) = (sum + part, Some(game));
            if !scanner.accept('+') {
                return scanner.rest.is_empty().then_some(sum);
            }
        }
    }

    fn host_game(&self, name: &str) -> Option<Builtin> {
        match self.find(name).ok()?? {
            Known::Host(builtin) if builtin.is_game => Some(builtin),
            _ => None,
        }
    }
}

#[derive(Default)]
struct LiteralArguments<'a> {
    positional: SmallVec<[Term; 3]>,
    keywords: SmallVec<[(&'a str, Term); 2]>,
}

struct Scanner<'a> {
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    fn accept(&mut self, symbol: char) -> bool {
        self.rest = self.rest.trim_start_matches(' ');
        self.rest.strip_prefix(symbol).inspect(|rest| self.rest = rest).is_some()
    }

    /// A name or a number.
    fn word(&mut self) -> Option<&'a str> {
        let text = self.rest.trim_start_matches(' ');
        let length = text.bytes().take_while(|&c| c.is_ascii_alphanumeric() || c == b'_').count();
        self.rest = &text[length..];
        (length > 0).then(|| &text[..length])
    }

    fn arguments(&mut self) -> Option<LiteralArguments<'a>> {
        let mut given = LiteralArguments::default();
        self.accept('(').then_some(())?;
        while !self.accept(')') {
            let word = self.word()?;
            if self.accept('=') {
                given.keywords.iter().all(|(name, _)| *name != word).then_some(())?;
                given.keywords.push((word, number(self.word()?)?));
            } else {
                given.keywords.is_empty().then_some(())?;
                given.positional.push(number(word)?);
            }
            if !self.accept(',') {
                return self.accept(')').then_some(given);
            }
        }
        Some(given)
    }
}

fn number(word: &str) -> Option<Term> {
    let is_padded = word.len() > 1 && word.starts_with('0');
    word.parse::<u64>().ok().filter(|_| !is_padded).map(|number| Term::Int(number.into()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::base::testing::seeded;
    use crate::planner::Solver;

    fn call() -> impl Strategy<Value = String> {
        prop_oneof![
            r"nim\( ?([1-9][0-9]{0,18}, ?){0,3}[0-9]?\)",
            r"take ?\((n=)?[0-9]{1,2}, most ?= ?[0-9],?\)",
            r"(nim|take|race|euclid|grid|abs|nym)\(((most=|target=)?(0|07|3|1_0|0x1|1e3|n),?){0,3}\)",
        ]
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn it_reads_only_what_the_parser_does(
            calls in prop::collection::vec(call(), 1..3),
            joint in r" \+ |\+|\+ \+|,| ",
            end in r"| |\+|\)",
        ) {
            let (text, mut solver) = (calls.join(&joint) + &end, Solver::new());
            if let Some(sum) = solver.scope.literal_sum(&text, &solver.budget) {
                prop_assert_eq!(Some(sum), solver.parse(&format!("({text})")).ok());
            }
        }
    }

    #[test]
    fn it_takes_a_plain_sum_unless_a_rule_file_has_the_name() {
        let (text, mut solver) = ("take(9, most=3) + nim(4, 5) + race()", Solver::new());
        assert_eq!(solver.scope.literal_sum(text, &solver.budget).unwrap().parts().len(), 3);
        let rules = "from grundy import game\n@game\ndef nim(a, b):\n    yield 0\n";
        solver.scope.load("nim.py", rules.into(), &solver.budget).unwrap();
        assert_eq!(solver.scope.literal_sum(text, &solver.budget), None);
    }
}
