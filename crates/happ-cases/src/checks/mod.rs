//! The checks that need no model of the hApp. Each is one file with one implementation of [`Check`],
//! and is listed in [`all`]. The module `judge` asks them.

pub mod agents_disagree;
mod barred;
pub mod builds_differ;
pub(crate) mod callback_failed;
mod calls_collide;
pub mod changed_by_another;
mod check;
mod compared;
mod cost_grows;
mod cost_rises;
mod deleted_but_listed;
mod deleted_entry;
mod differences;
mod failed_call_has_effects;
pub mod honest_write_refused;
mod link_never_found;
mod links_left_behind;
mod listed_twice;
mod lookup_misses;
mod naming;
pub mod only_coordinator_checks;
mod open_grant_leaks;
mod open_grant_writes;
mod order_breaks;
mod pages_disagree;
mod read_breaks;
mod read_writes;
mod remove_leaves_traces;
mod set_ignored;
mod signature_unchecked;
mod stale_read;
mod strangers;
pub(crate) mod trap;
mod update_skips_rule;
mod upgrade_breaks;
mod versions;
mod versions_clash;
mod violation;
mod writes_race;
pub mod written_as_another;

pub(crate) use check::Topic;
pub use check::{About, Check, Learnt, Needs};
pub use compared::ComparedStep;
pub(crate) use compared::Version;
use dance_source::yaml::{list, quote};
pub use naming::{
    has_any_word, is_named_as_a_page_number, is_named_as_a_read, is_named_as_personal,
    is_named_as_setting, is_named_as_undoing, mentions, words,
};
pub use strangers::{is_a_stranger, is_singled_out};
pub use violation::{Premise, Scope, Violation};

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
        Box::new(only_coordinator_checks::OnlyCoordinatorChecks::default()),
        Box::new(written_as_another::WrittenAsAnother),
        Box::new(signature_unchecked::SignatureUnchecked),
        Box::new(open_grant_writes::OpenGrantWrites),
        Box::new(open_grant_leaks::OpenGrantLeaks),
        Box::new(stale_read::StaleRead),
        Box::new(remove_leaves_traces::RemoveLeavesTraces),
        Box::new(lookup_misses::LookupMisses),
        Box::new(link_never_found::LinkNeverFound),
        Box::new(links_left_behind::LinksLeftBehind),
        Box::new(set_ignored::SetIgnored),
        Box::new(listed_twice::ListedTwice),
        Box::new(pages_disagree::PagesDisagree),
        Box::new(order_breaks::OrderBreaks),
        Box::new(read_breaks::ReadBreaks),
        Box::new(cost_grows::CostGrows),
        Box::new(calls_collide::CallsCollide),
        Box::new(builds_differ::BuildsDiffer),
        Box::new(cost_rises::CostRises),
        Box::new(versions_clash::VersionsClash),
        Box::new(upgrade_breaks::UpgradeBreaks),
    ]
}

/// The check that has this word.
pub fn named(word: &str) -> Option<About> {
    all().iter().map(|it| it.about()).find(|it| it.word == word)
}

/// Whether this is the word of a check that compares two builds.
pub fn compares_builds(word: &str) -> bool {
    named(word).is_some_and(About::compares_builds)
}

/// The words of the checks of which `is_it` holds.
pub fn words_of(is_it: impl Fn(&About) -> bool) -> Vec<&'static str> {
    let chosen = all().into_iter().map(|it| it.about()).filter(is_it);
    chosen.map(|it| it.word).collect()
}

/// The line of `dance.yaml` that lets these functions and types break a check, if any can.
pub fn allowance_line(check: &str, scopes: &[Scope]) -> Option<String> {
    named(check).filter(|it| it.topic != Topic::GraveFault)?;
    let fields = ["function", "entry_type", "link_type"].map(|field| {
        let names = scopes.iter().filter(|it| it.0 == field);
        match &Vec::from_iter(names.map(|it| quote(&it.1)))[..] {
            [] => String::new(),
            [name] => format!("{field}: {name}, "),
            names => format!("{field}: {}, ", list(names.iter().cloned())),
        }
    });
    Some(format!(
        "- {{check: {check}, {}reason: it is intended}}",
        fields.concat()
    ))
}
