import { fileURLToPath } from "node:url";
import type { packSite } from "../../web/build/playtest-site.ts";
import { CallError } from "../../worker/calls/errors.ts";
import { Files } from "../../worker/calls/files.ts";
import { localFiles } from "../files/local-files.ts";
import { resolvePath } from "../files/paths.ts";
import type { Options } from "./options.ts";

export async function run({ operands, flags, dist }: Options): Promise<void> {
  const [rom, ...others] = operands;
  if (rom === undefined || others.length > 0) throw new CallError("Give one ROM: romtab pack game.gb");
  // The page's own packer, built apart, so that the relay holds no emulator logic.
  const packer: { packSite: typeof packSite } = await import(
    /* @vite-ignore */ new URL("relay/playtest-site.js", dist).href
  );
  const out = resolvePath(flags.out ?? "playtest");
  const file = await new Files(localFiles(undefined)).read(rom);
  const { title, platform, core, licence, commercialUse } = await packer.packSite(file, {
    page: fileURLToPath(new URL("web", dist)),
    out,
    title: flags.title,
    platform: flags.platform,
  });
  console.log(`Packed ${title} (${platform}) into ${out}. Put that folder on any HTTPS host.`);
  console.log(
    `It holds the ROM, and ${core} under its licence (${licence})${commercialUse ? "" : ", which forbids commercial use"}.`,
  );
}
