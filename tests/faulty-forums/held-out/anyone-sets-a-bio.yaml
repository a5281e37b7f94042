# The rule for an edited profile asks only that the original is a profile, not whose it is.
check: changed_by_another
edits:
  - file: integrity/forum/src/entries.rs
    replace: |-
      let EntryTypes::Post(_) = entry else {
    with: |-
      if let EntryTypes::Profile(_) = entry {
              let original = action.original_action_address.clone();
              if crate::action_of(crate::UnitEntryTypes::Profile, original)?.is_none() {
                  return Ok(Some("a profile replaces a profile"));
              }
              return check(entry, action.author());
          }
          let EntryTypes::Post(_) = entry else {
  - file: coordinator/forum/src/profiles.rs
    replace: |-
      #[hdk_extern]
      fn get_profile(
    with: |-
      #[derive(Debug, Serialize, Deserialize)]
      struct BioChange {
          agent: AgentPubKey,
          bio: Option<String>,
      }

      #[hdk_extern]
      fn set_bio(BioChange { agent, bio }: BioChange) -> ExternResult<Record> {
          let record = get_profile(agent)?.ok_or(wasm_error!("there is no such profile"))?;
          let original = record.action_address().clone();
          let profile = Profile { bio, ..Profile::try_from(record)? };
          just_written(update_entry(original, EntryTypes::Profile(profile))?)
      }

      #[hdk_extern]
      fn get_profile(
shown_by:
  - {call: create_profile, input: {nickname: Ada}}
  - await_agreement
  - {call: set_bio, by: bob, input: {agent: $alice, bio: Mine}}
  - await_agreement
