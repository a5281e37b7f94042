/** A page for the forum, written as for any Holochain launcher. */

import { AppWebsocket, type ActionHash } from "@holochain/client";
import { decode } from "@msgpack/msgpack";

const REFRESH_MS = 200;

const app = await AppWebsocket.connect();
const element = <Name extends keyof HTMLElementTagNameMap>(name: Name): HTMLElementTagNameMap[Name] =>
  document.querySelector(name)!;

function call<T>(fn_name: string, payload: unknown = null): Promise<T> {
  return app.callZome<T>({ role_name: "forum", zome_name: "forum", fn_name, payload });
}

async function item(hash: ActionHash): Promise<HTMLElement> {
  const record = await call<{ entry: { Present: { entry: Uint8Array } } }>("get_post", hash);
  const { title } = decode(record.entry.Present.entry) as { title: string };
  return Object.assign(document.createElement("li"), { textContent: title });
}

async function refresh(): Promise<void> {
  element("ul").replaceChildren(...(await Promise.all((await call<ActionHash[]>("list_posts")).map(item))));
  setTimeout(() => void refresh(), REFRESH_MS);
}

app.on("signal", () => (element("p").textContent = "Posted"));
element("form").onsubmit = (event) => {
  event.preventDefault();
  const post = { title: element("input").value, content: "", author: app.myPubKey };
  call("create_post", post).catch((error: Error) => (element("p").textContent = error.message));
};
await refresh();
element("button").disabled = false;
