//! The rules about properties and their values.

use holons_model::{
    BaseValue, BrokenBound, FindingSubject, HolonError, PropertyName, Rule, ValueKind,
};

use super::{Assessment, SpaceGraph, Validator};
use crate::descriptors::{TypeShape, ValueRule};

/// How many variants of an enum a message lists.
const VARIANTS_SHOWN: usize = 12;

/// The rule that a value breaks, how it does so in words, and the bound if it breaks one.
type ValueFault = (Rule, String, Option<BrokenBound>);

impl<G: SpaceGraph> Validator<'_, G> {
    pub(super) fn check_properties(
        &self,
        it: &mut Assessment<G::Holon>,
        descriptor: G::Holon,
        shape: &TypeShape<G::Holon>,
    ) -> Result<(), HolonError> {
        let values = &it.staged.property_map;
        for property in &shape.properties.in_order {
            if property.is_required && !values.contains_key(property.name.as_str()) {
                let subject = FindingSubject::Property {
                    holon_identity: it.identity.clone(),
                    name: property.name.to_string(),
                };
                let text = format!("lacks the required property {}", property.name);
                it.report(Rule::RequiredPropertyPresence, subject, &text);
            }
        }
        for (name, value) in values {
            let Some(property) = shape.properties.named(name.as_str()) else {
                if shape.refuses_property(name.as_str()) {
                    self.report_undeclared(it, descriptor, name);
                }
                continue;
            };
            let rule = self.descriptors.value_rule(property.descriptor)?;
            let subject = |it: &Assessment<G::Holon>| FindingSubject::Value {
                holon_identity: it.identity.clone(),
                property: name.to_string(),
            };
            if let Some((broken, text, bound)) = check_value(value, &rule) {
                let text = format!("has a {name} that {text}");
                it.report(broken, subject(it), &text).bound = bound;
            } else if let Some(fault) = &rule.unusable_constraint {
                it.unresolved(subject(it), fault);
            }
        }
        Ok(())
    }

    /// For schema content, on a Core that asks this of it. So a member of MAP's older format, which
    /// would open a type or bound a relationship here and not in MAP, stops the load.
    pub(super) fn check_property_names(
        &self,
        it: &mut Assessment<G::Holon>,
        descriptor: G::Holon,
        shape: &TypeShape<G::Holon>,
    ) -> Result<(), HolonError> {
        let rule = Rule::NoUndescribedProperties;
        for name in it.staged.property_map.keys() {
            if shape.refuses_property(name.as_str())
                && (self.descriptors).lists(descriptor, "ValidationBindings", &rule.key())?
            {
                self.report_undeclared(it, descriptor, name);
            }
        }
        Ok(())
    }

    fn report_undeclared(
        &self,
        it: &mut Assessment<G::Holon>,
        descriptor: G::Holon,
        name: &PropertyName,
    ) {
        let descriptor = self.graph.identity(descriptor);
        let text = format!("has the property {name}, which {descriptor} does not declare");
        let finding = it.report(Rule::NoUndescribedProperties, it.whole(), &text);
        finding.undeclared_property = Some(name.to_string());
    }
}

fn check_value(value: &BaseValue, rule: &ValueRule) -> Option<ValueFault> {
    let (broken, expected) = match (rule.kind, value) {
        (ValueKind::String, BaseValue::StringValue(_)) => {
            return check_size(value, rule, Rule::StringLength, " characters long");
        }
        (ValueKind::Bytes, BaseValue::BytesValue(_)) => {
            return check_size(value, rule, Rule::BytesLength, " bytes long");
        }
        (ValueKind::Integer, BaseValue::IntegerValue(_)) => {
            return check_size(value, rule, Rule::IntegerRange, "");
        }
        (ValueKind::Enum, BaseValue::StringValue(token)) => return check_token(&token.0, rule),
        (ValueKind::Enum, BaseValue::EnumValue(token)) => return check_token(&token.0.0, rule),
        (ValueKind::Boolean, BaseValue::BooleanValue(_)) => return None,
        (ValueKind::String, _) => (Rule::BaseValueKindMatchesString, "a string"),
        (ValueKind::Integer, _) => (Rule::BaseValueKindMatchesInteger, "an integer"),
        (ValueKind::Boolean, _) => (Rule::BaseValueKindMatchesBoolean, "a boolean"),
        (ValueKind::Bytes, _) => (Rule::BaseValueKindMatchesBytes, "bytes"),
        (ValueKind::Enum, _) => (Rule::BaseValueKindMatchesEnum, "an enum value"),
        (ValueKind::Array, _) => (Rule::BaseValueKindMatchesArray, "an array"),
        _ => return None,
    };
    let found = match value {
        BaseValue::StringValue(_) => "a string",
        BaseValue::BooleanValue(_) => "a boolean",
        BaseValue::IntegerValue(_) => "an integer",
        BaseValue::EnumValue(_) => "an enum value",
        BaseValue::BytesValue(_) => "bytes",
    };
    Some((broken, format!("is {found}, and must be {expected}"), None))
}

fn check_size(value: &BaseValue, rule: &ValueRule, broken: Rule, unit: &str) -> Option<ValueFault> {
    let size = rule.measure?.of(value)?;
    let bound = BrokenBound::of(size, rule.min, rule.max)?;
    Some((broken, format!("is {size}{unit}; {bound}"), Some(bound)))
}

fn check_token(token: &str, rule: &ValueRule) -> Option<ValueFault> {
    if rule.has_variant(token) {
        return None;
    }
    let shown = rule
        .variants
        .get(..VARIANTS_SHOWN)
        .unwrap_or(&rule.variants);
    let more = if shown.len() < rule.variants.len() {
        ", ..."
    } else {
        ""
    };
    let text = format!(
        "is {token:?}, and must be one of [{}{more}]",
        shown.join(", ")
    );
    Some((Rule::EnumTokenMembership, text, None))
}
