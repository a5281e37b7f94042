//! Reads the line that the HDK logs of an input that does not decode.

use serde::Serialize;

/// Where a zome function is written, and what it returns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Source {
    /// As in `forum::posts`.
    pub module: String,
    /// As the compiler was given it: from the root of the zome's workspace, for its own crates.
    pub file: String,
    /// That of its `#[hdk_extern]`.
    pub line: u32,
    /// The Rust type of a successful result, without module paths.
    pub returns: String,
}

pub(crate) struct Complaint {
    pub source: Source,
    /// Serde's own words.
    pub reason: String,
}

impl Complaint {
    /// The line is `MODULE:FILE:LINE output_type = "TYPE"; bytes = [..]; Deserialize("REASON")`.
    pub fn parse(line: &str) -> Option<Self> {
        let (place, rest) = line.split_once(" output_type = \"")?;
        let (returns, rest) = rest.split_once("\"; bytes = [")?;
        let reason = rest.split_once("]; ")?.1;
        let quoted = (reason.strip_prefix("Deserialize(\"")).and_then(|it| it.strip_suffix("\")"));
        // The macro puts each function in a module of its own, named `__FUNCTION_extern`.
        let (module, place) = place.split_once("_extern:")?;
        let (file, line) = place.rsplit_once(':')?;
        Some(Self {
            source: Source {
                module: module.rsplit_once("::__")?.0.to_owned(),
                file: file.to_owned(),
                line: line.parse().ok()?,
                returns: success_type(returns),
            },
            reason: quoted.map_or(reason.to_owned(), |it| it.replace("\\\"", "\"")),
        })
    }
}

fn success_type(full: &str) -> String {
    let is_in_path = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
    let pieces = full.split_inclusive(|letter| !is_in_path(letter));
    let mut name: String = pieces.filter_map(|it| it.rsplit("::").next()).collect();
    for kind in [
        "Action",
        "Entry",
        "Dna",
        "External",
        "AnyDht",
        "AnyLinkable",
    ] {
        name = name.replace(&format!("HoloHash<{kind}>"), &format!("{kind}Hash"));
    }
    let name = name.replace("HoloHash<Agent>", "AgentPubKey");
    let inner = (name.strip_prefix("Result<")).and_then(|it| it.strip_suffix(", WasmError>"));
    inner.unwrap_or(&name).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_complaint_has_its_place_its_result_and_its_reason() {
        let line = concat!(
            r#"forum::posts::__get_post_extern:C:\my zomes\posts.rs:12 output_type = "core::result::"#,
            r#"Result<alloc::vec::Vec<(holo_hash::HoloHash<holo_hash::Action>, u8)>, w::WasmError>"; "#,
            r#"bytes = [1, 2]; Deserialize("invalid type: string \"a\", expected u8")"#
        );
        let Complaint { source, reason } = Complaint::parse(line).unwrap();
        assert_eq!(source.module, "forum::posts");
        assert_eq!((&*source.file, source.line), (r"C:\my zomes\posts.rs", 12));
        assert_eq!(source.returns, "Vec<(ActionHash, u8)>");
        assert_eq!(reason, r#"invalid type: string "a", expected u8"#);

        assert!(Complaint::parse("forum::posts:posts.rs:12 a line of the zome's own").is_none());
    }
}
