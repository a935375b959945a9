/** Answers an editor's requests in the Debug Adapter Protocol. */
import { DebugSession, Event, Response } from "@vscode/debugadapter";
import type { DebugProtocol as Dap } from "@vscode/debugprotocol";
import { CallError, messageOf } from "../../../worker/base/errors.ts";
import { Queue } from "../../../worker/base/queue.ts";
import { version } from "../../rooms/version.ts";
import { RelayClient } from "../relay-client.ts";
import type { RelayOptions } from "../start.ts";
import { type AttachConfig, attachConfig, launchConfig, parseConfig } from "./config.ts";
import { Debuggee } from "./debuggee.ts";
import { type SendEvent, THREAD } from "./execution.ts";
import { disassemble, readMemory, writeMemory } from "./memory.ts";
import { attach, launch } from "./open-machine.ts";

/** The adapter looks this often for a stop, for messages, and for what the page or an agent has done. */
const LOOK_MS = 100;

const CAPABILITIES: Dap.Capabilities = {
  supportsConfigurationDoneRequest: true,
  supportsConditionalBreakpoints: true,
  supportsLogPoints: true,
  supportsFunctionBreakpoints: true,
  supportsInstructionBreakpoints: true,
  supportsDataBreakpoints: true,
  supportsDataBreakpointBytes: true,
  supportsStepBack: true,
  supportsSteppingGranularity: true,
  supportsEvaluateForHovers: true,
  supportsSetVariable: true,
  supportsSetExpression: true,
  supportsReadMemoryRequest: true,
  supportsWriteMemoryRequest: true,
  supportsDisassembleRequest: true,
};

/** The result is the response's body. */
type Handler = (args: never) => unknown;
type Diagnostic = { file?: string; line?: number; message: string };
type Stepping = { granularity?: Dap.SteppingGranularity };

export class Adapter extends DebugSession {
  /** Requests and looks run one at a time, so that each stop is reported once and in order. */
  readonly #queue = new Queue();
  #opened: Debuggee | undefined;
  #client: Dap.InitializeRequestArguments | undefined;
  #start: "entry" | "run" | "stay" = "stay";
  #timer: NodeJS.Timeout | undefined;

  /** `exit` is called when the session is over. */
  constructor(
    private readonly options: RelayOptions,
    private readonly exit: () => void,
  ) {
    super();
  }

  readonly #send: SendEvent = (event, body) => {
    if (event !== "invalidated" || this.#client?.supportsInvalidatedEvent)
      this.sendEvent(new Event(event, body));
  };

  readonly #handlers: Record<string, Handler> = {
    initialize: (args: Dap.InitializeRequestArguments) => {
      this.#client = args;
      return CAPABILITIES;
    },
    launch: async (args: unknown) => {
      const config = parseConfig(launchConfig, args);
      const debuggee = await this.#open(config, config.build !== undefined);
      const { notes, folders } = await launch(debuggee.remote, config).finally(() => {
        debuggee.isLaunched = debuggee.remote.name !== undefined;
      });
      debuggee.sources.folders.unshift(...folders);
      for (const note of notes) this.#send("output", { category: "console", output: `${note}\n` });
      this.#start = config.stopOnEntry ? "entry" : "run";
      this.#send("initialized");
    },
    attach: async (args: unknown) => {
      const config = parseConfig(attachConfig, args);
      await attach((await this.#open(config)).remote, config);
      this.#send("initialized");
    },
    configurationDone: () => {
      const { execution } = this.#debuggee;
      this.#afterResponse(async () => {
        if (this.#start !== "run")
          return execution.look(this.#start === "entry" ? { reason: "entry" } : undefined);
        await execution.resume();
      });
      this.#lookLater();
    },
    disconnect: () => this.close(),
    threads: () => ({ threads: [{ id: THREAD, name: this.#opened?.remote.name ?? "CPU" }] }),

    setBreakpoints: (args: Dap.SetBreakpointsArguments) => this.#debuggee.breakpoints.setLines(args),
    setFunctionBreakpoints: (args: Dap.SetFunctionBreakpointsArguments) =>
      this.#debuggee.breakpoints.setFunctions(args),
    setInstructionBreakpoints: (args: Dap.SetInstructionBreakpointsArguments) =>
      this.#debuggee.breakpoints.setInstructions(args),
    setDataBreakpoints: (args: Dap.SetDataBreakpointsArguments) => this.#debuggee.breakpoints.setData(args),
    setExceptionBreakpoints: () => ({ breakpoints: [] }),
    dataBreakpointInfo: (args: Dap.DataBreakpointInfoArguments) =>
      this.#debuggee.variables.dataBreakpointInfo(args),

    continue: () => {
      this.#move("resume");
      return { allThreadsContinued: true };
    },
    reverseContinue: () => this.#move("reverse"),
    pause: () => this.#move("pause"),
    next: (args: Stepping) => this.#step(args, "stepOver", { how: "over" }),
    stepIn: (args: Stepping) => this.#step(args, "step", { how: "into" }),
    stepOut: (args: Stepping) => this.#step(args, "stepOut", { how: "out" }),
    stepBack: (args: Stepping) => this.#step(args, "stepBack", { back: true }),

    stackTrace: (args: Dap.StackTraceArguments) => this.#debuggee.variables.stackTrace(args),
    scopes: (args: Dap.ScopesArguments) => this.#debuggee.variables.scopes(args),
    variables: (args: Dap.VariablesArguments) => this.#debuggee.variables.variables(args),
    setVariable: (args: Dap.SetVariableArguments) => this.#debuggee.variables.setVariable(args),
    setExpression: (args: Dap.SetExpressionArguments) => this.#debuggee.variables.setExpression(args),
    evaluate: async (args: Dap.EvaluateArguments) =>
      (args.context === "repl" && (await this.#debuggee.console.run(args.expression))) ||
      this.#debuggee.variables.evaluate(args),

    source: async ({ source, sourceReference }: Dap.SourceArguments) => ({
      content: (
        await this.#debuggee.sources.builtLines(this.#debuggee.sources.fileOf(source ?? { sourceReference }))
      ).join("\n"),
    }),
    readMemory: (args: Dap.ReadMemoryArguments) => readMemory(this.#debuggee.remote, args),
    writeMemory: (args: Dap.WriteMemoryArguments) => writeMemory(this.#debuggee.remote, args),
    disassemble: (args: Dap.DisassembleArguments) =>
      disassemble(this.#debuggee.remote, this.#debuggee.sources, args),
  };

  async close(): Promise<void> {
    const opened = this.#opened;
    this.#opened = undefined;
    clearTimeout(this.#timer);
    await opened?.close();
  }

  override shutdown(): void {
    this.exit();
  }

  protected override dispatchRequest(request: Dap.Request): void {
    const { command } = request;
    if (command === "pause" || command === "disconnect") this.#opened?.execution.interrupt();
    const answer = async () => {
      const response: Dap.Response = new Response(request);
      try {
        if (!Object.hasOwn(this.#handlers, command)) throw new CallError(`romtab has no ${command} request.`);
        response.body = await this.#handlers[command]?.((request.arguments ?? {}) as never);
      } catch (error) {
        for (const { file, line, message } of (error instanceof CallError &&
          (error.details?.diagnostics as Diagnostic[])) ||
          [])
          this.#send("output", {
            category: "stderr",
            output: `${[file, line].filter(Boolean).join(":")}: ${message}\n`,
          });
        Object.assign(response, { success: false, message: messageOf(error) });
      }
      this.sendResponse(response);
      if (command === "disconnect") this.exit();
    };
    // A look may be waiting for a tab that has gone.
    void (command === "disconnect" ? answer() : this.#queue.run(answer));
  }

  get #debuggee(): Debuggee {
    if (this.#opened?.remote.name !== undefined) return this.#opened;
    throw new CallError("No game is being debugged. Launch one, or attach to one.");
  }

  async #open(config: AttachConfig, builds = false): Promise<Debuggee> {
    await this.close();
    const { options } = this;
    const flags = {
      ...options.flags,
      headless: config.headless ?? options.flags.headless,
      build: builds || options.flags.build,
    };
    const relay = new RelayClient({ ...options, port: config.port ?? options.port, flags }, () => ({
      name: this.#client?.clientName ?? "Editor",
      version,
    }));
    this.#opened = new Debuggee(relay, this.#send);
    this.#opened.sources.firstLine = this.#client?.linesStartAt1 === false ? 0 : 1;
    this.#opened.sources.folders.push(config.cwd ?? process.cwd());
    await relay.joinOrStart();
    return this.#opened;
  }

  /** The protocol wants a request answered before the event that it causes. */
  #afterResponse(action: () => Promise<void>): void {
    void this.#queue.run(() => action().catch((error) => this.#lose(error)));
  }

  #move(how: "resume" | "reverse" | "pause"): void {
    const { execution } = this.#debuggee;
    this.#afterResponse(() => execution[how]());
  }

  #step({ granularity }: Stepping, op: string, byLine: Record<string, unknown>): void {
    const { execution, sources } = this.#debuggee;
    this.#afterResponse(async () => {
      await sources.refresh();
      await execution.step(
        granularity !== "instruction" && sources.hasLines ? { op: "stepLine", ...byLine } : { op },
      );
    });
  }

  #lookLater(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#afterResponse(async () => {
        await this.#opened?.execution.look();
        if (this.#opened) this.#lookLater();
      });
    }, LOOK_MS);
  }

  /** The machine has been unloaded, or its tab is gone. */
  #lose(error: unknown): void {
    if (!this.#opened) return;
    this.#send("output", { category: "important", output: `${messageOf(error)}\n` });
    this.#send("terminated");
  }
}
