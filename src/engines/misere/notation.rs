//! Canonical forms as Conway writes them.
//!
//! A digit is a Nim heap, and a larger heap stands in braces. Games side by side are the options
//! of a game. `G#` is the game whose only option is `G`, and `G₂` is `G + *2`. A list of
//! options that would be written more than once gets a letter.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use indexmap::IndexSet;

use super::canonical::Canonical;
use super::{Form, StepBudget};
use crate::base::Result;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Notation {
    /// `None` if it is too long to write.
    pub text: Option<String>,
    /// The length of the longest play.
    pub birthday: u64,
}

impl Notation {
    /// In symbols, roughly.
    const LONGEST: usize = 100_000;

    pub fn of_nim_heap(size: u64) -> Self {
        let text = if size == 0 { "0".to_owned() } else { format!("*{size}") };
        Self { text: Some(text), birthday: size }
    }

    pub(super) fn of(
        form: Form,
        canonical: &mut Canonical,
        quota: &mut StepBudget,
    ) -> Result<Self> {
        let birthday = canonical.forms.birthday(form).into();
        let mut tokeniser = Tokeniser { canonical, quota, hashes: HashMap::new() };
        if tokeniser.is_nim_heap(form)? {
            return Ok(Self::of_nim_heap(birthday));
        }
        tokeniser.hash_atoms(form)?;
        Ok(Self {
            text: tokeniser.tokenise_all(form)?.map(|tokenised| tokenised.write(form)),
            birthday,
        })
    }
}

/// The tokens of each form in a text, and how often it is mentioned.
struct Tokenised(HashMap<Form, (Vec<Token>, usize)>);

impl Tokenised {
    fn write(&self, root: Form) -> String {
        let mut named = IndexSet::new();
        let mut text = format!("*[{}]", self.line(root, &mut named));
        for at in 0.. {
            let Some(&form) = named.get_index(at) else { break };
            let lead = if at == 0 { " where" } else { "," };
            text += &format!("{lead} {} = [{}]", letter(at), self.line(form, &mut named));
        }
        text
    }

    /// What stands between the square brackets of `form`.
    fn line(&self, form: Form, named: &mut IndexSet<Form>) -> String {
        let (mut text, mut pending) = (String::new(), self.0[&form].0.clone());
        if let [Token::Char(')'), inside @ .., _] = &pending[..] {
            pending = inside.to_vec();
        }
        while let Some(token) = pending.pop() {
            match token {
                Token::Char(mark) => text.push(mark),
                Token::Form(form) => match &self.0[&form] {
                    (tokens, 2..) if matches!(tokens[0], Token::Char(')')) => {
                        text += &letter(named.insert_full(form).0);
                    }
                    (tokens, _) => pending.extend(tokens),
                },
            }
        }
        text
    }
}

fn letter(number: usize) -> String {
    let letter = ('a'..='z').chain('A'..='Z').nth(number);
    letter.map_or_else(|| format!("{{x{}}}", number + 1), String::from)
}

#[derive(Clone, Copy)]
enum Token {
    Form(Form),
    Char(char),
}

struct Tokeniser<'a, 'b> {
    canonical: &'a mut Canonical,
    quota: &'a mut StepBudget<'b>,
    /// A hash of each atom's game tree. It breaks ties in the order of options alike in every run.
    hashes: HashMap<Form, u64>,
}

impl Tokeniser<'_, '_> {
    fn hash_atoms(&mut self, root: Form) -> Result<()> {
        let forms = &self.canonical.forms;
        for atom in forms.closure(&[root], self.quota)? {
            let options = forms.atom_options(atom).iter().map(|&option| self.hash(option));
            self.hashes.insert(atom, options.fold(1, u64::wrapping_add));
        }
        Ok(())
    }

    fn hash(&self, form: Form) -> u64 {
        FixedState::default().hash_one((self.hashes.get(&form.even()), form.is_odd()))
    }

    fn is_nim_heap(&mut self, form: Form) -> Result<bool> {
        let forms = &mut self.canonical.forms;
        let size = forms.normal_value(form).0;
        Ok(size == u64::from(forms.birthday(form)) && forms.nim_heap(size, self.quota)? == form)
    }

    /// `None` if there is too much to write.
    fn tokenise_all(&mut self, root: Form) -> Result<Option<Tokenised>> {
        let (mut tokenised, mut pending, mut length) = (HashMap::new(), vec![root], 0);
        while let Some(form) = pending.pop() {
            let (tokens, mentions) = match tokenised.entry(form) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert((self.tokenise(form)?, 0)),
            };
            *mentions += 1;
            // A list is written out only once, but `G#` and `G₂` mention `G` each time.
            if *mentions == 1 || !matches!(tokens[0], Token::Char(')')) {
                length += tokens.len();
                pending.extend(tokens.iter().filter_map(|&token| match token {
                    Token::Form(form) => Some(form),
                    Token::Char(_) => None,
                }));
            }
            if length > Notation::LONGEST {
                return Ok(None);
            }
        }
        Ok(Some(Tokenised(tokenised)))
    }

    /// What `form` is written as, last token first.
    fn tokenise(&mut self, form: Form) -> Result<Vec<Token>> {
        if self.is_nim_heap(form)? {
            let size = self.canonical.forms.birthday(form);
            let text = if size < 10 { size.to_string() } else { format!("{{{size}}}") };
            return Ok(text.chars().rev().map(Token::Char).collect());
        }
        if let Some((rest, heap)) = self.without_nim_heap(form)? {
            let subscript = char::from_u32(u32::from('₀') + heap).expect("the heap has one digit");
            return Ok(vec![Token::Char(subscript), Token::Form(rest)]);
        }
        let forms = &self.canonical.forms;
        let mut options = forms.atom_options(form).to_vec();
        options
            .sort_by_key(|&form| (forms.birthday(form), forms.normal_value(form), self.hash(form)));
        let options = options.into_iter().map(Token::Form);
        Ok(match options.len() {
            1 => [Token::Char('#')].into_iter().chain(options).collect(),
            _ => [Token::Char(')')].into_iter().chain(options).chain([Token::Char('(')]).collect(),
        })
    }

    /// `form` as a simpler one and a Nim heap of one digit.
    fn without_nim_heap(&mut self, form: Form) -> Result<Option<(Form, u32)>> {
        let even = form.even();
        for size in [2, 4, 6, 8] {
            let forms = &mut self.canonical.forms;
            let heap = forms.nim_heap(size.into(), self.quota)?;
            let mut likely = forms.atom_options(even).to_vec();
            likely.retain(|&rest| forms.birthday(rest) + size == forms.birthday(even));
            for rest in likely {
                if self.canonical.add(rest, heap, self.quota)? == even {
                    return Ok(Some(match self.is_nim_heap(rest)? {
                        true => (rest.with_parity_of(form), size),
                        false => (rest, size + u32::from(form.is_odd())),
                    }));
                }
            }
        }
        Ok(form.is_odd().then_some((even, 1)))
    }
}
