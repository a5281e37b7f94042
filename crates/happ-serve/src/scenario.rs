//! One scenario, and the requests with which `dance-tryorama` steers it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use futures::stream;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use sweet_stage::holochain::prelude::{AgentPubKey, DnaHash};

use crate::admin;
use crate::conductor::Conductor;
use crate::error::{Error, Result};
use crate::faults::{Fault, fault_in};
use crate::happs::Happs;
use crate::network::Network;
use crate::wire::{Socket, request_in};

/// The package's `server.ts` has the same.
#[derive(Deserialize)]
#[serde(tag = "type", content = "value", rename_all = "snake_case")]
enum Request {
    AddConductor {
        has_arc: bool,
    },
    StartUp {
        conductor: usize,
    },
    ShutDown {
        conductor: usize,
    },
    Compare {
        dna: DnaHash,
        agents: Vec<AgentPubKey>,
        delivers: bool,
    },
    Partition {
        groups: Vec<Vec<AgentPubKey>>,
    },
    Heal,
    HoldDeliveries {
        holds: bool,
    },
    AdvanceTime {
        milliseconds: u64,
    },
    TakeFaults,
    TakeLog,
    End,
}

#[derive(Serialize)]
#[serde(tag = "type", content = "value", rename_all = "snake_case")]
enum Answer {
    Done,
    Number(usize),
    Text(Option<String>),
    Texts(BTreeSet<String>),
    Lines(Vec<String>),
    Faults(BTreeSet<Fault>),
}

struct Scenario {
    network: Arc<Network>,
    conductors: Mutex<Vec<Arc<Conductor>>>,
}

/// The scenario ends with its connection.
pub async fn serve(socket: Socket, happs: Arc<Happs>) {
    let scenario = Scenario {
        network: Network::new(happs).into(),
        conductors: Mutex::default(),
    };
    socket
        .serve(stream::empty(), |request| scenario.answer(request))
        .await;
}

impl Scenario {
    async fn answer(&self, bytes: Vec<u8>) -> Result<Answer> {
        let (network, open) = (&self.network, &self.network.open);
        match request_in(&bytes)? {
            Request::AddConductor { has_arc } => {
                let mut conductors = self.conductors.lock();
                conductors.push(Conductor::new(network.clone(), has_arc));
                return Ok(Answer::Number(conductors.len() - 1));
            }
            Request::StartUp { conductor } => {
                return Ok(Answer::Text(Some(
                    admin::start(&self.conductor(conductor)?).await?,
                )));
            }
            Request::Compare {
                dna,
                agents,
                delivers,
            } => {
                return network
                    .disagreement(dna, &agents, delivers)
                    .await
                    .map(Answer::Text);
            }
            Request::AdvanceTime { milliseconds } => {
                return Ok(Answer::Number(
                    open.advance_time(Duration::from_millis(milliseconds))
                        .await?,
                ));
            }
            Request::TakeFaults => {
                let incidents = open.take_incidents().await?;
                return Ok(Answer::Faults(
                    incidents.iter().filter_map(fault_in).collect(),
                ));
            }
            Request::TakeLog => return Ok(Answer::Lines(network.log.lock().drain(..).collect())),
            Request::End => {
                self.close();
                open.end().await;
                return Ok(Answer::Texts(network.warnings.lock().clone()));
            }
            Request::ShutDown { conductor } => self.conductor(conductor)?.stop().await?,
            Request::Partition { groups } => open.partition(self.names_in(&groups)?).await?,
            Request::Heal => open.heal().await?,
            Request::HoldDeliveries { holds } => open.hold_deliveries(holds).await?,
        }
        Ok(Answer::Done)
    }

    fn conductor(&self, number: usize) -> Result<Arc<Conductor>> {
        let found = self.conductors.lock().get(number).cloned();
        found.ok_or_else(|| Error::Invalid(format!("the scenario has no conductor {number}")))
    }

    fn names_in(&self, groups: &[Vec<AgentPubKey>]) -> Result<Vec<Vec<String>>> {
        let names = |keys: &Vec<AgentPubKey>| {
            let members = self.network.members_with(keys)?;
            Ok(members.iter().map(|it| it.name().to_owned()).collect())
        };
        groups.iter().map(names).collect()
    }

    /// A conductor's ports hold it, so it lives until they are closed.
    fn close(&self) {
        self.conductors.lock().drain(..).for_each(|it| it.close());
    }
}

impl Drop for Scenario {
    fn drop(&mut self) {
        self.close();
    }
}
