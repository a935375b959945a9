/**
 * QuickJS in a WASM instance of its own, which has only the functions that it is given. It cannot pause for messages:
 * the build that can is three times slower, and overflows the stack under 40 calls deep.
 */
import variant from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
} from "quickjs-emscripten-core";
import { CallError, messageOf } from "../../base/errors.ts";
import { limits, megabytes } from "../../base/limits.ts";
import type { Argument, HostFunction } from "./api.ts";
import { PRELUDE } from "./prelude.ts";

const PAGE_BYTES = 65_536;
/** The module asks for this much memory at the start. */
const INITIAL_PAGES = 256;
const STACK_BYTES = 256 * 1024;
const FILE = "script.js";

export interface Host {
  functions: Record<string, HostFunction>;
  mustStop(): boolean;
}

/** The script's value as JSON, or why it failed. */
type Ending = { json: string } | { error: string };

function fromScript(context: QuickJSContext, handle: QuickJSHandle): Argument {
  const type = context.typeof(handle);
  if (type === "number") return context.getNumber(handle);
  return type === "undefined" ? undefined : context.getString(handle);
}

function describeError(thrown: unknown, lineOffset: number): string {
  const { name, message, stack } = Object(thrown);
  if (thrown === null || /out of memory/.test(message))
    return `it ran out of its ${megabytes(limits.scriptBytes)} of memory.`;
  const line = /script\.js:(\d+)/.exec(stack)?.[1];
  const what =
    message === undefined ? JSON.stringify(thrown) : `${name === "CallError" ? "" : `${name}: `}${message}`;
  return `${line ? `line ${Number(line) - lineOffset}: ` : ""}${what}`.slice(0, 1000);
}

class Sandbox {
  /** Until a script runs, nothing may interrupt the prelude. */
  #host: Host = { functions: {}, mustStop: () => false };
  readonly #toJson: QuickJSHandle;
  /** The memory as it is before any script. Restoring it frees everything, and is far quicker than starting QuickJS again. */
  readonly #pristine: Uint8Array;

  constructor(
    private readonly context: QuickJSContext,
    private readonly memory: WebAssembly.Memory,
    names: string[],
  ) {
    context.runtime.setMaxStackSize(STACK_BYTES);
    context.runtime.setInterruptHandler(() => this.#host.mustStop());
    const functions = context.newObject();
    for (const name of names) {
      const wrapped = context.newFunction(name, (...handles) => {
        const result = this.#host.functions[name]?.(...handles.map((handle) => fromScript(context, handle)));
        if (typeof result === "number") return context.newNumber(result);
        return typeof result === "string" ? context.newString(result) : undefined;
      });
      context.setProp(functions, name, wrapped);
    }
    this.#toJson = context
      .callFunction(context.evalCode(PRELUDE, "prelude.js").unwrap(), context.undefined, functions)
      .unwrap();
    this.#pristine = new Uint8Array(memory.buffer).slice();
  }

  run(code: string, host: Host): Ending {
    const { context } = this;
    this.#host = host;
    new Uint8Array(this.memory.buffer).set(this.#pristine);
    // A script may end in an expression, or use return.
    const isBody = context.evalCode(code, FILE, { compileOnly: true, type: "global" }).error !== undefined;
    const ran = context.evalCode(isBody ? `(() => {\n${code}\n})()` : code, FILE, { type: "global" });
    const result = ran.error ? ran : context.callFunction(this.#toJson, context.undefined, ran.value);
    if (result.error) return { error: describeError(context.dump(result.error), Number(isBody)) };
    if (context.typeof(result.value) === "string") return { json: context.getString(result.value) };
    return {
      error: "it returned a promise. Every function here returns at once, so leave out async and await.",
    };
  }
}

const idle: Sandbox[] = [];

async function newSandbox(host: Host): Promise<Sandbox> {
  const wasmMemory = new WebAssembly.Memory({
    initial: INITIAL_PAGES,
    maximum: limits.scriptBytes / PAGE_BYTES,
  });
  const module = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory })).catch((error) => {
    throw new CallError(`QuickJS could not be started (${messageOf(error)}).`, 503);
  });
  return new Sandbox(module.newContext(), wasmMemory, Object.keys(host.functions));
}

export async function runInSandbox(code: string, host: Host): Promise<Ending> {
  const sandbox = idle.pop() ?? (await newSandbox(host));
  try {
    const ending = sandbox.run(code, host);
    // A sandbox whose script failed may be in any state, so it is not used again.
    if ("json" in ending) idle.push(sandbox);
    return ending;
  } catch (error) {
    return { error: `it used too much stack or memory (${messageOf(error).slice(0, 200)}).` };
  }
}
