import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { resolvePath } from "./paths.ts";

const folder = join(homedir(), "my roms");
const path = join(folder, "ゲーム é 100%.NES");

test.each([
  path,
  "ゲーム é 100%.NES",
  "../my roms/./ゲーム é 100%.NES",
  "~/my roms/ゲーム é 100%.NES",
  ` "${path}"\n`,
  "'~/my roms/ゲーム é 100%.NES'",
  pathToFileURL(path).href,
  pathToFileURL(path).href.replace("file://", "FILE://localhost"),
])("%j names the same file", (given) => {
  expect(resolvePath(given, folder)).toBe(path);
});
