/** Turns what MAME printed into a cause and a fix. */
import type { Finished } from "../../subprocess/program.ts";
import { defaultRomFolder } from "./search-paths.ts";
import type { Setup } from "./setup.ts";

const MAX_NAMED = 8;
const MAX_DETAIL = 1500;
const EXIT_CODES = { missingFiles: 2, fatal: 3, device: 4 };
const HARMLESS = /^(ALSA lib|error: XDG_RUNTIME_DIR|Warning: -video none|Average speed)|^\s*$/;
const LUA_ERROR = /(?:\[LUA ERROR\]|Error (?:loading|running) autoboot script) ?(.*(?:\n(?!\[LUA).+)?)/;

function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map((match) => match[1] ?? "");
}

function cut(text: string): string {
  return text.length > MAX_DETAIL ? `${text.slice(0, MAX_DETAIL)}… (cut)` : text;
}

function listed(names: string[]): string {
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "";
  return names.slice(0, MAX_NAMED).join(", ") + more;
}

function unknownSystem({ system }: Setup, output: string): string | undefined {
  if (!/^(Unknown system|No matching (systems|machines) found)/m.test(output)) return undefined;
  const near = captures(output.split("best match first")[1] ?? "", /^([a-z\d_]+) {2,}\S/gm).slice(0, 3);
  const hint = near.length > 0 ? ` The nearest are ${listed(near)}.` : "";
  return `MAME has no system "${system}".${hint} Give a short name from \`mame -listfull\` as "system".`;
}

function missingRoms(setup: Setup, output: string): string | undefined {
  const { system, romFolders } = setup;
  if (!/Required files are missing|^romset "\w+" not found/m.test(output)) return undefined;
  const files = captures(output, /^(\S+) NOT FOUND/gm);
  const which = files.length > 0 ? ` (${listed(files)})` : "";
  const where = romFolders?.join(" or ") ?? `${defaultRomFolder(setup)} or a folder that mame.ini names`;
  const software = /NOT FOUND \(tried in (\w+\/\w+)/.exec(output)?.[1];
  if (software)
    return `The software "${software}" is missing or incomplete${which}. Put ${software}.zip in ${where}, or give a file's path in "media".`;
  return `The ROM set "${system}" is missing or incomplete${which}. Put ${system}.zip, or a folder ${system}, in ${where}, or give its folder as "rompath" or MAME_ROMPATH.`;
}

function badMedia({ system, media }: Setup, output: string): string | undefined {
  const slots = `\`mame ${system} -listmedia\` lists its slots and their file types.`;
  const unknown = /unknown option: -(\S+)/.exec(output)?.[1];
  if (Object.keys(media).some((slot) => slot.toLowerCase() === unknown))
    return `"${system}" has no slot "${unknown}". Check "media": ${slots}`;
  const failed = /Device (.+ load .*failed.*)/.exec(output)?.[1];
  if (failed) return `${cut(failed.trim())}. Check the file in "media": ${slots}`;
  if (/must have an image|Images must be mounted|requires that device/.test(output))
    return `"${system}" needs a cartridge or disk. Give "media", such as {"cart": "game.bin"}: ${slots}`;
  return undefined;
}

function luaError(output: string): string | undefined {
  const message = LUA_ERROR.exec(output)?.[1];
  return message === undefined
    ? undefined
    : `Lua error: ${cut(message.trim())}\nFix the script at that line.`;
}

/** MAME 0.251 often crashes while it exits after a fatal error. This returns the code that it meant to exit with. */
export function exitCode({ code, stderr }: Finished): number | null {
  const fatal = /^Fatal error: .*/m.exec(stderr)?.[0];
  if (code !== null || fatal === undefined) return code;
  if (fatal.includes("Required files are missing")) return EXIT_CODES.missingFiles;
  return /Device .* failed/.test(fatal) ? EXIT_CODES.device : EXIT_CODES.fatal;
}

/** Says why a run of MAME failed, or returns undefined if it succeeded. */
export function explainFailure(setup: Setup, finished: Finished): string | undefined {
  const { stdout, stderr, timedOut } = finished;
  const code = exitCode(finished);
  // A script may print anything to stdout, so that counts only when MAME has refused to run.
  const output = `${stderr}\n${code ? stdout : ""}`.replaceAll("\r", "");
  const lua = luaError(output);
  if (timedOut) {
    const fix =
      "Allow it more time or fewer frames, and check that no Lua loops for ever or leaves the machine paused.";
    return `MAME timed out and was ended. ${lua ?? fix}`;
  }
  if (code === 0) return lua;
  const known = unknownSystem(setup, output) ?? missingRoms(setup, output) ?? badMedia(setup, output) ?? lua;
  if (known) return known;
  const lines = output.split("\n").filter((line) => !HARMLESS.test(line));
  const last = lines.slice(-5).join("\n").slice(-MAX_DETAIL);
  const how = code === null ? "crashed or was killed" : `exited with code ${code}`;
  return `MAME ${how}. Check the setup with config_check and audit_romset.${last && ` It last printed:\n${last}`}`;
}
