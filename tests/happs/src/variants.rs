//! Variants of the forum, such as those in `tests/faulty-forums`.

use std::path::Path;
use std::{fs, io};

use serde::Deserialize;

#[derive(Deserialize)]
struct Variant {
    edits: Vec<Edit>,
}

#[derive(Deserialize)]
struct Edit {
    file: String,
    replace: String,
    with: String,
}

/// Makes a variant's edits in the copy of the forum at `forum`. Its zomes must then be built again.
pub fn apply_variant(variant: &Path, forum: &Path) -> io::Result<()> {
    let fault = |why: String| io::Error::other(format!("{}: {why}", variant.display()));
    let read: Variant =
        yaml_serde::from_str(&fs::read_to_string(variant)?).map_err(|it| fault(it.to_string()))?;
    for edit in read.edits {
        let file = forum.join("dnas/forum/zomes").join(&edit.file);
        let text = fs::read_to_string(&file)?;
        let count = text.matches(&edit.replace).count();
        if count != 1 {
            return Err(fault(format!(
                "{} has {:?} {count} times",
                edit.file, edit.replace
            )));
        }
        fs::write(file, text.replace(&edit.replace, &edit.with))?;
    }
    Ok(())
}
