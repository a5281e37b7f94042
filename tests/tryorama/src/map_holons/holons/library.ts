/** What the holon tests share: the schemas that the Rust cases use, and so their templates. */

import { fileURLToPath } from "node:url";

import { draft, staged, type Commit, type Holons } from "../../support/holons.js";

export const packages: string[] = ["library", "rules"].map((name) =>
  fileURLToPath(new URL(`../../../../sweetests/schemas/${name}`, import.meta.url)),
);

/** Commits Ada, and the book Notes by her. */
export async function saveAdaAndHerBook(holons: Holons): Promise<Commit> {
  const person = await holons.saved("Person.HolonType");
  const book = await holons.saved("Book.HolonType");
  return holons.commit(
    draft("Ada", { Name: "Ada" }, { DescribedBy: [person] }),
    draft("Notes", {}, { DescribedBy: [book], AuthoredBy: [staged("Ada")] }),
  );
}
