//! The `commit` step.

use dance_source::yaml::{Kind, Node};
use holons_model::CommitStatus;

use super::{Planner, Step};
use crate::case_file::values::ReadHolons;
use crate::case_file::vocabulary::{DISPOSITIONS, rules};
use crate::script::{Action, CommitPlan, Var};
use crate::steps::{ExpectedFinding, ExpectedFindingSubject as Subject};

const FINDING_FIELDS: [&str; 6] = ["rule", "at", "property", "value", "relationship", "holon"];

impl Planner<'_> {
    pub(super) fn commit(&self, step: &Step<'_>) -> Option<Action> {
        let (reader, subject, faults) = (self.reader, &step.subject, self.reader.faults());
        let statuses = CommitStatus::ALL.iter().map(|it| (it.as_str(), *it));
        let stated = (!subject.is_blank() && !subject.is_null())
            .then(|| reader.choice(subject, "status", statuses))
            .flatten();
        let plan = CommitPlan {
            is_incomplete: stated == Some(CommitStatus::Incomplete),
            saves: self.by_holon(step, "saves", |it| {
                reader.choice(it, "disposition", DISPOSITIONS)
            }),
            cannot_save: self.by_holon(step, "cannot_save", |it| reader.error_kind(it)),
            cannot_link: self.by_holon(step, "cannot_link", |it| reader.error_kind(it)),
            rejects: self.by_holon(step, "rejects", |it| self.finding(it)),
        };
        let mut named = step.fields.pairs("rejects").iter();
        let blameless = named.find(|(name, findings)| findings.is_written_at(name));
        if let Some((name, _)) =
            blameless.filter(|_| plan.rejects.is_empty() && faults == reader.faults())
        {
            let help = "name the rule that it breaks, or leave `rejects` out";
            return reader.advise(
                name,
                "`rejects` lists no finding, so it states nothing",
                help,
            );
        }
        match stated {
            _ if faults != reader.faults() => None,
            Some(CommitStatus::Rejected) if plan.rejects.is_empty() => reader.advise(
                subject,
                "a rejected commit must state its findings",
                "add them, as in `rejects: {Emma: RequiredPropertyPresence}`",
            ),
            Some(status) if plan.status() != Some(status) => {
                let message = format!("the commit's fields say that it is not {status}");
                reader.refuse(subject, message)
            }
            _ => Some(Action::Commit(plan)),
        }
    }

    /// A field that gives holons one statement each, or a list of them.
    fn by_holon<T>(
        &self,
        step: &Step<'_>,
        field: &str,
        read: impl Fn(&Node) -> Option<T>,
    ) -> Vec<(Var, T)> {
        let mut stated = Vec::new();
        for (name, value) in step.fields.pairs(field) {
            let holon = self.own_holon(name);
            let items = value.items().iter().filter_map(&read);
            stated.extend(items.filter_map(|item| Some((holon?, item))));
        }
        stated
    }

    fn finding(&self, node: &Node) -> Option<ExpectedFinding> {
        let reader = self.reader;
        let (rule, subject) = match node.kind {
            Kind::Map(_) => {
                let fields = reader.fields(node, &FINDING_FIELDS)?;
                let member = |name| Some(reader.property(fields.get(name)?)?.as_str().to_owned());
                let is_whole = fields.get("holon").and_then(|it| reader.boolean(it));
                let subjects = [
                    member("at").map(Subject::Member),
                    member("property").map(Subject::Property),
                    member("value").map(Subject::Value),
                    member("relationship").map(Subject::Relationship),
                    (is_whole == Some(true)).then_some(Subject::Holon),
                ];
                let mut subjects = subjects.into_iter().flatten();
                let subject = subjects.next();
                if subjects.next().is_some() {
                    reader.error(
                        node,
                        "a finding is about one thing; list each finding apart",
                    );
                }
                (fields.need("rule")?, subject)
            }
            _ => (node, None),
        };
        let rule = reader.choice(rule, "rule", rules())?;
        Some(ExpectedFinding { rule, subject })
    }
}
