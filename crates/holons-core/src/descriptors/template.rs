//! The template of a key rule. MAP writes a place as `$0` or as `{0}`, so both are read.

use std::iter::Peekable;
use std::str::Chars;

/// Text with places for values. What is in square brackets is left out if a value is missing.
#[derive(Debug, PartialEq, Eq)]
pub struct Template(Vec<Run>);

#[derive(Debug, Default, PartialEq, Eq)]
struct Run {
    is_optional: bool,
    pieces: Vec<Piece>,
}

#[derive(Debug, PartialEq, Eq)]
enum Piece {
    Letter(char),
    Place(usize),
}

impl Template {
    /// None if a bracket or a brace has no partner, a place no number, or a backslash no meaning.
    pub fn parse(text: &str) -> Option<Self> {
        let (mut runs, mut run) = (Vec::new(), Run::default());
        let mut rest = text.chars().peekable();
        while let Some(next) = rest.next() {
            let piece = match next {
                '{' | '}' if rest.next_if_eq(&next).is_some() => Piece::Letter(next),
                '{' => Piece::Place(closed_by('}', &mut rest)?),
                '$' if rest.peek().is_some_and(char::is_ascii_digit) => {
                    Piece::Place(number(&mut rest)?)
                }
                '\\' => Piece::Letter(rest.next_if(|it| "[]\\$".contains(*it))?),
                '[' if !run.is_optional => {
                    runs.push(std::mem::take(&mut run));
                    run.is_optional = true;
                    let mut ahead = rest.clone();
                    if closed_by(']', &mut ahead).is_none() {
                        continue;
                    }
                    Piece::Place(number(&mut rest)?)
                }
                ']' if run.is_optional && run.places().next().is_some() => {
                    runs.push(std::mem::take(&mut run));
                    continue;
                }
                '[' | ']' | '}' => return None,
                letter => Piece::Letter(letter),
            };
            run.pieces.push(piece);
        }
        let is_closed = !run.is_optional;
        runs.push(run);
        is_closed.then_some(Self(runs))
    }

    /// The number of each place, from 0.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(Run::places)
    }

    /// None if a value that it needs is missing.
    pub fn fill(&self, values: &[Option<String>]) -> Option<String> {
        let text = |piece: &Piece| match piece {
            Piece::Letter(letter) => Some(letter.to_string()),
            Piece::Place(place) => values.get(*place)?.clone(),
        };
        let fill = |run: &Run| {
            let filled: Option<String> = run.pieces.iter().map(text).collect();
            filled.or(run.is_optional.then(String::new))
        };
        self.0.iter().map(fill).collect()
    }
}

impl Run {
    fn places(&self) -> impl Iterator<Item = usize> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Place(place) => Some(*place),
            Piece::Letter(_) => None,
        })
    }
}

fn number(rest: &mut Peekable<Chars<'_>>) -> Option<usize> {
    let digits = std::iter::from_fn(|| rest.next_if(char::is_ascii_digit));
    String::from_iter(digits).parse().ok()
}

fn closed_by(end: char, rest: &mut Peekable<Chars<'_>>) -> Option<usize> {
    let place = number(rest)?;
    rest.next_if_eq(&end).map(|_| place)
}

#[cfg(test)]
mod tests {
    use super::Template;

    #[test]
    fn places_are_filled_and_optional_ones_may_stay_empty() {
        let values = [Some("Kiel".to_owned()), None, Some("{0}".to_owned())];
        for (template, key) in [
            ("$0", Some("Kiel")),
            ("{2}/$0 $", Some("{0}/Kiel $")),
            ("{0}:[1]:[2]", Some("Kiel::{0}")),
            ("{0}[ ({1})][ 7{2}]", Some("Kiel 7{0}")),
            (r"{{{0}}}\[\$1\]", Some("{Kiel}[$1]")),
            ("{0}{1}", None),
            ("{3}", None),
        ] {
            let filled = Template::parse(template).unwrap().fill(&values);
            assert_eq!(filled.as_deref(), key, "{template}");
        }
    }

    #[test]
    fn a_template_with_a_slip_is_refused() {
        for template in [
            "{0", "0}", "{Name}", "[{0}", "{0}]", "[a]", "[{0}[1]]", r"\n", "{}",
        ] {
            assert_eq!(Template::parse(template), None, "{template}");
        }
    }
}
