//! What tells one failure from another.
//!
//! One fault shows in many cases, on other holons and with other values. A symptom is what is left
//! of a difference without those.

use dance_report::{CaseReport, Difference, Failure, Lane, Verdict};
use holon_cases::steps::{DanceTestStep, any_step};

/// Members that the guest itself writes. It saves those of a schema all alike.
const OWN_MEMBERS: [&str; 5] = [
    "DescribedBy",
    "Instances",
    "Key",
    "Predecessor",
    "Successor",
];
/// A longer word is a key or a value.
const LONGEST_WORD: usize = 40;

/// One way in which a case fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Symptom {
    lane: Option<Lane>,
    /// The kind of step, or what it compares.
    place: String,
    what: String,
}

/// The symptoms of a case that did not pass, each once. There is at least one.
pub(super) fn symptoms(report: &CaseReport, steps: &[DanceTestStep]) -> Vec<Symptom> {
    let unsaid = Failure::default();
    let failure = report.failure().unwrap_or(&unsaid);
    let step = failure.step.and_then(|it| steps.get(it.checked_sub(1)?));
    let symptom = |place: &str, what: String| Symptom {
        lane: report.lane(),
        place: place.to_owned(),
        what,
    };
    let kind = match step {
        Some(DanceTestStep::Custom { name, .. }) => name,
        other => other.map_or("", DanceTestStep::kind),
    };
    if report.verdict() != Verdict::Failed {
        return vec![symptom(kind, format!("{:?}", report.verdict()))];
    }
    let Some(step) = step.filter(|_| !failure.differences.is_empty()) else {
        let message = failure.message.as_deref().unwrap_or_default();
        return vec![symptom(kind, gist(message))];
    };
    let (mut symptoms, compared) = (Vec::new(), compared(step));
    for difference in &failure.differences {
        let place = match compared.filter(|_| difference.member != "outcome") {
            Some(compared) => format!("{compared:?}"),
            None => kind.to_owned(),
        };
        for way in ways(difference) {
            let symptom = symptom(&place, format!("{} {way}", subject(difference, compared)));
            if !symptoms.contains(&symptom) {
                symptoms.push(symptom);
            }
        }
    }
    symptoms
}

/// What several kinds of step compare. Which of them notices a difference first is chance.
#[derive(Clone, Copy, Debug)]
enum Compared {
    Space,
    Transaction,
    /// One member, as a client reads it.
    Read,
}

fn compared(step: &DanceTestStep) -> Option<Compared> {
    match step {
        any_step!(loading | Commit | DeleteHolon | MatchSavedContent | VerifyCommitRejection) => {
            Some(Compared::Space)
        }
        any_step!(making | editing) => Some(Compared::Transaction),
        any_step!(QueryRelationships | VerifyPersistedGraph) => Some(Compared::Read),
        any_step!(
            calling
                | networking
                | BeginTransaction
                | EnsureDatabaseCount
                | EnsureRefusalCount
                | PrintDatabase
                | VerifyDescriptor
        ) => None,
    }
}

/// What differs, by name only where the runtime may treat it in a way of its own.
fn subject(difference: &Difference, compared: Option<Compared>) -> &str {
    let name = difference.member.as_str();
    let is_one_of_many = match compared {
        Some(Compared::Space) => difference.holon.is_some() && !OWN_MEMBERS.contains(&name),
        Some(Compared::Transaction | Compared::Read) => true,
        None => false,
    };
    // Figures, such as a holon's state, are in lower case.
    match is_one_of_many && name.starts_with(char::is_uppercase) {
        true => "a member",
        false => name,
    }
}

/// How it differs.
fn ways(difference: &Difference) -> Vec<String> {
    let Difference {
        member,
        expected,
        found,
        ..
    } = difference;
    let sides = [
        (&difference.missing, "lacks a holon"),
        (&difference.unexpected, "has a holon too many"),
    ];
    let sides = sides.into_iter().filter(|(holons, _)| !holons.is_empty());
    let mut ways: Vec<String> = sides.map(|(_, way)| way.to_owned()).collect();
    if ways.is_empty() {
        ways.push(match (member.as_str(), &**expected, &**found) {
            ("outcome", missed, "success") => format!("is not {missed}"),
            ("outcome" | "status" | "state", _, found) => format!("is {}", gist(found)),
            (_, _, "not set") => "is lost".to_owned(),
            (_, "not set", _) => "is set".to_owned(),
            (_, _, list) if list.starts_with('[') => "is another list".to_owned(),
            _ => "differs".to_owned(),
        });
    }
    ways
}

/// The words of a message's first line, without quotations, asides, numbers and generated keys.
fn gist(message: &str) -> String {
    let line = message.lines().next().unwrap_or_default();
    let line = line.replace("\\\\", "").replace("\\\"", "");
    let unquoted = line.split('"').step_by(2);
    let said = unquoted.flat_map(|it| it.split(['(', ')']).step_by(2));
    let is_a_word = |word: &&str| {
        (3..=LONGEST_WORD).contains(&word.len())
            && word.chars().all(|it| it.is_ascii_alphabetic())
            && word.contains(char::is_lowercase)
    };
    let words = said.flat_map(|it| it.split(|it: char| !it.is_alphanumeric()));
    Vec::from_iter(words.filter(is_a_word)).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_loses_what_differs_from_case_to_case() {
        let messages = [
            "B was saved",
            "AA1 (version 2) was saved",
            "\"two \\\"words\\\"\" was saved\nin step 3",
        ];
        assert_eq!(messages.map(gist), ["was saved"; 3]);
        assert_eq!(gist("B was lost"), "was lost");
    }

    #[test]
    fn only_the_guests_own_members_keep_their_names() {
        let lost = |name| Difference::new(name, "1", "not set").of("A");
        let name = |name| subject(&lost(name), Some(Compared::Space)).to_owned();
        assert_eq!(name("Height"), name("Tag"));
        assert_ne!(name("Height"), name("Key"));
        assert_ne!(name("Height"), name("state"));
    }

    #[test]
    fn an_outcome_goes_by_the_error_that_came_or_else_the_one_that_did_not() {
        let outcome = |expected, found| ways(&Difference::new("outcome", expected, found));
        assert_eq!(outcome("success", "Misc"), outcome("HolonNotFound", "Misc"));
        assert_ne!(outcome("success", "Misc"), outcome("success", "Other"));
        assert_ne!(outcome("Misc", "success"), outcome("Other", "success"));
    }
}
