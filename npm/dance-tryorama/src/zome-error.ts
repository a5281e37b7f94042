/** Gives a failed call the trace and the log of its zome. */

import { HolochainError, type AppWebsocket } from "@holochain/client";

interface Inside {
  trace: string[];
  log: string[];
}

interface Answer {
  value: { type: string; value: string };
  zome?: Inside | null;
}

/**
 * A zome call that failed. Its name and message are Holochain's alone, so that a test which looks
 * for a text cannot find it in the trace. Test runners print the trace as the error's cause.
 */
export class ZomeCallError extends HolochainError {
  /** What the zome did, one line for each function and each call to the host. */
  declare readonly trace: string[];
  /** What the zome logged during the call. */
  declare readonly log: string[];

  /** @internal */
  constructor(name: string, message: string, { trace, log }: Inside) {
    super(name, message);
    const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
    const text = ["the zome did this:", ...indented(trace), ...(log.length ? ["and logged:", ...indented(log)] : [])];
    const cause = Object.assign(new Error(text.join("\n")), { name: "Trace" });
    cause.stack = `${cause.name}: ${cause.message}`;
    Object.defineProperties(this, { trace: { value: trace }, log: { value: log }, cause: { value: cause } });
  }
}

/** The client drops the part of an answer that has the trace, so this reads it first. */
export function throwWithTraces({ client }: AppWebsocket): void {
  const send = client.request.bind(client);
  client.request = async <Response>(request: unknown): Promise<Response> => {
    const answer = await send<Answer>(request);
    if (answer.zome) throw new ZomeCallError(answer.value.type, answer.value.value, answer.zome);
    return answer as Response;
  };
}
