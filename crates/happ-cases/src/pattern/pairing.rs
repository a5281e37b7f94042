//! Pairs patterns with items, one each: Kuhn's algorithm.

struct Pairing<'a> {
    fits: &'a dyn Fn(usize, usize) -> bool,
    /// The pattern that has each item.
    owners: Vec<Option<usize>>,
}

/// The first pattern that can have no item. `guess` names an item to try before all others.
pub(super) fn first_unpaired(
    patterns: usize,
    items: usize,
    fits: &dyn Fn(usize, usize) -> bool,
    mut guess: impl FnMut(usize) -> Option<usize>,
) -> Option<usize> {
    let owners = vec![None; items];
    let mut pairing = Pairing { fits, owners };
    (0..patterns).find(|pattern| {
        match guess(*pattern).filter(|it| pairing.is_free_for(*pattern, *it)) {
            Some(item) => pairing.owners[item].replace(*pattern).is_some(),
            None => !pairing.seat(*pattern, &mut vec![false; items]),
        }
    })
}

impl Pairing<'_> {
    fn is_free_for(&self, pattern: usize, item: usize) -> bool {
        self.owners[item].is_none() && (self.fits)(pattern, item)
    }

    /// Takes a free item if one fits, or else moves another pattern on.
    fn seat(&mut self, pattern: usize, tried: &mut [bool]) -> bool {
        let mut items = 0..self.owners.len();
        let free = items.clone().find(|it| self.is_free_for(pattern, *it));
        let item = free.or_else(|| {
            items.find(|item| match self.owners[*item] {
                Some(owner) if !tried[*item] && (self.fits)(pattern, *item) => {
                    tried[*item] = true;
                    self.seat(owner, tried)
                }
                _ => false,
            })
        });
        item.map(|it| self.owners[it] = Some(pattern)).is_some()
    }
}
