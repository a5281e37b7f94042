# The rule for deleting links names the types that it guards, and leaves out the claims to nicknames.
check: changed_by_another
edits:
  - file: integrity/forum/src/lib.rs
    replace: |-
      FlatOp::CreateRecord(OpRecord::DeleteLink { action })
              | FlatOp::Link(OpLink::DeleteLink { action, .. }) => {
    with: |-
      FlatOp::Link(OpLink::DeleteLink {
                  link_type:
                      LinkTypes::AgentToProfile
                      | LinkTypes::AllPosts
                      | LinkTypes::PostUpdates
                      | LinkTypes::PostToComments
                      | LinkTypes::PostToLikers
                      | LinkTypes::HiddenPosts,
                  action,
                  ..
              }) => {
  - file: coordinator/forum/src/profiles.rs
    replace: |-
      #[hdk_extern]
      fn get_profile(
    with: |-
      /// Frees a nickname for others. Validation sees to it that the claim is the caller's.
      #[hdk_extern]
      fn release_nickname(nickname: String) -> ExternResult<()> {
          for claim in links_from(nickname_anchor(&nickname)?, LinkTypes::NicknameToAgent)? {
              delete_link(claim.create_link_hash, GetOptions::default())?;
          }
          Ok(())
      }

      #[hdk_extern]
      fn get_profile(
shown_by:
  - {call: create_profile, input: {nickname: Ada}}
  - await_agreement
  - {call: release_nickname, by: bob, input: Ada}
  - await_agreement
