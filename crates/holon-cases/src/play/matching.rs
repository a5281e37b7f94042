//! Pairs loose expectations with results, one to one.

/// Whether each of `expected` can be paired with one of `found` that it fits, with none left over.
///
/// Taking the first fit is not enough: a loose expectation could take the only result that a
/// stricter one fits.
pub(super) fn pair_off<E, F>(expected: &[E], found: &[F], fits: impl Fn(&E, &F) -> bool) -> bool {
    let fits = |wanted: usize, result: usize| fits(&expected[wanted], &found[result]);
    let mut holders = vec![None; found.len()];
    expected.len() == found.len()
        && (0..expected.len())
            .all(|wanted| place(wanted, &fits, &mut holders, &mut vec![false; found.len()]))
}

/// Finds `wanted` a result, moving earlier expectations on where they have another choice.
fn place(
    wanted: usize,
    fits: &impl Fn(usize, usize) -> bool,
    holders: &mut [Option<usize>],
    tried: &mut [bool],
) -> bool {
    for result in 0..holders.len() {
        if tried[result] || !fits(wanted, result) {
            continue;
        }
        tried[result] = true;
        if holders[result].is_none_or(|holder| place(holder, fits, holders, tried)) {
            holders[result] = Some(wanted);
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::pair_off;

    fn pairs(prefixes: &[&str], words: &[&str]) -> bool {
        pair_off(prefixes, words, |prefix, word| word.starts_with(prefix))
    }

    #[test]
    fn a_loose_expectation_yields_to_a_stricter_one() {
        assert!(pairs(&["a", "ab"], &["ab", "ac"]));
    }

    #[test]
    fn nothing_may_be_left_over_or_used_twice() {
        assert!(!pairs(&["a"], &["a", "a"]));
        assert!(!pairs(&["a", "a"], &["a"]));
        assert!(!pairs(&["a", "a"], &["a", "b"]));
        assert!(pairs(&[], &[]));
    }
}
