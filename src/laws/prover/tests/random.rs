//! Random rules, on which the formulas and the laws must agree with the interpreter.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;

use super::super::relations::Relations;
use super::super::{Prover, law, tracks};
use super::{effort, solver, subject};
use crate::base::{Budget, ErrorKind, Nimber, Outcome, Play, game};
use crate::laws::pattern::Quantity;
use crate::position::{Part, Position};

struct Writer {
    seed: u64,
    names: Vec<String>,
    text: String,
}

impl Writer {
    fn below(&mut self, count: usize) -> usize {
        self.seed = self
            .seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.seed >> 33) as usize % count
    }

    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.below(choices.len())].to_owned()
    }

    /// Replaces each `#` by a small number, each `@` by a variable, each `$` by a number and each
    /// `?` by a condition.
    fn fill(&mut self, template: &str, depth: u32) -> String {
        let part = |letter| match letter {
            '#' => (1 + self.below(4)).to_string(),
            '@' => {
                let index = self.below(self.names.len());
                self.names[index].clone()
            }
            '$' | '?' => {
                let template = self.pick(match (letter, depth) {
                    ('$', 0) => &["@", "@", "#"],
                    ('$', _) => &[
                        "@",
                        "@",
                        "(@ - #)",
                        "($ + $)",
                        "($ - $)",
                        "($ // #)",
                        "($ % #)",
                        "($ // -#)",
                        "($ % -#)",
                        "(2 * $)",
                        "min($, $)",
                        "max($, $)",
                        "abs($ - #)",
                        "($ ^ $)",
                        "((@ - #) & $)",
                        "(~@ | $)",
                        "($ if ? else $)",
                        "($ >> 1)",
                        "sorted((@, @, #))[1]",
                        "first(@, #)",
                        "(@ // (@ > 0))",
                        "side(@, #)",
                        "(@ % (@ + 1))",
                        "(@ % (1 << v2(@ + 1)))",
                        "(@ >> v2(@ + 1) & 1)",
                        "(1 << @.bit_length())",
                    ],
                    (_, 0) => &["@ > @", "@ == #", "@ % 2 == 0", "@ != @ + 1"],
                    _ => &[
                        "$ < $",
                        "$ >= $",
                        "$ == $",
                        "$ % 3 != 1",
                        "(? and ?)",
                        "(? or ?)",
                        "not ?",
                        "@ in (#, 5)",
                        "@.bit_count() % 2 == 1",
                        "@.bit_length() > #",
                        "v2(@ + 1) % 2 == 0",
                        "any(t + t == @ for t in range(@))",
                        "all(@ >> t & 1 or t % 2 for t in range(@.bit_length()))",
                        "@ % (@ + #) == 0",
                    ],
                });
                self.fill(&template, depth.saturating_sub(1))
            }
            _ => letter.to_string(),
        };
        template.chars().map(part).collect()
    }

    fn line(&mut self, indent: usize, template: &str) {
        let line = self.fill(template, 1);
        self.text += &format!("{}{line}\n", "    ".repeat(indent));
    }

    /// A move that lowers `heap` by `k`, or now and then one that need not.
    fn statement(&mut self, indent: usize, heap: usize, is_in_loop: bool) {
        let k = if is_in_loop { "k" } else { "#" };
        let option = match (self.below(14), heap) {
            (0, _) => "g($, $)".to_owned(),
            (1, _) => "g(a // 2, b // 2) + g(0, b // 3)".to_owned(),
            (2, _) => format!("g(a - {k}, b - {k})"),
            (3, _) => format!("g(a - {k}, min(a, b + 1))"),
            (_, 0) => format!("g(a - {k}, b)"),
            _ => format!("g(a, b - {k})"),
        };
        let exit = self.pick(if is_in_loop {
            &["break", "break", "continue", "return"]
        } else {
            &["return"]
        });
        if self.below(3) == 0 {
            self.line(indent, "if ?:");
            self.line(indent + 1, &exit);
        }
        let guard = self.pick(&["if ? and ", "if ", "if "]) + ["a > 0:", "b > 0:"][heap];
        self.line(indent, &guard);
        self.line(indent + 1, &format!("yield {option}"));
    }

    fn rule(seed: u64) -> String {
        let head = "from grundy import game, v2\n\n\
            def first(n, m):\n    for t in range(n):\n        if (t + n) % 3 == m:\n            return t\n    return -1\n\n\
            def side(n, m):\n    for t in range(n):\n        if t + m == n - t:\n            return 1 if t > 1 else 0\n    return 0\n\n\
            @game\ndef g(a, b):\n";
        let mut this = Self { seed, names: vec!["a".into(), "b".into()], text: head.to_owned() };
        let guard = this.pick(&[
            "if a < 0 or b < 0: return",
            "if a < 0 or b < 0: return",
            "assert a >= 0 and b >= 0",
            "pass",
        ]);
        this.line(1, &guard);
        for _ in 0..1 + this.below(3) {
            let heap = this.below(2);
            let (name, shape) = (["a", "b"][heap], this.below(8));
            let head = match shape {
                0 | 1 => {
                    this.statement(1, heap, false);
                    continue;
                }
                2 => format!("k = #\n    while k <= {name}:"),
                3 => format!("for k in range({name}, 0, -#):"),
                4 => "for k in range(1, $):".to_owned(),
                _ => format!("for k in range(#, {name} + 1):"),
            };
            this.line(1, &head);
            if shape == 2 {
                let step = this.pick(&["k += #", "k *= 2"]);
                this.line(2, &step);
            }
            this.names.push("k".into());
            this.statement(2, heap, true);
            this.names.pop();
        }
        this.text
    }
}

fn options(part: &Part) -> Option<Vec<Position>> {
    let mut all = Vec::new();
    let walk = part.options(&Budget::new(), &mut |pieces| {
        all.push(Position::from_parts(pieces));
        Ok(())
    });
    game::completed(walk).ok().map(|_| all)
}

/// By the definition. It overflows the stack if play does not end.
fn value(part: &Part, play: Play, known: &mut HashMap<Part, u64>) -> u64 {
    if let Some(&value) = known.get(part) {
        return value;
    }
    let sum = |option: Position| {
        option.parts().iter().fold(0, |sum, part| sum ^ value(part, play, known))
    };
    let values: BTreeSet<_> =
        options(part).expect("the rule does not fail").into_iter().map(sum).collect();
    let value = (u64::from(values.is_empty() && play == Play::Misere)..)
        .find(|it| !values.contains(it))
        .unwrap();
    *known.entry(part.clone()).or_insert(value)
}

/// Says whether the rule was translated, and whether its law was proved.
fn compare(seed: u64, steps: u64) -> [bool; 2] {
    let (text, budget) = (Writer::rule(seed), Budget::new());
    let mut solver = solver(&text);
    let subject = subject("g(0, 0)", &mut solver);
    let points = || (0..7).flat_map(|a| (0..7).map(move |b| [a, b]));
    let part =
        |point: [i64; 2]| subject.parts[0].position(&point, &budget).unwrap().parts()[0].clone();
    let mut relations = match Relations::of(&subject, &mut effort(steps)) {
        Err(error) if error.kind() == ErrorKind::TooLarge => return [false; 2],
        relations => relations.unwrap(),
    };
    let unlimited = &mut effort(u64::MAX);
    let domain = relations.logic.decide(relations.kinds[0].domain, unlimited).unwrap();
    for point in points().filter(|point| domain.contains(|it| point[tracks::index(it)] as u128)) {
        let mut found = [BTreeSet::new(), BTreeSet::new()];
        for option in relations.kinds[0].moves.clone() {
            for (relation, found) in [option.certain, option.relation].into_iter().zip(&mut found) {
                let Ok(set) = relations.logic.decide(relation, &mut effort(steps)) else {
                    return [false; 2];
                };
                let set = set.widened(&relations.part_tracks(&option), unlimited).unwrap();
                let members: Vec<_> = option
                    .parts
                    .iter()
                    .flat_map(|&it| relations.kinds[it].members.clone())
                    .collect();
                let visit = &mut |tuple: &[u128]| {
                    let at = |track| tuple[set.tracks().binary_search(&track).unwrap()];
                    let after: Vec<_> =
                        relations.part_tracks(&option).into_iter().map(at).collect();
                    found.insert(law::position(&members, &after, &budget).unwrap().to_string());
                    ControlFlow::Continue(())
                };
                set.for_each_member(
                    tracks::known(&point.map(|it| it as u128)),
                    9,
                    unlimited,
                    visit,
                )
                .unwrap();
            }
        }
        let ([certain, possible], case) = (found, format!("seed {seed} at {point:?} in\n{text}"));
        let legal: BTreeSet<_> =
            options(&part(point)).expect(&case).iter().map(Position::to_string).collect();
        assert!(
            certain.is_subset(&legal) && legal.is_subset(&possible),
            "{legal:?} is not between {certain:?} and {possible:?}: {case}"
        );
        assert!(relations.approximation.is_some() || certain == possible, "{case}");
    }

    let play = [Play::Normal, Play::Normal, Play::Misere][seed as usize % 3];
    let quantity = [Quantity::Outcome, Quantity::Value][seed as usize % 2];
    let law = match Prover::default().prove(&subject, quantity, play, &mut effort(steps)) {
        Err(error) if error.kind() == ErrorKind::TooLarge => return [true, false],
        law => law.unwrap(),
    };
    let known = &mut HashMap::new();
    for point in points().chain([[19, 12], [8, 21]]) {
        let Some(covered) = law.cover(&[(&subject.parts[0], &point)]) else { continue };
        let (expected, case) =
            (value(&part(point), play, known), format!("seed {seed} at {point:?} in\n{text}"));
        assert_eq!(covered.outcome() == Outcome::P, expected == 0, "{case}");
        assert_eq!(
            covered.value(&budget).unwrap(),
            law.has_values().then_some(Nimber(expected)),
            "{case}"
        );
        let mut found = BTreeSet::new();
        let visit = &mut |option: Position| {
            found.insert(option.to_string());
            Ok(())
        };
        game::completed(covered.options_worth(Nimber::ZERO, &budget, visit)).unwrap();
        let mut winning = options(&part(point)).unwrap();
        winning.retain(|it| {
            it.parts().iter().fold(0, |sum, part| sum ^ value(part, play, known)) == 0
        });
        assert_eq!(found, winning.iter().map(Position::to_string).collect(), "{case}");
    }
    [true; 2]
}

fn compare_all(count: u64, steps: u64) {
    let results: Vec<_> = (0..count).map(|seed| compare(seed, steps)).collect();
    let [translated, proved] =
        [0, 1].map(|it| results.iter().filter(|result| result[it]).count() as u64);
    println!("of {count} rules, {translated} were translated and {proved} proved");
    assert!(2 * translated > count && 5 * proved > count, "{translated} and {proved} of {count}");
}

#[test]
fn random_rules_agree_with_the_interpreter() {
    compare_all(30, 60_000);
}

#[test]
#[ignore = "takes a minute in a release build"]
fn thousands_of_random_rules_agree_with_the_interpreter() {
    compare_all(std::env::var("RULES").map_or(3000, |it| it.parse().unwrap()), 300_000);
}
