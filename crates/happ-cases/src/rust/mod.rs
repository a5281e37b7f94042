//! Cases as Rust code. Each step is played as the code reaches it, so a result is a real value
//! that the next input can be built from.

mod agent;
mod called;
mod case;
mod forgery;
mod new_cell;
mod patterns;
mod scene;
mod shared;

pub use agent::{Agent, Request};
pub use called::Called;
pub use case::Case;
pub use forgery::Forgery;
pub use new_cell::NewCell;
pub use patterns::{any_order, at_least, at_most, contains, exactly, length, not};
pub use scene::{Scene, play_apart};
