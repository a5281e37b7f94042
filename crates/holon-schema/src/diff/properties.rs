//! How two versions of one property, or of one value type, differ.

use std::collections::HashSet;

use holons_core::Measure;
use holons_model::{BaseValue, MapEnumValue, Rule, ToBaseValue, ValueKind};

use super::change::Observation;
use super::example::{Trigger, measuring, sample};
use super::pair::Pair;
use crate::inspect::schema::{Property, ValueType};
use crate::inspect::words;
use crate::inspect::words::or_none;

/// The Integrity limit on a string, in bytes.
const LONGEST_SAVED_TEXT: i64 = 16_384;

impl Pair<'_> {
    pub(super) fn compare_properties(&self, old: &Property, new: &Property) -> Vec<Observation> {
        let mut all = Vec::new();
        if !old.is_required && new.is_required {
            let text = format!("is now required{}", default_caveat(new));
            let observation =
                Observation::safe(&new.key, "property_required", text).breaking_if(true);
            all.push(observation.shown_by(lacking(new)));
        } else if old.is_required && !new.is_required {
            all.push(Observation::safe(
                &new.key,
                "property_optional",
                "is now optional",
            ));
        }
        if old.default != new.default {
            let [from, to] = [old, new].map(|it| or_none(it.default.as_ref().map(words::value)));
            let text = format!("its default changed from {from} to {to}");
            let trigger = lost_default(old, new);
            let remark = trigger
                .as_ref()
                .map_or("", |_| "; a new holon must now set it");
            let observation = Observation::safe(&new.key, "default_changed", text + remark);
            all.push(observation.breaking_if(trigger.is_some()).shown_by(trigger));
        }
        match &new.value.key {
            Some(key) if old.value.key == new.value.key => {
                all.extend(self.compare_value_type(key, &old.value, &new.value, &old.name));
            }
            _ => {
                if old.value.key != new.value.key {
                    let [from, to] = [old, new].map(|it| or_none(it.value.key.as_ref()));
                    let text = format!("its value type changed from {from} to {to}");
                    all.push(Observation::safe(&new.key, "value_type_changed", text));
                }
                all.extend(compare_values(&new.key, &old.value, &new.value, &old.name));
            }
        }
        all
    }

    /// A difference that a value type inherits is put down to the furthest ancestor that has it.
    pub(super) fn compare_value_type(
        &self,
        key: &str,
        old: &ValueType,
        new: &ValueType,
        property: &str,
    ) -> Vec<Observation> {
        let mut all = compare_values(key, old, new, property);
        if all.is_empty() {
            return all;
        }
        for ancestor in self.kept_ancestors(key) {
            let [Some(old), Some(new)] =
                [self.old, self.new].map(|it| it.entry(ancestor)?.value_type())
            else {
                continue;
            };
            for theirs in compare_values(ancestor, old, new, property) {
                let same = all.iter_mut().filter(|it| it.text == theirs.text);
                same.for_each(|it| it.subject.clone_from(&theirs.subject));
            }
        }
        all
    }
}

/// A holon without the property.
pub(super) fn lacking(property: &Property) -> Trigger {
    match property.default {
        Some(_) => Trigger::without_default(&property.name),
        None => Trigger::plain(&property.name, Rule::RequiredPropertyPresence),
    }
}

/// A holon that relies on the default, if that served and no longer does.
fn lost_default(old: &Property, new: &Property) -> Option<Trigger> {
    let serves = |it: &Property| (it.default.as_ref()).is_some_and(|value| takes(&it.value, value));
    (old.is_required && new.is_required && serves(old) && !serves(new))
        .then(|| Trigger::omitted(&old.name, new.default.is_some()))
}

fn takes(rule: &ValueType, value: &BaseValue) -> bool {
    let (min, max) = range(rule);
    let size = rule.measure.and_then(|it| it.of(value));
    let is_within = |kind| rule.kind == kind && size.is_none_or(|it| (min..=max).contains(&it));
    let is_variant =
        |name: &str| rule.kind == ValueKind::Enum && rule.variants.iter().any(|it| it == name);
    rule.kind == ValueKind::Any
        || match value {
            BaseValue::StringValue(text) => {
                is_within(ValueKind::String) || is_variant(text.as_str())
            }
            BaseValue::IntegerValue(_) => is_within(ValueKind::Integer),
            BaseValue::EnumValue(name) => is_variant(name.0.as_str()),
            BaseValue::BooleanValue(_) => rule.kind == ValueKind::Boolean,
            BaseValue::BytesValue(_) => is_within(ValueKind::Bytes),
        }
}

pub(super) fn default_caveat(property: &Property) -> &'static str {
    match property.default {
        Some(_) => "; its default does not reach holons that are already saved",
        None => "",
    }
}

/// A value that `rule` refuses for its kind alone, if there is one.
pub(super) fn misfit(rule: &ValueType) -> Option<BaseValue> {
    match rule.kind {
        ValueKind::Any => None,
        ValueKind::Integer => Some("a".to_base_value()),
        _ => Some(1.to_base_value()),
    }
}

/// Whether it takes any text that a node can hold.
pub(super) fn takes_any_text(rule: &ValueType) -> bool {
    let (min, max) = range(rule);
    rule.kind == ValueKind::String && min == 0 && max >= LONGEST_SAVED_TEXT && admits_values(rule)
}

/// Whether any value passes.
pub(super) fn admits_values(rule: &ValueType) -> bool {
    let (min, max) = range(rule);
    let has_no_variant = rule.kind == ValueKind::Enum && rule.variants.is_empty();
    min <= max
        && rule.kind != ValueKind::Array
        && !has_no_variant
        && rule.unusable_constraint().is_none()
}

fn range(rule: &ValueType) -> (i64, i64) {
    let floor = if rule.kind == ValueKind::Integer {
        i64::MIN
    } else {
        0
    };
    (
        rule.min.unwrap_or(floor).max(floor),
        rule.max.unwrap_or(i64::MAX),
    )
}

fn compare_values(
    subject: &str,
    old: &ValueType,
    new: &ValueType,
    property: &str,
) -> Vec<Observation> {
    let observation = |kind, text: String, breaks: bool, value: Option<BaseValue>| {
        let observation =
            Observation::safe(subject, kind, text).breaking_if(breaks && admits_values(old));
        observation.shown_by(value.map(|it| Trigger::value(property, it)))
    };
    let mut all = Vec::new();
    match (old.unusable_constraint(), new.unusable_constraint()) {
        (None, Some(it)) => {
            let text = format!("takes no value now, as {} cannot be applied", it.key);
            all.push(observation("constraint_unusable", text, true, sample(old)));
        }
        (Some(_), None) => {
            let text = "its constraints can now be applied".to_owned();
            all.push(observation("constraint_usable", text, false, None));
        }
        _ => {}
    }
    if old.kind != new.kind {
        let (from, to) = (words::kind(old.kind), words::kind(new.kind));
        let value = match old.kind {
            ValueKind::Any => misfit(new),
            // An enum may be stored as text too, which a string would take.
            ValueKind::Enum => {
                (old.variants.first()).map(|it| MapEnumValue(it.as_str().into()).to_base_value())
            }
            _ => sample(old),
        };
        let text = format!("its kind changed from {from} to {to}");
        all.push(observation(
            "kind_changed",
            text,
            new.kind != ValueKind::Any,
            value,
        ));
        return all;
    }

    let noun = if new.kind == ValueKind::Integer {
        ""
    } else {
        " length"
    };
    let ((old_min, old_max), (new_min, new_max)) = (range(old), range(new));
    let mut bound = |name, from: Option<i64>, to: Option<i64>, lost: Option<i64>| {
        let text = format!(
            "its {name}{noun} changed from {} to {}",
            or_none(from),
            or_none(to)
        );
        let kind = if lost.is_some() {
            "range_narrowed"
        } else {
            "range_widened"
        };
        let value = lost.and_then(|it| measuring(old.kind, it));
        all.push(observation(kind, text, lost.is_some(), value));
    };
    if old_min != new_min {
        let lost = (new_min > old_min).then(|| old_max.min(new_min - 1));
        bound("minimum", old.min, new.min, lost);
    }
    if old_max != new_max {
        let lost = (new_max < old_max).then(|| old_min.max(new_max + 1));
        bound("maximum", old.max, new.max, lost);
    }

    if let (Some(from), Some(to)) = (
        old.measure.and_then(words::unit),
        new.measure.and_then(words::unit),
    ) && from != to
    {
        // A letter with a combining accent is two scalar values, and one cluster.
        let (breaks, accents) = match new.measure == Some(Measure::Graphemes) {
            true => (new_min > 1, old_min.max(2) - 1),
            false => (new_max < i64::MAX, new_max),
        };
        let accents = usize::try_from(accents).ok().filter(|it| *it <= 64);
        let value = accents.map(|it| format!("e{}", "\u{301}".repeat(it)).to_base_value());
        let text = format!("its length counts {to}, and no longer {from}");
        all.push(observation("length_unit_changed", text, breaks, value));
    }

    let (lost, gained) = (variants_not_in(old, new), variants_not_in(new, old));
    if let Some(first) = lost.first() {
        let text = format!("lost {}", variants(&lost));
        all.push(observation(
            "variant_removed",
            text,
            true,
            Some(first.to_base_value()),
        ));
    }
    if !gained.is_empty() {
        all.push(observation(
            "variant_added",
            format!("gained {}", variants(&gained)),
            false,
            None,
        ));
    }
    all
}

fn variants_not_in<'a>(rule: &'a ValueType, other: &ValueType) -> Vec<&'a str> {
    let others: HashSet<_> = other.variants.iter().collect();
    let missing = rule.variants.iter().filter(|it| !others.contains(it));
    missing.map(String::as_str).collect()
}

fn variants(names: &[&str]) -> String {
    let plural = if names.len() == 1 { "" } else { "s" };
    format!("the variant{plural} {}", names.join(", "))
}
