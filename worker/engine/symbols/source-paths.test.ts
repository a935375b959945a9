import { expect, test } from "vitest";
import { findSource } from "./source-paths.ts";

const KNOWN = [
  "src/main.c",
  "src/gfx/util.c",
  "src/sound/util.c",
  "..\\lib\\Input.c",
  "/build/7f/game/boot.s",
];

test.for([
  ["main.c", "src/main.c"],
  ["./src\\main.c", "src/main.c"],
  ["/home/me/game/src/main.c", "src/main.c"],
  ["C:\\Game\\SRC\\Main.c", "src/main.c"],
  ["gfx/util.c", "src/gfx/util.c"],
  ["/home/me/lib/Input.c", "..\\lib\\Input.c"],
  ["/home/me/game/boot.s", "/build/7f/game/boot.s"],
])("%s is %s", ([given, found]) => expect(findSource(given, KNOWN)).toBe(found));

test.for([
  ["util.c", /could be "src\/gfx\/util.c" or "src\/sound\/util.c"/],
  ["ain.c", /Unknown source file/],
  ["/home/me/game/tools/main.c", /Unknown source file/],
])("%s is refused", ([given, reason]) => expect(() => findSource(given, KNOWN)).toThrow(reason));
