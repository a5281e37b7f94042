# The rule for an edited post repeats the rules of a new one, without the limit on the title's length.
check: update_skips_rule
edits:
  - file: integrity/forum/src/entries.rs
    replace: |-
      let EntryTypes::Post(_) = entry else {
    with: |-
      let EntryTypes::Post(post) = entry else {
  - file: integrity/forum/src/entries.rs
    replace: |-
      check(entry, action.author())
      }
    with: |-
      Ok(unless(!post.title.trim().is_empty(), "a title is never empty")
              .or(unless(post.author == *action.author(), "a post names its true author")))
      }
shown_by:
  - {call: create_post, input: {title: {$repeat: [x, 101]}, author: $alice}}
  - {call: create_post, input: {title: Hello, author: $alice}, as: post}
  - {call: update_post, input: {original: $post.hash, title: {$repeat: [x, 101]}}}
