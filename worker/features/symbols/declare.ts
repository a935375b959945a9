/** The `declare` op, which takes C types, constants and variables. */
import { exactlyOne } from "../../base/calls/fields.ts";
import { notesIfAny } from "../../base/calls/notes.ts";
import { CallError, quote, unlessRefused } from "../../base/errors.ts";
import { textOf } from "../../base/text.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { declarationsOf, keepDeclarations } from "../../engine/storage/declaration-lists.ts";
import { KnownTypes } from "../../engine/symbols/known-types.ts";
import {
  type Declaration,
  nameOfDeclaration,
  namesOf,
  withDeclarations,
} from "../../formats/c-declarations/declaration.ts";
import {
  type DeclaredVariable,
  MAX_SOURCE_CHARACTERS,
  parseDeclarations,
} from "../../formats/c-declarations/parse-declarations.ts";
import { definitionOf, storeDefinition } from "./define.ts";
import { sizeNamed } from "./describe.ts";

const MOST_LISTED = 40;
const MOST_QUOTED = 5;

function some(names: string[]): string {
  const more = names.length > MOST_QUOTED ? ` and ${names.length - MOST_QUOTED} more` : "";
  return names.slice(0, MOST_QUOTED).map(quote).join(", ") + more;
}

function typesWith({ timeline: { symbols } }: MachineContext, list: Declaration[]): KnownTypes {
  return new KnownTypes(symbols.files, list, symbols.types.dialect);
}

/** Says which names and declarations could be read before a change, and cannot after it. */
function noteOnLosses(
  { timeline: { symbols } }: MachineContext,
  after: KnownTypes,
  redefined: string[] = [],
): string | undefined {
  const faulty = symbols.types.declarations
    .filter((each) => symbols.types.faultOf(each))
    .map(({ source }) => source);
  const broken = after.declarations.filter((each) => after.faultOf(each) && !faulty.includes(each.source));
  const lost = symbols.given.filter(
    (given) =>
      given.declaredAs &&
      !symbols.lost.includes(given) &&
      !redefined.includes(given.name) &&
      !isReadable(after, given.declaredAs),
  );
  const names = [...lost.map(({ name }) => name), ...broken.map(nameOfDeclaration)];
  return names[0] && `${some(names)} used what is now gone, and cannot be read until it is declared again.`;
}

const isReadable = (types: KnownTypes, text: string) =>
  unlessRefused(() => types.complete(text)) !== undefined;

/** C allows one meaning for a constant, and a second would silently change expressions that use the first. */
function checkConstants(list: Declaration[]): void {
  const owners = new Map<string, Declaration>();
  for (const declaration of list)
    for (const name of declaration.constants) {
      const owner = owners.get(name);
      if (owner)
        throw new CallError(
          `${quote(name)} is declared both by ${quote(nameOfDeclaration(owner))} and by ${quote(nameOfDeclaration(declaration))}. Rename one, or remove the other first.`,
        );
      owners.set(name, declaration);
    }
}

/** A variable goes at its `__at` address, or over the name that it already has. Returns the names that it placed. */
async function placeVariables(context: MachineContext, types: KnownTypes, variables: DeclaredVariable[]) {
  const { symbols } = context.timeline;
  const [placed, unplaced]: [string[], string[]] = [[], []];
  for (const { name, address, typeName } of new Map(variables.map((each) => [each.name, each])).values()) {
    const symbol =
      unlessRefused(() => symbols.get(name)) ?? symbols.given.find((given) => given.name === name);
    // What the compiler recorded is surer than a header, whose `extern int a[];` even lacks the length.
    if (
      address === undefined &&
      !symbols.given.some((given) => given.name === name) &&
      symbols.linked(name)?.typed
    )
      continue;
    if (address === undefined && !symbol) unplaced.push(name);
    else {
      await storeDefinition(context, definitionOf(context, { name, address, type: typeName }, types));
      placed.push(name);
    }
  }
  return { placed, unplaced };
}

export async function declare(context: MachineContext, args: { source?: string; path?: string }) {
  const { timeline, files, session } = context;
  exactlyOne(args, ["source", "path"]);
  const header =
    args.path === undefined
      ? undefined
      : await files.receiveNamed({ path: args.path }, "", 2 * MAX_SOURCE_CHARACTERS);
  const found = parseDeclarations(
    header ? textOf(header.bytes) : (args.source ?? ""),
    timeline.symbols.types.innerTable(),
  );
  if (found.declarations.length + found.variables.length === 0)
    throw new CallError(
      'This declares no type, constant or variable. Give C such as "struct Coin { uint8_t x, y; };".',
    );
  const added = found.declarations.map((declaration) => ({
    ...declaration,
    file: header?.name,
    by: session,
  }));
  const change = withDeclarations(await declarationsOf(timeline.run.game), added);
  checkConstants(change.list);
  const types = typesWith(context, change.list);
  const faulty = added.find((each) => types.faultOf(each));
  if (faulty) throw new CallError(`In ${quote(nameOfDeclaration(faulty))}: ${types.faultOf(faulty)}`);
  const undo = keepDeclarations(context, timeline.run.game, change);
  const { placed, unplaced } = await placeVariables(context, types, found.variables);
  const names = [...new Set(added.flatMap((each) => each.types))];
  const { undefinedMacros } = found;
  return {
    types: names.slice(0, MOST_LISTED).map((name) => ({ name, size: sizeNamed(types, name) })),
    constants: added.flatMap((each) => each.constants).length,
    variables: placed.length > 0 ? placed.slice(0, MOST_LISTED) : undefined,
    truncated: Math.max(names.length, placed.length) > MOST_LISTED || undefined,
    undo,
    notes: notesIfAny([
      unplaced[0] && `No address is known for ${some(unplaced)}. Give one with op "define".`,
      undefinedMacros[0] &&
        `Conditions were read with ${some(undefinedMacros)} not defined. If the build defines one, #define it first.`,
      noteOnLosses(context, types, placed),
    ]),
  };
}

/** Removes the declaration of a name, or all those from a header. Returns undefined if there is none. */
export async function removeDeclarations(context: MachineContext, name: string) {
  const { game } = context.timeline.run;
  const all = await declarationsOf(game);
  const displaced = all.filter((each) => each.file === name || namesOf(each).includes(name));
  if (displaced.length === 0) return undefined;
  const list = all.filter((each) => !displaced.includes(each));
  const undo = keepDeclarations(context, game, { list, displaced });
  return { undo, notes: notesIfAny([noteOnLosses(context, typesWith(context, list))]) };
}
