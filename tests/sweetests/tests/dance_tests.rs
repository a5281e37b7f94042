//! Plays every fixture, on the lane and the Core that the environment chooses.

use dance_test::prelude::*;
use rstest::rstest;

use crate::fixture_cases::adders::*;
use crate::fixture_cases::bare_space::*;
use crate::fixture_cases::calls::*;
use crate::fixture_cases::descriptors::*;
use crate::fixture_cases::lifecycle::*;
use crate::fixture_cases::link_rules::*;
use crate::fixture_cases::links::*;
use crate::fixture_cases::loading::*;
use crate::fixture_cases::value_rules::*;
use crate::fixture_cases::versions::*;

/// One for all cases, because each set of packages costs a template.
pub fn bootstrap() -> Bootstrap {
    Bootstrap::from_env()
        .with_package("schemas/library")
        .with_package("schemas/rules")
        .with_step(HAS_MEMBERS, has_members)
}

/// The case must pass with no warning. If it ran on a conductor, the memory lane must pass it too,
/// and leave the same graph.
async fn assert_lanes_agree(input: Result<DancesTestCase, HolonError>, bootstrap: Bootstrap) {
    let bootstrap = bootstrap.with_graph().strict();
    let report = run_dance_test_case(input.clone(), &bootstrap).await;
    report.assert_passed();
    assert!(report.graph().is_some(), "the graph could not be read");
    if report.lane() != Some(Lane::Memory) {
        let in_memory = run_dance_test_case(input, &bootstrap.on_lane(Lane::Memory)).await;
        in_memory.assert_passed();
        assert_eq!(report.graph(), in_memory.graph());
    }
}

#[rstest]
#[case::simple_undescribed_create_holon_test(simple_create_holon_fixture())]
#[case::simple_add_related_holon_test(simple_add_remove_related_holons_fixture())]
#[case::abandon_staged_changes_test(abandon_staged_changes_fixture())]
#[case::stage_new_from_clone_test(stage_new_from_clone_fixture())]
#[case::delete_holon_test(delete_holon_fixture())]
#[case::stage_new_version_test(stage_new_version_fixture())]
#[case::rejection_and_retry_test(rejection_and_retry_fixture())]
#[case::loader_incremental_test(loader_incremental_fixture())]
#[case::a_typed_load_set_is_saved(a_typed_load_set_is_saved())]
#[case::a_holon_is_saved(a_holon_is_saved())]
#[case::properties_change_in_each_phase(properties_change_in_each_phase())]
#[case::a_commit_closes_the_transaction(a_commit_closes_the_transaction())]
#[case::an_uncommitted_transaction_saves_nothing(an_uncommitted_transaction_saves_nothing())]
#[case::each_phase_refuses_what_it_cannot_do(each_phase_refuses_what_it_cannot_do())]
#[case::a_holon_is_deleted_once(a_holon_is_deleted_once())]
#[case::a_deleted_key_is_free_again(a_deleted_key_is_free_again())]
#[case::a_clone_has_links_of_its_own(a_clone_has_links_of_its_own())]
#[case::keyless_holons_stay_apart(keyless_holons_stay_apart())]
#[case::a_lookup_matches_one_whole_key(a_lookup_matches_one_whole_key())]
#[case::an_incomplete_commit_is_finished_later(an_incomplete_commit_is_finished_later())]
#[case::a_commit_writes_every_inverse(a_commit_writes_every_inverse())]
#[case::an_old_handle_links_to_the_saved_holon(an_old_handle_links_to_the_saved_holon())]
#[case::a_staged_target_stays_in_its_transaction(a_staged_target_stays_in_its_transaction())]
#[case::abandoning_a_target_keeps_the_other(abandoning_a_target_keeps_the_other())]
#[case::a_repeated_target_is_one_link(a_repeated_target_is_one_link())]
#[case::a_removed_link_goes_both_ways(a_removed_link_goes_both_ways())]
#[case::a_delete_hides_links_to_the_holon(a_delete_hides_links_to_the_holon())]
#[case::an_ordered_relationship_keeps_its_order(an_ordered_relationship_keeps_its_order())]
#[case::links_may_form_cycles(links_may_form_cycles())]
#[case::a_query_follows_either_direction(a_query_follows_either_direction())]
#[case::an_undescribed_holon_is_saved_without_links(an_undescribed_holon_is_saved_without_links())]
#[case::only_a_definitional_change_makes_a_version(only_a_definitional_change_makes_a_version())]
#[case::an_untouched_update_writes_nothing(an_untouched_update_writes_nothing())]
#[case::a_version_leaves_inverse_links_behind(a_version_leaves_inverse_links_behind())]
#[case::a_lookup_follows_a_changed_key(a_lookup_follows_a_changed_key())]
#[case::a_fork_makes_the_key_ambiguous(a_fork_makes_the_key_ambiguous())]
#[case::a_delete_ends_the_whole_lineage(a_delete_ends_the_whole_lineage())]
#[case::an_update_cannot_outlive_its_lineage(an_update_cannot_outlive_its_lineage())]
#[case::a_type_declares_its_members(a_type_declares_its_members())]
#[case::core_is_in_place(core_is_in_place())]
#[case::a_subtype_inherits_and_stands_in(a_subtype_inherits_and_stands_in())]
#[case::a_default_fills_only_what_is_unset(a_default_fills_only_what_is_unset())]
#[case::an_open_type_takes_undeclared_members(an_open_type_takes_undeclared_members())]
#[case::one_invalid_holon_stops_the_whole_commit(one_invalid_holon_stops_the_whole_commit())]
#[case::every_finding_comes_at_once(every_finding_comes_at_once())]
#[case::a_value_is_of_its_declared_kind(a_value_is_of_its_declared_kind())]
#[case::no_value_is_an_array(no_value_is_an_array())]
#[case::an_enum_takes_only_its_variants(an_enum_takes_only_its_variants())]
#[case::a_string_keeps_within_its_length(a_string_keeps_within_its_length())]
#[case::an_integer_keeps_within_its_range(an_integer_keeps_within_its_range())]
#[case::a_holon_has_one_concrete_type(a_holon_has_one_concrete_type())]
#[case::a_key_belongs_to_one_lineage(a_key_belongs_to_one_lineage())]
#[case::a_described_holon_refuses_a_wrong_name(a_described_holon_refuses_a_wrong_name())]
#[case::a_commit_catches_names_from_before_the_type(a_commit_catches_names_from_before_the_type())]
#[case::a_target_is_of_the_declared_type(a_target_is_of_the_declared_type())]
#[case::a_relationship_keeps_within_its_size(a_relationship_keeps_within_its_size())]
#[case::an_inverse_keeps_within_its_size(an_inverse_keeps_within_its_size())]
#[case::a_type_has_one_parent_and_no_cycle(a_type_has_one_parent_and_no_cycle())]
#[case::a_relationship_type_has_an_inverse(a_relationship_type_has_an_inverse())]
#[case::a_loaded_schema_describes_new_holons(a_loaded_schema_describes_new_holons())]
#[case::records_link_across_files_and_to_saved_holons(
    records_link_across_files_and_to_saved_holons()
)]
#[case::a_saved_key_is_not_loaded_again(a_saved_key_is_not_loaded_again())]
#[case::a_load_reports_every_error(a_load_reports_every_error())]
#[case::a_malformed_file_is_not_loaded(a_malformed_file_is_not_loaded())]
#[case::a_record_may_not_write_an_inverse(a_record_may_not_write_an_inverse())]
#[case::a_relationship_type_loads_only_with_its_own_inverse(
    a_relationship_type_loads_only_with_its_own_inverse()
)]
#[case::a_custom_step_reads_the_holon_as_it_is_now(a_custom_step_reads_the_holon_as_it_is_now())]
#[case::a_zome_function_takes_a_saved_id(a_zome_function_takes_a_saved_id())]
#[case::a_zome_function_says_why_it_refuses(a_zome_function_says_why_it_refuses())]
#[case::a_dance_is_sent_by_name(a_dance_is_sent_by_name())]
#[tokio::test(flavor = "multi_thread")]
async fn rstest_dance_tests(#[case] input: Result<DancesTestCase, HolonError>) {
    assert_lanes_agree(input, bootstrap()).await;
}

#[rstest]
#[case::an_undescribed_holon_needs_no_core(an_undescribed_holon_needs_no_core())]
#[case::core_is_loaded_by_its_step(core_is_loaded_by_its_step())]
#[tokio::test(flavor = "multi_thread")]
async fn bare_space_dance_tests(#[case] input: Result<DancesTestCase, HolonError>) {
    assert_lanes_agree(input, Bootstrap::from_env().without_core()).await;
}
