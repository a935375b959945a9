/** Starts a game for a `launch` request, or finds one for an `attach` request. */
import { dirname, resolve } from "node:path";
import { CallError } from "../../../worker/base/errors.ts";
import type { AttachConfig, LaunchConfig } from "./config.ts";
import type { RemoteMachine } from "./remote-machine.ts";

interface Listed {
  machine: string;
  title: string;
  owner: string;
}

interface Loaded {
  machine: string;
  notes?: string[];
}

/** Returns the notes of loading, and the folders in which the game's sources may be. */
export async function launch(
  remote: RemoteMachine,
  { cwd = process.cwd(), program, build, symbols, machine }: LaunchConfig,
): Promise<{ notes: string[]; folders: string[] }> {
  const given = program ?? build;
  if (given === undefined || (program !== undefined && build !== undefined))
    throw new CallError('Give either "program", which is a ROM, or "build", which is a project\'s folder.');
  const path = resolve(cwd, given);
  const loaded = await (build === undefined
    ? remote.call<Loaded>("loadMedia", { path, machine })
    : remote.call<Loaded>("build", { op: "run", path, machine }));
  remote.name = loaded.machine;
  const named =
    symbols === undefined
      ? undefined
      : await remote.call<Loaded>("symbols", { op: "load", path: resolve(cwd, symbols) });
  return {
    notes: [loaded, named].flatMap((result) => result?.notes ?? []),
    folders: [path, dirname(path), dirname(dirname(path))],
  };
}

/** With no name, it takes the person's game or else the only machine. */
export async function attach(remote: RemoteMachine, config: AttachConfig): Promise<void> {
  const { machines } = await remote.call<{ machines: Listed[] }>("host", { op: "list" });
  remote.name = config.machine ?? (machines.length === 1 ? machines[0]?.machine : undefined);
  if (
    remote.name === undefined &&
    machines.length > 1 &&
    !machines.some(({ owner }) => owner === "the person")
  ) {
    const names = machines.map(({ machine, title }) => `${machine} (${title})`).join(", ");
    throw new CallError(
      `Several games are open. Give one of these as "machine" in the configuration: ${names}.`,
    );
  }
  remote.name = (await remote.status()).machine;
}
