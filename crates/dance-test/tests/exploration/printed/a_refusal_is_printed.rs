use dance_test::prelude::*;

pub fn fixture() -> Result<DancesTestCase, HolonError> {
    Dance::plan("seed 1, case 4", |d| {
        d.delete("LocalHolonSpace").fails_with(HolonErrorKind::DeletionNotAllowed);
    })
}
