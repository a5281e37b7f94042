# The author only documents how the moderator is chosen. The comment moves a line whose number is
# compiled into an error of the integrity zome, so the DNA hash changes and users land in an empty
# network.
edits:
  - file: integrity/forum/src/links.rs
    replace: |-
      fn moderator() -> ExternResult<Option<AgentPubKey>> {
    with: |-
      /// The agent that the DNA's properties name as `moderator`.
      /// A forum without one has no hidden posts.
      fn moderator() -> ExternResult<Option<AgentPubKey>> {
