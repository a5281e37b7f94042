//! Which line and column of the author's source each instruction of a module comes from.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use gimli::{Dwarf, EndianSlice, FileEntry, LineProgramHeader, LittleEndian, Unit};
use wasmparser::{FunctionBody, Operator, Parser, Payload};

type Bytes<'a> = EndianSlice<'a, LittleEndian>;

/// Why a module's lines cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum LineMapError {
    /// The module is malformed.
    #[error("it is not a WASM module: {0}")]
    Module(#[from] wasmparser::BinaryReaderError),
    /// Its DWARF sections are malformed.
    #[error("its debug information cannot be read: {0}")]
    Dwarf(gimli::Error),
}

/// The author's code in one module. It is empty if the module has no debug information.
#[derive(Debug, Default)]
pub struct LineMap {
    /// The files that have a position.
    pub files: Vec<PathBuf>,
    /// Each place of the source that has code, once.
    pub positions: Vec<Position>,
    /// Enough instructions to tell which positions have run.
    pub instructions: Vec<Instruction>,
}

/// A place in a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// Among [`LineMap::files`].
    pub file: usize,
    /// From 1.
    pub line: u32,
    /// From 1.
    pub column: u32,
}

/// An instruction with which the code of a position begins or goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// Among the functions that the module defines.
    pub function: u32,
    /// Among that function's instructions.
    pub index: u32,
    /// Among [`LineMap::positions`].
    pub position: u32,
}

/// The addresses that one position's code has, counted from the start of the code section.
type Stretch = (Range<usize>, Position);

impl LineMap {
    /// Of the files for which `is_own` holds.
    pub fn of(wasm: &[u8], is_own: &dyn Fn(&Path) -> bool) -> Result<Self, LineMapError> {
        let (mut sections, mut bodies, mut code_start) = (HashMap::new(), Vec::new(), 0);
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::CustomSection(it) => drop(sections.insert(it.name(), it.data())),
                Payload::CodeSectionStart { range, .. } => code_start = range.start,
                Payload::CodeSectionEntry(body) => bodies.push(body),
                _ => {}
            }
        }
        let mut map = Self::default();
        let mut stretches = map
            .stretches(&sections, is_own)
            .map_err(LineMapError::Dwarf)?;
        stretches.sort_by_key(|it| it.0.start);
        let mut numbers = HashMap::new();
        for (body, function) in bodies.iter().zip(0..) {
            for (index, position) in beginnings(body, code_start, &stretches)? {
                let position = *numbers.entry(position).or_insert_with(|| {
                    map.positions.push(position);
                    map.positions.len() as u32 - 1
                });
                map.instructions.push(Instruction {
                    function,
                    index,
                    position,
                });
            }
        }
        Ok(map)
    }

    fn stretches(
        &mut self,
        sections: &HashMap<&str, &[u8]>,
        is_own: &dyn Fn(&Path) -> bool,
    ) -> gimli::Result<Vec<Stretch>> {
        let section = |id: gimli::SectionId| sections.get(id.name()).copied().unwrap_or_default();
        let dwarf = Dwarf::load(|id| gimli::Result::Ok(Bytes::new(section(id), LittleEndian)))?;
        let (mut units, mut stretches, mut known) = (dwarf.units(), Vec::new(), HashMap::new());
        while let Some(header) = units.next()? {
            let unit = dwarf.unit(header)?;
            let Some(program) = unit.line_program.clone() else {
                continue;
            };
            let (header, mut own) = (program.header(), HashMap::new());
            for index in 0..=header.file_names().len() as u64 {
                let Some(entry) = header.file(index) else {
                    continue;
                };
                let number = known
                    .entry(path_of(&dwarf, &unit, header, entry)?)
                    .or_insert_with_key(|path| {
                        is_own(path).then(|| {
                            self.files.push(path.clone());
                            self.files.len() - 1
                        })
                    });
                own.extend(number.map(|it| (index, it)));
            }
            let (mut rows, mut open) = (program.rows(), None);
            while !own.is_empty()
                && let Some((_, row)) = rows.next_row()?
            {
                let address = row.address() as usize;
                stretches.extend(
                    open.take()
                        .map(|(start, position)| (start..address, position)),
                );
                if let (false, Some(file), Some(line)) =
                    (row.end_sequence(), own.get(&row.file_index()), row.line())
                {
                    let column = match row.column() {
                        gimli::ColumnType::LeftEdge => 1,
                        gimli::ColumnType::Column(it) => it.get() as u32,
                    };
                    open = Some((
                        address,
                        Position {
                            file: *file,
                            line: line.get() as u32,
                            column,
                        },
                    ));
                }
            }
        }
        stretches.retain(|it| !it.0.is_empty());
        Ok(stretches)
    }
}

/// A later part that is absolute takes the place of those before it.
fn path_of<'a>(
    dwarf: &Dwarf<Bytes<'a>>,
    unit: &Unit<Bytes<'a>>,
    header: &LineProgramHeader<Bytes<'a>>,
    file: &FileEntry<Bytes<'a>>,
) -> gimli::Result<PathBuf> {
    let mut parts = Vec::from_iter(unit.comp_dir);
    for value in file.directory(header).into_iter().chain([file.path_name()]) {
        parts.push(dwarf.attr_string(unit, value)?);
    }
    Ok(parts
        .iter()
        .map(|it| it.to_string_lossy().into_owned())
        .collect())
}

/// The instructions of a function at which the position changes, or a jump may arrive.
fn beginnings(
    body: &FunctionBody<'_>,
    code_start: usize,
    stretches: &[Stretch],
) -> wasmparser::Result<Vec<(u32, Position)>> {
    let (start, end) = (
        body.range().start - code_start,
        body.range().end - code_start,
    );
    let mut ahead = &stretches[stretches.partition_point(|it| it.0.start < start)..];
    let (mut found, mut last) = (Vec::new(), None);
    if ahead.first().is_none_or(|it| it.0.start >= end) {
        return Ok(found);
    }
    for (operator, index) in body
        .get_operators_reader()?
        .into_iter_with_offsets()
        .zip(0..)
    {
        let (operator, offset) = operator?;
        let address = offset - code_start;
        while ahead.first().is_some_and(|it| it.0.end <= address) {
            ahead = &ahead[1..];
        }
        // The compiler gives these the position of whatever is near, whether or not that runs.
        let only_steers = matches!(
            operator,
            Operator::Block { .. }
                | Operator::Loop { .. }
                | Operator::Else
                | Operator::End
                | Operator::Unreachable
        );
        let position = ahead
            .first()
            .filter(|it| !only_steers && it.0.contains(&address));
        let position = position.map(|it| it.1);
        found.extend(position.filter(|_| position != last).map(|it| (index, it)));
        last = position;
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_without_debug_information_has_no_lines() {
        let wasm = wat::parse_str("(module (func nop))").unwrap();
        assert!(LineMap::of(&wasm, &|_| true).unwrap().positions.is_empty());
        assert!(matches!(
            LineMap::of(&wasm[..wasm.len() - 1], &|_| true),
            Err(LineMapError::Module(_))
        ));

        let wasm = wat::parse_str(r#"(module (func nop) (@custom ".debug_info" "junk"))"#).unwrap();
        assert!(matches!(
            LineMap::of(&wasm, &|_| true),
            Err(LineMapError::Dwarf(_))
        ));
    }

    #[test]
    fn a_position_is_marked_again_wherever_a_jump_may_arrive() {
        let wasm = wat::parse_str("(module (func nop nop block nop end nop nop))").unwrap();
        let mut payloads = Parser::new(0).parse_all(&wasm).flatten();
        let body = payloads.find_map(|it| match it {
            Payload::CodeSectionEntry(body) => Some(body),
            _ => None,
        });
        let (body, at) = (body.unwrap(), |line| Position {
            file: 0,
            line,
            column: 1,
        });
        let Range { start, end } = body.range();
        let stretches = [(start..end - 2, at(1)), (end - 2..end, at(2))];
        let found = beginnings(&body, 0, &stretches).unwrap();
        assert_eq!(found, [(0, at(1)), (3, at(1)), (5, at(1)), (6, at(2))]);
    }
}
