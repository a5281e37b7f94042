//! Places the guest's load errors in the files that caused them.

use std::collections::{BTreeSet, HashMap, HashSet};

use dance_source::{Diagnostic, SourceText, suggest};
use holons_model::{ContentSet, LoadError, Rule};

use super::advice;
use super::holon::ParsedHolon;
use super::limits::COMPARISONS;
use super::parse::{ParsedFile, parse_files};
use super::problem::Span;

const FEWEST_SUGGESTIONS: usize = 3;

/// One diagnostic for each of the `errors` that loading `content` gave, in the same order.
///
/// An unresolved key is shown where it is written, with the closest of `content`'s own keys and
/// `known_keys`, which are those of Core and the other loaded packages. An undeclared member is
/// shown at its name, and any other error at its holon's key. One that cannot be found in `content` keeps its file and key.
pub fn explain_load_errors<'k>(
    errors: &[LoadError],
    content: &ContentSet,
    known_keys: impl IntoIterator<Item = &'k str>,
) -> Vec<Diagnostic> {
    if errors.is_empty() {
        return Vec::new();
    }
    let files = parse_files(content, |holon| holon).unwrap_or_default();
    let unresolved = errors.iter().filter_map(|it| it.unresolved_key.as_deref());
    let mut places = Places::new(&files, &unresolved.clone().collect());

    let mut keys: BTreeSet<&str> = BTreeSet::new();
    keys.extend(
        files
            .iter()
            .flat_map(|file| &file.holons)
            .map(|it| &*it.record.key),
    );
    for key in known_keys {
        keys.insert(key);
    }
    let affordable = (COMPARISONS / keys.len().max(1)).max(FEWEST_SUGGESTIONS);
    let mut suggestions = HashMap::new();
    for key in unresolved {
        if suggestions.len() < affordable {
            suggestions
                .entry(key)
                .or_insert_with(|| suggest(key, keys.iter().copied()));
        }
    }

    let mut explained = 0;
    let explain = |error: &LoadError| {
        let meant = error
            .unresolved_key
            .as_deref()
            .and_then(|key| *suggestions.get(key)?);
        let mut diagnostic = Diagnostic::error(&error.message).with_suggestion(meant);
        diagnostic.help = error
            .unresolved_key
            .as_deref()
            .zip(meant)
            .and_then(unseen_difference)
            .or(advice::for_key(error).map(str::to_owned));
        diagnostic.file.clone_from(&error.filename);
        if let Some(key) = &error.key {
            diagnostic = diagnostic.with_key(key);
        }
        let Some((source, holon, span)) = places.find(error) else {
            return diagnostic;
        };
        let Some((name, span)) = member_at_fault(error, holon) else {
            return diagnostic.at(source, span);
        };
        if let Some(help) = advice::for_member(holon, name) {
            return diagnostic.with_help(help).at(source, span.clone());
        }
        explained += 1;
        // By convention a member's key holds its name, as in `Title.PropertyType` or `-[Cites]->`.
        let names = keys.iter().flat_map(|key| key.split(['.', '[', ']']));
        let meant = (explained <= affordable)
            .then(|| suggest(name, names))
            .flatten();
        diagnostic.with_suggestion(meant).at(source, span.clone())
    };
    errors.iter().map(explain).collect()
}

/// The property or relationship that `error` says the holon's type does not declare.
fn member_at_fault<'p>(error: &LoadError, holon: &'p ParsedHolon) -> Option<(&'p str, &'p Span)> {
    let finding = error.finding.as_ref()?;
    if let Some(wanted) = &finding.undeclared_property {
        let mut properties = holon.property_spans.iter();
        let (name, at) = properties.find(|(name, _)| name.as_str() == wanted)?;
        return Some((name.as_str(), &at.name));
    }
    let is_undeclared = finding.rule() == Some(Rule::AdditionalRelationshipPolicy);
    let wanted = finding.member().filter(|_| is_undeclared)?;
    let mut relationships = holon.name_spans.iter();
    let (name, at) = relationships.find(|(name, _)| name.as_str() == wanted)?;
    Some((name.as_str(), at))
}

/// Spells out two keys that may print alike: one has a combining accent or an unusual space.
fn unseen_difference((written, meant): (&str, &str)) -> Option<String> {
    let is_unseen = |c: char| !c.is_ascii() && c.escape_debug().len() > 1;
    let has_unseen = written.contains(is_unseen) || meant.contains(is_unseen);
    has_unseen.then(|| format!("keys are compared exactly: {written:?} is not {meant:?}"))
}

/// The holons of a load, by what an error may know of them.
struct Places<'p> {
    by_offset: HashMap<(&'p str, u64), usize>,
    by_key: HashMap<(Option<&'p str>, &'p str), usize>,
    holons: Vec<Place<'p>>,
}

struct Place<'p> {
    source: &'p SourceText<'p>,
    holon: &'p ParsedHolon,
    /// Where it writes each unresolved key, last first.
    unresolved: HashMap<&'p str, Vec<&'p Span>>,
}

impl<'p> Places<'p> {
    fn new(files: &'p [ParsedFile<'p>], unresolved_keys: &HashSet<&str>) -> Self {
        let (mut by_offset, mut by_key, mut holons) = (HashMap::new(), HashMap::new(), Vec::new());
        for ParsedFile {
            source,
            holons: parsed,
            ..
        } in files
        {
            for holon in parsed {
                let (index, key) = (holons.len(), holon.record.key.as_str());
                by_offset.extend(holon.record.offset.map(|at| ((source.name(), at), index)));
                by_key.entry((Some(source.name()), key)).or_insert(index);
                by_key.entry((None, key)).or_insert(index);
                let mut unresolved: HashMap<_, Vec<_>> = HashMap::new();
                for (key, span) in holon
                    .references()
                    .filter(|it| unresolved_keys.contains(it.0))
                {
                    unresolved.entry(key).or_default().push(span);
                }
                unresolved.values_mut().for_each(|spans| spans.reverse());
                holons.push(Place {
                    source,
                    holon,
                    unresolved,
                });
            }
        }
        Self {
            by_offset,
            by_key,
            holons,
        }
    }

    /// Errors about one key in one holon take its mentions in turn.
    fn find(&mut self, error: &LoadError) -> Option<(&'p SourceText<'p>, &'p ParsedHolon, Span)> {
        let file = error.filename.as_deref();
        let at_offset = file
            .zip(error.offset)
            .and_then(|it| self.by_offset.get(&it).copied());
        let index =
            at_offset.or_else(|| self.by_key.get(&(file, error.key.as_deref()?)).copied())?;
        let place = &mut self.holons[index];
        let mention = error.unresolved_key.as_deref().and_then(|key| {
            let spans = place.unresolved.get_mut(key)?;
            if spans.len() > 1 {
                spans.pop()
            } else {
                spans.first().copied()
            }
        });
        Some((
            place.source,
            place.holon,
            mention.unwrap_or(&place.holon.key_span).clone(),
        ))
    }
}
