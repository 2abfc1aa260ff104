//! Functions of a list of any length, such as the heaps of a game: sums, extremes, and the XOR of
//! its items or of the gaps between them.

use super::formula::{Formula, Precedence};
use super::sample::List;

type Items = Vec<i128>;

/// Some numbers made from the list, and their text as something iterable.
struct Derived {
    text: String,
    size: u32,
    make: Box<dyn Fn(Items) -> Items + Send + Sync>,
}

pub(super) struct ListVocabulary<'a> {
    pub list: &'a List,
    /// Two names that hide no variable.
    pub bound: [String; 2],
}

impl ListVocabulary<'_> {
    /// A function of the items, written as `text` with `@` for the list and `#` for a bound name.
    pub fn formula(
        &self,
        text: &str,
        size: u32,
        function: impl Fn(&[i64]) -> Option<i128> + Send + Sync + 'static,
    ) -> Formula {
        let text = text.replace('@', &self.list.name).replace('#', &self.bound[0]);
        let list = self.list.clone();
        Formula::new(text, Precedence::Atom, size, move |point| function(list.items(point)))
    }

    pub fn length(&self) -> Formula {
        self.formula("len(@)", 1, |items| Some(items.len() as i128))
    }

    pub fn largest(&self) -> Formula {
        let text = if self.list.may_be_empty { "max(@, default=0)" } else { "max(@)" };
        self.formula(text, 1, |items| Some(items.iter().max().map_or(0, |&it| it.into())))
    }

    /// The numbers of which other formulas take remainders and simple functions.
    pub fn bases(&self) -> Vec<Formula> {
        let least = if self.list.may_be_empty { "min(@, default=0)" } else { "min(@)" };
        let copies = |extreme: Formula, choose: fn(i64, i64) -> i64| {
            self.formula(&format!("@.count({extreme})"), 2, move |items| {
                let extreme = items.iter().copied().reduce(choose);
                Some(items.iter().filter(|&&item| Some(item) == extreme).count() as i128)
            })
        };
        let least =
            self.formula(least, 1, |items| Some(items.iter().min().map_or(0, |&it| it.into())));
        let sum = |items: &[i64]| Some(items.iter().map(|&it| i128::from(it)).sum::<i128>());
        let mut bases = vec![self.length(), self.formula("sum(@)", 1, sum), self.largest()];
        bases.extend([least.clone(), copies(self.largest(), i64::max), copies(least, i64::min)]);
        bases.push(self.xor(Derived { text: "@".into(), size: 0, make: Box::new(|items| items) }));
        bases
    }

    /// The numbers that are used only as they are.
    pub fn features(&self) -> Vec<Formula> {
        let mut features = Vec::new();
        for modulus in 2..=4i64 {
            let text = format!("all(# % {modulus} == 0 for # in @)");
            let all = move |items: &[i64]| Some(items.iter().all(|it| it % modulus == 0).into());
            features.push(self.formula(&text, 2, all));
        }
        let odd = |items: &[i64]| Some(items.iter().filter(|&it| it % 2 == 1).count() as i128);
        features.push(self.formula("sum(# % 2 for # in @)", 3, odd));
        let mut derived = Vec::from_iter(alternate(&|| Derived {
            text: "@".into(),
            size: 0,
            make: Box::new(|items| items),
        }));
        for (floor, less) in [(-1, 1), (0, 1), (0, 0)] {
            derived.extend(alternate(&|| self.gaps(floor, less)));
            derived.push(self.gaps(floor, less));
        }
        for modulus in 2..=12i128 {
            let make = Box::new(move |items: Items| {
                items.iter().map(|it| it % modulus).collect::<Items>()
            });
            derived.push(Derived { text: format!("[# % {modulus} for # in @]"), size: 1, make });
        }
        let less_one = Box::new(|items: Items| items.iter().map(|it| it - 1).collect::<Items>());
        derived.push(Derived { text: "[# - 1 for # in @]".into(), size: 1, make: less_one });
        features.extend(derived.into_iter().map(|derived| self.xor(derived)));
        features
    }

    /// The differences between neighbours, each less `less`, with `floor` before the first item.
    fn gaps(&self, floor: i128, less: i128) -> Derived {
        let (upper, minus) = (&self.bound[1], super::signed(-less));
        let text = format!("[{upper} - #{minus} for #, {upper} in pairwise([{floor}, *@])]");
        let make = move |items: Items| {
            let lowers = [floor].into_iter().chain(items.iter().copied());
            items.iter().zip(lowers).map(|(upper, lower)| upper - lower - less).collect::<Items>()
        };
        Derived { text, size: 2, make: Box::new(make) }
    }

    fn xor(&self, Derived { text, size, make }: Derived) -> Formula {
        self.formula(&format!("reduce(operator.xor, {text}, 0)"), size + 1, move |items| {
            let items = make(items.iter().map(|&item| item.into()).collect());
            Some(items.into_iter().fold(0, |sum, item| sum ^ item))
        })
    }
}

/// Every other item, from the first, the second, the last or the last but one.
fn alternate(whole: &dyn Fn() -> Derived) -> [Derived; 4] {
    let slices = [("::2", false, 0), ("1::2", false, 1), ("::-2", true, 0), ("-2::-2", true, 1)];
    slices.map(|(slice, is_reversed, skipped)| {
        let Derived { text, size, make } = whole();
        let make = move |items: Items| {
            let mut items = make(items);
            if is_reversed {
                items.reverse();
            }
            items.into_iter().skip(skipped).step_by(2).collect::<Items>()
        };
        Derived { text: format!("{text}[{slice}]"), size: size + 1, make: Box::new(make) }
    })
}
