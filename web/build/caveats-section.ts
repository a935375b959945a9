import { table } from "./markdown.ts";

const EXAMPLE = `\`\`\`json
"caveats": [{
  "kind": "addressError", "frame": 361, "pc": "0xF990", "instruction": "move.w d0, (a0)", "address": "0xFFFFFF",
  "message": "…On a console that is an address error, which crashes a game. The core has let it pass."
}]
\`\`\``;

/** Of `docs/platforms.md`. */
export const CAVEATS = [
  "## Caveats",
  "When something does not go as it would on the console, the result of that call has `caveats`, and the page tells the person who is playing.",
  EXAMPLE,
  table(
    ["Kind", "Means", "Told"],
    [
      [
        "`addressError`",
        "A Genesis game accessed a word at an odd address",
        "Once for each of the first four instructions",
      ],
      ["`lockup`, `z80Lockup`", "A Genesis game reached an address that freezes a console", "The same"],
      ["`missingOpcode`", "A Lynx game ran an instruction that the core lacks", "The same"],
      ["`wrongController`", "A 2600 game wants paddles or a keypad", "At the first press"],
      ["`lagFrames`", "The count of lag frames is false for this C64 or Lynx game", "Once"],
      ["`padChanged`", "A Genesis pad of six buttons was plugged in", "Each time"],
      ["`buttonUnseen`", "The game could not see a button that was down", "Each time"],
      ["`resetClearedRam`", "A PC Engine's reset cycled the power", "Each time"],
    ],
  ),
  "`frame` op `verify` gives all that hold in the frames that it checks. Its verdict fails a game that has met an address error or a lockup since power-on. So does a regression check, unless its file has `allowFaults`. It lists the other caveats in its `notes`. `explore` gives each fault a `branch` that leads to it. Hardware that a ROM asks for and will not get, such as a light gun or a SaveKey, is in the `notes` of `loadMedia`.",
  "Core options that start with `romtab_` are carried out by romtab, and `host` op `options` lists them. A new run gets those that suit its ROM. A run, a link or a regression file plays with those that it names, and with the first choice of any that it leaves out. A state keeps the ones that it was saved with, when it is loaded into the same ROM.",
];
