//! The conductors that are served, and the line that says how to reach them.

use std::path::{Path, PathBuf};

use happ_cases::project;
use serde::Serialize;
use sweet_stage::holochain::HOLOCHAIN_VERSION;
use sweet_stage::{Cast, Endpoint, Origins};

use super::{Args, Owner, holons};
use crate::exit::Error;
use crate::terminal;

const READY_FORMAT: u32 = 1;

/// Running conductors. Dropping the value stops them.
pub struct Conductors {
    ready_line: String,
    _owner: Owner,
}

#[derive(Serialize)]
struct Ready {
    format: u32,
    holochain: &'static str,
    host: &'static str,
    origin: &'static str,
    agents: Vec<ReadyAgent>,
}

#[derive(Serialize)]
struct ReadyAgent {
    name: String,
    agent_key: String,
    admin_port: u16,
    app_port: u16,
    app_id: String,
    token: Vec<u8>,
}

impl Conductors {
    pub fn start(args: &Args) -> Result<Self, Error> {
        let (cast, owner) = match (&args.happ, args.settings_of_a_project()) {
            (Some(happ), _) => lease_happ(Some(happ), project::settings_to_serve(happ), args)?,
            (None, settings @ Some(_)) => lease_happ(None, settings, args)?,
            (None, None) => holons::start(args)?,
        };
        let ready = open_ports(&cast, &origins(&args.allow_origin))?;
        let ready_line = serde_json::to_string(&ready).map_err(|error| Error::System {
            action: "describe the conductors",
            source: error.into(),
        })?;
        Ok(Self {
            ready_line,
            _owner: owner,
        })
    }

    pub fn ready_line(&self) -> &str {
        &self.ready_line
    }
}

fn lease_happ(
    happ: Option<&Path>,
    settings: Option<PathBuf>,
    args: &Args,
) -> Result<(Cast, Owner), Error> {
    let app = crate::happ::zomes::open_fresh(happ, settings.as_deref(), !args.build.no_build)?;
    terminal::warnings(&app.warnings());
    let stage = project::served_stage(&app, &args.agents);
    if let Some(file) = settings {
        terminal::note(&format!("with the settings of {}", file.display()));
    }
    let lease = stage.template()?.dedicated()?;
    Ok((lease.cast(), Box::new(lease)))
}

fn origins(allowed: &[String]) -> Origins {
    match allowed {
        [] => Origins::NoBrowser,
        _ if allowed.iter().any(|origin| origin == "*") => Origins::Any,
        _ => Origins::Only(allowed.to_vec()),
    }
}

fn open_ports(cast: &Cast, origins: &Origins) -> Result<Ready, Error> {
    let agents = cast.agents().into_iter().map(|agent| {
        let endpoint = agent.serve(origins.clone())?;
        Ok(ReadyAgent {
            name: agent.name().to_owned(),
            agent_key: agent.key().to_string(),
            admin_port: endpoint.admin_port,
            app_port: endpoint.app_port,
            app_id: endpoint.app_id,
            token: endpoint.token,
        })
    });
    Ok(Ready {
        format: READY_FORMAT,
        holochain: HOLOCHAIN_VERSION,
        host: "127.0.0.1",
        origin: Endpoint::ORIGIN,
        agents: agents.collect::<Result<_, Error>>()?,
    })
}
