/** Lets this process sign zome calls. */

import {
  generateSigningKeyPair,
  getSigningCredentials,
  randomCapSecret,
  setSigningCredentials,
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

/** The signers that have used a cell, and whose scenarios have not ended. */
const signers = new Set<Signer>();

function idOf(cell: CellId): string {
  return Buffer.concat(cell).toString("base64");
}

/** Gets the right to sign for one conductor's cells, and leaves no credentials for the next scenario's. */
export class Signer {
  private readonly cells = new Map<string, CellId>();
  /** By cell. A grant stays on the chain through a restart. */
  private readonly grants = new Map<string, Promise<void>>();

  /** Learns of the cells for which the test makes credentials of its own. */
  watch(admin: AdminWebsocket): void {
    const send = admin.grantZomeCallCapability;
    admin.grantZomeCallCapability = (request, timeout) => {
      this.use(request.cell_id);
      return send(request, timeout);
    };
  }

  /** Leaves alone a cell that has credentials of the test's own. */
  async authorize(cell: CellId, admin: () => AdminWebsocket): Promise<void> {
    const [id, shared] = [this.use(cell), await sharedCredentials()];
    if ((getSigningCredentials(cell) ?? shared) !== shared) return;
    const grant = this.grants.get(id) ?? grantShared(admin(), cell);
    this.grants.set(id, grant);
    await grant.catch((error: unknown) => {
      this.grants.delete(id);
      throw error;
    });
    setSigningCredentials(cell, shared);
  }

  forget(): void {
    signers.delete(this);
    for (const [id, cell] of this.cells) {
      const isStillUsed = [...signers].some((it) => it.cells.has(id));
      // The client has no other way to remove them.
      if (!isStillUsed) setSigningCredentials(cell, undefined as unknown as SigningCredentials);
    }
  }

  private use(cell: CellId): string {
    signers.add(this);
    this.cells.set(idOf(cell), cell);
    return idOf(cell);
  }
}
