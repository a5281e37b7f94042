//! Plays the tutorial, and the README's first case, as a reader would.

use crate::support::Desk;

/// The language and the text of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.map(|it| it.split_once('\n').unwrap())
}

/// A YAML block is the file that its first line names. A console block is a command and what it prints,
/// in which a line `...` stands for any lines, and what follows ` (` may differ.
fn follow(page: &str) -> usize {
    let (desk, mut commands) = (Desk::with_forum(), 0);
    for (language, text) in blocks(page) {
        let (first, rest) = text.split_once('\n').unwrap();
        if let ("yaml", Some(file)) = (language, first.strip_prefix("# ")) {
            desk.write(file, text);
        } else if let ("console", Some(command)) = (language, first.strip_prefix("$ dance ")) {
            let words = shell_words::split(command).unwrap();
            let outcome = desk.dance(&Vec::from_iter(words.iter().map(String::as_str)));
            let outcome = outcome.exits(rest.contains("FAILED").into());
            let untimed = |line: &str| {
                line.rsplit_once(" (")
                    .filter(|it| it.1.ends_with("s)"))
                    .map_or(line, |it| it.0)
                    .to_owned()
            };
            let mut printed = outcome.stdout.lines().map(untimed);
            for line in rest.lines().filter(|it| *it != "...").map(untimed) {
                assert!(
                    printed.any(|it| it == line),
                    "`{command}` did not print {line:?}:\n{}",
                    outcome.stdout
                );
            }
            commands += 1;
        }
    }
    commands
}

#[test]
fn the_tutorial_prints_what_it_shows() {
    assert_eq!(follow(include_str!("../../../../docs/happ-tutorial.md")), 7);
}

#[test]
fn so_does_the_readme() {
    assert_eq!(follow(include_str!("../../../../README.md")), 1);
}
