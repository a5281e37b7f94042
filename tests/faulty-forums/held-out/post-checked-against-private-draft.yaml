# A published draft is checked against the draft's entry, which only its author can see.
check: honest_write_refused
edits:
  - file: integrity/forum/src/entries.rs
    replace: |-
      /// Kept by its receiver alone.
    with: |-
      /// A post that is not public yet.
      #[hdk_entry_helper]
      #[derive(Clone, PartialEq)]
      pub struct Draft {
          pub title: String,
          pub content: String,
      }

      /// Kept by its receiver alone.
  - file: integrity/forum/src/lib.rs
    replace: |-
      pub use entries::{Comment, Message, Post, Profile};
    with: |-
      pub use entries::{Comment, Draft, Message, Post, Profile};
  - file: integrity/forum/src/lib.rs
    replace: |-
      Message(Message),
    with: |-
      Message(Message),
          #[entry_type(visibility = "private")]
          Draft(Draft),
  - file: coordinator/forum/src/signals.rs
    replace: |-
      Some(EntryTypes::Profile(_)) | None
    with: |-
      Some(EntryTypes::Profile(_) | EntryTypes::Draft(_)) | None
  - file: integrity/forum/src/entries.rs
    replace: |-
      EntryTypes::Message(_) => None,
    with: |-
      EntryTypes::Message(_) | EntryTypes::Draft(_) => None,
  - file: integrity/forum/src/lib.rs
    replace: |-
      HiddenPosts,
    with: |-
      HiddenPosts,
          DraftToPost,
  - file: integrity/forum/src/links.rs
    replace: |-
      LinkTypes::HiddenPosts => unless(
    with: |-
      LinkTypes::DraftToPost => match base.clone().into_action_hash() {
                  Some(hash) => {
                      let record = must_get_valid_record(hash)?;
                      let draft = record.entry().to_app_option::<crate::Draft>().ok().flatten();
                      unless(
                          draft.is_some() && links_own(UnitEntryTypes::Post)?,
                          "a draft leads to its author's post",
                      )
                  }
                  None => Some("a draft leads to its author's post"),
              },
              LinkTypes::HiddenPosts => unless(
  - file: coordinator/forum/src/posts.rs
    replace: |-
      use forum_integrity::{EntryTypes,
    with: |-
      use forum_integrity::{Draft, EntryTypes,
  - file: coordinator/forum/src/posts.rs
    replace: |-
      /// Its latest version.
    with: |-
      #[hdk_extern]
      fn save_draft(draft: Draft) -> ExternResult<ActionHash> {
          create_entry(EntryTypes::Draft(draft))
      }

      #[hdk_extern]
      fn publish_draft(draft: ActionHash) -> ExternResult<Record> {
          let found = live::<Draft>(draft.clone())?;
          let (_, Draft { title, content }) = found.ok_or(wasm_error!("there is no such draft"))?;
          let post = create_post(Post { title, content, author: crate::me()? })?;
          create_link(draft, post.action_address().clone(), LinkTypes::DraftToPost, ())?;
          Ok(post)
      }

      /// Its latest version.
shown_by:
  - {call: save_draft, input: {title: Hello, content: Text}, as: draft}
  - {call: publish_draft, input: $draft}
  - await_agreement
