//! The step that checks what a type declares and inherits.

use holons_client::suggest;
use holons_model::EffectiveDescriptor;

use crate::engine::report::{Difference, Failure};
use crate::holons::language::{DescriptorClaim, ExpectedDescriptor, PersistedSubject};
use crate::holons::play::Checked;
use crate::holons::play::compare::figure;
use crate::holons::play::player::Player;

const UNDECLARED: &str = "not declared";

impl Player<'_> {
    pub(super) fn verify_descriptor(
        &mut self,
        descriptor: &PersistedSubject,
        expected: &ExpectedDescriptor,
    ) -> Checked {
        let node = self.node_of(descriptor)?;
        let model = &self.holons.model;
        let is_instance = model
            .type_of(node)
            .is_some_and(|it| model.type_name(it).is_some())
            && model.type_name(node).is_none()
            && model.targets(node, "Extends").next().is_none();
        if is_instance {
            let why = format!("{:?} is no type, so it declares nothing", model.name(node));
            return Err(Failure::new(why).into());
        }
        let context = self.runtime.reader();
        let effective = context.effective_descriptor(&self.holons.reference(node, &context)?)?;
        let differences: Vec<Difference> = expected
            .claims
            .iter()
            .filter_map(|it| difference(it, &effective))
            .collect();
        if differences.is_empty() {
            return Ok(());
        }
        let names = || {
            let relationships = effective.relationships.iter().map(|it| it.name.as_str());
            effective
                .properties
                .iter()
                .map(|it| it.name.as_str())
                .chain(relationships)
        };
        let nearest = differences
            .iter()
            .filter(|it| it.found == UNDECLARED)
            .find_map(|it| suggest(&it.member, names()));
        Err(Failure::from(differences).suggesting(nearest).into())
    }
}

fn difference(claim: &DescriptorClaim, found: &EffectiveDescriptor) -> Option<Difference> {
    let member = |name: &str, expected: String, found: Option<String>| {
        figure(
            name,
            expected,
            found.unwrap_or_else(|| UNDECLARED.to_owned()),
        )
    };
    match claim {
        DescriptorClaim::Properties(names) => figure(
            "properties",
            sorted(names),
            sorted(found.properties.iter().map(|it| &it.name)),
        ),
        DescriptorClaim::Relationships(names) => figure(
            "relationships",
            sorted(names),
            sorted(found.relationships.iter().map(|it| &it.name)),
        ),
        DescriptorClaim::Property { name, value_type } => {
            let found = found
                .property(name.as_str())
                .map(|it| it.value_type.clone().unwrap_or_default());
            member(name.as_str(), value_type.clone(), found)
        }
        DescriptorClaim::Variants { property, variants } => member(
            property.as_str(),
            sorted(variants),
            found
                .property(property.as_str())
                .map(|it| sorted(&it.variants)),
        ),
        DescriptorClaim::Relationship {
            name,
            target_type,
            inverse,
        } => {
            let say =
                |target: &str, inverse: &str| format!("to {target}, with the inverse {inverse}");
            let found = found.relationship(name.as_str()).map(|it| {
                say(
                    it.target_type.as_deref().unwrap_or("anything"),
                    it.inverse_name
                        .as_ref()
                        .map_or("(none)", |name| name.as_str()),
                )
            });
            member(name.as_str(), say(target_type, inverse.as_str()), found)
        }
        DescriptorClaim::Definitional(name, expected) => {
            let say = |is_definitional: bool| format!("IsDefinitional {is_definitional}");
            member(
                name.as_str(),
                say(*expected),
                found
                    .relationship(name.as_str())
                    .map(|it| say(it.is_definitional)),
            )
        }
        DescriptorClaim::Abstract(expected) => {
            figure("IsAbstractType", *expected, found.is_abstract)
        }
        DescriptorClaim::AllowsAdditional {
            properties,
            relationships,
        } => {
            let say = |properties: bool, relationships: bool| {
                format!("properties {properties}, relationships {relationships}")
            };
            let found = say(
                found.allows_additional_properties,
                found.allows_additional_relationships,
            );
            figure("allows additional", say(*properties, *relationships), found)
        }
    }
}

fn sorted(names: impl IntoIterator<Item = impl ToString>) -> String {
    let mut names: Vec<String> = names.into_iter().map(|name| name.to_string()).collect();
    names.sort();
    format!("{names:?}")
}
