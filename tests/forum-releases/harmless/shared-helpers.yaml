# The author moves repeated code into helpers and rewrites several functions with them. Each
# takes, writes, returns and refuses the same as before.
edits:
  - file: coordinator/forum/src/lib.rs
    replace: |-
      fn target_of(link: Link)
    with: |-
      fn oldest_link(base: impl Into<AnyLinkableHash>, kind: LinkTypes) -> ExternResult<Option<Link>> {
          Ok(links_from(base, kind)?.into_iter().next())
      }

      /// Writes `entry`, and links to it from `base`.
      fn create_linked(
          entry: EntryTypes,
          base: impl Into<AnyLinkableHash>,
          kind: LinkTypes,
      ) -> ExternResult<ActionHash> {
          let hash = create_entry(entry)?;
          create_link(base, hash.clone(), kind, ())?;
          Ok(hash)
      }

      /// Deletes the entry at `hash`, and the links to it from `base`.
      fn delete_linked(
          hash: ActionHash,
          base: impl Into<AnyLinkableHash>,
          kind: LinkTypes,
      ) -> ExternResult<ActionHash> {
          let deletion = delete_entry(hash.clone())?;
          unlink(base, kind, hash)?;
          Ok(deletion)
      }

      fn target_of(link: Link)
  - file: coordinator/forum/src/lib.rs
    replace: |-
      use forum_integrity::LinkTypes;
    with: |-
      use forum_integrity::{EntryTypes, LinkTypes};
  - file: coordinator/forum/src/posts.rs
    replace: |-
      use crate::{just_written, links_from, live, target_of, unlink};
    with: |-
      use crate::{create_linked, delete_linked, just_written, links_from, live, target_of};
  - file: coordinator/forum/src/posts.rs
    replace: |-
      let hash = create_entry(EntryTypes::Post(post))?;
          create_link(all_posts()?, hash.clone(), LinkTypes::AllPosts, ())?;
    with: |-
      let hash = create_linked(EntryTypes::Post(post), all_posts()?, LinkTypes::AllPosts)?;
  - file: coordinator/forum/src/posts.rs
    replace: |-
      let hidden = links_from(all_posts()?, LinkTypes::HiddenPosts)?;
          let mut listed = links_from(all_posts()?, LinkTypes::AllPosts)?;
          listed.retain(|post| hidden.iter().all(|it| it.target != post.target));
          Ok(listed
              .into_iter()
              .filter_map(|it| it.target.into_action_hash())
              .collect())
      }
    with: |-
      let hidden = linked_posts(LinkTypes::HiddenPosts)?;
          let mut listed = linked_posts(LinkTypes::AllPosts)?;
          listed.retain(|post| !hidden.contains(post));
          Ok(listed)
      }

      fn linked_posts(kind: LinkTypes) -> ExternResult<Vec<ActionHash>> {
          let links = links_from(all_posts()?, kind)?.into_iter();
          let posts = links.filter_map(|it| it.target.into_action_hash());
          Ok(posts.collect())
      }
  - file: coordinator/forum/src/posts.rs
    replace: |-
      let deletion = delete_entry(original.clone())?;
          unlink(all_posts()?, LinkTypes::AllPosts, original)?;
          Ok(deletion)
    with: |-
      delete_linked(original, all_posts()?, LinkTypes::AllPosts)
  - file: coordinator/forum/src/comments.rs
    replace: |-
      use crate::{just_written, links_from, live, target_of, unlink};
    with: |-
      use crate::{create_linked, delete_linked, just_written, links_from, live, target_of};
  - file: coordinator/forum/src/comments.rs
    replace: |-
      let hash = create_entry(EntryTypes::Comment(comment))?;
          create_link(post, hash.clone(), LinkTypes::PostToComments, ())?;
          just_written(hash)
    with: |-
      let entry = EntryTypes::Comment(comment);
          just_written(create_linked(entry, post, LinkTypes::PostToComments)?)
  - file: coordinator/forum/src/comments.rs
    replace: |-
      let found = live::<Comment>(hash.clone())?;
          let (_, comment) = found.ok_or(wasm_error!("there is no such comment"))?;
          let deletion = delete_entry(hash.clone())?;
          unlink(comment.post, LinkTypes::PostToComments, hash)?;
          Ok(deletion)
    with: |-
      let Some((_, comment)) = live::<Comment>(hash.clone())? else {
              return Err(wasm_error!("there is no such comment"));
          };
          delete_linked(hash, comment.post, LinkTypes::PostToComments)
  - file: coordinator/forum/src/profiles.rs
    replace: |-
      use crate::{just_written, links_from, me, target_of};
    with: |-
      use crate::{create_linked, just_written, me, oldest_link, target_of};
  - file: coordinator/forum/src/profiles.rs
    replace: |-
      let hash = create_entry(EntryTypes::Profile(profile))?;
          create_link(me()?, hash.clone(), LinkTypes::AgentToProfile, ())?;
    with: |-
      let entry = EntryTypes::Profile(profile);
          let hash = create_linked(entry, me()?, LinkTypes::AgentToProfile)?;
  - file: coordinator/forum/src/profiles.rs
    replace: |-
      let first = links_from(agent, LinkTypes::AgentToProfile)?
              .into_iter()
              .next();
          first.map_or(Ok(None), target_of)
    with: |-
      oldest_link(agent, LinkTypes::AgentToProfile)?.map_or(Ok(None), target_of)
  - file: coordinator/forum/src/profiles.rs
    replace: |-
      let claims = links_from(nickname_anchor(&nickname)?, LinkTypes::NicknameToAgent)?;
          Ok(claims.into_iter().next().map(|it| it.author))
    with: |-
      let claim = oldest_link(nickname_anchor(&nickname)?, LinkTypes::NicknameToAgent)?;
          Ok(claim.map(|it| it.author))
