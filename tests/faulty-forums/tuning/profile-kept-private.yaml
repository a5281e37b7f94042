# Profiles are declared private, so get_profile gives the entry to its author alone.
check: agents_disagree
edits:
  - file: integrity/forum/src/lib.rs
    replace: |-
      Profile(Profile),
    with: |-
      #[entry_type(visibility = "private")]
          Profile(Profile),
shown_by:
  - {call: create_profile, input: {nickname: Ada}}
  - await_agreement
  - {call: get_profile, input: $alice}
  - {call: get_profile, by: bob, input: $alice}
