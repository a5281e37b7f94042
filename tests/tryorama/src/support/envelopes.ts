/** The messages of `dance_adapter`, as MessagePack gives them. */

/** The 39 bytes that name one saved version of a holon. */
export type LocalId = Uint8Array;

export type BaseValue =
  | { StringValue: string }
  | { BooleanValue: boolean }
  | { IntegerValue: number }
  | { EnumValue: string }
  | { BytesValue: Uint8Array };

export type PropertyMap = Record<string, BaseValue>;

export interface PoolReference {
  tx_id: number;
  id: string;
}

export type Reference = { Transient: PoolReference } | { Staged: PoolReference } | { Smart: LocalId };

export interface PooledHolon {
  id: string;
  property_map: PropertyMap;
  relationships: Record<string, Reference[]>;
}

export interface Finding {
  rule_key: string | null;
  subject: Record<string, Record<string, string | null>>;
  message: string;
}

export interface StagedHolon extends PooledHolon {
  staged_state?: string | { Committed: LocalId };
  findings?: Finding[];
  errors?: HolonError[];
}

export interface SavedHolon {
  saved_id: LocalId;
  original_id: LocalId | null;
  property_map: PropertyMap;
}

/** One member, named for the kind of error. */
export type HolonError = Record<string, unknown>;

export interface Session {
  tx_id?: number | null;
  transient_holons?: { holons: PooledHolon[] };
  staged_holons?: { holons: StagedHolon[] };
}

export interface DanceRequest {
  dance_name: string;
  dance_type: "Standalone" | { QueryMethod: Reference[] } | { DeleteMethod: LocalId };
  body:
    | "None"
    | { HolonId: { Local: LocalId } }
    | { Key: string }
    | { QueryExpression: { relationship_name: string } };
}

/** The bodies of the responses that the suite reads; a response has one of these members. */
export interface ResponseBodies {
  Holon: SavedHolon;
  HolonCollection: LocalId[];
  HolonReference: Reference;
  NodeCollection: { relationships: Record<string, { reference: Reference; key: string | null }[]> }[];
}

export interface RequestEnvelope {
  request: DanceRequest;
  session: Session | null;
}

export interface ResponseEnvelope {
  response: {
    status_code: string;
    description: string;
    body: "None" | Partial<ResponseBodies>;
    error: HolonError | null;
  };
  session: Session | null;
}
