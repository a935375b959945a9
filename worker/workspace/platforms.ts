/** Lists the platforms, or describes one: the one that a call names, or else that of its machine. */

import { CallError } from "../base/errors.ts";
import { abilitiesOf } from "../features/debugger/abilities.ts";
import { describeControls } from "../platforms/contract/controls.ts";
import type { Platform } from "../platforms/contract/platform.ts";
import { platformById, platforms } from "../platforms/index.ts";
import type { WorkspaceContext } from "./context.ts";
import { checkedMachine } from "./machines.ts";

interface PlatformRequest {
  platform?: string;
  machine?: string;
}

function chosen(context: WorkspaceContext, args: PlatformRequest): Platform {
  const current = checkedMachine(context, args.machine);
  const id = args.platform ?? current?.platform;
  if (id === undefined)
    throw new CallError(`Give "platform", one of: ${platforms.map((known) => known.id).join(", ")}.`);
  return platformById(id);
}

export function listPlatforms() {
  const all = platforms.map(({ id, name, core, extensions }) => ({ id, name, core: core.name, extensions }));
  return { platforms: all };
}

export async function describeCapabilities(context: WorkspaceContext, args: PlatformRequest) {
  const found = chosen(context, args);
  const { id, name, screen, core, limitations } = found;
  const [cpu] = found.cpus;
  const { licence, source } = core;
  return {
    platform: id,
    name,
    cpu: { name: cpu.name, endian: cpu.endian, addressBits: cpu.addressBits },
    screen,
    ...describeControls(found),
    core: core.name,
    coreVersion: core.version,
    licence,
    source,
    limitations,
    debugger: await abilitiesOf(found),
  };
}

export function programmersSheet(context: WorkspaceContext, args: PlatformRequest) {
  const { id, sheet } = chosen(context, args);
  return { platform: id, doc: sheet };
}
