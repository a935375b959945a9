/** Memory, registers and Lua. */
import { join } from "node:path";
import { nanoid } from "nanoid";
import * as z from "zod";
import { hexBytes } from "../../../../worker/base/calls/fields.ts";
import { CallError } from "../../../../worker/base/errors.ts";
import { busAddress, maxCharacters } from "../declare/fields.ts";
import { withSynonym } from "../declare/synonyms.ts";
import type { MameTool } from "../declare/tool.ts";
import { addressSpace, byteCount, device, int32, MAX_BYTES, SIDE_EFFECTS, seconds } from "./fields.ts";
import { liveTool } from "./live-tool.ts";

/** MAME is ended if Lua has not stopped this long after its timeout. */
const GRACE_SECONDS = 5;

const place = { addr: busAddress.describe('Such as 15728640 or "0xF00000"'), space: device, addressSpace };

const readMemory = liveTool(
  {
    name: "mame_read_memory",
    description: `Read bytes of the live MAME, as hex. ${SIDE_EFFECTS}`,
    example: { addr: "0xF00000", len: 16 },
  },
  { ...place, len: byteCount.describe("Bytes to read") },
  async ({ mame }, { addr, len, space, addressSpace }) => {
    const hex = await mame.request("read", { device: space, addressSpace, address: addr, length: len });
    return { addr, len, hex };
  },
);

function withoutOddDigit(value: unknown): unknown {
  if (typeof value !== "string") return value;
  const digits = value.replace(/0x|[\s$,]/gi, "");
  return digits.length % 2 === 1 ? digits.replace(/[\da-f]$/i, "") : digits;
}

const writeMemory = liveTool(
  {
    name: "mame_write_memory",
    description:
      "Write bytes to the live MAME over the bus, where ROM ignores them. A trailing odd digit is ignored.",
    example: { addr: "0xF00100", hex: "12ab" },
  },
  {
    ...place,
    hex: z
      .preprocess(withoutOddDigit, hexBytes)
      .refine((bytes) => bytes.length <= MAX_BYTES, `Give ${MAX_BYTES} bytes at most`)
      .describe("Two digits a byte"),
  },
  async ({ mame }, { addr, hex: bytes, space, addressSpace }) => {
    const hex = Buffer.from(bytes).toString("hex");
    await mame.request("write", { device: space, addressSpace, address: addr, hex });
    return { addr, len: bytes.length };
  },
);

const getRegisters = liveTool(
  { name: "mame_get_regs", description: "Give every register of a CPU of the live MAME.", example: {} },
  { device },
  async ({ mame }, args) => ({ registers: await mame.request("get_registers", args) }),
);

const setRegister = liveTool(
  {
    name: "mame_set_reg",
    description: 'Set one register of a CPU of the live MAME. The result\'s "value" is what it then holds.',
    example: { reg: "D0", value: "0x1234" },
  },
  { reg: z.string().describe("As mame_get_regs names it"), value: int32, device },
  async ({ mame }, { reg, value, device }) => ({
    reg,
    value: await mame.request("set_register", { device, name: reg, value }),
  }),
);

const executeLua = liveTool(
  {
    name: "mame_exec_lua_live",
    description:
      'Run Lua in the live MAME, between two frames. M and machine are the machine. "result" is what it returns, with tables as JSON, or null. One that is longer than "maxCharacters" goes to the file "resultPath" instead. Globals last until the next launch. An error inside one of your taps comes as "tapError" in the next result.',
    example: { code: "return M.system.name" },
  },
  {
    code: z.string().describe("Lua that ends with return"),
    timeout: seconds(30),
    maxCharacters: maxCharacters("the result as JSON", 7000),
  },
  async ({ mame }, { code, timeout, maxCharacters }) => {
    const path = join(mame.launch.setup.workdir, `${mame.system}_result_${nanoid(8)}.json`);
    const { json, characters, paused, expired } = await mame.request<{
      json: string;
      /** The length of the whole result, given when `json` is only its start. */
      characters?: number;
      paused?: boolean;
      expired?: true;
    }>("execute", { code, seconds: timeout, maxCharacters, path }, timeout + GRACE_SECONDS);
    if (expired) {
      throw new CallError(
        `The Lua was ended after ${timeout} s; the machine is still up. No frame runs while it does, so do not wait for the game in a loop. If it needs longer, raise "timeout".`,
        504,
      );
    }
    if (paused) mame.setPace("paused");
    if (characters === undefined) return { result: JSON.parse(json) };
    return { truncated: true, characters, resultPath: path, resultStart: json };
  },
);

export const machineTools: MameTool[] = [
  withSynonym(readMemory, "device", "space"),
  withSynonym(writeMemory, "device", "space"),
  getRegisters,
  setRegister,
  executeLua,
];
