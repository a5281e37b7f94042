//! Makes the edits of a faulty variant in a copy of the forum: `apply_variant VARIANT FORUM`.

use std::io;

fn main() -> io::Result<()> {
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [variant, forum] => test_happs::apply_variant(variant.as_ref(), forum.as_ref()),
        _ => Err(io::Error::other(
            "name a variant's file and a copy of the forum",
        )),
    }
}
