//! Each lint, on one sound schema with one mistake made in it.

mod descriptors;
mod members;
mod post;
mod relationships;
mod value_types;
mod values;

use dance_source::DiagnosticLevel;
use post::warnings_after;

/// Edits, the holon that gets the one warning, and a part of its message.
type Mistake<'a> = (&'a str, &'a str, &'a str);

#[track_caller]
fn assert_each_warns_once(mistakes: &[Mistake<'_>]) {
    let mut wrong = Vec::new();
    for (edits, holon, message) in mistakes {
        let (warnings, key) = warnings_after(edits, holon);
        let is_right = matches!(&warnings[..], [it] if it.level == DiagnosticLevel::Warning
            && it.key.as_ref() == Some(&key)
            && it.message.contains(message)
            && it.file.as_deref() == Some("post.json")
            && it.line.is_some()
            && it.help.is_some());
        if !is_right {
            let said = Vec::from_iter(warnings.iter().map(|it| (&it.key, &it.message)));
            wrong.push(format!("{edits}: {said:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[track_caller]
fn assert_none_warns(variations: &[&str]) {
    for edits in variations {
        assert_eq!(warnings_after(edits, "Post").0, [], "{edits}");
    }
}
