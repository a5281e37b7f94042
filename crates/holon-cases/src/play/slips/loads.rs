//! Loads that save less than their files seem to say.

use holons_client::lint_descriptors;
use holons_model::{ContentSet, LoadSet, LoadStatus};

use crate::planning::{Slip, SlipWarning};

pub(in crate::play) fn doubtful_files(
    files: &ContentSet,
    set: &LoadSet,
    status: LoadStatus,
) -> Option<SlipWarning> {
    if set.bundles.iter().all(|it| it.records.is_empty()) {
        return Some(
            Slip::NoEffect.warning("this load has no holons", "name a file that has some"),
        );
    }
    // With no Core to look in, this finds the fields that nothing reads.
    let unread = (status == LoadStatus::Complete).then(|| lint_descriptors(files, []))?;
    let first = unread.ok()?.into_iter().next()?;
    let message = format!("{}:{}: {}", first.file?, first.line?, first.message);
    Some(Slip::NoEffect.warning(message, first.help.unwrap_or_default()))
}
