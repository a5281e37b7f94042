/** What all websockets of the package share. */

import type { AppWebsocket, WsClient } from "@holochain/client";

/** The `Origin` header that the clients send, as Tryorama's do. */
export const _ALLOWED_ORIGIN = "tryorama-interface";

/** The client's own `close` never returns for a socket that has closed already. */
export async function close(transport: WsClient | AppWebsocket["client"]): Promise<void> {
  const client = transport as WsClient;
  const socket = client.socket as { readyState: number; CLOSED: number };
  if (socket.readyState !== socket.CLOSED) await client.close();
}
