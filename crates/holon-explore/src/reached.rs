//! How often each step, outcome, error and rule came up.

use std::collections::BTreeMap;
use std::fmt;

use holon_cases::script::{Action, Statement, any_action};
use holons_model::{HolonErrorKind, Rule};

/// Every verb that the generator has.
const VERBS: [&str; 21] = [
    "abandon",
    "begin",
    "clone_as",
    "commit",
    "delete",
    "described_by",
    "expect",
    "expect_count",
    "expect_saved",
    "expect_type",
    "load",
    "lookup",
    "query",
    "relate",
    "stage",
    "stage_from",
    "transient",
    "unrelate",
    "update",
    "with",
    "without",
];

/// The verbs that need several agents.
const NETWORK_VERBS: [&str; 6] = [
    "act_as",
    "await_agreement",
    "expect_refusals",
    "go_offline",
    "go_online",
    "restart",
];

/// What the cases that passed went through.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reached {
    /// Statements, by their verb in the concise form.
    pub steps: BTreeMap<&'static str, u64>,
    /// How commits and loads ended, and what commits did with each holon.
    pub outcomes: BTreeMap<String, u64>,
    /// Refusals, and the errors of commits and loads.
    pub errors: BTreeMap<HolonErrorKind, u64>,
    /// The findings of rejected commits.
    pub rules: BTreeMap<Rule, u64>,
}

impl Reached {
    pub(super) fn note_statement(&mut self, statement: &Statement) {
        *self.steps.entry(verb(&statement.action)).or_default() += 1;
        let mut errors = Vec::from_iter(statement.fails_with);
        match &statement.action {
            Action::Commit(plan) => {
                errors.extend(
                    plan.cannot_save
                        .iter()
                        .chain(&plan.cannot_link)
                        .map(|it| it.1),
                );
                let rules = plan.rejects.iter().filter_map(|(_, finding)| finding.rule);
                add(&mut self.rules, rules.map(|rule| (rule, 1)));
            }
            Action::Load(_, expected) => errors.extend(expected.errors.iter().map(|it| it.kind)),
            any_action!(
                making
                    | editing
                    | checking
                    | calling
                    | networking
                    | Begin
                    | Delete
                    | LoadSet
                    | LoadCore
            ) => {}
        }
        add(&mut self.errors, errors.into_iter().map(|kind| (kind, 1)));
    }

    pub(super) fn note_outcome(&mut self, outcome: String) {
        *self.outcomes.entry(outcome).or_default() += 1;
    }

    pub(super) fn absorb(&mut self, other: Self) {
        add(&mut self.steps, other.steps);
        add(&mut self.outcomes, other.outcomes);
        add(&mut self.errors, other.errors);
        add(&mut self.rules, other.rules);
    }
}

fn add<K: Ord>(counts: &mut BTreeMap<K, u64>, more: impl IntoIterator<Item = (K, u64)>) {
    for (key, count) in more {
        *counts.entry(key).or_default() += count;
    }
}

/// What the concise form calls the action.
pub(super) fn verb(action: &Action) -> &'static str {
    match action {
        Action::Transient(_) => "transient",
        Action::Stage(_) => "stage",
        Action::StageFrom(_) => "stage_from",
        Action::CloneAs(..) => "clone_as",
        Action::Update(_) => "update",
        Action::Lookup(_) => "lookup",
        Action::With(..) => "with",
        Action::Without(..) => "without",
        Action::Relate(..) => "relate",
        Action::Unrelate(..) => "unrelate",
        Action::DescribedBy(..) => "described_by",
        Action::Abandon(_) => "abandon",
        Action::Delete(_) => "delete",
        Action::Begin => "begin",
        Action::Commit(_) => "commit",
        Action::Load(..) => "load",
        Action::ExpectCount(_) => "expect_count",
        Action::ExpectSaved => "expect_saved",
        Action::Expect(..) => "expect",
        Action::ExpectType(..) => "expect_type",
        Action::Query(..) => "query",
        Action::Agent(step) => step.verb.word(),
        Action::AwaitAgreement => "await_agreement",
        Action::ExpectRefusals(_) => "expect_refusals",
        any_action!(calling | LoadSet | LoadCore | Print) => "custom",
    }
}

impl fmt::Display for Reached {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut steps = self.steps.clone();
        add(&mut steps, VERBS.map(|verb| (verb, 0)));
        if NETWORK_VERBS.iter().any(|verb| steps.contains_key(verb)) {
            add(&mut steps, NETWORK_VERBS.map(|verb| (verb, 0)));
        }
        table(f, "steps", &steps)?;
        table(f, "outcomes", &self.outcomes)?;
        table(f, "errors", &self.errors)?;
        table(f, "findings", &self.rules)
    }
}

fn table<K: ToString>(
    f: &mut fmt::Formatter<'_>,
    title: &str,
    counts: &BTreeMap<K, u64>,
) -> fmt::Result {
    if counts.is_empty() {
        return writeln!(f, "{title}: none");
    }
    writeln!(f, "{title}:")?;
    let cells: Vec<String> = counts
        .iter()
        .map(|(name, count)| format!("{count:>9} {:<34}", name.to_string()))
        .collect();
    cells
        .chunks(2)
        .try_for_each(|row| writeln!(f, "{}", row.concat().trim_end()))
}
