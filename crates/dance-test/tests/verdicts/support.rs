//! What all the tests share.

use std::fmt;
use std::process::Command;
use std::sync::{Arc, LazyLock};

use dance_test::prelude::*;

pub type Planned<T = ()> = Result<T, HolonError>;

/// The memory lane, with the `library` and `rules` schemas.
pub fn honest() -> Bootstrap {
    static PINNED: LazyLock<Bootstrap> = LazyLock::new(|| {
        let schemas = "../../tests/sweetests/schemas";
        Bootstrap::in_memory()
            .with_package(format!("{schemas}/library"))
            .with_package(format!("{schemas}/rules"))
            .pinned()
            .unwrap()
    });
    PINNED.clone()
}

#[track_caller]
pub fn play_on(bootstrap: &Bootstrap, fixture: impl FnOnce(&Dance)) -> CaseReport {
    play_dance_test_case(Dance::plan("a case", fixture), bootstrap)
}

/// The failing step and all that the report says of the cause, on one line each.
#[track_caller]
pub fn cause(report: &CaseReport) -> String {
    assert_eq!(report.verdict(), Verdict::Failed, "{report}");
    let failure = report.failure().unwrap();
    let step = failure.step.map(|number| {
        let step = &report.steps()[number - 1];
        assert_eq!(failure.origin.as_ref(), Some(&step.origin));
        format!("step {number}: {}", step.description)
    });
    let differences = failure.differences.iter().map(|it| {
        let path = it.path();
        format!("{path}: expected {}, found {}", it.expected, it.found)
    });
    let hints = failure.hints.iter().map(|hint| format!("help: {hint}"));
    let lines = step.into_iter().chain(failure.message.clone());
    let lines: Vec<String> = lines.chain(differences).chain(hints).collect();
    lines.join("\n")
}

#[track_caller]
pub fn book(d: &Dance, key: &str) -> PlannedHolon {
    d.stage(key).described_by("Book.HolonType")
}

#[track_caller]
pub fn person(d: &Dance, key: &str) -> PlannedHolon {
    d.stage(key).described_by("Person.HolonType")
}

#[track_caller]
pub fn publisher(d: &Dance, key: &str) -> PlannedHolon {
    d.stage(key).described_by("Publisher.HolonType")
}

#[track_caller]
pub fn ship(d: &Dance, key: &str) -> PlannedHolon {
    d.stage(key).described_by("Ship.HolonType")
}

/// Commits, and begins the next transaction.
#[track_caller]
pub fn save(d: &Dance) {
    d.commit();
    d.begin();
}

/// An import file of books with these keys.
pub fn books_file(keys: &[&str]) -> serde_json::Value {
    let book = |key| serde_json::json!({ "key": key, "type": "Book.HolonType" });
    serde_json::json!({ "holons": Vec::from_iter(keys.iter().map(book)) })
}

/// Chooses between the right and the wrong version of a fixture.
#[derive(Clone, Copy)]
pub struct Twist {
    pub is_wrong: bool,
}

impl Twist {
    pub fn pick<T>(self, right: T, wrong: T) -> T {
        if self.is_wrong { wrong } else { right }
    }
}

/// The causes of a group of failures, for one snapshot.
pub struct Controls {
    bootstrap: Bootstrap,
    causes: Vec<String>,
}

impl Controls {
    pub fn new() -> Self {
        Self::on(honest())
    }

    pub fn on(bootstrap: Bootstrap) -> Self {
        let causes = Vec::new();
        Self { bootstrap, causes }
    }

    /// The right version of the fixture passes, and the wrong one fails.
    #[track_caller]
    pub fn add(&mut self, label: &str, fixture: impl Fn(&Dance, Twist)) {
        self.add_case(label, |twist| Dance::plan(label, |d| fixture(d, twist)));
    }

    /// As `add`, for a fixture on the adders.
    #[track_caller]
    pub fn add_steps(&mut self, label: &str, steps: impl Fn(&mut TestCaseInit, Twist) -> Planned) {
        self.add_case(label, |twist| with_adders(|init| steps(init, twist)));
    }

    #[track_caller]
    pub fn add_case(&mut self, label: &str, fixture: impl Fn(Twist) -> Planned<DancesTestCase>) {
        play_dance_test_case(fixture(Twist { is_wrong: false }), &self.bootstrap).assert_passed();
        let wrong = play_dance_test_case(fixture(Twist { is_wrong: true }), &self.bootstrap);
        self.note(label, &wrong);
    }

    /// The fixture passes, and fails once `fault` is in place.
    #[track_caller]
    pub fn add_fault(
        &mut self,
        label: &str,
        fixture: impl Fn(&Dance),
        fault: impl FnOnce(Bootstrap) -> Bootstrap,
    ) {
        play_on(&self.bootstrap, &fixture).assert_passed();
        self.note(label, &play_on(&fault(self.bootstrap.clone()), fixture));
    }

    #[track_caller]
    pub fn note(&mut self, label: &str, report: &CaseReport) {
        let cause = without_places(&cause(report));
        self.causes.push(format!("# {label}\n{cause}"));
    }
}

impl fmt::Display for Controls {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.causes.join("\n\n"))
    }
}

/// `text`, with `PLACE` for each place in these tests, which every edit would move.
pub fn without_places(text: &str) -> String {
    let words = text.split(' ').map(|word| match word.contains(".rs:") {
        true => "PLACE:",
        false => word,
    });
    Vec::from_iter(words).join(" ")
}

/// Plans a case with the adders, and finalizes it.
pub fn with_adders(steps: impl FnOnce(&mut TestCaseInit) -> Planned) -> Planned<DancesTestCase> {
    let mut init = TestCaseInit::new("a case", "");
    steps(&mut init)?;
    init.test_case
        .finalize(&init.fixture_context, &init.fixture_holons)?;
    Ok(init.test_case)
}

/// Calls an adder that takes the ledger, with no description.
macro_rules! add {
    ($init:ident.$adder:ident($($argument:expr),* $(,)?)) => {
        $init.test_case.$adder(&mut $init.fixture_holons, $($argument,)* None)
    };
}
pub(crate) use add;

pub fn properties(pairs: &[(&str, BaseValue)]) -> PropertyMap {
    let pair = |(name, value): &(&str, BaseValue)| (name.to_property_name(), value.clone());
    pairs.iter().map(pair).collect()
}

pub fn scratch(context: &Arc<TransactionContext>, key: &str) -> TransientReference {
    context.mutation().new_holon(Some(key.into())).unwrap()
}

pub fn add_transient(init: &mut TestCaseInit, key: &str) -> Planned<TestReference> {
    let source = scratch(&init.fixture_context, key);
    add!(init.add_new_holon_step(source, PropertyMap::new(), Some(key.into()), None))
}

pub fn add_staged(init: &mut TestCaseInit, key: &str) -> Planned<TestReference> {
    let transient = add_transient(init, key)?;
    add!(init.add_stage_holon_step(transient, None))
}

pub fn add_lookup(init: &mut TestCaseInit, key: &str) -> Planned<TestReference> {
    let stub = scratch(&init.fixture_context, key);
    add!(init.add_lookup_saved_holon_by_key_step(stub, key.into(), None))
}

pub fn add_described(init: &mut TestCaseInit, key: &str, kind: &str) -> Planned<TestReference> {
    let holon = add_staged(init, key)?;
    let descriptor = add_lookup(init, &format!("{kind}.HolonType"))?;
    add!(init.add_with_descriptor_step(holon, descriptor, PropertyMap::new(), None))
}

pub fn add_save(init: &mut TestCaseInit) -> Planned {
    add!(init.add_commit_step(ExpectedCommitStatus::Complete, None))?;
    init.test_case.add_begin_transaction_step(None, None)
}

/// Runs the calling test again in a process of its own, with these variables, and gives what that
/// wrote to stderr. In that process it gives `None`.
pub fn in_own_process(variables: &[(&str, &str)]) -> Option<String> {
    const MARK: &str = "VERDICTS_OWN_PROCESS";
    if std::env::var_os(MARK).is_some() {
        return None;
    }
    let test = std::thread::current().name().unwrap().to_owned();
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", &test, "--nocapture"])
        .env_remove("DANCE_LANE")
        .env_remove("DANCE_CORE_SCHEMA")
        .env(MARK, "1")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(out.contains("ok. 1 passed"), "{out}\n{err}");
    Some(err)
}
