/** QuickJS in a WASM instance of its own, which has only the functions that it is given. */
import variant from "@jitl/quickjs-wasmfile-release-asyncify";
import {
  newQuickJSAsyncWASMModuleFromVariant,
  newVariant,
  type QuickJSAsyncContext,
  type QuickJSHandle,
} from "quickjs-emscripten-core";
import { CallError } from "../calls/errors.ts";
import { limits, megabytes } from "../protocol/limits.ts";
import type { Argument, HostFunction } from "./api.ts";
import { PRELUDE } from "./prelude.ts";

const PAGE_BYTES = 65_536;
/** What the module asks for at the start. */
const INITIAL_PAGES = 256;
/** Less than the browser's own stack holds, so that QuickJS notices first. */
const STACK_BYTES = 64 * 1024;
const FILE = "script.js";

export interface Host {
  functions: Record<string, HostFunction>;
  rest(): Promise<void>;
  mustStop(): boolean;
}

function fromScript(context: QuickJSAsyncContext, handle: QuickJSHandle): Argument {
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

/** Gives the script's value as JSON, or why it failed. Nothing is disposed of, as the whole instance is dropped. */
export async function runInSandbox(code: string, host: Host): Promise<{ json: string } | { error: string }> {
  const wasmMemory = new WebAssembly.Memory({
    initial: INITIAL_PAGES,
    maximum: limits.scriptBytes / PAGE_BYTES,
  });
  const context = (
    await newQuickJSAsyncWASMModuleFromVariant(newVariant(variant, { wasmMemory }))
  ).newContext();
  context.runtime.setMaxStackSize(STACK_BYTES);
  context.runtime.setInterruptHandler(host.mustStop);
  const functions = context.newObject();
  for (const [name, implementation] of Object.entries(host.functions)) {
    const wrapped = context.newFunction(name, (...handles) => {
      const result = implementation(...handles.map((handle) => fromScript(context, handle)));
      return typeof result === "number"
        ? context.newNumber(result)
        : typeof result === "string"
          ? context.newString(result)
          : undefined;
    });
    context.setProp(functions, name, wrapped);
  }
  context.setProp(functions, "rest", context.newAsyncifiedFunction("rest", host.rest));
  const toJson = context
    .callFunction(context.evalCode(PRELUDE, "prelude.js").unwrap(), context.undefined, functions)
    .unwrap();

  // A script may end in an expression, or use return.
  const isBody = context.evalCode(code, FILE, { compileOnly: true, type: "global" }).error !== undefined;
  try {
    const ran = await context.evalCodeAsync(isBody ? `(() => {\n${code}\n})()` : code, FILE, {
      type: "global",
    });
    const result = ran.error ? ran : context.callFunction(toJson, context.undefined, ran.value);
    if (result.error) return { error: describeError(context.dump(result.error), Number(isBody)) };
    if (context.typeof(result.value) !== "string")
      return {
        error: "it returned a promise. Every function here returns at once, so leave out async and await.",
      };
    return { json: context.getString(result.value) };
  } catch (error) {
    throw new CallError(
      `The script used too much stack or memory, so none of it was applied (${String(error).slice(0, 200)}).`,
    );
  }
}
