import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join, resolve } from "node:path";
import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import envPaths from "env-paths";
import { CallError, messageOf } from "../../../worker/base/errors.ts";
import { findBrowser } from "./find.ts";

const RESTART_MS = 500;
const CLOSE_MS = 3000;
const KEPT_OUTPUT = 600;

export const BROWSER_FLAGS = [
  "--disable-gpu",
  "--no-first-run",
  "--mute-audio",
  // The page needs nothing from the network.
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-background-timer-throttling",
  "--disable-renderer-backgrounding",
  // Containers give /dev/shm only 64 MB, and have no keyring.
  "--disable-dev-shm-usage",
  "--password-store=basic",
  "--use-mock-keychain",
  // Chromium refuses to start as root with its sandbox.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/** Each port gets its own profile, because another port is another origin and so another library. */
export function defaultProfile(port: number): string {
  return join(envPaths("romtab", { suffix: "" }).data, `profile-${port}`);
}

/** Runs the page in a hidden browser, and starts that again if it or its tab dies. */
export class HeadlessBrowser {
  #child: ChildProcess | undefined;
  #isClosing = false;

  constructor(
    private readonly url: string,
    private readonly profile: string,
  ) {}

  async start(): Promise<void> {
    const program = findBrowser();
    // The browser exits when the pipe closes, so it cannot outlive the relay.
    const flags = [
      "--headless",
      "--remote-debugging-pipe",
      `--user-data-dir=${resolve(this.profile)}`,
      ...BROWSER_FLAGS,
    ];
    const child = spawn(program, [...flags, this.url], {
      stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
    });
    this.#child = child;
    let output = "";
    child.stderr?.on("data", (data) => {
      output = (output + data).slice(-KEPT_OUTPUT);
    });
    for (const pipe of child.stdio) pipe?.on("error", () => {});
    const events = child.stdio[4] as Readable;
    events.on(
      "data",
      (data) => String(data).includes('"Target.targetCrashed"') && this.#send("Browser.close"),
    );
    this.#send("Target.setDiscoverTargets", { discover: true });

    const exited = once(child, "exit");
    const answered = new Promise((done) => events.once("data", () => done(true)));
    if (!(await Promise.race([answered, exited.then(() => false)]))) {
      throw new CallError(
        `${program} exited at once. If another browser has the profile ${this.profile}, give --profile. It said: ${output.trim()}`,
      );
    }
    void exited.then(() => this.#restart());
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    const child = this.#child;
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    this.#send("Browser.close");
    await Promise.race([once(child, "exit"), sleep(CLOSE_MS)]);
    child.kill("SIGKILL");
  }

  async #restart(): Promise<void> {
    for (let delay = RESTART_MS; ; delay *= 2) {
      await sleep(delay);
      if (this.#isClosing) return;
      try {
        return await this.start();
      } catch (error) {
        console.error(`romtab: ${messageOf(error)}`);
      }
    }
  }

  #send(method: string, params: object = {}): void {
    (this.#child?.stdio[3] as Writable | undefined)?.write(`${JSON.stringify({ id: 1, method, params })}\0`);
  }
}
