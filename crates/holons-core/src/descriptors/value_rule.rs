//! What a property's value type asks of a value.

use std::collections::BTreeSet;
use std::rc::Rc;

use holons_model::{HolonError, ValueKind};

use super::{Descriptors, HolonGraph, Measure, is_schema_fault};

pub(crate) struct ValueRule {
    pub kind: ValueKind,
    pub value_type: Option<String>,
    pub variants: Vec<String>,
    variant_set: BTreeSet<String>,
    /// What its bounds count, if it has any.
    pub measure: Option<Measure>,
    pub min: Option<i64>,
    pub max: Option<i64>,
    /// Why a constraint cannot be applied. No value passes then, but the property can stay unset.
    pub unusable_constraint: Option<HolonError>,
}

impl ValueRule {
    pub fn has_variant(&self, token: &str) -> bool {
        self.variant_set.contains(token)
    }
}

fn kind_named(type_name: &str) -> Option<ValueKind> {
    Some(match type_name {
        "StringValueType" => ValueKind::String,
        "IntegerValueType" => ValueKind::Integer,
        "BooleanValueType" => ValueKind::Boolean,
        "BytesValueType" => ValueKind::Bytes,
        "EnumValueType" => ValueKind::Enum,
        "ValueArrayValueType" => ValueKind::Array,
        _ => return None,
    })
}

impl<G: HolonGraph> Descriptors<'_, G> {
    pub(crate) fn value_rule(&self, property: G::Holon) -> Result<Rc<ValueRule>, HolonError> {
        self.value_rules.get_or(property, || {
            let mut rule = ValueRule {
                kind: ValueKind::Any,
                value_type: None,
                variants: Vec::new(),
                variant_set: BTreeSet::new(),
                measure: None,
                min: None,
                max: None,
                unusable_constraint: None,
            };
            if let Some(value_type) = self.nearest(property, |it| self.single(it, "ValueType"))? {
                self.read_value_type(value_type, &mut rule)?;
            }
            Ok(Rc::new(rule))
        })
    }

    fn read_value_type(
        &self,
        value_type: G::Holon,
        rule: &mut ValueRule,
    ) -> Result<(), HolonError> {
        let mut constraints = Vec::new();
        for &ancestor in self.chain(value_type)?.iter() {
            constraints.extend_from_slice(&self.graph.related(ancestor, "Constraints")?);
            if let Some(kind) = self.type_name(ancestor)?.as_deref().and_then(kind_named) {
                rule.kind = kind;
                break;
            }
        }
        rule.value_type = Some(self.graph.identity(value_type));
        for constraint in constraints {
            match self.apply_constraint(constraint, rule) {
                Err(fault) if is_schema_fault(&fault) => rule.unusable_constraint = Some(fault),
                other => other?,
            }
        }
        if rule.kind == ValueKind::Enum {
            let variants = self.nearest(value_type, |it| {
                Ok(Some(self.graph.related(it, "Variants")?).filter(|found| !found.is_empty()))
            })?;
            for &variant in variants.as_deref().unwrap_or_default() {
                rule.variants.push(self.member_name(variant)?);
            }
            rule.variant_set = rule.variants.iter().cloned().collect();
        }
        Ok(())
    }

    fn apply_constraint(&self, holon: G::Holon, rule: &mut ValueRule) -> Result<(), HolonError> {
        let fault = |cause: &str| self.unusable(holon, cause);
        let constraint = self.constraint(holon)?;
        let constraint = constraint.ok_or_else(|| fault("is of a kind that is not evaluated"))?;
        if constraint.measure.kind() != Some(rule.kind) {
            return Err(fault(&format!("does not apply to {} values", rule.kind)));
        }
        if *rule.measure.get_or_insert(constraint.measure) != constraint.measure {
            return Err(fault("counts characters in another way than the others"));
        }
        for bound in constraint.bounds.map_err(|it| fault(&it.cause))? {
            if !bound.narrow(&mut rule.min, &mut rule.max) {
                return Err(fault("admits no value"));
            }
        }
        Ok(())
    }
}
