/** Devices and their address maps. */
import { pageOf, paging } from "../../../../../worker/base/calls/paging.ts";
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
  /** The data lines that it is wired to, if not all. */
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

const devices = liveOp(paging, async ({ mame }, args) => {
  const { items, position } = pageOf(await mame.request<object[]>("inspect_devices"), args);
  return { devices: items, ...position };
});

const map = liveOp(
  { device, addressSpace, ...paging },
  async ({ mame }, { device, addressSpace, ...page }) => {
    const { mask, entries, ...bus } = await mame.request<AddressMap>("inspect_map", { device, addressSpace });
    const { items, position } = pageOf(entries.map(describeEntry), page);
    return { device, addressSpace, addressMask: formatAddress(mask), ...bus, entries: items, ...position };
  },
);

export const hardwareOps = { devices, map };
