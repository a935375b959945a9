/** Says which bytes of the ROM are sure to be mapped whenever the code at some place runs. */

import type { Bus } from "../../base/memory/bus.ts";
import { addressRunAt, type CodeLog, LOG_PAGE } from "../../formats/code-log/code-log.ts";
import { type Decoded, IO_SPACE } from "../../formats/instructions/instruction.ts";
import type { AddressMap } from "../../platforms/contract/address-map.ts";
import type { CodeLayout } from "../../platforms/contract/code-layout.ts";
import { romOffsetOf } from "../debugger/code.ts";
import type { CodePlace } from "../patching/assembling.ts";

export class Banks {
  /** For each page of the bus in which code has run, what was added to offsets to get there. */
  #shiftsSeen: Map<number, Set<number>> | undefined;

  constructor(
    readonly map: AddressMap,
    private readonly layout: CodeLayout,
    private readonly log: CodeLog,
    private readonly bus: Bus,
  ) {}

  /** The address of a byte in the site's own bank. */
  addressBeside(site: CodePlace, offset: number): number | undefined {
    const { map, layout, bus } = this;
    const address = site.address + offset - site.offset;
    const { windowSize } = layout;
    const isBeside = windowSize
      ? Math.floor(address / windowSize) === Math.floor(site.address / windowSize)
      : map.runsFromRam
        ? map.addressOf(offset) === address
        : map.offsetOf(address) === offset;
    // A cartridge may switch less than is thought, or have RAM over part of a bank.
    const isShown = romOffsetOf(bus, site.address) !== site.offset || this.#mayShow(address, offset);
    return isBeside && isShown && offset >= map.start && offset < map.end ? address : undefined;
  }

  /** The address at which a byte is whenever the site runs, in its bank or in one that is never switched. */
  addressWith(site: CodePlace, offset: number): number | undefined {
    const beside = this.addressBeside(site, offset);
    if (beside !== undefined || this.map.runsFromRam) return beside;
    const usual = this.map.addressOf(offset);
    const addresses = [addressRunAt(this.log, offset), usual];
    return addresses.find((address) => address !== undefined && this.#isFixed(address, offset));
  }

  /** Whether the code after an instruction may come from another bank. */
  maySwitchAway(site: CodePlace, { operand, text, bytes }: Decoded): boolean {
    const { windowSize, switchedBy } = this.layout;
    if (!windowSize || this.#isFixed(site.address, site.offset)) return false;
    const isOwn = (address: number) =>
      Math.floor(address / windowSize) === Math.floor(site.address / windowSize);
    if (text.startsWith("tam")) return ((bytes[1] ?? 0) & (1 << Math.floor(site.address / windowSize))) !== 0;
    if (operand === undefined || operand >= IO_SPACE) return false;
    const isWrite = /^(st|inc|dec|ld [[(])/.test(text);
    const switched =
      switchedBy?.({ address: operand, value: undefined, isWrite, recall: () => undefined }) ?? [];
    // A store to ROM can only be meant for a mapper, whether or not its registers are known.
    return switched.some(({ address }) => isOwn(address)) || (isWrite && this.map.isRom(operand));
  }

  #mayShow(address: number, offset: number): boolean {
    const found = this.bus.find(address);
    // The running game lacks the bytes that the working copy has grown by.
    return (
      offset >= this.bus.region("rom").bytes.length ||
      (found?.region.name === "rom" && found.offset === offset)
    );
  }

  /** What the layout expects is not believed if the bus or the log has shown anything else there. */
  #isFixed(address: number, offset: number): boolean {
    const { map, layout, log } = this;
    const expected = layout.fixedAt
      ? layout.fixedAt(address, (at) => addressRunAt(log, at))
      : map.offsetOf(address);
    if (expected !== offset || !this.#mayShow(address, offset)) return false;
    const { windowSize } = layout;
    if (!windowSize) return true;
    if (!this.#shiftsSeen) {
      this.#shiftsSeen = new Map();
      for (let page = map.start; page < map.end; page += LOG_PAGE) {
        const seen = addressRunAt(log, page);
        if (seen === undefined) continue;
        const window = Math.floor(seen / windowSize);
        this.#shiftsSeen.set(window, (this.#shiftsSeen.get(window) ?? new Set<number>()).add(seen - page));
      }
    }
    return [...(this.#shiftsSeen.get(Math.floor(address / windowSize)) ?? [])].every(
      (shift) => shift === address - offset,
    );
  }
}
