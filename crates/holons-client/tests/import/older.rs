use crate::support::{errors, file_of, only, records};

/// An inverse as MAP once wrote it, and a descriptor with that `type` and parent.
fn file(descriptor: &str, parent: &str) -> String {
    file_of(&format!(
        r##"{{"key": "Back", "relationships": [{{"name": "InverseOf", "target": "Forth"}}]}},
        {{"key": "Shop", "type": "#{descriptor}", "relationships": [{{"name": "Extends", "target": "{parent}"}}]}}"##
    ))
}

#[test]
fn an_older_format_is_one_error_that_says_so() {
    for (descriptor, parent) in [
        ("TypeDescriptor", "MetaHolonType"),
        ("TypeDescriptor.HolonType", "HolonType"),
    ] {
        let error = only(errors(&file(descriptor, parent)));
        assert!(error.message.contains("older format"), "{error}");
        assert_eq!((error.key.as_deref(), error.line), (Some("Shop"), Some(3)));
    }
}

#[test]
fn one_wrong_key_is_not_taken_for_an_older_format() {
    for (descriptor, parent) in [
        ("TypeDescriptor", "HolonType.TypeDescriptor"),
        ("MetaHolonType.MetaTypeDescriptor", "HolonType"),
    ] {
        let file = file(descriptor, parent).replace("InverseOf", "Cites");
        assert_eq!(records(&file).len(), 2);
    }
}
