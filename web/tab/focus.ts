/** Which machines are on the stage. */
import { computed, effect, signal, untracked } from "@preact/signals";
import { PERSON_SESSION } from "../../worker/base/protocol/wire.ts";
import { Batch } from "../../worker/engine/storage/database.ts";
import { preference } from "../ui/preference.ts";
import type { MachineHandle } from "../workspace/machine-handle.ts";
import { owner } from "./tab.ts";

/** The stage stays on a machine at least this long, because two busy agents would otherwise make it flicker. */
const DWELL_MS = 4000;

export const followsAgents = preference("followsAgents", true);
/** The machine that exists for a moment to read a battery save's file. The page never shows it. */
export const SAVE_READER = "save-reader";
export const machines = computed(() =>
  (owner.value?.workspace.registry.handles.value ?? []).filter(({ name }) => name !== SAVE_READER),
);

const chosen = preference<string>("machine", "");
const beside = signal<string[]>([]);
let heldUntil = 0;
/** The person's machines that have been on the stage, the latest last. */
let visited: string[] = [];

export const arcades = computed(() => owner.value?.arcades.machines.value ?? []);

/** A live MAME that has the stage in place of the consoles. */
export const focusedArcade = computed(
  () =>
    arcades.value.find(({ id }) => id === chosen.value) ??
    (machines.value.length > 0 ? undefined : arcades.value.at(-1)),
);
/** The machine that gets the person's buttons and the panels. */
export const focused = computed(() =>
  focusedArcade.value
    ? undefined
    : (machines.value.find(({ name }) => name === chosen.value) ?? machines.value.at(-1)),
);
export const shown = computed(() =>
  machines.value.filter(
    (machine) => focused.value && (machine === focused.value || beside.value.includes(machine.name)),
  ),
);

export function isPersonPlaying(machine: MachineHandle | undefined): boolean {
  return machine?.status.value.running === true && machine.driver.value === PERSON_SESSION;
}

export function focus(name: string): void {
  if (beside.value.includes(name)) beside.value = shown.value.map((machine) => machine.name);
  chosen.value = name;
  heldUntil = Date.now() + DWELL_MS;
}

/** The machine with the game that the person last played themselves. */
export function lastOwn(): MachineHandle | undefined {
  const own = machines.value.filter(({ record, run }) => record.owner === PERSON_SESSION && !run.isReplay);
  return own.sort((a, b) => visited.indexOf(a.name) - visited.indexOf(b.name)).at(-1);
}

/** Binds the person's session to the last of their machines on the stage, because an unbound agent joins that one. */
export function bindPersonToStage(): void {
  const isUnbound = computed(
    () =>
      !machines.value.some((machine) => machine === owner.value?.workspace.registry.boundTo(PERSON_SESSION)),
  );
  effect(() => {
    const [registry, staged, mustBind] = [owner.value?.workspace.registry, focused.value, isUnbound.value];
    untracked(() => {
      const isOwn = staged?.record.owner === PERSON_SESSION;
      if (isOwn) visited = [...visited.filter((name) => name !== staged.name), staged.name];
      const wanted = isOwn ? staged : mustBind ? lastOwn() : undefined;
      if (!registry || !wanted || wanted === registry.boundTo(PERSON_SESSION)) return;
      // If storage is full, the next call that needs it says so.
      Batch.of((batch) => registry.bind(batch, PERSON_SESSION, wanted.name)).catch(() => {});
    });
  });
}

export function toggleBeside({ name }: MachineHandle): void {
  beside.value = beside.value.includes(name)
    ? beside.value.filter((other) => other !== name)
    : [...beside.value, name];
}

function follow(busy: string[]): void {
  const current = focused.value;
  const onStage = [...shown.value.map(({ name }) => name), focusedArcade.value?.id];
  // A machine that an agent adds must not take the place of the one on the stage.
  if (current) chosen.value = current.name;
  if (busy.some((name) => onStage.includes(name))) heldUntil = Date.now() + DWELL_MS;
  const isEngaged = isPersonPlaying(current) || current?.status.value.prompt !== undefined;
  if (busy[0] && followsAgents.value && !isEngaged && Date.now() >= heldUntil) focus(busy[0]);
}

export function followAgents(): void {
  effect(() => {
    const busy = machines.value.filter((machine) => machine.agentCalls.value > 0).map(({ name }) => name);
    untracked(() => follow(busy));
  });
  effect(() => {
    const driven = owner.value?.arcades.driven.value;
    if (driven) untracked(() => follow([driven.id]));
  });
}
