//! The genus and the canonical form.

use std::io::{self, Write};

use serde::Serialize;

use super::csv::cell;
use super::json::Document;
use crate::engines::misere::{Genus, Notation};
use crate::planner::{GenusAndForm, GenusOptions};

#[derive(Serialize)]
pub(crate) struct GenusAndFormJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    genus: Option<GenusJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tame: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    form: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    birthday: Option<u64>,
}

#[derive(Serialize)]
struct GenusJson {
    value: u64,
    tail: Vec<u64>,
}

impl<'a> From<&'a GenusAndForm> for GenusAndFormJson<'a> {
    fn from(GenusAndForm { genus, form }: &'a GenusAndForm) -> Self {
        let numbers = |genus: &Genus| GenusJson {
            value: genus.value.0,
            tail: genus.tail.iter().map(|entry| entry.0).collect(),
        };
        Self {
            genus: genus.as_ref().map(numbers),
            tame: genus.as_ref().and_then(|genus| genus.is_tame),
            form: form.as_ref().and_then(|form| form.text.as_deref()),
            birthday: form.as_ref().map(|form| form.birthday),
        }
    }
}

pub(crate) fn json(genus_and_form: &GenusAndForm, document: &mut Document<'_>) -> io::Result<()> {
    let GenusAndFormJson { genus, tame, form, birthday } = genus_and_form.into();
    document.known("genus", genus)?;
    document.known("tame", tame)?;
    document.known("form", form)?;
    document.known("birthday", birthday)
}

pub(crate) fn header(wanted: GenusOptions) -> impl Iterator<Item = &'static str> {
    let columns = [("genus", wanted.genus), ("kind", wanted.genus), ("form", wanted.form)];
    columns.into_iter().filter_map(|(name, is_wanted)| is_wanted.then_some(name))
}

/// The cells under [`header`], as far as they were computed.
pub(crate) fn cells(GenusAndForm { genus, form }: &GenusAndForm) -> impl Iterator<Item = String> {
    let kind =
        |genus: &Genus| cell(genus.is_tame.map(|is_tame| if is_tame { "tame" } else { "wild" }));
    let genus = genus.iter().flat_map(move |genus| [genus.to_string(), kind(genus)]);
    genus.chain(form.iter().map(|form| cell(form.text.as_ref())))
}

pub(crate) fn text(
    GenusAndForm { genus, form }: &GenusAndForm,
    out: &mut dyn Write,
) -> io::Result<()> {
    if let Some(genus) = genus {
        let kind = match genus.is_tame {
            Some(true) => "It is tame: in misère sums of tame games, it plays like Nim.",
            Some(false) => "It is wild: the rule for misère Nim may fail in sums with it.",
            None => "That is the genus of a tame game, but this one was not shown to be tame.",
        };
        writeln!(out, "Genus: {genus}. {kind}")?;
    }
    match form {
        Some(Notation { text: Some(text), birthday }) => {
            writeln!(out, "Misère canonical form: {text}, born on day {birthday}.")
        }
        Some(Notation { text: None, birthday }) => {
            writeln!(
                out,
                "The misère canonical form is born on day {birthday}, and too long to write."
            )
        }
        None => Ok(()),
    }
}
