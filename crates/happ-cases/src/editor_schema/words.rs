//! What an editor says of each word of a case file, and what it lets follow the word.

use serde_json::{Value, json};

use super::parts::{one_or_many, or_stand_in, reference};
use crate::call::MEASURES;

/// What follows a word.
#[derive(Clone, Copy)]
enum Takes {
    Anything,
    Text,
    Texts,
    Count,
    Truth,
    Mapping,
    Steps,
    Cases,
    Costs,
    Version,
    OneOf(&'static [&'static str]),
}

#[rustfmt::skip]
const MEANINGS: &[(&str, Takes, &str)] = &[
    ("version", Takes::Version, "The format of this file."),
    ("setup_from", Takes::Texts, "Files whose set-up is played before this file's own."),
    ("setup", Takes::Steps, "Steps that begin every case of this file."),
    ("cases", Takes::Cases, "Each is played on a network of its own."),
    ("name", Takes::Text, "What reports call the case."),
    ("description", Takes::Text, "What the case shows."),
    ("check", Takes::Text, "The check that an exploration saw this case fail."),
    ("happ", Takes::Text, "The path of an older build, on which the case starts."),
    ("agents", Takes::Texts, "The names of the agents. The first acts unless a step names another."),
    ("without_self_validation", Takes::Texts, "Agents whose conductors let them write what is invalid."),
    ("joins_late", Takes::Texts, "Agents that have no hApp until a `join` step."),
    ("properties", Takes::Anything, "DNA properties, under each role's name unless they are a clone's."),
    ("skip", Takes::Text, "Why the case is not played."),
    ("deadline", Takes::Text, "How long the case may take, such as 30s."),
    ("allow", Takes::Texts, "The faults and warnings that the case causes on purpose."),
    ("starts_at", Takes::Text, "Where the clock starts, such as 2030-01-01."),
    ("seed", Takes::Text, "What random bytes are drawn from, or a clone's network seed."),
    ("rows", Takes::Mapping, "Named rows of values. The case is played once for each."),
    ("steps", Takes::Steps, "What happens, in order."),
    ("call", Takes::Anything, "Calls a zome function."),
    ("run_scheduled", Takes::Anything, "Runs a scheduled function now."),
    ("by", Takes::Texts, "The agent that acts, or those that upgrade."),
    ("zome", Takes::Text, "The zome, if several could be meant."),
    ("role", Takes::Text, "The role or the clone, if several could be meant."),
    ("input", Takes::Anything, "The function's argument."),
    ("as", Takes::Text, "A name for the result. Later steps write it with a $."),
    ("writes_as", Takes::Text, "A name for the list of actions that the call wrote."),
    ("on", Takes::Text, "The agent whose cell is called, if it is not the caller's."),
    ("secret", Takes::Anything, "The capability secret to present."),
    ("returns", Takes::Anything, "A pattern that the result must match."),
    ("writes", Takes::Anything, "The kind of each action that the call must write, such as `create Post`."),
    ("signals", Takes::Anything, "Every signal that the call must send to its own agent."),
    ("costs", Takes::Costs, "A pattern over what the call may use."),
    ("rejected", Takes::Text, "Validation must refuse it: true, or a part of the reason."),
    ("fails", Takes::Truth, "The call must return an error, or be refused."),
    ("fails_saying", Takes::Text, "The call must fail, with this text in its message."),
    ("unauthorized", Takes::Truth, "No grant may let this caller make the call."),
    ("succeeds", Takes::Truth, "The call must succeed, even in a case with `check`."),
    ("same_for_all", Takes::Truth, "Every other agent must get the same result."),
    ("expect_signals", Takes::Text, "Checks the signals that this agent has had since they were last checked."),
    ("received", Takes::Anything, "A pattern for the list of signals."),
    ("expect_refusals", Takes::Count, "How many actions of others the agent must have refused."),
    ("reason", Takes::Text, "Only refusals with this text in their reason count."),
    ("advance_time", Takes::Text, "Moves the clock, as by 2d, and runs what falls due."),
    ("await_agreement", Takes::Anything, "Delivers all writes among the agents that reach each other."),
    ("deliver", Takes::Text, "Delivers this agent's writes to one other."),
    ("to", Takes::Text, "The agent that receives the writes."),
    ("only", Takes::Texts, "The names of the calls whose writes are delivered."),
    ("partition", Takes::Anything, "Splits the agents into groups that do not reach each other."),
    ("heal", Takes::Anything, "Lets all agents reach each other again."),
    ("act_as", Takes::Text, "This agent acts in the steps that follow."),
    ("go_offline", Takes::Text, "Cuts this agent off."),
    ("go_online", Takes::Text, "Connects this agent again."),
    ("restart", Takes::Text, "Restarts this agent's conductor."),
    ("create_clone", Takes::Text, "Makes a clone cell of this role."),
    ("disable_clone", Takes::Text, "Stops a clone cell."),
    ("enable_clone", Takes::Text, "Starts a clone cell again."),
    ("membrane_proof", Takes::Anything, "What the new cell's genesis is given."),
    ("at_once", Takes::Steps, "Calls that all begin before any commits."),
    ("join", Takes::Text, "This agent installs the hApp now."),
    ("forge", Takes::OneOf(&["create", "update", "delete", "create_link", "delete_link"]), "The agent signs this action with no coordinator, and its peers judge it."),
    ("type", Takes::Text, "The entry type or the link type."),
    ("entry", Takes::Anything, "The entry, which is sent as it is written."),
    ("of", Takes::Anything, "The hash of the action that is updated or deleted."),
    ("base", Takes::Anything, "Where the link starts: a hash, an agent or a path."),
    ("target", Takes::Anything, "Where the link leads: a hash, an agent or a path."),
    ("tag", Takes::Anything, "The link's tag, as a text or bytes."),
    ("upgrade", Takes::Text, "Swaps in the coordinators of the build at this path, or else of the one under test."),
    ("repeat", Takes::Count, "Plays the steps so many times. $i counts from 0."),
];

/// The schema of what follows a word, with the word's meaning.
pub(super) fn field(word: &str) -> Value {
    let Some((_, takes, meaning)) = MEANINGS.iter().find(|it| it.0 == word) else {
        return json!({});
    };
    let text = json!({ "type": ["string", "number", "boolean", "null"] });
    let mut schema = match takes {
        Takes::Anything => json!({}),
        Takes::Text => or_stand_in(text),
        Takes::Texts => one_or_many(text),
        Takes::Count => or_stand_in(json!({ "type": "integer", "minimum": 0 })),
        Takes::Truth => or_stand_in(json!({ "const": true })),
        Takes::Mapping => json!({ "type": ["object", "null"] }),
        Takes::Steps => json!({ "allOf": [reference("steps")] }),
        Takes::Cases => one_or_many(reference("case")),
        Takes::Costs => {
            or_stand_in(json!({ "type": "object", "propertyNames": { "enum": MEASURES } }))
        }
        Takes::Version => json!({ "const": 1 }),
        Takes::OneOf(words) => or_stand_in(json!({ "enum": words })),
    };
    schema["description"] = json!(meaning);
    schema
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use dance_engine::case_file::{FILE_FIELDS, Vocabulary};

    use crate::script::Script;
    use crate::steps::WORDS;

    #[test]
    fn exactly_the_words_of_the_reader_have_a_meaning() {
        let of_steps = WORDS
            .iter()
            .flat_map(|(word, fields)| fields.iter().chain([word]));
        let known = of_steps.chain(FILE_FIELDS).chain(Script::CASE_FIELDS);
        let explained = super::MEANINGS.iter().map(|it| &it.0);
        assert_eq!(BTreeSet::from_iter(explained), BTreeSet::from_iter(known));
    }
}
