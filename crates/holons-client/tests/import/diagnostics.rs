use dance_source::{Diagnostic, SourceText, suggest};

use crate::support::{errors, file_of, only, underlined};

#[test]
fn an_error_reads_like_a_compilers() {
    let error = only(errors(&file_of(r#"  {"key": "Emma", "tpye": "Book"}"#)));
    let expected = r#"error: unknown field `tpye`
 --> a.json:2:19
  |
2 |   {"key": "Emma", "tpye": "Book"}
  |                   ^^^^^^
  |
  = note: in the holon `Emma`
  = help: did you mean `type`?"#;
    assert_eq!(error.to_string(), expected);
    assert!(error.to_styled_string().contains('\u{1b}'));
}

#[test]
fn columns_count_characters_whatever_ends_the_lines() {
    for (mark, newline) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
        for fault in ["1.5", "x"] {
            let text = file_of(&format!(
                r#"{{"key": "題名", "properties": {{"A": {fault}}}}}"#
            ));
            let error = only(errors(&format!("{mark}{}", text.replace('\n', newline))));
            assert_eq!((error.line, error.column), (Some(2), Some(35)), "{error}");
            assert_eq!(underlined(&error), fault);
        }
    }
    assert_eq!(only(errors("\u{feff}x")).column, Some(1));
}

#[test]
fn a_long_line_is_cut_around_the_place() {
    let long = "é".repeat(50_000);
    let text = format!(r#"{{"holons": [{{"key": "{long}", "type": 77, "x": "{long}"}}]}}"#);
    let error = only(errors(&text));
    assert_eq!(
        (error.column, underlined(&error)),
        (Some(50_033), "77".into())
    );
    let report = error.to_string();
    assert!(report.contains("a.json:1:50033"), "{report}");
    assert!(report.chars().count() < 800, "{report}");
}

#[test]
fn a_cut_line_is_laid_out_as_a_whole_one() {
    let margins = |indent: usize| {
        let text = "\n".repeat(11) + &" ".repeat(indent) + "x";
        let warning = Diagnostic::warning("odd").with_help("mend it");
        let warning = warning.at(&SourceText::new("a", &text), text.len() - 1..text.len());
        let report = warning.to_string();
        Vec::from_iter(report.lines().map(|it| it[..4].to_owned()))
    };
    let expected = ["warn", "  --", "   |", "12 |", "   |", "   |", "   ="];
    assert_eq!([margins(5), margins(500)], [expected, expected]);
}

#[test]
fn escape_codes_stay_text() {
    let nasty = "\u{1b}[31m\u{9b}\u{7}\u{202e}";
    let report = Diagnostic::warning(nasty)
        .at(&SourceText::new(nasty, nasty), 0..3)
        .with_key(nasty)
        .with_suggestion(Some(nasty))
        .with_help(nasty)
        .to_string();
    assert_eq!(report.matches("␛[31m�␇�").count(), 6, "{report}");
}

#[test]
fn every_place_in_a_text_has_its_line_and_column() {
    let text: String = (0..40).map(|n| "é".repeat(n * 7) + "\r\n").collect();
    let source = SourceText::new("a", &text);
    let mut line_start = 0;
    for (line, content) in (1..).zip(text.split_inclusive('\n')) {
        for (column, (byte, _)) in (1..).zip(content.char_indices()).step_by(5) {
            let at = line_start + byte;
            let diagnostic = Diagnostic::error("x").at(&source, at..at + 1);
            assert_eq!(
                (diagnostic.line, diagnostic.column),
                (Some(line), Some(column))
            );
            assert_eq!(source.offset(line, column), at);
        }
        line_start += content.len();
    }
}

#[test]
fn a_range_outside_the_text_or_inside_a_character_still_prints() {
    let source = SourceText::new("a", "é\n");
    for (bytes, place) in [(1..2, "a:1:1"), (90..99, "a:2:1")] {
        let report = Diagnostic::error("x").at(&source, bytes).to_string();
        assert!(report.contains(place), "{report}");
    }
}

#[test]
fn only_a_close_word_is_suggested() {
    let words = ["AuthorOf", "AuthoredBy", "Id", "Title"];
    let expected = [
        ("AutherdBy", Some("AuthoredBy")),
        ("TITLE", Some("Title")),
        ("Title ", Some("Title")),
        ("Titel", Some("Title")),
        ("Title", None),
        ("Of", None),
        ("Publisher", None),
        ("", None),
    ];
    for (word, meant) in expected {
        assert_eq!(suggest(word, words), meant, "{word}");
    }
}
