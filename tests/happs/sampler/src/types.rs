//! Each function gives back its input.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use hdk::prelude::*;

macro_rules! inputs {
    ($($item:item)*) => { $(#[derive(Debug, Serialize, Deserialize)] $item)* };
}

inputs! {
    enum Mood { Glad, Sad }
    enum Figure { Dot, Circle(u32), Box { width: u32, height: u32 }, Line(Point, Point) }
    #[serde(tag = "type")]
    enum Event { Opened, Moved { post: ActionHash, to: Option<String> } }
    #[serde(tag = "kind", content = "value", rename_all = "snake_case")]
    enum Command { Stop, Invite(AgentPubKey), Rename { name: String } }
    #[serde(untagged)]
    enum Either { Number(u32), Text(String) }
    struct Flat { id: u32, #[serde(flatten)] article: Article }
    struct Tree { name: String, children: Vec<Tree> }
    struct Article { title: String, #[serde(default)] tags: Vec<String>, parent: Option<ActionHash>, mood: Mood }
    #[serde(rename_all = "camelCase", deny_unknown_fields)]
    struct Camel { created_at: Timestamp, is_draft: Option<bool> }
    struct Local<T> { input: T, local: Option<bool> }
    struct Page<T> { after: Option<T>, limit: u16 }
    struct Change<T> { original: ActionHash, previous: ActionHash, updated: T }
    struct Id(u64);
    struct Point(i32, i32);
}

macro_rules! echoes {
    ($($name:ident: $input:ty,)*) => {$(
        fn $name(input: $input) -> ExternResult<$input> {
            Ok(input)
        }
        map_extern!($name, $name, $input, ExternResult<$input>);
    )*};
}

echoes! {
    echo_nothing: (),
    echo_flag: bool,
    echo_byte: u8,
    echo_count: usize,
    echo_offset: i64,
    echo_ratio: f64,
    echo_small_ratio: f32,
    echo_text: String,
    echo_maybe_text: Option<String>,
    echo_texts: Vec<String>,
    echo_numbers: Vec<u8>,
    echo_key_bytes: [u8; 32],
    echo_pair: (String, u32),
    echo_triple: (ActionHash, AgentPubKey, Option<bool>),
    echo_labels: BTreeMap<String, String>,
    echo_scores: BTreeMap<AgentPubKey, u32>,
    echo_by_number: BTreeMap<u16, Mood>,
    echo_agents: BTreeSet<AgentPubKey>,
    echo_agent: AgentPubKey,
    echo_action: ActionHash,
    echo_entry: EntryHash,
    echo_dna: DnaHash,
    echo_external: ExternalHash,
    echo_dht: AnyDhtHash,
    echo_linkable: AnyLinkableHash,
    echo_agent_text: AgentPubKeyB64,
    echo_action_text: ActionHashB64,
    echo_time: Timestamp,
    echo_tag: LinkTag,
    echo_secret: CapSecret,
    echo_signature: Signature,
    echo_packed: SerializedBytes,
    echo_wrapped: ExternIO,
    echo_zome: ZomeName,
    echo_cell: CellId,
    echo_options: GetOptions,
    echo_link: Link,
    echo_record: Record,
    echo_duration: Duration,
    echo_mood: Mood,
    echo_shape: Figure,
    echo_event: Event,
    echo_command: Command,
    echo_either: Either,
    echo_flat: Flat,
    echo_tree: Tree,
    echo_article: Article,
    echo_articles: Vec<Article>,
    echo_camel: Camel,
    echo_local_action: Local<ActionHash>,
    echo_local_article: Local<Article>,
    echo_local_nothing: Local<()>,
    echo_local_agents: Local<Vec<AgentPubKey>>,
    echo_page_of_texts: Page<String>,
    echo_page_of_events: Page<Event>,
    echo_change: Change<Article>,
    echo_change_of_mood: Change<Mood>,
    echo_change_of_camel: Change<Camel>,
    echo_changes: Vec<Change<Event>>,
    echo_id: Id,
    echo_point: Point,
    echo_grid: Vec<Vec<Option<Point>>>,
    echo_outcome: Result<u8, String>,
}
