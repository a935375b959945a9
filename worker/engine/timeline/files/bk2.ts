/** BizHawk's movie: a zip with `Header.txt`, and `Input Log.txt`, whose LogKey line names its columns. */
import { CallError, quote } from "../../../base/errors.ts";
import { linesOf } from "../../../base/text.ts";
import { controlsOf } from "../../../platforms/contract/controls.ts";
import type { Platform } from "../../../platforms/contract/platform.ts";
import { platforms } from "../../../platforms/index.ts";
import {
  checksumOf,
  FROM_FOREIGN_STATE,
  headerOf,
  isSet,
  MovieBuilder,
  type ReadRun,
  UNTITLED,
} from "./movie.ts";

/** An axis is a number and a comma. A button is one character, a dot while it is up. */
const CELL = / *-?\d+,|[^|]/g;

function platformOf(header: Map<string, string>): Platform {
  const system = header.get("platform")?.toLowerCase() ?? "";
  const isInMode = (mode?: string) => mode !== undefined && isSet(header.get(mode));
  const platform =
    platforms.find(({ otherEmulators }) => isInMode(otherEmulators?.bizHawk?.mode)) ??
    platforms.find(
      ({ id, otherEmulators }) => id === system || otherEmulators?.bizHawk?.systems?.includes(system),
    );
  if (platform) return platform;
  throw new CallError(`This movie is for ${quote(header.get("platform") ?? "")}, which romtab does not run.`);
}

function buttonFor(platform: Platform, column: string): { port: number; button: string } | undefined {
  const [, player, label = ""] = /^(?:P(\d) )?(?:Key )?(.*)$/i.exec(column) ?? [];
  const numbered = platform.ports.findIndex(({ name }) => name.endsWith(` ${player}`));
  const port = numbered >= 0 ? numbered : Number(player ?? 1) - 1;
  if (!platform.ports[port]) return undefined;
  const plain = label.replace(/\W/g, "").toLowerCase();
  const wanted = [plain, platform.otherEmulators?.bizHawk?.buttons?.[plain]];
  const button = Object.keys(controlsOf(platform, port)).find((name) => wanted.includes(name.toLowerCase()));
  return button === undefined ? undefined : { port, button };
}

export function readBk2(headerFile: Uint8Array, logFile: Uint8Array): ReadRun {
  const header = headerOf(linesOf(headerFile));
  if (isSet(header.get("startsfromsavestate")) || isSet(header.get("startsfromsaveram")))
    throw new CallError(FROM_FOREIGN_STATE);
  const platform = platformOf(header);
  const lines = linesOf(logFile);
  const key = lines.find((line) => /^LogKey:/i.test(line));
  if (key === undefined)
    throw new CallError(
      "This movie's input log has no LogKey line to name its buttons. Save it again with a recent BizHawk.",
    );
  const columns = key
    .slice("LogKey:".length)
    .split(/[#|]/)
    .filter(Boolean)
    .map((name) => ({ name, target: buttonFor(platform, name) }));

  const movie = new MovieBuilder(platform);
  const isPal = isSet(header.get("pal"));
  const coreOptions = isPal ? platform.otherEmulators?.palOptions : {};
  if (!coreOptions) movie.notes.add("It was made on a PAL console; romtab takes the region from the ROM.");
  for (const [at, line] of lines.entries()) {
    if (!line.startsWith("|")) continue;
    const cells = line.match(CELL) ?? [];
    if (cells.length !== columns.length)
      throw new CallError(
        `Line ${at + 1} of the movie's input log has ${cells.length} inputs, and its LogKey names ${columns.length}.`,
      );
    const held = platform.ports.map((): string[] => []);
    let reset: "soft" | "hard" | undefined;
    for (const [column, { name, target }] of columns.entries()) {
      if (/^(\.| *0,)$/.test(cells[column] as string)) continue;
      if (target) held[target.port]?.push(target.button);
      else if (/^(power|reset)$/i.test(name)) reset = /^p/i.test(name) ? "hard" : (reset ?? "soft");
      else movie.notes.add(`${quote(name)} has no equal here, and was left out.`);
    }
    movie.addFrame(held, reset);
  }
  const checksum = checksumOf(header.get("sha1") ?? header.get("md5"));
  return movie.finish("BizHawk", {
    title: header.get("gamename") ?? UNTITLED,
    ...checksum,
    coreOptions: { ...coreOptions },
  });
}
