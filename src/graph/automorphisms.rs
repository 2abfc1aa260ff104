//! The symmetries of a small undirected graph, by backtracking.

/// The image of each vertex.
pub(crate) type Permutation = Vec<usize>;

/// A search applies each one to every position, so more than this many cost more than they save.
const MAX_FOUND: usize = 256;
const MAX_STEPS: usize = 2_000_000;

/// The identity, and then other automorphisms: all of them, unless they are very many or hard to
/// find. Any subset is sound, and only identifies fewer positions. Neighbour lists must be sorted.
pub(crate) fn automorphisms(neighbours: &[Vec<usize>]) -> Vec<Permutation> {
    let order = neighbours.len();
    let mut search = Backtracking {
        neighbours,
        visit_order: breadth_first(neighbours),
        image: vec![None; order],
        is_taken: vec![false; order],
        found: Vec::new(),
        steps: 0,
    };
    search.extend(0);
    let identity: Permutation = (0..order).collect();
    search.found.retain(|found| *found != identity);
    search.found.insert(0, identity);
    search.found
}

/// The vertices in breadth-first order, each with its parent unless it is a root.
fn breadth_first(neighbours: &[Vec<usize>]) -> Vec<(usize, Option<usize>)> {
    let (mut visit_order, mut is_listed) = (Vec::new(), vec![false; neighbours.len()]);
    for root in 0..neighbours.len() {
        let mut next = visit_order.len();
        if !std::mem::replace(&mut is_listed[root], true) {
            visit_order.push((root, None));
        }
        while let Some(&(vertex, _)) = visit_order.get(next) {
            let new =
                neighbours[vertex].iter().filter(|&&v| !std::mem::replace(&mut is_listed[v], true));
            visit_order.extend(new.map(|&v| (v, Some(vertex))));
            next += 1;
        }
    }
    visit_order
}

struct Backtracking<'a> {
    neighbours: &'a [Vec<usize>],
    visit_order: Vec<(usize, Option<usize>)>,
    image: Vec<Option<usize>>,
    is_taken: Vec<bool>,
    found: Vec<Permutation>,
    steps: usize,
}

impl Backtracking<'_> {
    fn extend(&mut self, depth: usize) {
        let Some(&(vertex, parent)) = self.visit_order.get(depth) else {
            return self.found.push(self.image.iter().flatten().copied().collect());
        };
        let candidates = match parent.and_then(|parent| self.image[parent]) {
            Some(parent_image) => self.neighbours[parent_image].clone(),
            None => (0..self.neighbours.len()).collect(),
        };
        for candidate in candidates {
            self.steps += 1 + self.neighbours[vertex].len() / 4;
            if self.found.len() == MAX_FOUND || self.steps > MAX_STEPS {
                return;
            }
            if self.fits(vertex, candidate) {
                (self.image[vertex], self.is_taken[candidate]) = (Some(candidate), true);
                self.extend(depth + 1);
                (self.image[vertex], self.is_taken[candidate]) = (None, false);
            }
        }
    }

    /// Whether mapping `vertex` to `candidate` preserves its degree, and adjacency to the mapped vertices.
    fn fits(&self, vertex: usize, candidate: usize) -> bool {
        let (here, there) = (&self.neighbours[vertex], &self.neighbours[candidate]);
        let placed = || here.iter().filter_map(|&v| self.image[v]);
        !self.is_taken[candidate]
            && here.len() == there.len()
            && placed().all(|v| there.binary_search(&v).is_ok())
            && placed().count() == there.iter().filter(|&&v| self.is_taken[v]).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn generalised_petersen(n: usize, k: usize) -> Vec<Vec<usize>> {
        let outer = (0..n).map(|i| vec![(i + 1) % n, (i + n - 1) % n, n + i]);
        let inner = (0..n).map(|i| vec![n + (i + k) % n, n + (i + n - k) % n, i]);
        let mut lists: Vec<_> = outer.chain(inner).collect();
        lists.iter_mut().for_each(|list| list.sort_unstable());
        lists
    }

    #[test]
    fn finds_whole_groups_of_known_order() {
        // The Petersen graph, the cube, and one with only the dihedral group.
        for (n, k, order) in [(5, 2, 120), (4, 1, 48), (27, 2, 54)] {
            assert_eq!(automorphisms(&generalised_petersen(n, k)).len(), order);
        }
        assert_eq!(automorphisms(&[]), [Permutation::new()]);
    }
}
