//! What a result, a list of writes or a list of signals must be like.

mod explain;
mod fit;
mod index;
mod long_values;
mod pairing;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use explain::mismatch;
pub(crate) use fit::is_the_type;
pub(crate) use tree::Pattern;
