//! The HTML report as a browser reads it. `CHROMIUM` names the program, if it is not `chromium`.

mod support;

use std::os::unix::fs::MetadataExt;
use std::process::Command;

use serde_json::json;
use support::{AWKWARD, Desk, Outcome, failing, passing};

/// Runs beside the report, which itself allows no script, and writes down what the browser made.
const INSPECTOR: &str = r#"<pre></pre><iframe src="r.html" width="1000" height="3000"></iframe><script>
onload = () => {
  const page = frames[0].document, all = (selector) => [...page.querySelectorAll(selector)];
  const fits = (text) => text.getBBox().x + text.getBBox().width <= text.parentNode.firstChild.width.baseVal.value;
  const shown = () => all(".case").filter((it) => it.checkVisibility()).length;
  const before = shown();
  page.querySelector("input").click();
  document.querySelector("pre").textContent = [
    `scripts=${all("script").length}`,
    `named=${all(".case b")[1].textContent.startsWith('books: <script>alert("1")<\/script>')}`,
    `marked=${all("[open] .differs rect").filter((it) => it.getBoundingClientRect().width > 0).length}`,
    `fits=${all("[open] .node text").every(fits)}`,
    `scrolls=${page.documentElement.scrollWidth > 1000}`,
    `cases=${before},${shown()}`,
  ].join(" ");
};
</script>"#;

#[test]
fn the_page_shows_text_as_text_and_its_drawing_fits() {
    let desk = Desk::with_cases(json!([passing("one"), failing(AWKWARD, AWKWARD)]));
    desk.dance(&["test", "x", "--html", "r.html"]).exits(1);
    desk.write("inspector.html", INSPECTOR);

    // Chromium's sandbox does not start for root.
    let is_root = desk.path("r.html").metadata().unwrap().uid() == 0;
    let mut browser = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    browser
        .args(["--headless", "--disable-gpu", "--no-first-run"])
        .args([
            "--disable-background-networking",
            "--disable-component-update",
        ])
        .args(is_root.then_some("--no-sandbox"))
        .args(["--allow-file-access-from-files", "--dump-dom"])
        .arg(format!(
            "--user-data-dir={}",
            desk.path("profile").display()
        ))
        .arg(desk.path("inspector.html"));

    let seen = "scripts=0 named=true marked=1 fits=true scrolls=false cases=2,1";
    Outcome::of(&mut browser).exits(0).prints(seen);
}
