//! The total of `x + y + z` over the losing positions `x <= y <= z <= n` of `piles` in `lines.py`.
//!
//! It uses the symmetry of the heaps, and keeps a flag for each line that has a losing position.

fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let at = |a: usize, b: usize| a * (n + 1) + b;
    // By the two heaps that stay, by one that stays and the gap of the others, and by two gaps.
    let [mut one, mut two, mut three] = [(); 3].map(|()| vec![false; (n + 1) * (n + 1)]);
    let mut total = 0;
    for x in 0..=n {
        for y in x..=n {
            for z in y..=n {
                let ones = [at(x, y), at(x, z), at(y, z)];
                let twos = [at(x, z - y), at(y, z - x), at(z, y - x)];
                let all = at(y - x, z - x);
                if !(ones.iter().any(|&i| one[i]) || twos.iter().any(|&i| two[i]) || three[all]) {
                    ones.iter().for_each(|&i| one[i] = true);
                    twos.iter().for_each(|&i| two[i] = true);
                    three[all] = true;
                    total += x + y + z;
                }
            }
        }
    }
    println!("{total}");
}
