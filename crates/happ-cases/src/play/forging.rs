//! Signs a forged write, and has peers judge it.

use dance_engine::player::Checked;
use dance_report::Failure;
use sweet_stage::holochain::prelude::{ActionHash, AnyLinkableHash, AppEntryDef, EntryVisibility};
use sweet_stage::{Agent, Arrival, Delivery, Forgery, PeerValidation};
use zome_probe::HashKind;

use super::player::{Network, Player, or_fail};
use super::write::Write;
use crate::app::path_hash;
use crate::forgery::ForgedWrite;
use crate::term::Term;
use crate::value::{bytes_of, hash_in, is_record, pack};
use crate::write_kind::WriteKind;

/// What a forged write has in the place of a function's name.
const FUNCTION: &str = "forge";

/// A write that has been forged, and judged.
pub struct Forged {
    /// As the case's history has it.
    pub write: Write,
    /// Each peer's. There is at least one.
    pub verdicts: Vec<(String, PeerValidation)>,
    /// All that was delivered in the step.
    pub(crate) delivery: Delivery,
}

impl Forged {
    /// Whether every peer accepted it.
    pub fn is_accepted(&self) -> bool {
        self.verdicts
            .iter()
            .all(|it| it.1 == PeerValidation::Accepted)
    }
}

/// Whether the refusal of an entry says only that it is not of its type.
pub fn is_undecoded(reason: &str) -> bool {
    reason.contains("Deserialize")
}

impl Player {
    /// Everything is delivered first, so that peers have what the write refers to.
    pub(crate) fn forge(&mut self, wanted: &ForgedWrite) -> Checked<Forged> {
        let (agent, role, forgery) = self.aim_forgery(wanted)?;
        if self.history.cheats.contains_key(&wanted.by) {
            self.needs_scripted_network("forges a write after its agent was blocked");
        }
        let mut delivery = self.deliver_all()?;
        let record = or_fail(agent.forge(&role, forgery))?;
        let mut write = self.keep_write(&wanted.by, FUNCTION, &role, &record);
        write.is_forged = true;
        self.note_write(&write);
        self.history.writes.push(write.clone());
        let own = match self.network {
            Network::Scripted | Network::Eager => or_fail(agent.deliver_past_blocks())?,
            Network::Live => self.await_gossip()?,
        };
        let of_it = own
            .arrivals
            .iter()
            .filter(|it| it.action_hash == write.hash);
        let mut verdicts = Vec::from_iter(of_it.map(|it| (it.agent.clone(), it.verdict.clone())));
        if self.network == Network::Live && verdicts.is_empty() {
            let mut peers = self.agents();
            peers
                .retain(|it| it.name() != wanted.by && self.history.reaches(it.name(), &wanted.by));
            peers.retain(|it| self.app.has_arc(it.name()) && it.runs(&role));
            verdicts.extend(
                peers
                    .iter()
                    .map(|it| (it.name().to_owned(), PeerValidation::Accepted)),
            );
        }
        if verdicts.iter().any(|it| it.1 != PeerValidation::Accepted) {
            let since = record.action().timestamp();
            self.history
                .cheats
                .entry(wanted.by.clone())
                .or_insert(since);
        }
        self.keep_delivery(&own)?;
        if verdicts.is_empty() {
            let why = format!(
                "{} reaches no peer that stores its writes, so nobody has judged this one",
                wanted.by
            );
            return Err(Failure::new(why).into());
        }
        delivery.arrivals.extend(own.arrivals);
        Ok(Forged {
            write,
            verdicts,
            delivery,
        })
    }

    /// What peers that hold the same as its agent would make of it. It is no step, and leaves nothing.
    pub fn try_forgery(&mut self, wanted: &ForgedWrite) -> Checked<PeerValidation> {
        let (agent, role, forgery) = self.aim_forgery(wanted)?;
        let verdict = or_fail(agent.try_forgery(&role, forgery))?;
        or_fail(self.cast.take_incidents()).map(|_| verdict)
    }

    /// Whether its author had validated it, and had not been caught cheating before it.
    pub(crate) fn is_honest(&self, arrival: &Arrival) -> bool {
        let caught = self.history.cheats.get(&arrival.author);
        !self.unvalidated.contains(&arrival.author)
            && caught.is_none_or(|it| arrival.action.timestamp() < *it)
    }

    /// Finds the cell and runs its `init`, and gives the write's terms their values.
    fn aim_forgery(&mut self, wanted: &ForgedWrite) -> Checked<(Agent, String, Forgery)> {
        let agent = self.joined_agent(&wanted.by)?;
        let role = wanted
            .role
            .as_ref()
            .map(|it| self.cell(&agent, it))
            .transpose()?;
        let id = wanted.type_in(&self.app, role.as_deref())?;
        let of = wanted
            .of
            .as_ref()
            .map(|it| self.action_hash(it))
            .transpose()?;
        let original = of
            .as_ref()
            .and_then(|it| self.history.write(it)?.content.subject.clone());
        let role = role.or(id.as_ref().or(original.as_ref()).map(|it| it.role.clone()));
        let role = role
            .or_else(|| Some((*self.app.happ.roles().first()?).to_owned()))
            .unwrap_or_default();
        let entry = wanted
            .entry
            .as_ref()
            .map(|it| self.value(it).map(|it| pack(&it)))
            .transpose()?;
        let [base, target] =
            [&wanted.base, &wanted.target].map(|it| it.as_ref().map(|it| self.link_end(it)));
        let forgery = match (wanted.kind, id, of, entry, base.zip(target)) {
            (WriteKind::Create, Some(id), _, Some(entry), _) => {
                let visibility = match self.app.is_private(&id) {
                    true => EntryVisibility::Private,
                    false => EntryVisibility::Public,
                };
                let entry_type = AppEntryDef::new(id.index.into(), id.zome.into(), visibility);
                Forgery::Create { entry_type, entry }
            }
            (WriteKind::Update, _, Some(of), Some(entry), _) => Forgery::Update { of, entry },
            (WriteKind::Delete, _, Some(of), ..) => Forgery::Delete { of },
            (WriteKind::DeleteLink, _, Some(of), ..) => Forgery::DeleteLink { of },
            (WriteKind::CreateLink, Some(id), _, _, Some((base, target))) => Forgery::CreateLink {
                zome: id.zome.into(),
                link_type: id.index.into(),
                base: base?,
                target: target?,
                tag: wanted
                    .tag
                    .as_ref()
                    .map_or(Ok(Vec::new()), |it| self.tag(it))?,
            },
            (kind, ..) => {
                return Err(format!("a forged {} lacks one of its fields", kind.word()).into());
            }
        };
        let catalog = self.app.catalog.clone();
        let zome = catalog
            .zomes
            .iter()
            .find(|it| it.role == catalog.base_role(&role));
        if let Some(outcome) =
            self.initialise(&agent, &role, zome.map_or("", |it| &it.code.name))?
            && let Err(error) = outcome.result()
        {
            return Err(format!("{}'s `init` failed: {error}", wanted.by).into());
        }
        Ok((agent, role, forgery))
    }

    fn action_hash(&self, term: &Term) -> Checked<ActionHash> {
        let value = self.value(term)?;
        let hash = hash_in(&value).and_then(|it| ActionHash::try_from_raw_39(it.1).ok());
        let mistake = term.mistake(format!("`of` is the hash of an action, and {term} is not"));
        self.sound(
            hash.ok_or_else(|| match is_record(&value) || !value["hash"].is_nil() {
                true => mistake.with_help(format!("its hash is `{term}.hash`")),
                false => mistake,
            }),
        )
    }

    fn link_end(&mut self, term: &Term) -> Checked<AnyLinkableHash> {
        let value = self.value(term)?;
        let hash = match (hash_in(&value), value.as_str()) {
            (Some((HashKind::AgentPubKey, key)), _) => {
                AnyLinkableHash::try_from_raw_39(HashKind::EntryHash.frame(&key[3..])).ok()
            }
            (Some((_, hash)), _) => AnyLinkableHash::try_from_raw_39(hash).ok(),
            (None, Some(path)) => {
                let path = Vec::from_iter(
                    path.split('.')
                        .filter(|it| !it.is_empty())
                        .map(str::to_owned),
                );
                let hash = path_hash(&path);
                self.history
                    .names
                    .label(hash.get_raw_39(), format!("{:?}", path.join(".")));
                Some(hash.into())
            }
            (None, None) => None,
        };
        let mistake = || {
            term.mistake(format!(
                "an end of a link is a hash, an agent or the text of a path, and {term} is not"
            ))
        };
        self.sound(hash.ok_or_else(mistake))
    }

    fn tag(&self, term: &Term) -> Checked<Vec<u8>> {
        let bytes = bytes_of(&self.value(term)?);
        self.sound(bytes.ok_or_else(|| term.mistake("a tag is text or bytes")))
    }
}
