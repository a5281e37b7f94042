/** A small holon client, which builds envelopes by hand. */

import type {
  BaseValue,
  DanceRequest,
  LocalId,
  PropertyMap,
  Reference,
  RequestEnvelope,
  ResponseBodies,
  ResponseEnvelope,
  SavedHolon,
  Session,
  StagedHolon,
} from "./envelopes.js";
import type { Player } from "dance-tryorama/serve";

/** The guest keeps no state between dances, so one transaction id serves for all. */
const TX_ID = 1;

export interface Commit {
  status: BaseValue | undefined;
  /** The Nursery as the commit left it. */
  holons: StagedHolon[];
  /** The id that the holon staged under `key` was saved as. */
  idOf(key: string): LocalId;
}

/** A dance that the guest refused. */
export class DanceError extends Error {
  constructor(
    readonly kind: string,
    message: string,
  ) {
    super(message);
  }
}

export function properties(values: Record<string, string | number | boolean>): PropertyMap {
  const wrap = (value: string | number | boolean): BaseValue => {
    if (typeof value === "string") return { StringValue: value };
    return typeof value === "number" ? { IntegerValue: value } : { BooleanValue: value };
  };
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, wrap(value)]));
}

/** A holon to commit. Its key is also its id in the Nursery. */
export function draft(
  key: string,
  values: Parameters<typeof properties>[0] = {},
  relationships: Record<string, Reference[]> = {},
): StagedHolon {
  return { id: key, property_map: properties({ Key: key, ...values }), relationships };
}

/** A reference to the draft with this key, in the same commit. */
export function staged(key: string): Reference {
  return { Staged: { tx_id: TX_ID, id: key } };
}

export function standalone(name: string, body: DanceRequest["body"] = "None"): DanceRequest {
  return { dance_name: name, dance_type: "Standalone", body };
}

export class Holons {
  constructor(private readonly player: Player) {}

  /** Sends any envelope, and gives the answer as it came. */
  send(envelope: RequestEnvelope): Promise<ResponseEnvelope> {
    return this.player.call("holons", "dance_adapter", envelope);
  }

  async commit(...holons: StagedHolon[]): Promise<Commit> {
    const { session } = await this.dance(standalone("commit"), { staged_holons: { holons } });
    const nursery = session?.staged_holons?.holons ?? [];
    const idOf = (key: string): LocalId => {
      const state = nursery.find((holon) => holon.id === key)?.staged_state;
      if (typeof state !== "object") throw new Error(`${key} was not saved; it is ${state}`);
      return state.Committed;
    };
    const status = session?.transient_holons?.holons[0]?.property_map.CommitRequestStatus;
    return { status, holons: nursery, idOf };
  }

  get(id: LocalId): Promise<SavedHolon> {
    return this.read("Holon", standalone("get_holon_by_id", { HolonId: { Local: id } }));
  }

  getByKey(key: string): Promise<SavedHolon> {
    return this.read("Holon", standalone("get_holon_by_key", { Key: key }));
  }

  /** A reference to the saved holon with this key. */
  async saved(key: string): Promise<Reference> {
    return { Smart: (await this.getByKey(key)).saved_id };
  }

  getAll(): Promise<LocalId[]> {
    return this.read("HolonCollection", standalone("get_all_holons"));
  }

  /** The keys of the members of one relationship. */
  async related(id: LocalId, name: string): Promise<(string | null)[]> {
    const [node] = await this.read("NodeCollection", {
      dance_name: "query_relationships",
      dance_type: { QueryMethod: [{ Smart: id }] },
      body: { QueryExpression: { relationship_name: name } },
    });
    return (node?.relationships[name] ?? []).map((member) => member.key);
  }

  async delete(id: LocalId): Promise<void> {
    await this.dance({ dance_name: "delete_holon", dance_type: { DeleteMethod: id }, body: "None" });
  }

  private async dance(request: DanceRequest, pools: Session = {}): Promise<ResponseEnvelope> {
    const reply = await this.send({ request, session: { tx_id: TX_ID, ...pools } });
    const { error, description } = reply.response;
    if (error) throw new DanceError(Object.keys(error).join(), description);
    return reply;
  }

  private async read<Kind extends keyof ResponseBodies>(
    kind: Kind,
    request: DanceRequest,
  ): Promise<ResponseBodies[Kind]> {
    const { body } = (await this.dance(request)).response;
    const value = body === "None" ? undefined : body[kind];
    if (value === undefined) throw new Error(`${request.dance_name} did not answer with a ${kind}`);
    return value;
  }
}
