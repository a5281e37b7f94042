//! Families of actions, so that a match can list what it passes over, and needs no catch-all arm.

/// A pattern for any of these families or variants, as in `any_action!(making | Commit)`.
#[macro_export]
macro_rules! any_action {
    (making) => {
        any_action!(Transient | Stage | StageFrom | CloneAs | Update | Lookup)
    };
    (editing) => {
        any_action!(With | Without | Relate | Unrelate | DescribedBy | Abandon)
    };
    (loading) => {
        any_action!(Load | LoadSet | LoadCore)
    };
    (checking) => {
        any_action!(ExpectCount | ExpectSaved | Expect | ExpectType | Query | Print)
    };
    (calling) => {
        any_action!(Call | Dance | Custom)
    };
    (networking) => {
        any_action!(Agent | AwaitAgreement | ExpectRefusals)
    };
    ($variant:ident) => {
        $crate::script::Action::$variant { .. }
    };
    ($($each:ident)|+) => {
        $(any_action!($each))|+
    };
}
