//! The agents of one scenario, whichever conductor the client sees them on.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use happ_cases::ServedCall;
use parking_lot::Mutex;
use sweet_stage::holochain::prelude::{AgentPubKey, DnaHash, InstallAppPayload};
use sweet_stage::{Installation, Member, OpenNetwork, Trace};

use crate::error::{Error, Result};
use crate::happs::{Happs, ServedApp};

/// Each has a conductor.
const MOST_AGENTS: usize = 100;
const LOG_LINES: usize = 200;

pub struct Network {
    pub open: OpenNetwork,
    happs: Arc<Happs>,
    names_given: AtomicUsize,
    members: Mutex<Vec<Member>>,
    /// The last lines that zomes have logged in clients' calls.
    pub log: Mutex<VecDeque<String>>,
    /// About the hApps that were installed.
    pub warnings: Mutex<BTreeSet<String>>,
}

impl Network {
    pub fn new(happs: Arc<Happs>) -> Self {
        Self {
            open: OpenNetwork::default(),
            happs,
            names_given: AtomicUsize::new(0),
            members: Mutex::default(),
            log: Mutex::default(),
            warnings: Mutex::default(),
        }
    }

    /// Every scenario has the same names, so the same keys, and so finds its conductors in the pool.
    pub fn new_name(&self) -> String {
        format!(
            "player{}",
            self.names_given.fetch_add(1, Ordering::SeqCst) + 1
        )
    }

    pub async fn install(
        &self,
        agent: String,
        request: InstallAppPayload,
        has_arc: bool,
    ) -> Result<(Member, Arc<ServedApp>)> {
        if request.ignore_genesis_failure || request.restore_from_dht {
            return Err(Error::Lacking(
                "`ignore_genesis_failure` or `restore_from_dht`".into(),
            ));
        } else if self.members.lock().len() >= MOST_AGENTS {
            return Err(Error::Invalid(format!(
                "a scenario has at most {MOST_AGENTS} agents"
            )));
        }
        let served = tokio::task::block_in_place(|| self.happs.open(&request.source))?;
        let installation = Installation {
            agent,
            happ: served.app.happ.clone(),
            reads_receipts: served.reads_receipts,
            network_seed: request.network_seed,
            roles: request.roles_settings.unwrap_or_default(),
            has_arc,
        };
        let member = self.open.add(installation).await?;
        self.members.lock().push(member.clone());
        (self.warnings.lock()).extend(served.warnings.clone());
        Ok((member, served))
    }

    pub fn keep_log_of(&self, trace: &Trace) {
        let (lines, mut log) = (
            ServedCall::log_of(trace, &self.members.lock()),
            self.log.lock(),
        );
        log.extend(lines);
        let surplus = log.len().saturating_sub(LOG_LINES);
        log.drain(..surplus);
    }

    pub fn members(&self) -> Vec<Member> {
        self.members.lock().clone()
    }

    pub fn members_with(&self, keys: &[AgentPubKey]) -> Result<Vec<Member>> {
        let all = self.members.lock();
        let member = |key| {
            let unknown = || Error::Invalid(format!("the agent {key} has no app in this scenario"));
            all.iter()
                .find(|it| it.key() == key)
                .cloned()
                .ok_or_else(unknown)
        };
        keys.iter().map(member).collect()
    }

    /// Who lacks what and why, or None if these agents agree.
    pub async fn disagreement(
        &self,
        dna: DnaHash,
        keys: &[AgentPubKey],
        delivers: bool,
    ) -> Result<Option<String>> {
        let members = self.members_with(keys)?;
        let lacks = self.open.lacks(dna.clone(), &members, delivers).await?;
        if lacks.missing.is_empty() {
            return Ok(None);
        }
        for (place, one) in members.iter().enumerate() {
            for other in &members[..place] {
                if !self.open.connects(dna.clone(), one, other).await? {
                    return Ok(Some(format!(
                        "{lacks}\nNothing passes between {} and {}: a partition lies between them, or one \
                         has blocked the other for a write that it refused.",
                        other.name(),
                        one.name()
                    )));
                }
            }
        }
        Ok(Some(lacks.to_string()))
    }
}
