/** What is asked of a stored library, when it is stored and by every later version. Rows may be added, never changed. */
const ram = (machine) => ["memory", { op: "read", machine, region: "ram", length: 64 }];
const step = (machine) => ["frame", { op: "step", machine, frames: 3 }];

export const OF_LIBRARY = [
  ["library", {}],
  ["host", { op: "list" }],
  ["timeline", { machine: "nes" }],
  ["timeline", { op: "branches", machine: "nes" }],
  ["state", { op: "list", machine: "nes" }],
  ["symbols", { machine: "nes" }],
  ["cheats", { machine: "nes" }],
  ["breakpoint", { op: "list", machine: "nes" }],
  ["romPatch", { op: "info", machine: "nes" }],
  ["playtest", { op: "status", machine: "nes" }],
  ["memory", { op: "matches", machine: "nes" }],
  ["memory", { op: "diff", machine: "nes", name: "early" }],
  ["state", { op: "exportSram", machine: "gb" }],
  ...["nes", "gb", "genesis"].flatMap((machine) => [step(machine), ram(machine)]),
  ["timeline", { op: "seek", machine: "nes", mark: "forked" }],
  ram("nes"),
];

export const OF_BACKUP = [
  ["library", { op: "restore", path: "backup.zip" }],
  ...["nes", "gb", "genesis"].flatMap((machine) => [
    ["loadMedia", { rom: `probe.${machine}`, resume: true, machine }],
    ["state", { op: "list", machine }],
    step(machine),
    ram(machine),
  ]),
  ["timeline", { machine: "nes" }],
  ["symbols", { machine: "nes" }],
  ["romPatch", { op: "info", machine: "nes" }],
];

/** `link` is the text of link.txt. */
export const ofFiles = (link) => [
  ...[{ path: "plain.romtab-run" }, { path: "modded.romtab-run" }, { link }].flatMap((source) => [
    ["timeline", { op: "import", machine: "nes", ...source }],
    step("nes"),
    ram("nes"),
  ]),
  ["state", { op: "import", machine: "nes", path: "nes.romtab-state" }],
  step("nes"),
  ram("nes"),
  ["regression", { op: "check", path: "nes.playtest.json" }],
];

/** Run format 3, with a write that acts and an option of romtab's own. Format 1 has no such file. */
export const OF_HARDWARE_RUN = [
  ["timeline", { op: "import", machine: "genesis", path: "hardware.romtab-run" }],
  step("genesis"),
  ram("genesis"),
];

/** Without what differs from one run to the next. */
export async function answersTo(questions, call) {
  const answers = [];
  for (const [tool, args] of questions) {
    const { images, notes, meanwhile, ms, run, ...answer } = await call(tool, args);
    answers.push(answer);
  }
  return answers;
}
