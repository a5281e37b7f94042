//! What a statement that only reads must see.

use holon_cases::model::{NameKind, Node};
use holon_cases::script::{Action, Ref, any_action};
use holon_cases::steps::{Claim, ExpectedDescriptor};

use super::Planner;

impl Planner<'_> {
    /// Fills in what `action` expects, if it is a read. `None` if that cannot be stated.
    pub(super) fn complete_read(&self, action: &mut Action) -> Option<()> {
        match action {
            Action::ExpectCount(count) => {
                *count = 1 + self.model.lineages_saved_by_case().count() as i64;
            }
            Action::Query(source, name, _) => {
                self.node(source)?;
                self.is_known(NameKind::Relationship, name.as_str())
                    .then_some(())?;
            }
            Action::Expect(holon, claim) => *claim = self.claim(self.node(holon)?, claim)?,
            Action::ExpectType(descriptor, expected) => {
                let shape = self.catalog.shape(self.node(descriptor)?)?;
                *expected = ExpectedDescriptor::default()
                    .properties(shape.properties.iter().map(|it| it.name.clone()))
                    .relationships(shape.relationships.iter().map(|it| it.name.clone()));
            }
            any_action!(
                making
                    | editing
                    | loading
                    | calling
                    | networking
                    | Begin
                    | Commit
                    | Delete
                    | ExpectSaved
                    | Print
            ) => {}
        }
        Some(())
    }

    fn claim(&self, holon: Node, about: &Claim<Ref>) -> Option<Claim<Ref>> {
        if self.is_deleted(holon) {
            return Some(Claim::Absent);
        }
        match about {
            Claim::Property(name, _) if self.is_known(NameKind::Property, name.as_str()) => {
                let value = self.model.properties(holon).get(name);
                Some(Claim::Property(name.clone(), value.cloned()))
            }
            Claim::Related(name, _) if self.is_known(NameKind::Relationship, name.as_str()) => {
                let members = self.model.members(holon, name.as_str()).into_iter();
                let members = members.map(|it| self.name(it)).collect::<Option<_>>()?;
                Some(Claim::Related(name.clone(), members))
            }
            _ => None,
        }
    }

    /// The runner refuses a check of a name that nothing declares or uses.
    fn is_known(&self, kind: NameKind, name: &str) -> bool {
        self.model.names(kind).any(|known| known == name)
    }
}
