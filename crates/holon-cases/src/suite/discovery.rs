//! Fixtures that name themselves, so that no list of them can go stale.

use dance_source::Origin;
use holons_model::HolonError;

use crate::planning::DancesTestCase;

/// Offers fixture functions to [`Suite::discovered`](crate::prelude::Suite::discovered). Each case is
/// named by its function's path within the crate.
#[macro_export]
macro_rules! dance_case {
    ($($fixture:ident),+ $(,)?) => {$(
        $crate::suite::discovery::submit! {
            $crate::suite::discovery::DiscoveredCase {
                path: concat!(module_path!(), "::", stringify!($fixture)),
                place: (file!(), line!(), column!()),
                plan: || $crate::runner::IntoCase::into_case($fixture()),
            }
        }
    )+};
}

#[doc(hidden)]
pub use inventory::submit;

#[doc(hidden)]
pub struct DiscoveredCase {
    pub path: &'static str,
    pub place: (&'static str, u32, u32),
    pub plan: fn() -> Result<DancesTestCase, HolonError>,
}

inventory::collect!(DiscoveredCase);

/// Each with its name and place, in the order of the names.
pub(super) fn fixtures() -> Vec<(
    String,
    Origin,
    impl Fn() -> Result<DancesTestCase, HolonError>,
)> {
    let fixture = |case: &DiscoveredCase| {
        let name = case.path.split_once("::").map_or(case.path, |it| it.1);
        let (file, line, column) = case.place;
        (name.to_owned(), Origin::new(file, line, column), case.plan)
    };
    let mut fixtures: Vec<_> = inventory::iter::<DiscoveredCase>().map(fixture).collect();
    fixtures.sort_by(|a, b| a.0.cmp(&b.0));
    fixtures
}
