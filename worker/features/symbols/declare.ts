/** The `declare` op, which takes C types, constants and variables. */
import { exactlyOne } from "../../base/calls/fields.ts";
import { notesIfAny } from "../../base/calls/notes.ts";
import { CallError, quote, unlessRefused } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { declarationsOf, keepDeclarations } from "../../engine/storage/declaration-lists.ts";
import { KnownTypes } from "../../engine/symbols/known-types.ts";
import {
  type Declaration,
  nameOfDeclaration,
  namesOf,
  withDeclarations,
} from "../../formats/c-declarations/declaration.ts";
import { type DeclaredVariable, parseDeclarations } from "../../formats/c-declarations/parse-declarations.ts";
import type { Definition } from "../../formats/symbols/symbol-file.ts";
import { definitionOf, storeDefinition } from "./define.ts";
import { sizeNamed } from "./describe.ts";
import { readHeader } from "./read-header.ts";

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

/** A variable goes at its `__at` address, or over the name that it already has. */
async function placeVariables(context: MachineContext, types: KnownTypes, variables: DeclaredVariable[]) {
  const { symbols } = context.timeline;
  const [placed, unplaced, refusals]: [string[], string[], string[]] = [[], [], []];
  for (const { name, address, typeName } of new Map(variables.map((each) => [each.name, each])).values()) {
    const isPlaced = address !== undefined || symbols.given.some((given) => given.name === name);
    const linked = symbols.linked(name);
    if (!isPlaced && !linked) unplaced.push(name);
    // What the compiler recorded is surer than a header, whose `extern int a[];` even lacks the length.
    if (!isPlaced && (!linked || linked.typed)) continue;
    let definition: Definition;
    try {
      definition = definitionOf(context, { name, address, type: typeName }, types);
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      refusals.push(`The variable ${quote(name)} was left out. ${error.message}`);
      continue;
    }
    await storeDefinition(context, definition);
    placed.push(name);
  }
  const unknown = unplaced[0] && `No address is known for ${some(unplaced)}. Give one with op "define".`;
  return { placed, notes: [unknown, ...refusals.slice(0, MOST_QUOTED)] };
}

/** Earlier `#define`s hold in new text, unless that defines them itself, as it does its include guard. */
function macrosFor(types: KnownTypes, texts: string[]): Record<string, string> {
  const own = new Set([...texts.join("\n").matchAll(/#[ \t]*define[ \t]+(\w+)/g)].map(([, name]) => name));
  const earlier = types.inOrder().flatMap(({ source }) => [...source.matchAll(/^#define (\w+) (.*)/g)]);
  return Object.fromEntries(
    earlier.flatMap(([, name, value]) => (own.has(name) ? [] : [[name, `(${value})`]])),
  );
}

/** Text in the call must be right throughout. A header on disk is not the caller's to mend, so its faults are notes. */
async function readGiven({ timeline, files }: MachineContext, args: { source?: string; path?: string }) {
  exactlyOne(args, ["source", "path"]);
  const header = args.path === undefined ? undefined : await readHeader(files, args.path);
  const { types } = timeline.symbols;
  const macros = macrosFor(types, [header?.text ?? args.source ?? "", ...(header?.included.values() ?? [])]);
  const options = {
    lenient: header !== undefined,
    onlyGlobals: true,
    include: (name: string) => header?.included.get(name),
    macros,
  };
  const found = parseDeclarations(header?.text ?? args.source ?? "", types.innerTable(), options);
  const { skipped, undefinedMacros } = found;
  if (found.declarations.length + found.variables.length === 0)
    throw new CallError(
      skipped[0] ??
        'This declares no type, constant or variable. Give C such as "struct Coin { uint8_t x, y; };".',
    );
  const notes = [
    header?.missing[0] &&
      `Could not find ${some(header.missing)} beside the header. Declare what is needed of those first.`,
    ...skipped
      .slice(0, MOST_QUOTED)
      .map((why) => `A declaration was left out. ${why.replace(/ Choices: .*/, "")}`),
    skipped.length > MOST_QUOTED && `So were ${skipped.length - MOST_QUOTED} more.`,
    undefinedMacros[0] &&
      `Conditions were read with ${some(undefinedMacros)} not defined. If the build defines one, declare a #define of it, and then this again.`,
  ];
  return { found, header, notes };
}

export async function declare(context: MachineContext, args: { source?: string; path?: string }) {
  const { timeline, session } = context;
  const { found, header, notes } = await readGiven(context, args);
  const added = found.declarations.map((declaration) => ({
    ...declaration,
    file: header?.name,
    by: session,
  }));
  const before = await declarationsOf(timeline.run.game);
  // What a header no longer declares goes too.
  const sources = new Set(added.map(({ source }) => source));
  const gone = before.filter(({ file, source }) => header && file === header.name && !sources.has(source));
  const change = withDeclarations(
    before.filter((each) => !gone.includes(each)),
    added,
  );
  change.displaced.push(...gone);
  if (change.list.reduce((sum, { source }) => sum + source.length + 1, 0) > limits.declarationCharacters)
    throw new CallError(
      `A game's declarations can have ${limits.declarationCharacters} characters in all. Remove some first.`,
      413,
    );
  checkConstants(change.list);
  const types = typesWith(context, change.list);
  const faulty = added.find((each) => types.faultOf(each));
  if (faulty) throw new CallError(`In ${quote(nameOfDeclaration(faulty))}: ${types.faultOf(faulty)}`);
  const undo = keepDeclarations(context, timeline.run.game, change);
  const { placed, notes: variableNotes } = await placeVariables(context, types, found.variables);
  const names = [...new Set(added.flatMap((each) => each.types))];
  const outdated = change.list
    .filter((each) => sources.has(each.source) && types.isOutdated(each))
    .map(nameOfDeclaration);
  if (outdated[0]) notes.push(`The loaded build has ${some(outdated)} otherwise, and what it has is used.`);
  return {
    types: names.slice(0, MOST_LISTED).map((name) => ({ name, size: sizeNamed(types, name) })),
    constants: added.flatMap((each) => each.constants).length,
    variables: placed.length > 0 ? placed.slice(0, MOST_LISTED) : undefined,
    truncated: Math.max(names.length, placed.length) > MOST_LISTED || undefined,
    undo,
    notes: notesIfAny([...notes, ...variableNotes, noteOnLosses(context, types, placed)]),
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
