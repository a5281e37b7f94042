//! Generated cases: what they reach, what they catch, and what is made of a failure.

mod causes;
mod declared;
mod failures;
mod faults;
mod generation;
#[path = "../sabotage/mod.rs"]
mod sabotage;
mod sabotaged_guests;

use dance_test::Bootstrap;

fn sabotaged(name: &str) -> Bootstrap {
    also_sabotaged(Bootstrap::in_memory(), name)
}

fn also_sabotaged(bootstrap: Bootstrap, name: &str) -> Bootstrap {
    let guest = sabotage::catalogue().into_iter().find(|it| it.name == name);
    (guest.unwrap().apply)(bootstrap)
}
