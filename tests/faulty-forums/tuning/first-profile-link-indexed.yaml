# get_profile indexes the first link of an agent who may have none.
check: trap
edits:
  - file: coordinator/forum/src/profiles.rs
    replace: |-
      if get_profile(me()?)?.is_some() {
    with: |-
      if !links_from(me()?, LinkTypes::AgentToProfile)?.is_empty() {
  - file: coordinator/forum/src/profiles.rs
    replace: |-
      let first = links_from(agent, LinkTypes::AgentToProfile)?
              .into_iter()
              .next();
          first.map_or(Ok(None), target_of)
    with: |-
      let links = links_from(agent, LinkTypes::AgentToProfile)?;
          target_of(links[0].clone())
shown_by:
  - {call: get_profile, input: $alice}
