//! Seeded choices.

pub struct Random(fastrand::Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// A source of its own, so that leaving out one item changes no other.
    pub fn fork(&mut self) -> Self {
        Self(self.0.fork())
    }

    pub fn bits(&mut self) -> u64 {
        self.0.u64(..)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.usize(..limit)
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn choose<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        self.0.choice(Vec::from_iter(choices))
    }
}
