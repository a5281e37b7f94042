//! Families of steps, so that a match can list what it passes over, and needs no catch-all arm.

/// A pattern for any of these families or variants, as in `any_step!(making | Commit)`.
#[macro_export]
macro_rules! any_step {
    (making) => {
        any_step!(NewHolon | StageHolon | StageNewFromClone | StageNewVersion | LookupSavedHolonByKey)
    };
    (editing) => {
        any_step!(WithProperties | RemoveProperties | AddRelatedHolons | RemoveRelatedHolons | WithDescriptor | AbandonStagedChanges)
    };
    (loading) => {
        any_step!(LoadHolonsInternal | LoadCoreSchema | LoadFiles)
    };
    (checking) => {
        any_step!(EnsureDatabaseCount | MatchSavedContent | PrintDatabase | VerifyCommitRejection | VerifyPersistedGraph | VerifyDescriptor | EnsureRefusalCount)
    };
    (calling) => {
        any_step!(CallZome | Dance | Custom)
    };
    (networking) => {
        any_step!(ActAs | AwaitAgreement | GoOffline | GoOnline | Restart)
    };
    (transacting) => {
        any_step!(BeginTransaction | Commit | DeleteHolon | QueryRelationships)
    };
    ($variant:ident) => {
        $crate::steps::DanceTestStep::$variant { .. }
    };
    ($($each:ident)|+) => {
        $(any_step!($each))|+
    };
}
