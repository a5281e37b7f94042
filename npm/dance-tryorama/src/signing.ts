/** Lets this process sign zome calls. */

import {
  generateSigningKeyPair,
  randomCapSecret,
  type AdminWebsocket,
  type AgentPubKey,
  type CellId,
  type GrantZomeCallCapabilityRequest,
  type SigningCredentials,
} from "@holochain/client";

let made: Promise<SigningCredentials> | undefined;

/**
 * The client keeps one set of credentials for each cell id, and cells of different scenarios have the
 * same ids. So all of them are granted the same ones.
 */
export function sharedCredentials(): Promise<SigningCredentials> {
  const make = async (): Promise<SigningCredentials> => {
    // The client's type for a key pair names one that libsodium no longer exports.
    const [keyPair, signingKey] = (await generateSigningKeyPair()) as [unknown, AgentPubKey];
    return { keyPair, signingKey, capSecret: await randomCapSecret() };
  };
  return (made ??= make());
}

/** Version 0.21.0 of the client writes grants as Holochain 0.7.0 reads them, and later releases do not. */
export function mendGrants(admin: AdminWebsocket, holochain: string): void {
  if (holochain === "0.7.0") return;
  const send = admin.grantZomeCallCapability;
  admin.grantZomeCallCapability = (request, timeout) => {
    const { tag, access, functions } = request.cap_grant;
    const cap_grant = access ? { tag, constraint: access, grant: { functions } } : request.cap_grant;
    return send({ ...request, cap_grant } as GrantZomeCallCapabilityRequest, timeout);
  };
}

/** Lets the shared credentials call every function of a cell. It runs the cell's `init`. */
export async function grantShared(admin: AdminWebsocket, cell: CellId): Promise<void> {
  const { capSecret, signingKey } = await sharedCredentials();
  await admin.grantZomeCallCapability({
    cell_id: cell,
    cap_grant: {
      tag: "zome-call-signing-key",
      functions: { type: "all" },
      access: { type: "assigned", value: { secret: capSecret, assignees: [signingKey] } },
    },
  });
}
