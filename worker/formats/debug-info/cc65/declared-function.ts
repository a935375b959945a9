/**
 * Completes a function from its source. cc65 records neither types, nor static variables, nor those of inner blocks.
 * It does lay them out in the order of their declarations, so the source says where they are.
 */
import type { TypeId, TypeRef } from "../../../base/expressions/c-types.ts";
import { sizeOf } from "../../../base/expressions/type-names.ts";
import type { Token } from "../../c-declarations/tokens.ts";
import type { Block, CodeSpan, Variable } from "../routine.ts";
import type { Slot } from "./frame-layout.ts";
import type { LineSpan } from "./lines.ts";
import { fitsSize } from "./module-source.ts";
import type { CompiledFunction, Datum } from "./modules.ts";
import type { SourceBlock, SourceFunction, SourceVariable } from "./outline.ts";
import type { Fields } from "./records.ts";
import type { Cc65Place, CFrame } from "./routine.ts";

export interface SourceContext {
  fileOf(token: Token): Fields | undefined;
  /** Returns the type that a variable is declared with, unless the compiler's versions read it differently. */
  declaredType(variable: SourceVariable): TypeRef | undefined;
  /** Returns the type to store for a variable, given the size that the build gave it. */
  storedType(variable: SourceVariable, size: number | undefined): TypeId;
}

export interface DeclaredFunction {
  statics: { name: string; datum: Datum; type: TypeId }[];
  /** The code that chooses a `switch`'s case, which cc65 puts down to the closing brace, and the line of its `switch`. */
  dispatches: { span: LineSpan; line: number }[];
}

const UNPLACED: Cc65Place = {
  kind: "unknown",
  why: "cc65 does not record its place, and the source does not show it",
};

const blocksIn = (block: SourceBlock): SourceBlock[] => [block, ...block.blocks.flatMap(blocksIn)];
const isDefinition = (variable: SourceVariable | undefined): variable is SourceVariable =>
  variable !== undefined && variable.storage !== "extern";

class FunctionReader {
  readonly found: DeclaredFunction = { statics: [], dispatches: [] };
  readonly #slots: Map<string, Slot>;
  readonly #rows: CompiledFunction["rows"];
  readonly #statements: NonNullable<CFrame["statements"]> = [];
  /** Each is undefined where the labels do not fit the declarations. */
  readonly #data: Map<SourceVariable, Datum> | undefined;
  /** Whether it was compiled with -Cl, which makes its variables static. */
  readonly #hasStaticLocals: boolean | undefined;

  constructor(
    private readonly compiled: CompiledFunction,
    private readonly source: SourceFunction,
    private readonly context: SourceContext,
  ) {
    const file = context.fileOf(source.body.open);
    this.#rows = compiled.rows.filter(({ span }) => span.file === file);
    this.#slots = new Map(compiled.slots.map((slot) => [slot.name, slot]));
    const automatic = source.body.variables
      .filter(isDefinition)
      .filter(({ storage }) => storage !== "static");
    const isStatic = automatic.some(({ name }) => !this.#slots.has(name));
    const isOnStack = automatic.some(({ name }) => this.#slots.get(name)?.place.kind === "stack");
    const guesses = isStatic === isOnStack ? [false, true] : [isStatic];
    const fitting = guesses.flatMap((guess) => {
      const data = this.#matchData(guess);
      return data ? { guess, data } : [];
    });
    // Both guesses fit only if the function has no variable that they differ on.
    this.#data = fitting[0]?.data;
    this.#hasStaticLocals =
      fitting[0]?.guess ?? (guesses.length === 1 ? isStatic : compiled.data.length === 0 ? false : undefined);
  }

  #matchData(hasStaticLocals: boolean): Map<SourceVariable, Datum> | undefined {
    const { body } = this.source;
    const expected = blocksIn(body).flatMap((block) =>
      block.variables.filter(isDefinition).flatMap((variable) => {
        const isRecorded = block === body && this.#slots.has(variable.name);
        const hasLabel = variable.storage === "static" || (hasStaticLocals && !isRecorded);
        const hasImage = variable.storage !== "static" && variable.initialiser === "compound";
        return [
          ...(hasLabel ? [{ variable, isImage: false }] : []),
          ...(hasImage ? [{ variable, isImage: true }] : []),
        ];
      }),
    );
    const { data } = this.compiled;
    const fits = ({ variable }: { variable: SourceVariable }, at: number) => {
      const type = this.context.declaredType(variable);
      return !type || fitsSize(type, data[at]?.size);
    };
    if (expected.length !== data.length || !expected.every(fits)) return undefined;
    return new Map(
      expected.flatMap(({ variable, isImage }, at) => (isImage ? [] : [[variable, data[at] as Datum]])),
    );
  }

  read(): void {
    const { routine, variableBytes } = this.compiled;
    const { parameters, body } = this.source;
    const declared = [...parameters, ...body.variables].filter(isDefinition);
    const recorded = routine.body.variables.map((known): Variable<Cc65Place> => {
      const variable = declared.find(({ name }) => name === known.name);
      if (!variable) return known;
      const { place } = known;
      const from =
        place.kind === "stack" || place.kind === "register" ? this.#initialisedAt(variable, body) : undefined;
      const type = this.context.storedType(variable, this.#slots.get(known.name)?.size);
      return {
        ...known,
        type,
        place:
          from === undefined ? (this.#variadicPlace(variable) ?? place) : ({ ...place, from } as Cc65Place),
      };
    });
    const others = body.variables.filter(isDefinition).filter(({ name }) => !this.#slots.has(name));
    routine.body.variables = [...recorded, ...others.map((variable) => this.#static(variable))];
    routine.body.blocks = this.#innerBlocks(body, variableBytes);
    if (routine.frame) routine.frame.statements = this.#statements;
  }

  /** A variadic function's named arguments are counted from the top of what its caller pushed. */
  #variadicPlace(variable: SourceVariable): Cc65Place | undefined {
    const { parameters } = this.source;
    const at = parameters.indexOf(variable);
    if (at < 0 || this.#slots.get(variable.name)?.place.kind !== "unknown") return undefined;
    const sizes = parameters.slice(0, at + 1).map((each) => each && this.#sizeOf(each));
    return sizes.includes(undefined)
      ? undefined
      : { kind: "variadic", offset: 1 - sizes.reduce((sum: number, size) => sum + (size ?? 0), 0) };
  }

  #sizeOf(variable: SourceVariable): number | undefined {
    const type = this.context.declaredType(variable);
    return type && sizeOf(type);
  }

  #initialisedAt({ initialiser, lastLine }: SourceVariable, { close }: SourceBlock): number | undefined {
    if (!initialiser || lastLine === undefined) return undefined;
    const own = this.#rows.findIndex(({ span }) => span.line === lastLine);
    const next = own < 0 ? undefined : this.#rows[own + 1];
    return next && next.span.line > lastLine && next.span.line <= close.line ? next.start : undefined;
  }

  #static(variable: SourceVariable): Variable<Cc65Place> {
    const { name } = variable;
    const datum = this.#data?.get(variable);
    const type = this.context.storedType(variable, datum?.size);
    if (!datum) return { name, type, place: UNPLACED };
    this.found.statics.push({ name, datum, type });
    return { name, type, place: { kind: "static", address: datum.address, romOffset: datum.romOffset } };
  }

  /** `bytes` counts the variables that are on the stack in `outer`. It is undefined once one has an unknown size. */
  #innerBlocks(outer: SourceBlock, bytes: number | undefined): Block<Cc65Place>[] {
    for (const line of outer.statements) {
      const first = this.#rows.find(({ span }) => span.line === line);
      if (first && bytes !== undefined) this.#statements.push([first.start, bytes]);
    }
    return outer.blocks.flatMap((block) => {
      this.#findDispatch(block);
      let below = bytes;
      const variables = block.variables.flatMap((variable): Variable<Cc65Place> | never[] => {
        if (!variable && this.#hasStaticLocals !== true) below = undefined;
        if (!isDefinition(variable)) return [];
        if (variable.storage === "static" || this.#hasStaticLocals) return this.#static(variable);
        const size = this.#hasStaticLocals === false ? this.#sizeOf(variable) : undefined;
        below = below === undefined || size === undefined ? undefined : below + size;
        const from = this.#initialisedAt(variable, block);
        const place: Cc65Place = below === undefined ? UNPLACED : { kind: "stack", offset: -below, from };
        return { name: variable.name, type: this.context.storedType(variable, undefined), place };
      });
      const blocks = this.#innerBlocks(block, below);
      const spans = this.#spansOf(block);
      return variables.length > 0 && spans.length > 0 ? { spans, variables, blocks } : blocks;
    });
  }

  /** The lines of the braces are left out, since they also hold code from outside the block. */
  #spansOf({ open, close }: SourceBlock): CodeSpan[] {
    const spans: CodeSpan[] = [];
    for (const { start, span } of this.#rows) {
      if (span.line <= open.line || span.line >= close.line) continue;
      const last = spans.at(-1);
      if (last?.end === start) last.end += span.size;
      else spans.push({ start, end: start + span.size });
    }
    return spans;
  }

  #findDispatch({ switchLine, close }: SourceBlock): void {
    const at = this.#rows.findIndex(({ span }) => span.line === close.line);
    const [before, row] = [this.#rows[at - 1], this.#rows[at]];
    if (switchLine !== undefined && row && before?.span.line === switchLine)
      this.found.dispatches.push({ span: row.span, line: switchLine });
  }
}

/** It changes the function's routine. */
export function declareFunction(
  compiled: CompiledFunction,
  source: SourceFunction,
  context: SourceContext,
): DeclaredFunction {
  const reader = new FunctionReader(compiled, source, context);
  reader.read();
  return reader.found;
}
