//! The checks that need no model of the hApp. Each is one file with one implementation of [`Check`],
//! and is listed in [`all`]. The module `judge` asks them.

pub mod agents_disagree;
pub(crate) mod callback_failed;
mod changed_by_another;
mod check;
mod deleted_but_listed;
mod deleted_entry;
mod failed_call_has_effects;
pub mod honest_write_refused;
mod naming;
mod read_writes;
pub(crate) mod trap;
mod update_skips_rule;
mod violation;
mod writes_race;

pub(crate) use check::Topic;
pub use check::{About, Check, Learnt, Needs};
use dance_source::yaml::{list, quote};
pub use naming::{is_named_as_personal, mentions, words};
pub use violation::Violation;

/// A new value of every check, in the order in which they are asked.
pub fn all() -> Vec<Box<dyn Check>> {
    vec![
        Box::new(trap::Trap),
        Box::new(callback_failed::CallbackFailed),
        Box::new(writes_race::WritesRace),
        Box::new(failed_call_has_effects::FailedCallHasEffects),
        Box::new(honest_write_refused::HonestWriteRefused),
        Box::new(agents_disagree::AgentsDisagree),
        Box::new(changed_by_another::ChangedByAnother),
        Box::new(read_writes::ReadWrites),
        Box::new(deleted_but_listed::DeletedButListed::default()),
        Box::new(update_skips_rule::UpdateSkipsRule::default()),
    ]
}

/// The check that has this word.
pub fn named(word: &str) -> Option<About> {
    all().iter().map(|it| it.about()).find(|it| it.word == word)
}

/// The words of the checks of which `is_it` holds.
pub fn words_of(is_it: impl Fn(&About) -> bool) -> Vec<&'static str> {
    let chosen = all().into_iter().map(|it| it.about()).filter(is_it);
    chosen.map(|it| it.word).collect()
}

/// The line of `dance.yaml` that lets these functions break a check, if any can.
pub fn allowance_line(check: &str, functions: &[String]) -> Option<String> {
    named(check).filter(|it| it.topic != Topic::GraveFault)?;
    let names = match functions {
        [function] => quote(function),
        _ => list(functions.iter().map(|it| quote(it))),
    };
    Some(format!(
        "- {{check: {check}, function: {names}, reason: it is intended}}"
    ))
}
