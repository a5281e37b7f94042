//! `repeat`. Its steps are read once for each round, with `$i` filled in.

use dance_engine::case_file::{Step as WrittenStep, Word};
use dance_source::yaml::{Kind, MAX_VALUES, Node};

use super::reader::StepReader;

pub(super) const WORD: Word = ("repeat", &["steps"]);
/// Of one case, with every round written out.
const MOST_STEPS: usize = 20_000;

/// Gives `read` each step of each round.
pub(super) fn read_rounds(
    case: &mut StepReader<'_>,
    step: &WrittenStep<'_>,
    mut read: impl FnMut(&mut StepReader<'_>, &Node),
) -> Option<()> {
    let (reader, faults) = (case.reader, case.reader.faults());
    let (count, body) = (
        reader.count::<usize>(&step.subject),
        step.fields.need("steps")?,
    );
    let is_i = |it: &String| it == "i";
    if count? == 0 || body.items().is_empty() {
        return reader.refuse(
            step.key,
            "`repeat` needs a count from 1 and a list of `steps`, or it plays nothing",
        );
    } else if case
        .results
        .keys()
        .chain(&case.agents)
        .chain(&case.columns)
        .any(is_i)
    {
        return reader.refuse(step.key, "`$i` counts the rounds of `repeat`, and the case has something else of that name; rename it");
    }
    let outer = case.round;
    for round in (0..count?).take_while(|_| reader.faults() == faults) {
        case.round = Some(round);
        case.repeated_values += body.weight;
        if case.steps_read + body.items().len() > MOST_STEPS || case.repeated_values > MAX_VALUES {
            let message = format!(
                "the rounds take the case past the limit of {MOST_STEPS} steps, or of {MAX_VALUES} values"
            );
            reader.error(&step.subject, message);
            break;
        }
        body.items()
            .iter()
            .for_each(|it| read(case, &filled(it, round)));
    }
    case.round = outer;
    Some(())
}

/// An unquoted `$i` is the number, and within a longer unquoted text it is the number's digits.
fn filled(node: &Node, round: usize) -> Node {
    let kind = match &node.kind {
        Kind::Plain(text) => Kind::Plain(with_round(text, round).into()),
        Kind::Quoted(_) => return node.clone(),
        Kind::List(items) => Kind::List(items.iter().map(|it| filled(it, round)).collect()),
        Kind::Map(pairs) => {
            // The steps of an inner `repeat` have their own `$i`.
            let is_a_repeat = pairs.iter().any(|it| it.0.text() == Some(WORD.0));
            let pair =
                |(key, value): &(Node, Node)| match is_a_repeat && key.text() == Some("steps") {
                    true => (key.clone(), value.clone()),
                    false => (filled(key, round), filled(value, round)),
                };
            Kind::Map(pairs.iter().map(pair).collect())
        }
    };
    let mut filled = node.clone();
    filled.kind = kind;
    filled
}

fn with_round(text: &str, round: usize) -> String {
    let mut pieces = text.split("$i");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |all, piece| {
        match piece.starts_with(|it: char| it.is_alphanumeric() || "_-".contains(it)) {
            true => format!("{all}$i{piece}"),
            false => format!("{all}{round}{piece}"),
        }
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_whole_word_is_the_round() {
        let texts = ["$i", "Post $i of $i.", "$item", "$i-th", "$posts.$i", "i"]
            .map(|it| super::with_round(it, 7));
        assert_eq!(
            texts,
            ["7", "Post 7 of 7.", "$item", "$i-th", "$posts.7", "i"]
        );
    }
}
