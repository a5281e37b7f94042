//! What a property's value type asks of a value.

use std::collections::BTreeSet;
use std::rc::Rc;

use holons_model::{HolonError, ValueKind};

use super::{Descriptors, HolonGraph, is_schema_fault};

pub(crate) struct ValueRule {
    pub kind: ValueKind,
    pub value_type: Option<String>,
    pub variants: Vec<String>,
    variant_set: BTreeSet<String>,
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

#[derive(Clone, Copy)]
enum Bound {
    Least,
    Greatest,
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

fn constraint_named(type_name: &str) -> Option<(ValueKind, Bound)> {
    Some(match type_name {
        "MinimumLength" => (ValueKind::String, Bound::Least),
        "MaximumLength" => (ValueKind::String, Bound::Greatest),
        "MinimumValue" => (ValueKind::Integer, Bound::Least),
        "MaximumValue" => (ValueKind::Integer, Bound::Greatest),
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

    /// A constraint either extends its kind or is an instance of it.
    fn classify(&self, constraint: G::Holon) -> Result<Option<(ValueKind, Bound)>, HolonError> {
        let by_name = |it| Ok(self.type_name(it)?.as_deref().and_then(constraint_named));
        if let Some(class) = self.nearest(constraint, by_name)? {
            return Ok(Some(class));
        }
        match self.described_by(constraint)? {
            Some(descriptor) => self.nearest(descriptor, by_name),
            None => Ok(None),
        }
    }

    fn apply_constraint(
        &self,
        constraint: G::Holon,
        rule: &mut ValueRule,
    ) -> Result<(), HolonError> {
        let fault = |cause: &str| {
            let constraint = self.graph.identity(constraint);
            HolonError::ValidationError(format!("the constraint {constraint} {cause}"))
        };
        let bound = match self.classify(constraint)? {
            Some((kind, bound)) if kind == rule.kind => bound,
            _ => return Err(fault(&format!("does not apply to {} values", rule.kind))),
        };
        let (parameter, is_inclusive) = match rule.kind {
            ValueKind::String => ("ConstraintLength", None),
            _ => (
                "ConstraintIntegerValue",
                self.nearest(constraint, |it| self.boolean(it, "ConstraintIsInclusive"))?,
            ),
        };
        let limit = self
            .nearest(constraint, |it| self.integer(it, parameter))?
            .ok_or_else(|| fault(&format!("has no {parameter}")))?;
        let margin = i64::from(is_inclusive == Some(false));
        let empty = || fault("admits no value");
        match bound {
            Bound::Least => {
                let least = limit.checked_add(margin).ok_or_else(empty)?;
                rule.min = rule.min.max(Some(least));
            }
            Bound::Greatest => {
                let greatest = limit.checked_sub(margin).ok_or_else(empty)?;
                rule.max = Some(rule.max.map_or(greatest, |max| max.min(greatest)));
            }
        }
        Ok(())
    }
}
