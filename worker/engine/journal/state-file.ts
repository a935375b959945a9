/** A saved state as one file: a zip, so that its picture and the core's own state can be taken out. */
import { concatBytes } from "@noble/hashes/utils.js";
import { strToU8, unzipSync, zipSync } from "fflate";
import * as z from "zod";
import { CallError } from "../../base/errors.ts";
import { sha1Hex } from "../../base/hash.ts";
import { limits } from "../../base/limits.ts";
import { textOf } from "../../base/text.ts";

const STATE_FORMAT = 1;
const MANIFEST = "state.json";
const PARTS = ["picture.png", "core.state", "battery.sav", "exact.bin"] as const;
/** The time is fixed, so that the same state gives the same file. */
const ZIP_TIME = new Date(2020, 0, 1);

const originSchema = z.object({
  game: z.string(),
  title: z.string(),
  platform: z.string(),
  sha1: z.string(),
  core: z.string(),
  coreVersion: z.string(),
  /** Identifies the booted core in which `exact` can be restored. */
  fingerprint: z.string(),
  /** It tells the region that the machine had. */
  fps: z.number().optional(),
  frame: z.int().min(0),
});
const manifestSchema = z.object({
  format: z.int(),
  origin: originSchema,
  clock: z.number(),
  checksum: z.string(),
});

export interface SavedState {
  origin: z.infer<typeof originSchema>;
  /** A PNG. */
  picture: Uint8Array;
  portable: PortableState;
  /** A packed snapshot. */
  exact: Uint8Array;
}

export function encodeState({ origin, picture, portable, exact }: SavedState): Uint8Array {
  const libretro = portable.libretro ?? new Uint8Array();
  const checksum = sha1Hex(concatBytes(picture, libretro, portable.battery, exact));
  const manifest = { format: STATE_FORMAT, origin, clock: portable.clock, checksum };
  return zipSync(
    {
      [MANIFEST]: strToU8(JSON.stringify(manifest, null, 2)),
      "picture.png": [picture, { level: 0 }],
      "core.state": libretro,
      "battery.sav": portable.battery,
      "exact.bin": [exact, { level: 0 }],
    },
    { level: 1, mtime: ZIP_TIME },
  );
}

function unzipState(file: Uint8Array): {
  entries: Record<string, Uint8Array>;
  manifest: { format?: unknown };
} {
  const wanted: string[] = [MANIFEST, ...PARTS];
  try {
    const entries = unzipSync(file, {
      filter: ({ name, originalSize }) => wanted.includes(name) && originalSize <= limits.romBytes,
    });
    return { entries, manifest: Object(JSON.parse(textOf(entries[MANIFEST] ?? new Uint8Array()))) };
  } catch {
    throw new CallError(
      'This is not a romtab state, or it is cut off. Only a file from state op "export" can be imported: another emulator\'s state does not say which core and game it is for. For a battery save, use op "importSram".',
    );
  }
}

export function decodeState(file: Uint8Array): SavedState {
  const { entries, manifest } = unzipState(file);
  if (typeof manifest.format === "number" && manifest.format > STATE_FORMAT) {
    throw new CallError(
      `This state has format ${manifest.format}, and this romtab reads ${STATE_FORMAT}. Update romtab.`,
    );
  }
  const { data } = manifestSchema.safeParse(manifest);
  const [picture, libretro, battery, exact] = PARTS.map((name) => entries[name]);
  const whole = data && picture && libretro && battery && exact;
  if (!whole || data.checksum !== sha1Hex(concatBytes(picture, libretro, battery, exact))) {
    throw new CallError("This state is damaged: its contents do not match its checksum. Export it again.");
  }
  const portable = { libretro: libretro.length > 0 ? libretro : null, battery, clock: data.clock };
  return { origin: data.origin, picture, portable, exact };
}

/** A state in the form that any revision of its game can load. */
export interface PortableState {
  /** The core's own `retro_serialize`. Null before the first frame, where several cores restore wrongly. */
  libretro: Uint8Array | null;
  battery: Uint8Array;
  clock: number;
}
