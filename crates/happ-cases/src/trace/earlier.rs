//! A read of an earlier step that may have had the wrong type of link. Such a step passes, having
//! done nothing, and a later one fails.

use sweet_stage::TraceEvent;

use super::near::starts_at;
use super::words::{Words, all_writes, base_in, items, value_of};
use crate::play::{Write, finds_links};

const READS_EXAMINED: usize = 20;

/// Of the last such read from a base that `events` read links from too.
pub(super) fn hint(words: &Words<'_>, events: &[TraceEvent]) -> Option<String> {
    let earlier = &words.0.earlier_reads.0;
    let query = |event: &TraceEvent| items(&value_of(&event.input)?).first().cloned();
    let asks_for = |event: &TraceEvent, link: &Write| {
        let asked = query(event).zip(link.content.subject.as_ref());
        asked.is_some_and(|(query, kind)| {
            starts_at(link, base_in(&query))
                && words
                    .link_types(event, &query)
                    .is_none_or(|it| it.contains(kind))
        })
    };
    let found_now = Vec::from_iter(
        events
            .iter()
            .filter(|it| finds_links(it))
            .take(READS_EXAMINED),
    );
    earlier
        .iter()
        .rev()
        .filter(|it| it.is_empty)
        .find_map(|read| {
            let asked = query(&read.event)?;
            let of_its_step = || earlier.iter().filter(|it| it.step == read.step);
            let link = all_writes(words.0).rfind(|link| {
                link.step < read.step
                    && starts_at(link, base_in(&asked))
                    && found_now.iter().any(|it| asks_for(it, link))
                    && !of_its_step().any(|it| asks_for(&it.event, link))
            })?;
            let site = &read.event.site;
            let kinds = words.link_types(&read.event, &asked)?;
            Some(format!(
                "in step {}, {}'s {} found nothing for ({}), although that base had a {} link{}",
                read.step,
                site.agent,
                site.function,
                words.query(&read.event, &asked),
                words.0.app.type_name(link.content.subject.as_ref()?),
                words.mention(&read.event, kinds.first()?)
            ))
        })
}
