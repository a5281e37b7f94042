//! Fields of an import file that nothing reads.

use dance_source::{Diagnostic, quoted};

use super::linter::{Linter, normal};
use super::schema::Part;
use crate::import::fields::Stray;

pub(super) fn in_file(stray: &Stray, is_own: bool) -> Diagnostic {
    match is_own {
        true => warning(stray).with_help("put holons in `holons`, and notes in `meta`"),
        false => Diagnostic::note(format!(
            "the field {} is not evaluated",
            quoted(&stray.name)
        )),
    }
}

pub(super) fn check<'s>(linter: &Linter<'s>, part: Part<'s>) {
    for stray in &part.holon().strays {
        let name = normal(&stray.name);
        let declared = part.descriptor().map(|it| linter.declarations(it));
        let cure = if declared.is_some_and(|it| it.properties.contains_key(&*name)) {
            "move it into the holon's `properties`".to_owned()
        } else if declared.is_some_and(|it| it.relationships.contains_key(&*name)) {
            format!(
                "write it in the holon's `relationships`, as {{\"name\": \"{name}\", \"target\": ...}}"
            )
        } else {
            let help = format!("remove it; only `{}` can be here", stray.known.join("`, `"));
            linter.remark(part, &stray.span, warning(stray).with_help(help));
            continue;
        };
        linter.report(part, &stray.span, warning(stray).with_help(cure));
    }
}

fn warning(stray: &Stray) -> Diagnostic {
    let message = format!(
        "the field {} is not read, so what it holds is lost",
        quoted(&stray.name)
    );
    Diagnostic::warning(message).with_suggestion(stray.meant)
}
