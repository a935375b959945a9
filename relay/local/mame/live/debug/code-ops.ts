/** Disassembly, and the history of the instructions that ran. */
import * as z from "zod";
import { pageAs, paging } from "../../../../../worker/base/calls/paging.ts";
import { formatAddress } from "../../../../../worker/base/hex.ts";
import { busAddress } from "../../declare/fields.ts";
import { device, instructionCount } from "../fields.ts";
import { liveOp } from "../live-tool.ts";
import { Cpu, type Registers } from "./cpu.ts";

/** MAME's console, where the registers are kept, holds this many of the widest rows. */
const MAX_LINES = 1000;

const NOT_RECORDED =
  'MAME itself keeps only the last 255 addresses. For registers, and more lines, call op "record" before running.';

const disassemble = liveOp(
  { address: busAddress.optional(), count: instructionCount(MAX_LINES, 16), device, ...paging },
  async ({ mame }, args) => {
    const cpu = await Cpu.find(mame, args.device);
    const address = args.address ?? (await cpu.position()).pc;
    cpu.checkSpan({ address, length: 1 });
    const lines = await cpu.request<{ address: number; bytes: string; text: string }[]>("debug_disassemble", {
      address,
      count: args.count,
    });
    const listing = lines.map(({ address, bytes, text }) => ({
      address: formatAddress(address),
      bytes: bytes.replaceAll(" ", "").toLowerCase(),
      text,
    }));
    return { device: cpu.tag, ...pageAs("lines", listing, args) };
  },
);

const record = liveOp(
  { enabled: z.boolean().default(true).describe("False stops recording"), device },
  async ({ mame }, { enabled, device }) => {
    const cpu = await Cpu.find(mame, device);
    await cpu.request("debug_record", { enabled });
    return { recording: enabled ? cpu.tag : null };
  },
);

const history = liveOp(
  {
    count: instructionCount(MAX_LINES, 16),
    registers: z.array(z.string()).max(256).optional().describe("The registers to show. By default all"),
    device,
    ...paging,
  },
  async ({ mame }, args) => {
    const cpu = await Cpu.find(mame, args.device);
    const names = args.registers?.map((name) => cpu.register(name));
    const { rows, isRecorded } = await cpu.request<{
      rows: { pc: number; registers?: Registers }[];
      isRecorded: boolean;
    }>("debug_history", { count: args.count });
    const texts = await cpu.disassembleAt(rows.map(({ pc }) => pc));
    const lines = rows.map(({ pc, registers }, index) => ({
      pc: formatAddress(pc),
      text: texts[index],
      registers:
        names && registers ? Object.fromEntries(names.map((name) => [name, registers[name]])) : registers,
    }));
    return {
      device: cpu.tag,
      frame: mame.frame,
      ...pageAs("lines", lines, args),
      ...(!isRecorded && { notes: [NOT_RECORDED] }),
    };
  },
);

export const codeOps = { disassemble, record, history };
