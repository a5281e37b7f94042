/** Finds the pooled servers of a test run. */

import { readFile, readdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** The lines of the servers that a process owns. */
export async function serversOf(owner: number): Promise<{ url: string; pid: number }[]> {
  const files = (await readdir(tmpdir())).filter((it) => it.startsWith(`dance-serve-${owner}-`));
  const texts = await Promise.all(files.map((it) => readFile(join(tmpdir(), it), "utf8")));
  return texts.map((it) => JSON.parse(it.split("\n")[0]!) as { url: string; pid: number });
}
