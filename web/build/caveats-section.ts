import { table } from "./markdown.ts";

const EXAMPLE = `\`\`\`json
"caveats": [{
  "kind": "addressError", "frame": 361, "pc": "0xF990", "instruction": "move.w d0, (a0)", "address": "0xFFFFFF",
  "message": "…On a console that is an address error, which crashes a game. The core has let it pass."
}]
\`\`\``;

/** A section of `docs/reference/platforms.md`. */
export const CAVEATS = [
  "## Caveats",
  "A caveat is a warning that the emulation has just differed from a real console. It appears in the result of the call during which it happened, and the page shows it to the person who is playing.",
  EXAMPLE,
  table(
    ["Kind", "What happened", "When it is reported"],
    [
      [
        "`addressError`",
        "A Genesis game accessed a word at an odd address",
        "Once for each instruction that does it, for the first four",
      ],
      [
        "`lockup`, `z80Lockup`",
        "A Genesis game reached an address that freezes a console",
        "As for `addressError`",
      ],
      ["`missingOpcode`", "A Lynx game ran an instruction that the core lacks", "As for `addressError`"],
      ["`wrongController`", "A 2600 game wants paddles or a keypad", "At the first press"],
      ["`lagFrames`", "The count of lag frames cannot be trusted for this C64 or Lynx game", "Once"],
      ["`padChanged`", "A six-button Genesis pad was plugged in", "Each time"],
      ["`buttonUnseen`", "The game could not see a button that was down", "Each time"],
      ["`resetClearedRam`", "A PC Engine's reset cycled the power", "Each time"],
    ],
  ),
  "`frame` `verify` reports every caveat that applies to the frames that it checks. Address errors and lockups are faults, which a console would not survive, so its verdict fails a game that has had one since power-on. A regression check fails on a fault too, unless its file has `allowFaults`, and lists other caveats in `notes`. `explore` gives each fault a `branch` that leads to it.",
  "If a ROM asks for hardware that romtab lacks, such as a light gun or a SaveKey, `loadMedia` says so in `notes`.",
  "## Core options",
  "`host` `options` lists a core's options, and `loadMedia` sets them through `coreOptions`. Those whose names start with `romtab_` are romtab's own additions, and a new run gets the ones that suit its ROM. A stored run, a link or a regression file plays with the `romtab_` options that it names, and with the first choice of any that it leaves out. A state that is loaded into the same ROM keeps the ones that it was saved with.",
];
