//! Follows a page of the manual, as a reader would.

use crate::support::Desk;

/// The language and the text of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.map(|it| it.split_once('\n').unwrap())
}

/// A YAML block is the file that its first line names, and a JSON block the one after its `file=`.
/// A console block is a command and what it prints, in which a line `...` stands for any lines, and
/// what follows ` (` may differ. Gives the number of commands.
pub fn follow(desk: &Desk, page: &str) -> usize {
    let mut commands = 0;
    for (language, text) in blocks(page) {
        let (first, rest) = text.split_once('\n').unwrap();
        if let ("yaml", Some(file)) = (language, first.strip_prefix("# ")) {
            desk.write(file, text);
        } else if let Some(file) = language.strip_prefix("json file=") {
            desk.write(file, text);
        } else if let ("console", Some(command)) = (language, first.strip_prefix("$ dance ")) {
            let words = shell_words::split(command).unwrap();
            let outcome = desk.dance(&Vec::from_iter(words.iter().map(String::as_str)));
            let outcome =
                outcome.exits((rest.contains("FAILED") || rest.contains("BREAKING")).into());
            let untimed = |line: &str| {
                line.rsplit_once(" (")
                    .filter(|it| it.1.ends_with("s)"))
                    .map_or(line, |it| it.0)
                    .to_owned()
            };
            let mut printed = outcome.stdout.lines().map(untimed);
            // With no terminal, verdicts come in the order in which their cases end.
            let is_a_verdict = |it: &str| it.starts_with("  ok  ") || it.starts_with("  FAILED  ");
            for line in rest.lines().filter(|it| *it != "...").map(untimed) {
                assert!(
                    match is_a_verdict(&line) {
                        true => outcome.stdout.lines().any(|it| untimed(it) == line),
                        false => printed.any(|it| it == line),
                    },
                    "`{command}` did not print {line:?}:\n{}",
                    outcome.stdout
                );
            }
            commands += 1;
        }
    }
    commands
}
