# find_agent takes a second claim to a nickname for impossible, though two agents can claim it apart.
check: trap
edits:
  - file: coordinator/forum/src/profiles.rs
    replace: |-
      /// Two agents who cannot see each other may both claim a nickname. The earlier claim holds.
      #[hdk_extern]
    with: |-
      #[hdk_extern]
  - file: coordinator/forum/src/profiles.rs
    replace: |-
      Ok(claims.into_iter().next().map(|it| it.author))
    with: |-
      match claims.as_slice() {
              [] => Ok(None),
              [claim] => Ok(Some(claim.author.clone())),
              _ => unreachable!("create_profile refuses a nickname that is taken"),
          }
shown_by:
  - {call: create_profile, input: {nickname: Ada}}
  - {call: create_profile, by: bob, input: {nickname: Ada}}
  - await_agreement
  - {call: find_agent, input: Ada}
