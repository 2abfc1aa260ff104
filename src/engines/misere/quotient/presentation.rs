//! A monoid written with letters and relations.

use std::collections::HashMap;

use super::{Element, Monoid};

/// The letters of a word, numbered from 0, each with its power. The letters ascend.
type Powers = Vec<(usize, u32)>;

/// Each element is named by its least word, where fewer of a later letter always make a word less.
pub(crate) struct Presentation {
    letters: usize,
    /// The elements, in the order of their names.
    elements: Vec<Element>,
    names: HashMap<Element, Powers>,
    /// Each least word that is no name, and its element. Replacing them turns any word into a name.
    relations: Vec<(Powers, Element)>,
}

impl Presentation {
    /// The letters are those of `generators`, in order, that the others do not generate.
    pub fn new(monoid: &Monoid, generators: impl IntoIterator<Item = Element>) -> Self {
        let (mut letters, mut spanned) = (Vec::new(), Self::spanned(monoid, &[]));
        for generator in generators {
            if !spanned.names.contains_key(&generator) {
                letters.push(generator);
                spanned.add_letter(monoid, generator);
            }
        }
        for at in (0..letters.len()).rev() {
            let letter = letters.remove(at);
            if !Self::spanned(monoid, &letters).names.contains_key(&letter) {
                letters.insert(at, letter);
            }
        }
        let mut presentation = Self::spanned(monoid, &letters);
        presentation.relate(monoid, &letters);
        presentation
    }

    fn spanned(monoid: &Monoid, letters: &[Element]) -> Self {
        let names = HashMap::from([(Monoid::IDENTITY, Powers::new())]);
        let mut spanned =
            Self { letters: 0, elements: vec![Monoid::IDENTITY], names, relations: Vec::new() };
        letters.iter().for_each(|&letter| spanned.add_letter(monoid, letter));
        spanned
    }

    fn add_letter(&mut self, monoid: &Monoid, letter: Element) {
        let mut next = 0;
        while let Some(&element) = self.elements.get(next) {
            let product = monoid.times(element, letter);
            if !self.names.contains_key(&product) {
                self.names.insert(product, with_letter(&self.names[&element], self.letters));
                self.elements.push(product);
            }
            next += 1;
        }
        self.letters += 1;
    }

    fn relate(&mut self, monoid: &Monoid, letters: &[Element]) {
        let value = |word: &Powers| {
            let factors = word.iter().flat_map(|&(at, power)| (0..power).map(move |_| letters[at]));
            monoid.product(factors)
        };
        let is_name = |word: &Powers| self.names[&value(word)] == *word;
        for letter in 0..letters.len() {
            let names = self.elements.iter().map(|element| &self.names[element]);
            for name in names.take_while(|name| name.last().is_none_or(|&(last, _)| last <= letter))
            {
                let word = with_letter(name, letter);
                if !is_name(&word) && (0..word.len()).all(|at| is_name(&without_one(&word, at))) {
                    let element = value(&word);
                    self.relations.push((word, element));
                }
            }
        }
    }

    pub fn letters(&self) -> impl Iterator<Item = String> {
        (0..self.letters).map(|letter| self.write(&[(letter, 1)]))
    }

    pub fn elements(&self) -> &[Element] {
        &self.elements
    }

    pub fn name(&self, element: Element) -> String {
        self.write(&self.names[&element])
    }

    pub fn relations(&self) -> impl Iterator<Item = [String; 2]> {
        self.relations.iter().map(|(word, element)| [self.write(word), self.name(*element)])
    }

    /// `ab^2c`, or `x1*x2^2*x3` if the alphabet is too short.
    fn write(&self, word: &[(usize, u32)]) -> String {
        let is_numbered = self.letters > 26;
        let factor = |&(letter, power): &(usize, u32)| {
            let letter = match is_numbered {
                true => format!("x{}", letter + 1),
                false => char::from(b'a' + letter as u8).to_string(),
            };
            if power == 1 { letter } else { format!("{letter}^{power}") }
        };
        let factors: Vec<_> = word.iter().map(factor).collect();
        if factors.is_empty() {
            "1".into()
        } else {
            factors.join(if is_numbered { "*" } else { "" })
        }
    }
}

/// `letter` must not come before any in `word`.
fn with_letter(word: &Powers, letter: usize) -> Powers {
    let mut longer = word.clone();
    match longer.last_mut() {
        Some((last, power)) if *last == letter => *power += 1,
        _ => longer.push((letter, 1)),
    }
    longer
}

fn without_one(word: &Powers, at: usize) -> Powers {
    let mut shorter = word.clone();
    shorter[at].1 -= 1;
    shorter.retain(|&(_, power)| power > 0);
    shorter
}
