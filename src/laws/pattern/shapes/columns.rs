//! P-positions where each binary column of the coordinates adds up to a multiple of k: Moore's Nim.

use crate::laws::pattern::List;
use crate::laws::pattern::formula::{Formula, Precedence, listed};
use crate::laws::pattern::probe::Probe;
use crate::laws::pattern::vocabulary::largest;

pub(super) fn propose(probe: &Probe<'_>) -> Option<Formula> {
    let vocabulary = probe.vocabulary;
    let (heap, bit) = (vocabulary.fresh("x"), vocabulary.fresh("i"));
    let (all, widest, start) = match &vocabulary.list {
        Some(words) => (words.list.name.clone(), words.largest(), words.list.start),
        None => {
            (format!("({})", listed(&vocabulary.coordinates)), largest(&vocabulary.coordinates), 0)
        }
    };
    let (has_list, count) = (vocabulary.list.is_some(), probe.points.first()?.len() - start);
    // Two is plain XOR, and no column reaches more than the number of heaps.
    let moduli = (3..=count as i64).filter(|_| probe.is_truth());
    let mut formulas = moduli.map(|k| {
        let text = format!("all(sum({heap} >> {bit} & 1 for {heap} in {all}) % {k} == 0 for {bit} in range({widest}.bit_length()))");
        let is_balanced = move |point: &[i64]| {
            let heaps = || point[start..].iter().filter(|&&heap| !has_list || heap != List::ABSENT);
            let is_multiple = |bit: u32| heaps().map(|heap| heap >> bit & 1).sum::<i64>() % k == 0;
            heaps().all(|&heap| heap >= 0).then(|| (0..63).all(is_multiple).into())
        };
        Formula::new(text, Precedence::Atom, 3, is_balanced).glossed(format!("in binary, each column adds up to a multiple of {k}"))
    });
    formulas.find(|formula| probe.fits(formula))
}
