import { describeMameTools } from "../../relay/local/mame/tools.ts";
import { toolAsMarkdown } from "../../relay/server/pages/reference.ts";
import { describeTool } from "../../worker/base/calls/describe.ts";
import { cores } from "../../worker/cores/index.ts";
import { abilitiesOf } from "../../worker/features/debugger/abilities.ts";
import { jsonSchema, SCHEMA_FILE } from "../../worker/features/regression/format.ts";
import { describeControls } from "../../worker/platforms/contract/controls.ts";
import type { Platform } from "../../worker/platforms/contract/platform.ts";
import { platforms } from "../../worker/platforms/index.ts";
import { tools } from "../../worker/tools/index.ts";
import { CAVEATS } from "./caveats-section.ts";
import { limitsPage } from "./limits-page.ts";
import { table } from "./markdown.ts";

const GENERATED = "<!-- Written by `npm run docs`. Change the declarations, not this file. -->";

const abilities = new Map(
  await Promise.all(platforms.map(async (platform) => [platform, await abilitiesOf(platform)] as const)),
);

function debuggerRow(platform: Platform): string[] {
  const found = abilities.get(platform);
  const marks = [found, found?.reads, found?.hardware, found?.banks].map((can) => (can ? "yes" : "no"));
  return [`\`${platform.id}\``, found?.instructionSet ?? "", ...marks, found?.registers.join(" ") ?? ""];
}

function platformSection(platform: Platform): string[] {
  const { ports, switches, keys } = describeControls(platform);
  const controls = [
    `Ports: ${ports.map(({ port, name }) => `${port} (${name})`).join(", ")}.`,
    `Buttons: ${ports[0]?.buttons.join(", ")}.`,
    switches && `Switches: ${switches.join(", ")}.`,
    keys && `Keys: ${keys.join(", ")}.`,
  ];
  return [
    `## ${platform.name}`,
    controls.filter(Boolean).join(" "),
    [
      ...platform.limitations,
      ...(abilities.get(platform)?.limitations.map((line) => `Debugger: ${line}`) ?? []),
    ]
      .map((line) => `- ${line}`)
      .join("\n"),
  ];
}

export function referencePages(): Record<string, string> {
  const pages = {
    "tools.md": [
      "# Tools",
      "These are the tools for console games, described as an agent sees them. [Calls](calls.md) has the rules that they all follow.",
      ...tools.map(describeTool).map(toolAsMarkdown),
    ],
    "mame-tools.md": [
      "# MAME tools",
      "These tools drive MAME. [Arcade games](../arcade.md) explains how to turn them on and use them.",
      ...describeMameTools().map(toolAsMarkdown),
    ],
    "limits.md": limitsPage(),
    "platforms.md": [
      "# Platforms",
      "These are the consoles that romtab runs. Tools take the id as `platform`, and work on the first of a console's CPUs. A core is the emulator that runs a console, and each console's section below lists its buttons and where its core differs from the hardware.",
      table(
        ["Id", "Console", "CPUs", "Files", "Core"],
        platforms.map(({ id, name, cpus, extensions, core }) => [
          `\`${id}\``,
          name,
          cpus.map((cpu) => cpu.name).join(", "),
          extensions.join(", "),
          core.name,
        ]),
      ),
      "## What the debugger sees",
      "The Code column says that the debugger can step both ways, stop at an instruction or a write, and give `lastWrite`, call stacks, traces, coverage, profiles and `call`. The next three say whether it also sees reads, accesses to hardware registers, and which bank is switched in. Each console's own section below lists the exceptions.",
      table(
        ["Id", "Instructions", "Code", "Reads", "Hardware registers", "Switched banks", "Registers"],
        platforms.map(debuggerRow),
      ),
      ...CAVEATS,
      "## Cores and their licences",
      "The cores are EmulatorJS's builds. The build puts each one's licence beside it, as `cores/<name>.licence.txt`.",
      table(
        ["Core", "Version", "Licence", "Commercial use", "Source"],
        cores.map(({ name, version, licence, source }) => [
          name,
          version,
          licence.name,
          licence.commercialUse ? "allowed" : "**forbidden**",
          `<${source}>`,
        ]),
      ),
      ...platforms.flatMap(platformSection),
    ],
  };
  const joined = Object.entries(pages).map(([name, parts]) => [
    name,
    `${[GENERATED, ...parts].join("\n\n")}\n`,
  ]);
  // The schema is served with the site.
  return { ...Object.fromEntries(joined), [`../../public/${SCHEMA_FILE}`]: jsonSchema() };
}
