//! Names what kept a case past its deadline.

use sweet_stage::Cast;

use crate::app::App;

/// What still runs on a network, in words.
pub(crate) fn unfinished(app: &App, cast: &Cast) -> Vec<String> {
    let mut lines = Vec::new();
    for site in cast.running().unwrap_or_default() {
        lines.push(format!("{site} never finished"));
        let line = app.catalog.line_of(&site.zome, &site.function);
        lines.extend(line.map(|it| format!("{} is at {it}", site.function)));
    }
    if lines.is_empty() && cast.is_delivering().unwrap_or_default() {
        lines.push("a peer's `validate` had not finished with what was delivered".to_owned());
        let zomes = app.catalog.zomes.iter().filter(|it| it.code.is_integrity);
        lines.extend(
            zomes.filter_map(|it| Some(format!("validate is at {}", it.line_of("validate")?))),
        );
        lines.dedup();
    }
    lines
}
