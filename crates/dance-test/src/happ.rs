//! Cases on your own hApp: zome calls by several agents, on real conductors.
//!
//! ```no_run
//! use dance_test::happ::{App, Case};
//! use serde_json::json;
//!
//! # fn main() -> Result<(), dance_test::happ::AppError> {
//! let forum = App::open("workdir/happ.yaml")?;
//! let case = Case::new("a post reaches bob").agents(["alice", "bob"]).steps(|d| {
//!     let [alice, bob] = d.agents();
//!     alice.call("create_post", json!({"title": "Hello", "author": alice.key()}));
//!     bob.call("list_posts", ()).returns(json!([]));
//!     d.await_agreement();
//!     bob.call("list_posts", ()).returns(json!({"$length": 1}));
//! });
//! forum.play(case).assert_passed();
//! # Ok(()) }
//! ```
//!
//! A [`Suite`] plays many side by side, with those of case files. The manual's pages on hApp cases
//! have every word and pattern. An [`Exploration`] makes up cases of its own.

pub use happ_cases::{
    Agent, App, AppError, Called, Case, Forgery, NewCell, Request, Scene, Suite, any_order,
    at_least, at_most, contains, exactly, length, not,
};
pub use happ_explore::{Exploration, ExplorationReport, ExploreError, Finding};
