//! The laws that contests use: across parameters, across any number of heaps, by factorisation.

use crate::command::Folder;

const RULES: &str = "from itertools import product
from grundy import divisors, factors, game, zeckendorf

@game
def between(n, lo, hi):
    for k in range(lo, min(hi, n) + 1):
        yield between(n - k, lo, hi)

@game
def divide(n):
    for d in divisors(n)[:-1]:
        yield divide(d)

@game
def skim(*heaps):
    for after in product(*[range(max(h - 1, 0), h + 1) for h in heaps]):
        if after != heaps:
            yield skim(*after)

@game
def terms(n):
    for k in zeckendorf(n) + factors(n):
        yield terms(n - k)
";

#[test]
fn each_law_is_found_and_passes_its_check() {
    let folder = Folder::new().with("r.py", RULES);
    let heaps = "k=1..4 's in product(range(4), repeat=k)'";
    let coins = "k=1..4 's in combinations(range(9), k)'";
    // A listed range spares the test an attempt at a proof.
    for (family, ranges, law) in [
        ("between(n, lo, hi)", "'n in range(31)' lo=1..4 hi=lo..6", "== n % (lo + hi) // lo"),
        (
            "staircase_nim(*s)",
            "k=1..4 's in product(range(3), repeat=k)'",
            "operator.xor, s[::2], 0)",
        ),
        ("silver_dollar(*s)", coins, "in pairwise([-1, *s])][::-2], 0)"),
        ("silver_dollar(a, b, c)", "'a in range(9)' b=a+1..9 c=b+1..9", "a ^ (c - b - 1)"),
        ("skim(*s)", heaps, "== all(x % 2 == 0 for x in s)"),
        ("divide(n)", "'n in range(1, 200)'", "== len(factors(n))"),
        ("prim(n)", "'n in range(200)'", "n % 2 * sum(factors(p) == [p]"),
        ("circular_nim(a, b, c, d)", "'a in range(4)' b=0..3 c=0..3 d=0..3", "(a == c and b == d)"),
        ("fibonacci_nim(n)", "'n in range(2, 150)'", "(len(zeckendorf(n)) == 1)"),
        ("fibonacci_nim(n, m)", "'n in range(1, 31)' m=1..12", "zeckendorf(n)[0]"),
    ] {
        let found = folder.run(&format!("pattern '{family}' {ranges} -r r.py --json")).json();
        let mut claims =
            found["patterns"].as_array().unwrap().iter().filter_map(|it| it["claim"].as_str());
        let claim = claims.find(|claim| claim.contains(law)).unwrap_or_else(|| panic!("{found}"));
        folder.run(&format!("check '{claim}' {ranges} -r r.py")).text();
    }
}

#[test]
fn a_law_for_any_number_of_heaps_is_only_observed() {
    let found =
        Folder::new().run("pattern 'nim(*s)' k=1..4 's in product(range(4), repeat=k)' --json");
    let law = &found.json()["patterns"][0];
    assert_eq!(law["claim"], "value(nim(*s)) == reduce(operator.xor, s, 0)");
    assert_eq!(law["status"], "observed");
}

#[test]
fn rules_and_claims_have_factors_and_fibonacci_terms() {
    let folder = Folder::new().with("r.py", RULES);
    let claim = "losing(terms(n)) != any(losing(terms(n - k)) for k in zeckendorf(n) + factors(n))";
    folder.run(&format!("check '{claim}' n=0..300 -r r.py")).text();
    let lists =
        "[factors(360), factors(0), zeckendorf(100)] == [[2, 2, 2, 3, 3, 5], [], [3, 8, 89]]";
    folder.run(&format!("check '{lists}'")).text();
}
