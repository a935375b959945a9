/** Devices and their address maps. */
import { pageAs, paging } from "../../../../../worker/base/calls/paging.ts";
import { formatAddress } from "../../../../../worker/base/hex.ts";
import { addressSpace, device } from "../fields.ts";
import { liveOp } from "../live-tool.ts";

interface Handler {
  type: string;
  name?: string;
}

interface Entry {
  first: number;
  last: number;
  mirror: number;
  /** The data lines that the entry is wired to, if it does not use all of them. */
  lanes?: string;
  read: Handler;
  write: Handler;
  share?: string;
  region?: string;
  regionOffset?: number;
}

interface AddressMap {
  mask: number;
  dataBits: number;
  endian: string;
  entries: Entry[];
}

function describeHandler({ type, name }: Handler): string | undefined {
  if (type === "none") return undefined;
  if (name === undefined) return type;
  return type === "delegate" ? name.replace(/^&/, "") : `${type} ${name}`;
}

function describeEntry({ first, last, mirror, read, write, ...backing }: Entry) {
  return {
    start: formatAddress(first),
    end: formatAddress(last),
    read: describeHandler(read),
    write: describeHandler(write),
    ...(mirror !== 0 && { mirror: formatAddress(mirror) }),
    ...backing,
  };
}

const devices = liveOp(paging, async ({ mame }, args) =>
  pageAs("devices", await mame.request("inspect_devices"), args),
);

const map = liveOp(
  { device, addressSpace, ...paging },
  async ({ mame }, { device, addressSpace, ...page }) => {
    const { mask, entries, ...bus } = await mame.request<AddressMap>("inspect_map", { device, addressSpace });
    const listed = pageAs("entries", entries.map(describeEntry), page);
    return { device, addressSpace, addressMask: formatAddress(mask), ...bus, ...listed };
  },
);

export const hardwareOps = { devices, map };
