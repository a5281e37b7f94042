//! Makes an input for a function, by its type and by what has worked in each of its places.

mod draft;
mod drafter;
mod hashes;
mod known_values;
mod numbers;
mod shapes;
mod texts;

pub(super) use draft::{Draft, Lack};
pub(super) use drafter::{Drafter, InputHints};
pub(super) use numbers::SOME;
pub(super) use texts::{is_a_made_up_word, with_rich_texts};
