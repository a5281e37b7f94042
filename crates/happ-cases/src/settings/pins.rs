//! The field `dna_hashes` of a `dance.yaml`.

use dance_source::Diagnostic;
use dance_source::yaml::{Node, Reader};
use sweet_stage::holochain::prelude::DnaHashB64;

use crate::app::Pin;

pub(super) fn read_pin(reader: &Reader<'_>, role: &str, node: &Node) -> Option<Pin> {
    let hash = reader.name(node)?.trim();
    if !hash.is_ascii() || DnaHashB64::from_b64_str(hash).is_err() {
        let help = "`dance describe` shows it; it has 53 letters, and begins with uhC0k";
        return reader.advise(node, "this is no DNA hash, or it is not whole", help);
    }
    Some(Pin {
        role: role.to_owned(),
        hash: hash.to_owned(),
        place: reader.placed(node.place, Diagnostic::error("")),
    })
}
