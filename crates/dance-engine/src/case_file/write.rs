//! Writes a case file, for a case that was generated.

use dance_source::yaml::quote;

/// A step's word and then its fields, each with its value as YAML. A word that stands alone has an
/// empty value.
pub type StepFields = Vec<(&'static str, String)>;

/// The text of a file with one case. A setting that is `None` is left out.
pub fn write_case(
    name: &str,
    settings: impl IntoIterator<Item = (&'static str, Option<String>)>,
    steps: &[StepFields],
) -> String {
    let mut file = format!("version: 1\ncases:\n  - name: {}\n", quote(name));
    for (name, value) in settings {
        file.extend(value.map(|value| format!("    {name}: {value}\n")));
    }
    file + "    steps:\n" + &write_steps(steps, 6)
}

/// The steps as a YAML list, with each dash after `indent` spaces.
pub fn write_steps(steps: &[StepFields], indent: usize) -> String {
    let (mut text, indent) = (String::new(), " ".repeat(indent));
    for fields in steps {
        for (index, (name, value)) in fields.iter().enumerate() {
            let dash = if index == 0 { '-' } else { ' ' };
            text += &match (value.is_empty(), fields.len()) {
                (true, 1) => format!("{indent}- {name}\n"),
                (true, _) => format!("{indent}{dash} {name}:\n"),
                (false, _) => format!("{indent}{dash} {name}: {value}\n"),
            };
        }
    }
    text
}
