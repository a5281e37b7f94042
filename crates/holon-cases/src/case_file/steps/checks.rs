//! Steps that only read.

use dance_source::yaml::{Fields, Node};

use super::{Planner, Step};
use crate::case_file::values::ReadHolons;
use crate::case_file::vocabulary::EDGES;
use crate::script::{Action, Ref};
use crate::steps::Claim;

impl Planner<'_> {
    /// Each claim is a statement of its own, so that a failure names its line.
    pub(super) fn expect(&mut self, step: &Step<'_>) -> Option<()> {
        let holon = self.holon(&step.subject);
        let claims = self.claims(&step.fields);
        let holon = holon?;
        for (at, claim) in claims {
            self.push(at, Action::Expect(holon.clone(), claim));
        }
        Some(())
    }

    fn claims<'n>(&self, fields: &Fields<'n>) -> Vec<(&'n Node, Claim<Ref>)> {
        let reader = self.reader;
        let mut claims = Vec::new();
        for (name, key, value) in reader.by_property(fields.pairs("has")) {
            claims.extend(
                reader
                    .value(value)
                    .map(|it| (key, Claim::Property(name, it))),
            );
        }
        for node in fields.items("lacks") {
            let name = reader.property(node);
            claims.extend(name.map(|it| (node, Claim::Property(it, None))));
        }
        for (name, key, members) in reader.by_relationship(fields.pairs("related")) {
            claims.push((key, Claim::Related(name, self.all(members.items()))));
        }
        for (field, presence) in EDGES {
            for (name, key, members) in reader.by_relationship(fields.pairs(field)) {
                if members.items().is_empty() && (!members.is_null() || members.is_written_at(key))
                {
                    reader.error(
                        key,
                        format!("`{field}` lists no holon, so it states nothing"),
                    );
                }
                let members = self.all(members.items()).into_iter();
                claims.extend(members.map(|it| (key, Claim::Edge(name.clone(), it, presence))));
            }
        }
        for (field, is_same) in [("is", true), ("is_not", false)] {
            for node in fields.items(field) {
                let other = self.holon(node);
                claims.extend(other.map(|it| (node, Claim::SameVersion(it, is_same))));
            }
        }
        for (field, claim) in [("listed", Claim::Enumerated), ("gone", Claim::Absent)] {
            let Some(node) = fields.get(field) else {
                continue;
            };
            match reader.boolean(node) {
                Some(true) => claims.push((node, claim)),
                Some(false) => reader.error(node, format!("`{field}` can only be `true`")),
                None => {}
            }
        }
        claims
    }

    pub(super) fn query(&self, step: &Step<'_>) -> Option<Action> {
        let source = self.holon(&step.subject);
        let name = step.fields.need("follow");
        let name = name.and_then(|it| self.reader.relationship(it));
        let members = step.fields.get("returns").map(|it| self.all(it.items()));
        Some(Action::Query(source?, name?, members))
    }
}
