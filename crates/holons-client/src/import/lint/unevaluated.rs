//! Names the constraints, rules and members that we do not evaluate, wherever they are written.
//!
//! What the package relies on gets a warning, and the rest a note. So a Core that is newer than
//! these lists cannot pass for one that we understand.

use std::collections::HashSet;

use dance_source::{Diagnostic, quoted};
use holons_core::Measure;
use holons_model::{Rule, ValueKind};

use super::constraint::{bounds_members, is_constraint};
use super::kind::{Family, Kind, ROOTS};
use super::linter::Linter;
use super::schema::Part;
use crate::import::problem::Span;

/// The members of descriptors, constraints and key rules that we read, or that are only prose.
#[rustfmt::skip]
const MEMBERS: [&str; 51] = [
    "Key", "TypeName", "TypeNamePlural", "DisplayName", "DisplayNamePlural", "Description", "SchemaName",
    "IsAbstractType", "DefinesInstanceTypeKind", "InstanceDeletionAllowed",
    "AllowsAdditionalProperties", "AllowsAdditionalRelationships", "IsValueRequired", "DefaultValue",
    "IsDefinitional", "IsOrdered", "AllowsDuplicates", "MinCardinality", "MaxCardinality",
    "DeletionSemantic", "TargetBinding", "TemplateString",
    "ConstraintName", "Minimum", "Maximum", "MinimumIsInclusive", "MaximumIsInclusive",
    "ConstraintLength", "ConstraintIntegerValue", "ConstraintIsInclusive", "ConstraintItemCount",
    "ConstraintEnabled",
    "DescribedBy", "OwnedBy", "Predecessor", "ComponentOf", "RuleOf", "Extends", "Constraints",
    "ValidationBindings", "InstanceKeyRule", "InstanceProperties", "InstanceRelationships", "ValueType",
    "ElementValueType", "Variants", "SourceType", "TargetType", "HasInverse",
    "ApplicableToDescriptorTypes", "TemplateParameters",
];

/// These serve queries and caches, so no verdict depends on them.
const HARMLESS: [&str; 2] = ["AffordsOperator", "MembershipCacheMaxAgeMillis"];

/// The values that we know of each setting that takes a word.
const SETTINGS: [(&str, &[&str]); 2] = [
    ("DeletionSemantic", &["Allow", "Block", "Cascade"]),
    ("TargetBinding", &["Version", "Lineage"]),
];

/// MAP's validation rules that a commit applies under another name, or that a warning covers.
#[rustfmt::skip]
const RULES: [&str; 23] = [
    "AbstractMemberMinimumEnforcement", "AbstractPropertyParent", "ContractMemberKindCompatibility",
    "CrossSchemaDependenciesDeclared", "DefaultValueConformance", "DefaultsRequireRequiredProperties",
    "DescribingCategoryCompatibility", "DescriptorMetaTypeCorrespondence", "EnumMemberNamesUnique",
    "ExtendsLineageTerminatesAtTypeDescriptor", "InheritedValueConstraintNonRelaxation",
    "InstanceKindAnchorsAreAbstract", "InverseEndpointCorrespondence", "LocalInstanceKindAnchorDesignation",
    "NoInheritedMemberRedeclaration", "PropertyValueConformance", "RelationshipDescriptorPairing",
    "SchemaDependenciesAcyclic", "TypeDescriptorRootKindException", "UniquePropertyMemberBinding",
    "UniqueSemanticMemberNames", "UniqueTypeDescriptorRoot", "WellFormedEffectiveMemberDefinitions",
];

/// A holon relies on what it names in these.
#[rustfmt::skip]
const RELIANCE: [&str; 10] = [
    "DescribedBy", "Extends", "InstanceProperties", "InstanceRelationships", "HasInverse", "ValueType",
    "ElementValueType", "Variants", "Constraints", "InstanceKeyRule",
];

/// Something that is not evaluated, in words that begin a sentence.
struct Gap<'s> {
    at: &'s Span,
    what: String,
    /// Whether MAP's verdict on a holon can depend on it.
    has_bearing: bool,
}

pub(super) fn check<'s>(linter: &Linter<'s>) {
    let (relied_on, mut noted) = (relied_on(linter), HashSet::new());
    for part in linter.schema.all().filter(|it| linter.is_sound(*it)) {
        let gaps = [constraints, rules, key_rule, members, declarations, strays];
        for Gap {
            at,
            what,
            has_bearing,
        } in gaps.into_iter().flat_map(|find| find(linter, part))
        {
            let message = format!("{what} is not evaluated");
            if has_bearing && relied_on.contains(&part.id) {
                let help = "the package relies on it, so a verdict here may not be MAP's";
                let warning = Diagnostic {
                    is_unevaluated: true,
                    ..Diagnostic::warning(message).with_help(help)
                };
                linter.report(part, at, warning);
                part.targets("Constraints")
                    .filter(|it| it.constraint().is_none())
                    .for_each(|it| linter.blame(it));
            } else if noted.insert(what) {
                linter.remark(part, at, Diagnostic::note(message));
            }
        }
    }
}

fn relied_on(linter: &Linter<'_>) -> HashSet<usize> {
    let mut unread = Vec::from_iter(linter.schema.own());
    let mut reached = HashSet::from_iter(unread.iter().map(|it| it.id));
    while let Some(part) = unread.pop() {
        let named = RELIANCE.iter().flat_map(|it| part.targets(it));
        unread.extend(named.filter(|it| reached.insert(it.id)));
    }
    reached
}

fn gap<'s>(at: &'s Span, what: String, has_bearing: bool) -> Gap<'s> {
    Gap {
        at,
        what,
        has_bearing,
    }
}

fn constraints<'s>(linter: &Linter<'s>, part: Part<'s>) -> Vec<Gap<'s>> {
    let find = |(holon, at): (Part<'s>, &'s Span)| match holon.constraint() {
        _ if !is_constraint(holon) || !linter.is_sound(holon) => None,
        None => {
            let kind = holon.parent().or(holon.descriptor())?;
            Some(gap(at, format!("the constraint {holon}, a {kind},"), true))
        }
        // The package's own are told where to move it, and no value passes a value type that has one.
        Some(it)
            if !part.is_own()
                && !matches!(part.kind(), Some(Kind::Value(_)))
                && !bounds_members(part, &it) =>
        {
            Some(gap(
                at,
                format!("on {}, the constraint {holon}", part.noun()),
                true,
            ))
        }
        Some(it) => {
            (it.measure == Measure::Items && part.is(Kind::Value(ValueKind::Array))).then(|| {
                let what = format!("no value can be an array, so the constraint {holon}");
                gap(at, what, holon.is_rule())
            })
        }
    };
    let mut gaps = Vec::from_iter(part.links("Constraints").filter_map(find));
    if part.is(Kind::Value(ValueKind::Any))
        && part.flag("DefinesInstanceTypeKind")
        && !part.is_root()
    {
        gaps.push(gap(
            part.at_key(),
            format!("the kind of value {part}"),
            true,
        ));
    }
    gaps
}

fn rules<'s>(_: &Linter<'s>, part: Part<'s>) -> Vec<Gap<'s>> {
    let is_known = |rule: Part<'_>| {
        let name = rule
            .key()
            .strip_suffix(".ValidationRule")
            .unwrap_or_default();
        // We check a value by the kind of its type, wherever such a rule is bound.
        let of_a_kind = name.strip_prefix("BaseValueKindMatches");
        if let Some(kind) = of_a_kind.or((name == "EnumTokenMembership").then_some("Enum")) {
            return kind.parse().is_ok_and(|it| part.is(Kind::Value(it)));
        }
        RULES.contains(&name) || name.parse::<Rule>().is_ok()
    };
    let unknown = part
        .links("ValidationBindings")
        .filter(|it| !is_known(it.0));
    unknown
        .map(|(rule, at)| gap(at, format!("the validation rule {rule}"), true))
        .collect()
}

/// The keys of descriptors have a check of their own, and a case may name any holon by a key.
fn key_rule<'s>(_: &Linter<'s>, part: Part<'s>) -> Vec<Gap<'s>> {
    let is_left = |(rule, _): &(Part<'s>, _)| {
        // A rule that has a template, or should have, is told what is wrong with it.
        let is_format = |it: Part<'_>| it.name() == Some("FormatRule");
        let is_own_format =
            rule.is_own() && rule.is_rule() && rule.descriptor().is_some_and(is_format);
        let has_own_check = rule.is_abstract() || is_format(*rule) || is_own_format;
        (part.is_own() || rule.is_rule())
            && !part.is(Kind::Holon(Family::Descriptors))
            && rule.name() != Some("NoneRule")
            && !has_own_check
            && part.reader().derives_keys(rule.id) == Ok(false)
    };
    let left = part.links("InstanceKeyRule").filter(is_left);
    left.map(|(rule, at)| gap(at, format!("the key rule {rule}"), rule.is_rule()))
        .collect()
}

/// Whether what this type lists belongs to the format. A package's own meta-type adds only data.
fn is_of_the_format(descriptor: Part<'_>) -> bool {
    ROOTS.iter().any(|it| it.meta_type == descriptor.key())
        || descriptor.key() == "MetaConstraintType.MetaHolonType"
        || descriptor.key() == "FormatRule.KeyRuleType"
        || (descriptor.is(Kind::Holon(Family::Constraints)) && descriptor.constraint().is_some())
}

fn members<'s>(linter: &Linter<'s>, part: Part<'s>) -> Vec<Gap<'s>> {
    let mut types = part.descriptor().into_iter().flat_map(Part::chain);
    let Some(declared) = types
        .find(|it| is_of_the_format(*it))
        .map(|it| linter.declarations(it))
    else {
        return Vec::new();
    };
    let values = part.holon().record.properties.keys().map(|it| it.as_str());
    let values =
        values.filter_map(|it| Some((it, declared.properties.get(it)?, part.at_value(it))));
    let links = part.link_names();
    let links =
        links.filter_map(|it| Some((it, declared.relationships.get(it)?, part.at_link(it))));
    let find = |(name, member, at): (&str, &Part<'s>, &'s Span)| {
        if let Some((_, known)) = SETTINGS.iter().find(|it| it.0 == name) {
            // A word that its enum lacks too is a slip, and has that warning.
            let word = part.text(name).filter(|it| !known.contains(it))?;
            let variants = linter.variants(member.inherited("ValueType")?)?;
            return variants
                .contains(word)
                .then(|| gap(at, format!("the `{name}` {}", quoted(word)), true));
        }
        let is_harmless = HARMLESS.contains(&name);
        (!MEMBERS.contains(&name) && (part.is_own() || !is_harmless))
            .then(|| gap(at, format!("the member {}", quoted(name)), !is_harmless))
    };
    values.chain(links).filter_map(find).collect()
}

/// A member that Core offers descriptors. One with a default reaches those that do not name it.
fn declarations<'s>(_: &Linter<'s>, part: Part<'s>) -> Vec<Gap<'s>> {
    let is_above_one = || {
        let meta_types = ROOTS.iter().filter_map(|it| part.schema.get(it.meta_type));
        part.is(Kind::Holon(Family::Descriptors))
            && meta_types.into_iter().any(|it| it.extends(part))
    };
    if !is_of_the_format(part) && !is_above_one() {
        return Vec::new();
    }
    let listed = ["InstanceProperties", "InstanceRelationships"]
        .into_iter()
        .flat_map(|it| part.links(it));
    let find = |(member, at): (Part<'s>, &'s Span)| {
        let name = member
            .name()
            .filter(|it| !MEMBERS.contains(it) && !HARMLESS.contains(it))?;
        let has_default = member
            .value("DefaultValue")
            .is_some_and(|it| it.as_bool() != Some(false));
        Some(gap(at, format!("the member {}", quoted(name)), has_default))
    };
    listed.filter_map(find).collect()
}

/// Those of the package itself are told what to do about it.
fn strays<'s>(_: &Linter<'s>, part: Part<'s>) -> Vec<Gap<'s>> {
    let strays = part.holon().strays.iter().filter(|_| !part.is_own());
    strays
        .map(|it| gap(&it.span, format!("the field {}", quoted(&it.name)), true))
        .collect()
}
