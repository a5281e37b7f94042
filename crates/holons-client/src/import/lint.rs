//! Warnings about descriptors, whose properties no commit validates.

use std::cell::Cell;
use std::collections::HashMap;

use holons_model::{BaseValue, ContentSet, PropertyName, ValueKind};

use super::diagnostic::quoted;
use super::holon::ParsedHolon;
use super::limits::COMPARISONS;
use super::parse::parse_files;
use super::problem::{Problems, Span};
use super::schema::{Bound, Declared, Schema};
use super::{Diagnostic, ImportError, suggest};

/// Any part of a schema may have the properties that this type gives descriptors.
const EVERY_DESCRIPTOR: &str = "MetaTypeDescriptor.HolonType";

/// Warns of slips in `package`'s descriptors that a load lets through: a property that is
/// undeclared or has the wrong kind of value, a minimum above its maximum, and a missing part.
///
/// `context` holds the files of Core and of the packages that `package` depends on. A holon whose
/// type is in neither is passed over, as the load reports it. Fails if any file does not parse.
pub fn lint_descriptors<'c>(
    package: &ContentSet,
    context: impl IntoIterator<Item = &'c ContentSet>,
) -> Result<Vec<Diagnostic>, ImportError> {
    let files = parse_files(package, |holon| holon)?;
    let mut others = Vec::new();
    for content in context
        .into_iter()
        .filter(|it| !it.files_to_load.is_empty())
    {
        others.extend(
            parse_files(content, |holon| holon)?
                .into_iter()
                .flat_map(|file| file.holons),
        );
    }
    let schema = Schema::new(
        others
            .iter()
            .chain(files.iter().flat_map(|file| &file.holons)),
    );
    let mut linter = Linter {
        common: schema
            .get(EVERY_DESCRIPTOR)
            .map(|it| schema.declared_by(it))
            .unwrap_or_default(),
        schema,
        declared: HashMap::new(),
        comparisons: Cell::new(0),
    };
    let mut warnings = Vec::new();
    for file in &files {
        let mut problems = Problems::default();
        for holon in &file.holons {
            for (span, warning) in linter.check(holon) {
                problems.push(span, warning.with_key(&holon.record.key));
            }
        }
        warnings.extend(problems.placed_in(&file.source));
    }
    Ok(warnings)
}

type Warning<'p> = (&'p Span, Diagnostic);

struct Linter<'p> {
    schema: Schema<'p>,
    common: Declared<'p>,
    /// By the key of the type that declares or inherits them.
    declared: HashMap<&'p str, Declared<'p>>,
    comparisons: Cell<usize>,
}

impl<'p> Linter<'p> {
    /// Each suggestion reads every name, so a package full of slips gets them for its first only.
    fn suggest<'n>(&self, word: &str, names: impl Iterator<Item = &'n str>) -> Option<&'n str> {
        let counted = names.inspect(|_| self.comparisons.update(|count| count + 1));
        (self.comparisons.get() < COMPARISONS).then(|| suggest(word, counted))?
    }

    fn check(&mut self, holon: &'p ParsedHolon) -> Vec<Warning<'p>> {
        let mut warnings = Vec::new();
        if let Some(descriptor) = self.schema.descriptor(holon) {
            let is_schema = self
                .schema
                .chain(descriptor)
                .any(|it| it.type_name() == Some("Schema"));
            if is_schema || holon.targets("ComponentOf").next().is_some() {
                warnings = self.check_properties(holon, descriptor);
            }
        }
        warnings.extend(self.check_default(holon));
        warnings.extend(check_cardinality(holon));
        warnings.extend(self.check_range(holon));
        let faults = super::lint_parts::faults(&self.schema, holon).into_iter();
        warnings.extend(faults.map(|fault| (&holon.key_span, fault)));
        warnings
    }

    fn check_properties(
        &mut self,
        holon: &'p ParsedHolon,
        descriptor: &'p ParsedHolon,
    ) -> Vec<Warning<'p>> {
        // A constraint that extends its kind holds the values that the kind declares.
        let parent = self
            .schema
            .related(holon, "Extends")
            .next()
            .unwrap_or(descriptor);
        for owner in [descriptor, parent] {
            self.declared
                .entry(&owner.record.key)
                .or_insert_with(|| self.schema.declared_by(owner));
        }
        let of = |owner: &ParsedHolon| &self.declared[owner.record.key.as_str()];
        let scopes = [of(descriptor), of(parent), &self.common];
        let is_open = descriptor
            .property("AllowsAdditionalProperties")
            .and_then(BaseValue::as_bool)
            == Some(true);

        let check = |(name, value): (&PropertyName, &BaseValue)| {
            let spans = holon.property_spans.get(name)?;
            let name = name.as_str();
            if let Some(property) = scopes.iter().find_map(|scope| scope.get(name)) {
                return Some((&spans.value, self.check_value(name, value, property)?));
            }
            let meant = self.suggest(name, scopes.iter().flat_map(|scope| scope.keys().copied()));
            let (name, owner) = (quoted(name), quoted(&descriptor.record.key));
            let warning = Diagnostic::warning(format!("{owner} declares no property {name}"));
            (!is_open).then(|| (&spans.name, warning.with_suggestion(meant)))
        };
        holon.record.properties.iter().filter_map(check).collect()
    }

    /// `DefaultValue` is declared to hold anything, but has to fit the property that it is on.
    fn check_default(&self, holon: &'p ParsedHolon) -> Option<Warning<'p>> {
        let warning = self.check_value("DefaultValue", holon.property("DefaultValue")?, holon)?;
        Some((&holon.property_spans.get("DefaultValue")?.value, warning))
    }

    fn check_value(
        &self,
        name: &str,
        value: &BaseValue,
        property: &'p ParsedHolon,
    ) -> Option<Diagnostic> {
        let value_type = self.schema.value_type(property)?;
        let written = value.to_string();
        let (wanted, meant) = match (self.schema.value_kind(value_type), value) {
            (ValueKind::String, BaseValue::StringValue(_))
            | (ValueKind::Integer, BaseValue::IntegerValue(_))
            | (ValueKind::Boolean, BaseValue::BooleanValue(_)) => return None,
            (ValueKind::String, _) => ("a string".to_owned(), Some(format!("\"{written}\""))),
            (ValueKind::Integer, _) => {
                let number = written.trim().parse::<i64>().ok();
                ("an integer".to_owned(), number.map(|it| it.to_string()))
            }
            (ValueKind::Boolean, _) => (
                "a boolean".to_owned(),
                truth_meant(&written).map(|it| it.to_string()),
            ),
            (ValueKind::Bytes, _) => ("bytes".to_owned(), None),
            (ValueKind::Array, _) => ("an array".to_owned(), None),
            (ValueKind::Enum, _) => {
                let variants = || self.schema.variants(value_type);
                if variants().any(|variant| Some(variant) == value.as_str()) {
                    return None;
                }
                let wanted = format!(
                    "one of {}",
                    quoted(&variants().collect::<Vec<_>>().join(", "))
                );
                (
                    wanted,
                    self.suggest(&written, variants()).map(str::to_owned),
                )
            }
            _ => return None,
        };
        let found = match value {
            BaseValue::IntegerValue(_) => "integer",
            BaseValue::BooleanValue(_) => "boolean",
            _ => "string",
        };
        let message = format!(
            "{} takes {wanted}, not the {found} {}",
            quoted(name),
            quoted(&written)
        );
        Some(Diagnostic::warning(message).with_suggestion(meant.as_deref()))
    }

    /// Reports an empty range at the value type whose own constraint empties it.
    fn check_range(&self, holon: &'p ParsedHolon) -> Option<Warning<'p>> {
        self.schema.own_bounds(holon).next()?;
        let bounds: Vec<_> = self
            .schema
            .chain(holon)
            .flat_map(|it| self.schema.own_bounds(it))
            .collect();
        let least = bounds
            .iter()
            .filter(|it| it.is_minimum)
            .max_by_key(|it| it.inclusive)?;
        let most = bounds
            .iter()
            .filter(|it| !it.is_minimum)
            .min_by_key(|it| it.inclusive)?;
        if least.inclusive <= most.inclusive {
            return None;
        }
        let is_either = |key: &str| {
            [least, most]
                .iter()
                .any(|it| it.constraint.record.key == key)
        };
        let (_, span) = holon.references().find(|(key, _)| is_either(key))?;
        let (least, most) = (shown(least), shown(most));
        let warning =
            Diagnostic::warning(format!("the minimum {least} is above the maximum {most}"));
        Some((
            span,
            warning.with_help("no value fits; lower the minimum or raise the maximum"),
        ))
    }
}

fn check_cardinality(holon: &ParsedHolon) -> Option<Warning<'_>> {
    let least = holon.property("MinCardinality")?.as_i64()?;
    let most = holon
        .property("MaxCardinality")?
        .as_i64()
        .filter(|most| least > *most)?;
    let warning = Diagnostic::warning(format!(
        "`MinCardinality` {least} is above `MaxCardinality` {most}"
    ));
    let help = "swap them, or leave out `MaxCardinality` for no upper bound";
    Some((
        &holon.property_spans.get("MinCardinality")?.value,
        warning.with_help(help),
    ))
}

fn shown(bound: &Bound<'_>) -> String {
    let exclusive = if bound.inclusive == bound.written.into() {
        ""
    } else {
        ", exclusive"
    };
    format!(
        "{} ({}{exclusive})",
        bound.written,
        quoted(&bound.constraint.record.key)
    )
}

fn truth_meant(written: &str) -> Option<bool> {
    match written.trim().to_lowercase().as_str() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}
