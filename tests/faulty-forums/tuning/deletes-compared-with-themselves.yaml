# The rules for deletes look up the deleter's previous action instead of the deleted one, so they
# always hold.
check: changed_by_another
edits:
  - file: integrity/forum/src/lib.rs
    replace: |-
      wrote(action.author(), &action.deletes_address)?
    with: |-
      owns(&action.header)?
  - file: integrity/forum/src/lib.rs
    replace: |-
      wrote(action.author(), &action.link_add_address)?
    with: |-
      owns(&action.header)?
  - file: integrity/forum/src/lib.rs
    replace: |-
      fn wrote(agent: &AgentPubKey, action: &ActionHash) -> ExternResult<bool> {
          Ok(must_get_action(action.clone())?.action().author() == agent)
    with: |-
      fn owns(header: &ActionHeader) -> ExternResult<bool> {
          let Some(original) = header.prev_action.clone() else {
              return Ok(false);
          };
          Ok(*must_get_action(original)?.action().author() == header.author)
shown_by:
  - {call: create_post, input: {title: Hello, author: $alice}, as: post}
  - await_agreement
  - {call: delete_post, by: bob, input: $post.hash}
  - await_agreement
