# The author saves a write on each edit by reading a post's versions from its record's details
# instead of from links. Peers who have not upgraded still follow the links, so they never see an
# edit that an upgraded agent makes.
edits:
  - file: coordinator/forum/src/posts.rs
    replace: |-
      use crate::{just_written, links_from, live, target_of, unlink};
    with: |-
      use crate::{just_written, links_from, live, unlink};
  - file: coordinator/forum/src/posts.rs
    replace: |-
      // Holochain also gives the links that this agent has refused.
          let mut updates = links_from(original, LinkTypes::PostUpdates)?.into_iter();
          let latest = updates.rfind(|it| it.author == *first.action().author());
          Ok(latest.map_or(Ok(None), target_of)?.or(Some(first)))
    with: |-
      let Some(Details::Record(details)) = get_details(original, GetOptions::default())? else {
              return Ok(Some(first));
          };
          let updates = details.updates.into_iter();
          let own = updates.filter(|it| it.action().author() == first.action().author());
          let Some(latest) = own.max_by_key(|it| it.action().action_seq()) else {
              return Ok(Some(first));
          };
          Ok(get(latest.hashed.hash, GetOptions::default())?.or(Some(first)))
  - file: coordinator/forum/src/posts.rs
    replace: |-
      let hash = update_entry(change.original.clone(), EntryTypes::Post(post))?;
          create_link(change.original, hash.clone(), LinkTypes::PostUpdates, ())?;
          just_written(hash)
    with: |-
      just_written(update_entry(change.original, EntryTypes::Post(post))?)
