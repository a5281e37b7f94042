//! What lies near a read that found nothing.

use dance_report::words::counted;
use sweet_stage::TraceEvent;

use super::words::{Words, all_writes, base_in, is_hash, items, value_of};
use crate::play::{Write, WriteKind};
use crate::value::Value;

const HINTS: usize = 3;
/// The last so many of a step's empty reads are looked at.
const READS_EXAMINED: usize = 50;

/// One thing that was asked for, and what came.
struct Read<'a> {
    event: &'a TraceEvent,
    asked: Value,
    is_empty: bool,
}

pub(super) fn hints(words: &Words<'_>, events: &[TraceEvent]) -> Vec<String> {
    let reads = Vec::from_iter(events.iter().flat_map(reads_in));
    let mut hints: Vec<String> = Vec::new();
    for read in reads
        .iter()
        .rev()
        .filter(|it| it.is_empty)
        .take(READS_EXAMINED)
    {
        let hint = match read
            .event
            .host_function
            .is_some_and(|it| it.contains("links"))
        {
            true => near_links(words, read, &reads),
            false => near_record(words, read),
        };
        hints.extend(hint.filter(|it| !hints.contains(it)));
    }
    hints.truncate(HINTS);
    hints.reverse();
    hints
}

fn reads_in(event: &TraceEvent) -> Vec<Read<'_>> {
    let is_a_read = [
        "get",
        "get_details",
        "get_links",
        "get_links_details",
        "count_links",
    ]
    .map(Some)
    .contains(&event.host_function);
    let pair = || value_of(&event.input).zip(value_of(event.result.as_ref()?.as_ref().ok()?));
    let Some((input, output)) = is_a_read.then(pair).flatten() else {
        return Vec::new();
    };
    let is_empty = |it: &Value| {
        it.is_nil() || it.as_u64() == Some(0) || it.as_array().is_some_and(Vec::is_empty)
    };
    let each = items(&input).iter().zip(items(&output));
    each.map(|(asked, found)| Read {
        event,
        asked: asked.clone(),
        is_empty: is_empty(found),
    })
    .collect()
}

/// Whether `hash` is that of the write's action or of its entry.
fn has(write: &Write, hash: &Value) -> bool {
    let entry = write.content.entry.as_ref();
    is_hash(hash, write.hash.get_raw_39())
        || entry.is_some_and(|it| is_hash(hash, it.0.get_raw_39()))
}

pub(super) fn starts_at(link: &Write, base: &Value) -> bool {
    let from = link.content.from.as_ref();
    from.is_some_and(|it| is_hash(base, it.0.get_raw_39()))
}

/// As in `alice's create_post (step 1, src/posts.rs:16)`.
fn writer(words: &Words<'_>, write: &Write) -> String {
    let (app, subject) = (&words.0.app, write.content.subject.as_ref());
    let zome = app
        .catalog
        .find(&write.function, None, subject.map(|it| &*it.role))
        .ok();
    let mention = zome.zip(subject).and_then(|(zome, id)| {
        let (file, line) = *app
            .rust_of(zome)
            .mentions(&write.function, &app.type_name(id))
            .first()?;
        Some(format!("{}:{line}", file.path.display()))
    });
    let place = mention
        .or_else(|| words.line_of(zome?, &write.function))
        .map(|it| format!(", {it}"));
    format!(
        "{}'s {} (step {}{})",
        write.caller,
        write.function,
        write.step,
        place.unwrap_or_default()
    )
}

/// Why the reader does not see a write that it asked for, if the case knows.
fn why_unseen(words: &Words<'_>, write: &Write, reader: &str) -> Option<String> {
    let (player, author) = (words.0, &write.author);
    let is_asked_for = !player.app.has_arc(reader) && player.history.reaches(author, reader);
    let is_held = |it: &Write| it.is_held_by(reader) || is_asked_for;
    let deletes = |it: &&Write| {
        it.original.as_ref() == Some(&write.hash) && !it.is(WriteKind::Update) && is_held(it)
    };
    if !is_held(write) {
        return Some(match write.receivers.contains_key(reader) {
            true => format!("and {reader} cannot validate it yet"),
            false => format!("and it has not been delivered to {reader}"),
        });
    }
    let private = (write.content.is_private && author != reader)
        .then(|| format!("and it is private to {author}"));
    all_writes(words.0)
        .find(deletes)
        .map(|it| format!("and {} deleted it", writer(words, it)))
        .or(private)
}

fn near_record(words: &Words<'_>, read: &Read<'_>) -> Option<String> {
    let hash = &read.asked["any_dht_hash"];
    let write = all_writes(words.0).rfind(|it| has(it, hash))?;
    let why = why_unseen(words, write, &read.event.site.agent)?;
    Some(format!(
        "{} was not found: {} wrote it, {why}",
        words.show(hash),
        writer(words, write)
    ))
}

fn near_links(words: &Words<'_>, read: &Read<'_>, reads: &[Read<'_>]) -> Option<String> {
    let (event, query, app) = (read.event, &read.asked, &words.0.app);
    let (base, wanted) = (base_in(query), words.link_types(event, query));
    let links = all_writes(words.0).filter(|it| it.is(WriteKind::CreateLink));
    let starts_at_it = |it: &&Write| starts_at(it, base);
    let is_of = |types: &Option<Vec<_>>, it: &Write| {
        types.as_ref().is_none_or(|types| {
            it.content
                .subject
                .as_ref()
                .is_some_and(|it| types.contains(it))
        })
    };
    let name = |it: &Write| {
        it.content
            .subject
            .as_ref()
            .map(|it| app.type_name(it))
            .unwrap_or_default()
    };
    let asked = format!("nothing was found for ({})", words.query(event, query));
    if let Some(link) = links
        .clone()
        .filter(starts_at_it)
        .rfind(|it| is_of(&wanted, it))
    {
        let tag = Value::from(&link.content.from.as_ref()?.1[..]);
        let is_filtered = ["tag_prefix", "author", "after", "before"]
            .iter()
            .any(|it| !query[*it].is_nil());
        let filtered = is_filtered.then(|| {
            format!(
                "with no match for the filter{}",
                words.tag("its tag is", &tag)
            )
        });
        let why = why_unseen(words, link, &event.site.agent).or(filtered)?;
        return Some(format!(
            "{asked}: {} wrote such a link, {why}",
            writer(words, link)
        ));
    }
    // A type that the step has read from this base too was no slip.
    let was_read = |link: &Write| {
        let alike = |it: &&Read<'_>| base_in(&it.asked) == base;
        reads
            .iter()
            .filter(alike)
            .any(|it| is_of(&words.link_types(it.event, &it.asked), link))
    };
    let others = Vec::from_iter(
        links
            .clone()
            .filter(starts_at_it)
            .filter(|it| !was_read(it)),
    );
    if let Some(last) = others.last() {
        let mut names = Vec::from_iter(others.iter().map(|it| name(it)));
        names.sort();
        let counts = names
            .chunk_by(|a, b| a == b)
            .map(|it| counted(it.len(), &format!("{} link", it[0])));
        let counts = Vec::from_iter(counts).join(" and ");
        return Some(format!(
            "{asked}, but that base has {counts}; {} wrote the last",
            writer(words, last)
        ));
    }
    let link = links
        .filter(|it| wanted.is_some() && is_of(&wanted, it))
        .rfind(|it| is_a_near_base(words, it, base))?;
    let [from, to] = [
        &link.content.from.as_ref()?.0,
        link.content.target.as_ref()?,
    ]
    .map(|it| words.show(&it.get_raw_39().into()));
    Some(format!(
        "{asked}, but {} wrote a {} link from {from} to {to}",
        writer(words, link),
        name(link)
    ))
}

/// Whether a link from another base may have been meant for this one. It points at it; or its base is
/// the other hash of the same record; or both bases are paths, and this one has no link at all.
fn is_a_near_base(words: &Words<'_>, link: &Write, base: &Value) -> bool {
    let Some((own, _)) = &link.content.from else {
        return false;
    };
    let own = Value::from(own.get_raw_39());
    let is_a_path = |hash: &Value| {
        words
            .0
            .history
            .paths
            .keys()
            .any(|it| is_hash(hash, it.get_raw_39()))
    };
    link.content
        .target
        .as_ref()
        .is_some_and(|it| is_hash(base, it.get_raw_39()))
        || all_writes(words.0).any(|it| has(it, base) && has(it, &own))
        || (is_a_path(&own)
            && !all_writes(words.0).any(|it| has(it, base))
            && (is_a_path(base) || is_unnamed(words, base)))
}

fn is_unnamed(words: &Words<'_>, hash: &Value) -> bool {
    hash.as_slice()
        .is_some_and(|it| words.0.history.names.label_of(it).is_none())
}
