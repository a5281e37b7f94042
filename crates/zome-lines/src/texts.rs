//! The short texts of a module whose source is not at hand.

use std::collections::BTreeSet;

use wasmparser::{DataKind, Operator, Parser, Payload};

const LONGEST_TEXT: i32 = 64;
/// An address and its length are among so many constants in a row.
const NEAR: usize = 3;

/// Those of the form `all_posts` that its code passes as an address and a length. Not all are found,
/// and some are only parts of texts.
pub fn texts_in(wasm: &[u8]) -> BTreeSet<String> {
    let (mut pairs, mut segments) = (BTreeSet::new(), Vec::new());
    for payload in Parser::new(0).parse_all(wasm).map_while(Result::ok) {
        match payload {
            Payload::CodeSectionEntry(body) => {
                let operators = body.get_operators_reader().into_iter().flatten();
                let numbers = Vec::from_iter(
                    operators
                        .map_while(Result::ok)
                        .filter_map(|it| constant(&it)),
                );
                for near in (0..numbers.len()).map(|it| &numbers[it..numbers.len().min(it + NEAR)])
                {
                    let is_a_length = |it: &i32| (1..=LONGEST_TEXT).contains(it);
                    let both_ways = near[1..]
                        .iter()
                        .flat_map(|it| [(near[0], *it), (*it, near[0])]);
                    pairs.extend(both_ways.filter(|it| is_a_length(&it.1) && !is_a_length(&it.0)));
                }
            }
            Payload::DataSection(section) => {
                segments.extend(
                    section
                        .into_iter()
                        .map_while(Result::ok)
                        .filter_map(|segment| {
                            let DataKind::Active { offset_expr, .. } = segment.kind else {
                                return None;
                            };
                            Some((
                                constant(&offset_expr.get_operators_reader().read().ok()?)?,
                                segment.data,
                            ))
                        }),
                );
            }
            _ => {}
        }
    }
    let text = |(address, length): (i32, i32)| {
        let bytes = segments.iter().find_map(|(start, data)| {
            let from = usize::try_from(address.checked_sub(*start)?).ok()?;
            data.get(from..from + length as usize)
        })?;
        let is_plain = |it: char| it.is_alphanumeric() || "_-.".contains(it);
        str::from_utf8(bytes)
            .ok()
            .filter(|it| it.chars().all(is_plain))
            .map(str::to_owned)
    };
    pairs.into_iter().filter_map(text).collect()
}

fn constant(operator: &Operator<'_>) -> Option<i32> {
    match operator {
        Operator::I32Const { value } => Some(*value),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_text_is_cut_out_of_the_data_by_the_code_that_uses_it() {
        let module = r#"(module (memory 1) (data (i32.const 100) "unusedall_postsa b")
            (func i32.const 106 i32.const 9 drop drop i32.const 115 i32.const 3 drop drop
                i32.const 110 i32.const 60 drop drop))"#;
        let texts = super::texts_in(&wat::parse_str(module).unwrap());
        assert!(texts.contains("all_posts") && !texts.contains("unused") && !texts.contains("a b"));
    }
}
