//! The step that checks what a type declares and inherits.

use dance_report::{Difference, Failure};
use dance_source::suggest;
use holons_model::{BaseValue, EffectiveDescriptor, ValueKind};

use crate::model::{Model, Node};
use crate::play::Checked;
use crate::play::allowed_members::{inverse_of_type, is_one_variant};
use crate::play::compare::figure;
use crate::play::player::Player;
use crate::play::values::show_value;
use crate::steps::{Bounds, DescriptorClaim, ExpectedDescriptor, PersistedSubject};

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
            .filter_map(|it| difference(it, &effective, model, node))
            .collect();
        if differences.is_empty() {
            self.warn(self.doubtful_type(node, expected));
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
        Err(Failure::differing(differences).suggesting(nearest).into())
    }
}

fn difference(
    claim: &DescriptorClaim,
    found: &EffectiveDescriptor,
    model: &Model,
    descriptor: Node,
) -> Option<Difference> {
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
                .map(|it| match it.value_kind {
                    ValueKind::Enum => sorted(&it.variants),
                    kind => format!("a property of the kind {kind}, which has no variants"),
                }),
        ),
        DescriptorClaim::Required(name, expected) => {
            let say = |is_required| if is_required { "required" } else { "optional" }.to_owned();
            let found = found.property(name.as_str()).map(|it| say(it.is_required));
            member(name.as_str(), say(*expected), found)
        }
        DescriptorClaim::Default(name, expected) => {
            let say = |value: &Option<BaseValue>| match value {
                Some(value) => format!("the default {}", show_value(Some(value))),
                None => "no default".to_owned(),
            };
            let found = found.property(name.as_str()).map(|it| {
                let both = it.default.as_ref().zip(expected.as_ref());
                let is_respelt = it.value_kind == ValueKind::Enum
                    && both.is_some_and(|both| is_one_variant(both.into()));
                say(if is_respelt { expected } else { &it.default })
            });
            member(name.as_str(), say(expected), found)
        }
        DescriptorClaim::Range(name, expected) => {
            let Some(it) = found.property(name.as_str()) else {
                return member(name.as_str(), span(*expected), None);
            };
            let (min, max) = (it.min, it.max);
            let (expected, found) = match it.value_kind {
                ValueKind::Integer => (span(*expected), span(Bounds { min, max })),
                ValueKind::String | ValueKind::Bytes => {
                    (count(*expected), count(Bounds { min, max }))
                }
                kind => (
                    span(*expected),
                    format!("a property of the kind {kind}, which has no range"),
                ),
            };
            figure(name.as_str(), expected, found)
        }
        DescriptorClaim::Cardinality(name, expected) => {
            let declared = found
                .relationship(name.as_str())
                .map(|it| (Some(it.min), it.max));
            let found = declared.or_else(|| {
                let (min, max) =
                    model.cardinality(inverse_of_type(model, descriptor, name.as_str())?)?;
                Some((Some(min), max))
            });
            let found = found.map(|(min, max)| count(Bounds { min, max }));
            member(name.as_str(), count(*expected), found)
        }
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

fn span(bounds: Bounds) -> String {
    match (bounds.min, bounds.max) {
        (Some(min), Some(max)) => format!("from {min} to {max}"),
        (Some(min), None) => format!("{min} or more"),
        (None, Some(max)) => format!("{max} or less"),
        (None, None) => "no bounds".to_owned(),
    }
}

/// The bounds of what is never less than 0.
fn count(bounds: Bounds) -> String {
    let min = bounds.min.or(Some(0));
    span(Bounds { min, ..bounds })
}

fn sorted(names: impl IntoIterator<Item = impl ToString>) -> String {
    let mut names: Vec<String> = names.into_iter().map(|name| name.to_string()).collect();
    names.sort();
    format!("{names:?}")
}
