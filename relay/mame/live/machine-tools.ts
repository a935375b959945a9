/** Memory, registers, inputs and Lua. */
import * as z from "zod";
import { CallError } from "../../../worker/calls/errors.ts";
import { hexBytes, integer } from "../../../worker/calls/fields.ts";
import type { MameTool } from "../tool.ts";
import {
  addressSpace,
  busAddress,
  byteCount,
  device,
  inputValue,
  MAX_BYTES,
  SIDE_EFFECTS,
  seconds,
} from "./fields.ts";
import { liveTool } from "./live-tool.ts";

/** How long after its timeout Lua may take to notice, before MAME is ended. */
const GRACE_SECONDS = 2;

const place = { addr: busAddress.describe('Such as 15728640 or "0xF00000"'), space: device, addressSpace };

const readMemory = liveTool(
  {
    name: "mame_read_memory",
    description: `Read bytes of the live MAME, as hex. "space" is a device's tag. ${SIDE_EFFECTS}`,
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
      'Write bytes to the live MAME over the bus, where ROM ignores them. "space" is a device\'s tag. A trailing odd digit is ignored.',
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
  {
    reg: z.string().describe("As mame_get_regs names it"),
    value: integer(-(2 ** 31), 2 ** 32 - 1),
    device,
  },
  async ({ mame }, { reg, value, device }) => ({
    reg,
    value: await mame.request("set_register", { device, name: reg, value }),
  }),
);

const sendInput = liveTool(
  {
    name: "mame_send_input",
    description:
      "Set an input field of the live MAME until it is set again: 1 presses and 0 releases, whatever the wiring; a DIP switch takes a setting's value. The game sees it from the next frame.",
    example: { field: "Coin 1", value: 1 },
  },
  { field: z.string().describe("The exact name, as get_ioports lists it"), value: inputValue },
  async ({ mame }, { field, value }) => {
    await mame.setInput(field, value);
    return { field, value };
  },
);

const executeLua = liveTool(
  {
    name: "mame_exec_lua_live",
    description:
      'Run Lua in the live MAME, between two frames. M and machine are the machine. "result" is what it returns, with tables as JSON, or null. Globals last until the next launch.',
    example: { code: "return M.system.name" },
  },
  { code: z.string().describe("Lua that ends with return"), timeout: seconds(30) },
  async ({ mame }, { code, timeout }) => {
    const { result, paused, expired } = await mame.request<{
      result?: unknown;
      paused?: boolean;
      expired?: true;
    }>("execute", { code, seconds: timeout }, timeout + GRACE_SECONDS);
    if (expired) {
      throw new CallError(
        `The Lua was ended after ${timeout} s; the machine is still up. No frame runs while it does, so do not wait for the game in a loop. If it needs longer, raise "timeout".`,
        504,
      );
    }
    if (paused) mame.setPace("paused");
    return { result: result ?? null };
  },
);

export const machineTools: MameTool[] = [
  readMemory,
  writeMemory,
  getRegisters,
  setRegister,
  sendInput,
  executeLua,
];
