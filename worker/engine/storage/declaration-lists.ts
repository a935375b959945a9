import type { withDeclarations } from "../../formats/c-declarations/declaration.ts";
import { requireOwn } from "./actor.ts";
import { discard, type Remover } from "./bin.ts";
import { declarationLists, type StoredDeclaration } from "./records.ts";

export async function declarationsOf(game: string): Promise<StoredDeclaration[]> {
  return (await declarationLists.get(game))?.declarations ?? [];
}

/** Stores a game's declarations. Those that it lost go to the bin as one item, and this returns its id. */
export function keepDeclarations(
  remover: Remover,
  game: string,
  { list, displaced }: ReturnType<typeof withDeclarations<StoredDeclaration>>,
): string | undefined {
  declarationLists.put(remover.batch, [game], { declarations: list });
  const [first] = displaced;
  for (const { by } of displaced) requireOwn(remover, by, "One of those declarations");
  return first && discard(remover, game, { kind: "declarations", declarations: displaced }, first.by);
}
