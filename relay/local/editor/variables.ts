/** The editor's call stack, scopes, variables and watches. A frame's id is its depth plus one. */
import { Handles } from "@vscode/debugadapter";
import type { DebugProtocol } from "@vscode/debugprotocol";
import { CallError, messageOf } from "../../../worker/base/errors.ts";
import { formatAddress, hexDigits } from "../../../worker/base/hex.ts";
import type { FrameRow, VariableRow } from "../../../worker/base/protocol/variables.ts";
import type { RemoteMachine } from "./remote-machine.ts";
import type { Sources } from "./sources.ts";

const MAX_ROWS = 1000;
const ASSIGNMENT = /^([^=]*[^=!<>+*/%&|^-])=([^=].*)$/;

/** The arguments of `cpu` `variables` that list something, or the CPU's registers. */
type Listed = { depth?: number | undefined; expression?: string; globals?: true } | "registers";

interface Rows {
  value?: VariableRow;
  variables: VariableRow[];
  note?: string;
}

const depthOf = (frameId: number | undefined) => (frameId ? frameId - 1 : undefined);
const shownValue = ({ summary, doubt }: VariableRow) =>
  doubt ? `${summary} (may be wrong: ${doubt})` : summary;

export class Variables {
  readonly #lists = new Handles<Listed>();

  constructor(
    private readonly remote: RemoteMachine,
    private readonly sources: Sources,
  ) {}

  /** The editor's references hold only until the machine next stops. */
  forget(): void {
    this.#lists.reset();
  }

  async stackTrace({ startFrame = 0, levels }: DebugProtocol.StackTraceArguments) {
    await this.sources.refresh();
    const request = { op: "locals", skip: startFrame, limit: levels || MAX_ROWS };
    const { frames, count } = await this.remote.call<{ frames: FrameRow[]; count: number }>("cpu", request);
    const stackFrames = frames.map((frame): DebugProtocol.StackFrame => {
      const place = this.sources.locate(frame.source);
      const marks = `${frame.inlined ? " (inlined)" : ""}${frame.interrupted ? " (interrupted)" : ""}`;
      return {
        id: frame.depth + 1,
        name: (frame.function ?? frame.pc) + marks,
        instructionPointerReference: frame.pc,
        ...(place
          ? { ...place, column: this.sources.firstLine }
          : { line: 0, column: 0, presentationHint: "subtle" }),
      };
    });
    return { stackFrames, totalFrames: count };
  }

  scopes({ frameId }: DebugProtocol.ScopesArguments): { scopes: DebugProtocol.Scope[] } {
    const scope = (name: string, listed: Listed, presentationHint?: string) => ({
      name,
      presentationHint,
      variablesReference: this.#lists.create(listed),
      expensive: false,
    });
    return {
      scopes: [
        scope("Locals", { depth: depthOf(frameId) ?? 0 }, "locals"),
        scope("Globals", { globals: true }),
        scope("Registers", "registers", "registers"),
      ],
    };
  }

  async variables({ variablesReference, start = 0, count, filter }: DebugProtocol.VariablesArguments) {
    const listed = this.#listed(variablesReference);
    if (listed === "registers") return { variables: await this.#registers() };
    const { value, variables, note } = await this.#rows({ ...listed, skip: start, limit: count || MAX_ROWS });
    if (filter && filter !== (value?.isArray ? "indexed" : "named")) return { variables: [] };
    const rows = variables.map((row) => ({
      name: row.name,
      value: shownValue(row),
      evaluateName: row.expression,
      ...this.#details(row, listed.depth),
    }));
    return { variables: note ? [...rows, { name: "note", value: note, variablesReference: 0 }] : rows };
  }

  async evaluate({ expression, frameId, context }: DebugProtocol.EvaluateArguments) {
    const [, target, value] = (context === "repl" && ASSIGNMENT.exec(expression)) || [];
    if (target && value) {
      const assigned = await this.#assign(target.trim(), value.trim(), depthOf(frameId));
      return { ...assigned, result: assigned.value };
    }
    const row = await this.#value(expression, depthOf(frameId));
    return { result: shownValue(row), ...this.#details(row, depthOf(frameId)) };
  }

  async setVariable({ variablesReference, name, value }: DebugProtocol.SetVariableArguments) {
    const listed = this.#listed(variablesReference);
    if (listed !== "registers")
      return this.#assign((await this.#child(listed, name)).expression, value, listed.depth);
    await this.remote.call("cpu", { op: "setReg", reg: name, value });
    return { value: (await this.#registers()).find((register) => register.name === name)?.value };
  }

  setExpression({ expression, value, frameId }: DebugProtocol.SetExpressionArguments) {
    return this.#assign(expression, value, depthOf(frameId));
  }

  async dataBreakpointInfo({
    variablesReference,
    name,
    frameId,
    bytes,
  }: DebugProtocol.DataBreakpointInfoArguments) {
    const accessTypes = ["write", "read", "readWrite"];
    if (/^(0x[\da-f]+|\d+)$/i.test(name) && !variablesReference)
      return { dataId: JSON.stringify({ address: name, length: bytes }), description: name, accessTypes };
    try {
      const listed = variablesReference ? this.#listed(variablesReference) : undefined;
      if (listed === "registers") throw new CallError("A register cannot be watched.");
      const row = await (listed ? this.#child(listed, name) : this.#value(name, depthOf(frameId)));
      if (row.address === undefined) throw new CallError(`${row.expression} is not in memory.`);
      // A global's name leads to it in a later build too, whereas a local's means nothing elsewhere.
      const canPersist = (listed ? listed.depth : frameId) === undefined && !/->|\*/.test(row.expression);
      const place = { address: canPersist ? row.expression : row.address, length: bytes ?? row.size };
      return { dataId: JSON.stringify(place), description: row.expression, accessTypes, canPersist };
    } catch (error) {
      return { dataId: null, description: messageOf(error) };
    }
  }

  #listed(reference: number): Listed {
    const listed = this.#lists.get(reference);
    if (listed) return listed;
    throw new CallError("The machine has moved since those variables were listed.");
  }

  #rows(args: Record<string, unknown>): Promise<Rows> {
    return this.remote.call("cpu", { op: "variables", ...args });
  }

  async #value(expression: string, depth: number | undefined): Promise<VariableRow> {
    return (await this.#rows({ expression, depth, limit: 1 })).value as VariableRow;
  }

  async #child(listed: Exclude<Listed, "registers">, name: string): Promise<VariableRow> {
    const skip = Number(/^\[(\d+)\]$/.exec(name)?.[1] ?? 0);
    const row = (await this.#rows({ ...listed, skip, limit: MAX_ROWS })).variables.find(
      (each) => each.name === name,
    );
    if (row) return row;
    throw new CallError(`There is no variable ${name} here.`);
  }

  async #assign(expression: string, value: string, depth: number | undefined) {
    await this.remote.call("memory", { op: "write", address: expression, value, depth });
    const row = await this.#value(expression, depth);
    return { value: shownValue(row), ...this.#details(row, depth) };
  }

  #details({ expression, type, address, children, isArray }: VariableRow, depth: number | undefined) {
    return {
      type,
      memoryReference: address,
      variablesReference: children ? this.#lists.create({ expression, depth }) : 0,
      indexedVariables: isArray ? children : undefined,
    };
  }

  async #registers(): Promise<DebugProtocol.Variable[]> {
    type Cpu = { registers: Record<string, number | string> } & Record<
      "frame" | "scanline" | "cycle",
      number | undefined
    >;
    const { registers, frame, scanline, cycle } = await this.remote.call<Cpu>("cpu", { op: "read" });
    const times = Object.entries({ frame, scanline, cycle }).filter(([, value]) => value !== undefined);
    return [
      ...Object.entries(registers).map(([name, value]) => {
        const address = formatAddress(Number(value));
        return {
          name,
          value: Number(value) < 0x100 ? `0x${hexDigits(Number(value))}` : address,
          memoryReference: address,
          variablesReference: 0,
        };
      }),
      ...times.map(([name, value]) => ({
        name,
        value: String(value),
        variablesReference: 0,
        presentationHint: { attributes: ["readOnly"] },
      })),
    ];
  }
}
