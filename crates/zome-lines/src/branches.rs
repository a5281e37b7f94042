//! The branches of the author's own functions in a module, and what the code after each compares.

use std::collections::HashMap;

use wasmparser::{
    DataKind, ExternalKind, FunctionBody, KnownCustom, Name, Operator, Parser, Payload, TypeRef,
};

use crate::callers::near_the_exports;
use crate::comparisons::{Comparisons, Operand};
use crate::line_map::LineMapError;

/// Marks of code that the compiler or a macro wrote, in a function's name.
const DERIVED: [&str; 6] = [
    "drop_in_place",
    "serde",
    "fmt",
    "Clone",
    "tracing",
    "_extern",
];

/// A place at which a function begins, or to which it may or may not go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    /// Among the functions that the module defines.
    pub function: u32,
    /// Among that function's instructions.
    pub index: u32,
    /// The constants with which the code compares something before the next branch.
    pub operands: Vec<Operand>,
    /// The name of the type whose decoding begins here, if it is one of those asked for.
    pub decodes: Option<String>,
}

/// Of the functions whose names have one of `crates`. In a module that is stripped of its names, of
/// those that seem to be the author's.
pub fn branches_of(
    wasm: &[u8],
    crates: &[String],
    types: &[String],
) -> Result<Vec<Branch>, LineMapError> {
    let (mut imported, mut bodies, mut data, mut names) =
        (0, Vec::new(), Vec::new(), HashMap::new());
    let mut exported = Vec::new();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::ExportSection(section) => {
                let functions = section
                    .into_iter()
                    .flatten()
                    .filter(|it| it.kind == ExternalKind::Func);
                exported.extend(
                    functions
                        .filter(|it| !it.name.starts_with("__"))
                        .map(|it| it.index),
                );
            }
            Payload::CodeSectionEntry(body) => bodies.push(body),
            Payload::DataSection(section) => {
                for segment in section {
                    let segment = segment?;
                    if let DataKind::Active { offset_expr, .. } = segment.kind
                        && let Operator::I32Const { value } =
                            offset_expr.get_operators_reader().read()?
                    {
                        data.push((value as usize, segment.data));
                    }
                }
            }
            Payload::CustomSection(section) => {
                if let KnownCustom::Name(parts) = section.as_known() {
                    for part in parts {
                        if let Name::Function(map) = part? {
                            names.extend(map.into_iter().flatten().map(|it| (it.index, it.name)));
                        }
                    }
                }
            }
            _ => {}
        }
    }
    let mut branches = Vec::new();
    if names.is_empty() {
        for function in near_the_exports(&bodies, imported, &exported)? {
            if let Some(body) = bodies.get(function as usize) {
                add_branches(function, body, &data, &mut branches)?;
            }
        }
        // Decoders are among them, and these are MessagePack's markers.
        (branches.iter_mut()).for_each(|it| {
            it.operands
                .retain(|it| !matches!(it, Operand::Number(..=255)))
        });
    }
    for (body, function) in bodies.iter().zip(0..) {
        let name = names
            .get(&(imported + function))
            .copied()
            .unwrap_or_default();
        if !crates.iter().any(|it| has_word(name, it)) {
            continue;
        }
        if let Some(decoded) = types.iter().find(|it| is_decoder_of(name, it)) {
            branches.push(Branch {
                function,
                index: 0,
                operands: Vec::new(),
                decodes: Some(decoded.clone()),
            });
        } else if !DERIVED.iter().any(|it| name.contains(it)) {
            add_branches(function, body, &data, &mut branches)?;
        }
    }
    Ok(branches)
}

/// In a mangled name a word follows its length or a mark, and a length or a mark follows it.
fn has_word(name: &str, word: &str) -> bool {
    let is_a_letter = |it: char| it.is_ascii_alphabetic() || it == '_';
    let mut places = name.match_indices(word).map(|it| it.0);
    places.any(|at| {
        !name[..at].ends_with(is_a_letter) && !name[at + word.len()..].starts_with(is_a_letter)
    })
}

/// Serde's own functions take the type's name into theirs, whatever has been inlined around them.
fn is_decoder_of(name: &str, decoded: &str) -> bool {
    name.contains("Deserialize") && has_word(name, decoded) && !name.contains("drop_in_place")
}

fn add_branches(
    function: u32,
    body: &FunctionBody<'_>,
    data: &[(usize, &[u8])],
    branches: &mut Vec<Branch>,
) -> wasmparser::Result<()> {
    let (mut comparisons, mut may_arrive) = (Comparisons::new(data), true);
    for (operator, index) in body.get_operators_reader()?.into_iter().zip(0..) {
        let operator = operator?;
        let only_steers = matches!(
            operator,
            Operator::Block { .. } | Operator::End | Operator::Else | Operator::Unreachable
        );
        if may_arrive && !only_steers {
            branches.push(Branch {
                function,
                index,
                operands: Vec::new(),
                decodes: None,
            });
            may_arrive = false;
        }
        if let Some(found) = comparisons.next(&operator) {
            tell(found, function, branches);
        }
        may_arrive |= matches!(
            operator,
            Operator::If { .. }
                | Operator::Else
                | Operator::End
                | Operator::BrIf { .. }
                | Operator::Loop { .. }
        );
    }
    Ok(())
}

/// Gives an operand to the last branch. A text is compared by its length and then in parts, each with a
/// branch of its own, so those before have it too, in the place of its beginning.
fn tell(operand: Operand, function: u32, branches: &mut [Branch]) {
    let (takers, text) = match &operand {
        Operand::Text(text) => (3 + text.len() / 4, &**text),
        Operand::Number(_) => (1, ""),
    };
    for branch in branches
        .iter_mut()
        .rev()
        .take(takers)
        .filter(|it| it.function == function)
    {
        branch
            .operands
            .retain(|it| !matches!(it, Operand::Text(part) if text.starts_with(&**part)));
        branch.operands.push(operand.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn branches(functions: &str) -> Vec<Branch> {
        let text = format!(
            r#"(module (import "env" "f" (func $f (param i32 i32))) (memory 1) (data (i32.const 2000) "openshut") {functions})"#
        );
        branches_of(
            &wat::parse_str(text).unwrap(),
            &["shop".into()],
            &["Cart".into()],
        )
        .unwrap()
    }

    #[test]
    fn only_the_authors_functions_have_branches() {
        let body = "(param i32) block local.get 0 br_if 0 nop end nop";
        let names = [
            "_ZN4core3cmp",
            "_ZN8workshop3buy",
            "_ZN4shop3buy",
            "_ZN4shop4Cart3fmt",
        ];
        let found = branches(&names.map(|it| format!("(func ${it} {body})")).concat());
        let places = Vec::from_iter(found.iter().map(|it| (it.function, it.index)));
        assert_eq!(places, [(2, 1), (2, 3), (2, 5)]);
    }

    #[test]
    fn without_names_a_function_counts_if_it_is_near_an_export_and_has_few_callers() {
        let export = |name: &str| format!(r#"(func (export "{name}") call 0)"#);
        let text = format!(
            r#"(module (func nop) (func nop) (func nop) (func (export "a") call 0 call 1) {} {})"#,
            export("b"),
            export("c")
        );
        let found = branches_of(&wat::parse_str(text).unwrap(), &[], &[]).unwrap();
        assert_eq!(
            Vec::from_iter(found.iter().map(|it| it.function)),
            [1, 3, 4, 5]
        );
    }

    #[test]
    fn a_decoder_is_known_by_its_types_whole_name() {
        let found = branches(
            "(func $Deserialize$shop..Cart$GT nop) (func $Deserialize$shop..CartItem$GT nop)",
        );
        let decoded = Vec::from_iter(found.iter().map(|it| it.decodes.as_deref()));
        assert_eq!(decoded, [Some("Cart"), None]);
    }

    #[test]
    fn a_branch_has_the_numbers_and_the_texts_that_it_compares_with() {
        let found = branches(
            "(func $shop (param i32)
               local.get 0 i32.const 4711 i32.eq drop
               local.get 0 i32.const 77 i32.add drop
               i32.const 2004 i32.const 4 call $f
               local.get 0 i32.load i32.const 0x736f6c63 i32.xor
               local.get 0 i32.load16_u offset=4 i32.const 0x6465 i32.xor i32.or drop
               local.get 0 i32.load i32.const 8 i32.rotr i32.const 0x73657361 i32.ne br_if 0
               local.get 0 i32.const 4 i32.add i32.load16_u i32.const 8 i32.shl i32.const 0x6d65 i32.ne drop)",
        );
        let text = |it: &str| Operand::Text(it.into());
        assert_eq!(
            found[0].operands,
            [
                Operand::Number(4711),
                text("shut"),
                text("closed"),
                text("sesame")
            ]
        );
    }
}
