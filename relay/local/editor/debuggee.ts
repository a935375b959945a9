import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../../worker/base/errors.ts";
import type { RelayClient } from "../relay-client.ts";
import { EditorBreakpoints } from "./breakpoints.ts";
import { DebugConsole } from "./console.ts";
import { Execution, type SendEvent } from "./execution.ts";
import { RemoteMachine } from "./remote-machine.ts";
import { Sources } from "./sources.ts";
import { Variables } from "./variables.ts";

/** A tab that has gone must not keep the editor waiting. */
const CLOSE_MS = 5000;

/** The parts that serve the editor for one machine. */
export class Debuggee {
  readonly remote: RemoteMachine;
  readonly sources: Sources;
  readonly breakpoints: EditorBreakpoints;
  readonly variables: Variables;
  readonly console: DebugConsole;
  readonly execution: Execution;
  /** A machine that the editor launched ends with the session. Its run stays in the library. */
  isLaunched = false;

  constructor(relay: RelayClient, send: SendEvent) {
    const remote = new RemoteMachine(relay);
    this.remote = remote;
    this.sources = new Sources(remote);
    this.breakpoints = new EditorBreakpoints(remote, this.sources);
    this.variables = new Variables(remote, this.sources);
    this.console = new DebugConsole(remote, send);
    const sendAndForget: SendEvent = (event, body) => {
      if (event === "stopped") this.variables.forget();
      send(event, body);
    };
    this.execution = new Execution(remote, this.breakpoints, sendAndForget, (status) =>
      this.console.showMessages(status),
    );
  }

  async close(): Promise<void> {
    const { remote } = this;
    const tidy = async () => {
      if (remote.name !== undefined) await this.breakpoints.removeAll();
      if (this.isLaunched) await remote.call("host", { op: "unload" });
    };
    await Promise.race([
      tidy().catch((error) => console.error(`romtab: ${messageOf(error)}`)),
      sleep(CLOSE_MS, undefined, { ref: false }),
    ]);
    await remote.relay.close();
  }
}
