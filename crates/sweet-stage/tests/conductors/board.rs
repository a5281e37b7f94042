//! Stages and calls for the board hApp.

use std::sync::LazyLock;

use sweet_stage::holochain::prelude::{ActionHash, AgentPubKey, Signature};
use sweet_stage::{Agent, Cast, Happ, Outcome, Stage, Zome, key_of, sign_as};

pub fn stage(agents: &[&str]) -> Stage {
    static HAPP: LazyLock<Happ> = LazyLock::new(|| {
        let (dnas, wasms) = (board_happ::DNA_MANIFESTS, board_happ::WASMS);
        Happ::from_manifests(board_happ::HAPP_MANIFEST, dnas, wasms).unwrap()
    });
    Stage::new(HAPP.clone()).agents(agents.iter().copied())
}

pub fn agents<const N: usize>(cast: &Cast) -> [Agent; N] {
    std::array::from_fn(|index| cast.agents()[index].clone())
}

pub fn board(agent: &Agent) -> Zome {
    agent.zome("board")
}

#[track_caller]
pub fn post(agent: &Agent, text: &str) -> ActionHash {
    board(agent).call("post", text).unwrap()
}

#[track_caller]
pub fn posts(agent: &Agent) -> Vec<String> {
    board(agent).call("posts", ()).unwrap()
}

/// Has `to` post `text`, by a remote call.
pub fn ask(from: &Agent, to: &Agent, text: &str) -> Outcome {
    board(from).attempt("ask", (to.key(), "post", text))
}

#[track_caller]
pub fn notify(from: &Agent, to: &[&Agent], texts: &[&str]) {
    let keys: Vec<&AgentPubKey> = to.iter().map(|agent| agent.key()).collect();
    board(from).call("notify", (keys, texts)).unwrap()
}

#[track_caller]
pub fn heard(agent: &Agent) -> Vec<String> {
    agent.signals().unwrap()
}

/// Writes a link whose tag is longer than Holochain allows.
#[track_caller]
pub fn break_a_system_rule(agent: &Agent) -> ActionHash {
    let base = ActionHash::from_raw_32(vec![7; 32]);
    board(agent).call("pin", (base, 2000)).unwrap()
}

#[track_caller]
pub fn assert_says<T: std::fmt::Debug>(result: Result<T, impl ToString>, words: &str) {
    let text = result.map_err(|error| error.to_string()).unwrap_err();
    assert!(text.contains(words), "{text}");
}

pub fn invitation(by: &str, guest: &str) -> Vec<u8> {
    let Signature(bytes) = sign_as(by, key_of(guest).unwrap().get_raw_39()).unwrap();
    bytes.into()
}
