//! A conductor's admin interface.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures::future::try_join_all;
use futures::stream;
use holochain_conductor_api::{
    AdminRequest, AdminResponse, AppInfo, AppInterfaceInfo, AppStatusFilter,
};
use sweet_stage::Effect;
use sweet_stage::holochain::prelude::{AppStatus, CellId, Timestamp};

use crate::app;
use crate::conductor::{Conductor, Installed};
use crate::error::{Error, Result};
use crate::wire::{Access, Port, Socket, new_secret, request_in};

/// Starts the conductor, or starts it again. Gives the URL of its admin interface.
pub async fn start(conductor: &Arc<Conductor>) -> Result<String> {
    try_join_all(conductor.all_apps().iter().map(|it| it.member.start())).await?;
    let interfaces = std::mem::take(&mut *conductor.interfaces.lock());
    for interface in interfaces {
        // Another program may have taken the port meanwhile, which only a client of that port notices.
        let _ = app::open(conductor, interface).await;
    }
    let (secret, owner) = (new_secret(), conductor.clone());
    let serving = move |socket| serve(socket, owner.clone());
    let port = Port::open(0, Access::Secret(secret.clone()), serving).await?;
    let url = format!("ws://127.0.0.1:{}/{secret}", port.number);
    conductor.ports.lock().push(port);
    Ok(url)
}

async fn serve(socket: Socket, conductor: Arc<Conductor>) {
    socket
        .serve(stream::empty(), |request| answer(&conductor, request))
        .await;
}

async fn answer(conductor: &Arc<Conductor>, bytes: Vec<u8>) -> Result<AdminResponse> {
    Ok(match request_in(&bytes)? {
        AdminRequest::GenerateAgentPubKey => {
            AdminResponse::AgentPubKeyGenerated(conductor.new_key()?)
        }
        AdminRequest::InstallApp(request) => {
            AdminResponse::AppInstalled(info_of(&conductor.install(*request).await?).await?)
        }
        AdminRequest::EnableApp { installed_app_id } => {
            enable(conductor, &installed_app_id).await?
        }
        AdminRequest::AttachAppInterface {
            danger_bind_addr: Some(_),
            ..
        } => {
            return Err(Error::Lacking(
                "`danger_bind_addr`: it listens only on loopback".into(),
            ));
        }
        AdminRequest::AttachAppInterface {
            port,
            allowed_origins,
            installed_app_id,
            ..
        } => {
            let port = port.unwrap_or_default();
            let interface = AppInterfaceInfo {
                port,
                allowed_origins,
                installed_app_id,
            };
            AdminResponse::AppInterfaceAttached {
                port: app::open(conductor, interface).await?,
            }
        }
        AdminRequest::ListAppInterfaces => {
            AdminResponse::AppInterfacesListed(conductor.interfaces.lock().clone())
        }
        AdminRequest::IssueAppAuthenticationToken(request) => {
            AdminResponse::AppAuthenticationTokenIssued(
                conductor.tokens.lock().issue(request, Timestamp::now()),
            )
        }
        AdminRequest::RevokeAppAuthenticationToken(token) => {
            conductor.tokens.lock().revoke(&token);
            AdminResponse::AppAuthenticationTokenRevoked
        }
        AdminRequest::GrantZomeCallCapability(request) => {
            let member = conductor.app_with(&request.cell_id)?.member;
            AdminResponse::ZomeCallCapabilityGranted(member.grant(*request).await??)
        }
        AdminRequest::ListApps { status_filter } => list_apps(conductor, status_filter).await?,
        AdminRequest::ListCellIds => AdminResponse::CellIdsListed(cells_of(conductor).await?),
        AdminRequest::ListDnas => {
            let cells = cells_of(conductor).await?.into_iter();
            let dnas = BTreeSet::from_iter(cells.map(|it| it.dna_hash().clone()));
            AdminResponse::DnasListed(dnas.into_iter().collect())
        }
        request => pass_on(conductor, request, &bytes).await?,
    })
}

/// Gives a request about one app or cell to the real conductor that has it.
async fn pass_on(
    conductor: &Conductor,
    mut request: AdminRequest,
    bytes: &[u8],
) -> Result<AdminResponse> {
    let by_id = |id: &mut String| {
        let app = conductor.app(id)?;
        app.member.name().clone_into(id);
        Ok::<_, Error>(app)
    };
    let (app, effect) = match &mut request {
        AdminRequest::GetDnaDefinition(cell_id)
        | AdminRequest::DumpState { cell_id, .. }
        | AdminRequest::DumpFullState { cell_id, .. } => {
            (conductor.app_with(cell_id)?, Effect::Reads)
        }
        AdminRequest::ListCapabilityGrants {
            installed_app_id, ..
        } => (by_id(installed_app_id)?, Effect::Reads),
        AdminRequest::RevokeZomeCallCapability { cell_id, .. } => {
            (conductor.app_with(cell_id)?, Effect::Changes)
        }
        AdminRequest::DisableApp { installed_app_id }
        | AdminRequest::UninstallApp {
            installed_app_id, ..
        } => (by_id(installed_app_id)?, Effect::Changes),
        AdminRequest::DeleteCloneCell(request) => (by_id(&mut request.app_id)?, Effect::Changes),
        _ => return Err(Error::lacking_request("admin", bytes)),
    };
    let response = app.member.ask_admin(request, effect).await?;
    if matches!(response, AdminResponse::AppUninstalled) {
        conductor.apps.lock().retain(|it| it.id != app.id);
    }
    Ok(response)
}

async fn enable(conductor: &Conductor, id: &str) -> Result<AdminResponse> {
    for app in conductor.apps.lock().iter_mut().filter(|it| it.id == id) {
        app.was_enabled = true;
    }
    let app = conductor.app(id)?;
    app.member.go_online().await?;
    let info = info_of(&app).await?;
    if info.status == AppStatus::Enabled {
        return Ok(AdminResponse::AppEnabled(info));
    }
    let installed_app_id = app.member.name().to_owned();
    let enabling = app.member.ask_admin(
        AdminRequest::EnableApp { installed_app_id },
        Effect::Changes,
    );
    Ok(match enabling.await? {
        AdminResponse::AppEnabled(info) => AdminResponse::AppEnabled(app.as_the_client_knows(info)),
        other => other,
    })
}

async fn info_of(app: &Installed) -> Result<AppInfo> {
    let gone = || Error::Invalid(format!("the app {:?} is not installed", app.id));
    app.info().await?.ok_or_else(gone)
}

async fn list_apps(
    conductor: &Conductor,
    filter: Option<AppStatusFilter>,
) -> Result<AdminResponse> {
    let mut infos = try_join_all(conductor.all_apps().iter().map(info_of)).await?;
    infos.retain(|it| match filter {
        None => true,
        Some(AppStatusFilter::Enabled) => it.status == AppStatus::Enabled,
        Some(AppStatusFilter::Disabled) => matches!(it.status, AppStatus::Disabled(_)),
        Some(_) => false,
    });
    Ok(AdminResponse::AppsListed(infos))
}

/// Those that run.
async fn cells_of(conductor: &Conductor) -> Result<Vec<CellId>> {
    let mut all = Vec::new();
    for app in conductor.all_apps().iter().filter(|it| it.was_enabled) {
        let listing = app
            .member
            .ask_admin(AdminRequest::ListCellIds, Effect::Reads);
        if let AdminResponse::CellIdsListed(cells) = listing.await? {
            all.extend(cells);
        }
    }
    Ok(all)
}
