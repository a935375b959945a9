/** The code that is there, and the code that ran. */
import * as z from "zod";
import { pageOf, paging } from "../../../../../worker/base/calls/paging.ts";
import { formatAddress } from "../../../../../worker/base/hex.ts";
import { busAddress, device } from "../fields.ts";
import { liveOp } from "../live-tool.ts";
import { Cpu, type Registers } from "./cpu.ts";
import { count } from "./fields.ts";

/** MAME's console, where the registers are kept, holds this many of the widest rows. */
const MOST = 1000;

const NOT_RECORDED =
  'MAME itself keeps only the last 255 addresses. For registers, and more lines, call op "record" before running.';

const disassemble = liveOp(
  { address: busAddress.optional(), count: count(MOST, 16), device, ...paging },
  async ({ mame }, args) => {
    const cpu = await Cpu.find(mame, args.device);
    const address = args.address ?? (await cpu.position()).pc;
    cpu.checkSpan({ address, length: 1 });
    const lines = await cpu.request<{ address: number; bytes: string; text: string }[]>("debug_disassemble", {
      address,
      count: args.count,
    });
    const { items, position } = pageOf(
      lines.map(({ address, bytes, text }) => ({
        address: formatAddress(address),
        bytes: bytes.replaceAll(" ", "").toLowerCase(),
        text,
      })),
      args,
    );
    return { device: cpu.tag, lines: items, ...position };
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
    count: count(MOST, 16),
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
    const texts = await cpu.texts(rows.map(({ pc }) => pc));
    const lines = rows.map(({ pc, registers }, index) => ({
      pc: formatAddress(pc),
      text: texts[index],
      registers:
        names && registers ? Object.fromEntries(names.map((name) => [name, registers[name]])) : registers,
    }));
    const { items, position } = pageOf(lines, args);
    return {
      device: cpu.tag,
      frame: mame.frame,
      lines: items,
      ...position,
      ...(!isRecorded && { notes: [NOT_RECORDED] }),
    };
  },
);

export const codeOps = { disassemble, record, history };
