import { existsSync } from "node:fs";
import { CallError, quote, unknownName } from "../../../../worker/base/errors.ts";
import { resolvePath } from "../../files/paths.ts";

/**
 * The short and long names of the slots in `mame -listmedia`. A slot becomes an option on the
 * command line, so any other word could be one of MAME's own options.
 */
const SLOT_KINDS = `cart cartridge flop floppydisk hard harddisk cdrm cdrom cass cassette quik quickload
  dump snapshot memc memcard card rom romimage prom promimage ptap punchtape mtap magtape tape utap
  microtape ct ctape cyln cylinder prin printout bitb bitbanger serl serial parl parallel min midiin
  mout midiout pic picture vid vidfile disk winchester node_id ni mbm bubble cartp cartridgepin
  dpak datapack p port sasi sasihd`.split(/\s+/);

/** An item of a software list: `smb`, `nes:smb` or `nes:smb:cart`. */
const SOFTWARE_NAME = /^[a-z\d_]+(:[a-z\d_]+){0,2}$/;

export function mediaOptions(media: Record<string, string>, cwd: string) {
  let usesSoftwareList = false;
  const options = Object.entries(media).flatMap(([given, name]) => {
    const slot = given.toLowerCase();
    if (!SLOT_KINDS.includes(slot.replace(/\d{1,2}$/, "")))
      throw unknownName("media slot", given, SLOT_KINDS);
    const path = resolvePath(name, cwd);
    if (existsSync(path)) return [`-${slot}`, path];
    if (!SOFTWARE_NAME.test(name))
      throw new CallError(`There is no file ${path} for the slot ${quote(given)}. Check "media".`, 404);
    usesSoftwareList = true;
    return [`-${slot}`, name];
  });
  return { options, usesSoftwareList };
}
