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
    let seen = "scripts=0 named=true marked=1 fits=true scrolls=false cases=2,1";
    inspect(&desk, INSPECTOR).prints(seen);
}

#[cfg(feature = "happ")]
#[test]
fn the_page_opens_with_its_failures_and_has_a_lane_for_each_agent() {
    const INSPECTOR: &str = r#"<pre></pre><iframe src="r.html" width="1000" height="3000"></iframe><script>
onload = () => {
  const page = frames[0].document, one = (selector) => page.querySelector(selector);
  const lanes = [...page.querySelectorAll("[open] .timeline th[scope]")], box = (it) => it.getBoundingClientRect();
  const laneOf = (event) => lanes.findLast((it) => box(it).left <= box(event).left + 3).textContent.trim();
  const lane = (kind) => [...page.querySelectorAll(`[open] .timeline .${kind}`)].map(laneOf).join("+");
  document.querySelector("pre").textContent = [
    `first=${box(one(".failures")).top < box(one("section")).top}`,
    `leads=${one(one(".failures a").hash).open}`,
    ...["write", "signal", "delivery", "refusal"].map((kind) => `${kind}=${lane(kind)}`),
    `scrolls=${page.documentElement.scrollWidth > 1000}`,
  ].join(" ");
};
</script>"#;
    let desk = Desk::with_forum();
    desk.edit(
        "forum/tests/posts.yaml",
        "rejected: only its author",
        "rejected: only the moderator",
    );
    desk.dance(&["test", "forum", "-k", "author edits", "--html", "r.html"])
        .exits(1);
    let seen = "first=true leads=true write=alice+alice signal=alice delivery=alice+bob refusal=bob scrolls=false";
    inspect(&desk, INSPECTOR).prints(seen);
}

fn inspect(desk: &Desk, inspector: &str) -> Outcome {
    desk.write("inspector.html", inspector);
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
    Outcome::of(&mut browser).exits(0)
}
