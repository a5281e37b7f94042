# The rule for an edited post ends after checking who edits it.
check: update_skips_rule
edits:
  - file: integrity/forum/src/entries.rs
    replace: |-
      check(entry, action.author())
      }
    with: |-
      Ok(None)
      }
shown_by:
  - {call: create_post, input: {title: "", author: $alice}}
  - {call: create_post, input: {title: Hello, author: $alice}, as: post}
  - {call: update_post, input: {original: $post.hash, title: ""}}
