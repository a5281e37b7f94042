/** The hApps that `prepare.sh` lays out. */

import { fileURLToPath } from "node:url";

export const notes: string = fileURLToPath(new URL("../../../../dist/notes.happ", import.meta.url));
export const workshop: string = fileURLToPath(new URL("../../../../dist/workshop/happ.yaml", import.meta.url));
