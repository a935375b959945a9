/** The debugger through its tools. tests/instrumentation.test.ts says what a probe's `debug` holds. */
import { hex } from "@scure/base";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { sha1Hex } from "../../worker/base/hash.ts";
import { formatAddress } from "../../worker/base/hex.ts";
import { readHex } from "../support/calls.ts";
import { probesFor } from "../support/probes.ts";
import { openWorkspace, peek } from "../support/workspace.ts";

const tab = openWorkspace();

describe.each(probesFor("nes", "gb", "snes", "genesis", "gba"))(
  "$platform.id",
  ({ platform, bootFrames, counter, scratch, echo, debug, program: { cpu } }) => {
    /** `scratch` was set to 0x5a five frames before this one. */
    const START = bootFrames + 10;
    let [call, rams] = [];
    const hexAt = (address, length) => readHex(call, address, length);
    const startsWith = async (pc, bytes) => expect(await hexAt(pc, bytes.length / 2)).toBe(bytes);
    const branches = async () => (await call("timeline")).branches;
    const momentOf = ({ frame, instructionIndex }) => [frame, instructionIndex];
    const lastWrite = (address, more) => call("watch", { op: "lastWrite", address, ...more });
    const go = (op, more) => call("breakpoint", { op, ...more });
    const only = async (breakpoint) => {
      await go("remove");
      await go("add", breakpoint);
    };
    const everything = async () => {
      const { frame, instructionIndex, registers } = await call("cpu");
      const memory = [];
      for (const { name, size } of rams) {
        await call("memory", { op: "read", region: name, length: size, path: "ram" });
        memory.push(sha1Hex(tab.disk.get("ram")));
      }
      return { frame, instructionIndex, registers, memory: memory.join() };
    };

    beforeAll(async () => {
      await tab.wipe();
      call = await tab.playing("agent", platform.id, START - 5);
      await call("memory", { op: "write", address: scratch, hex: "5a" });
      await call("frame", { op: "step", frames: 5 });
      rams = (await call("memory", { op: "regions" })).regions.filter(({ kind }) => kind === "ram");
      await call("cpu");
    }, 60_000);
    beforeEach(() => call("timeline", { op: "seek", branch: 0, frame: START }));
    afterAll(() => tab.workspace.close());

    test("breakpoints in the present stop just after the access, and record no more than has run", async () => {
      const wanted = ((await peek(call, counter)) + 3) & 0xff;
      await only({ on: "write", address: counter, condition: `value == ${wanted}` });
      const stop = await go("continue");
      expect(stop.hit).toMatchObject({ on: "write", address: formatAddress(counter), value: wanted });
      await startsWith(stop.hit.pc, debug.counterWriter);
      expect([stop.frame, await peek(call, counter)]).toEqual([START + 2, wanted]);
      expect(await call("timeline")).toMatchObject({ endFrame: START + 2, branches: 1 });
      expect((await call("cpu", { op: "stepBack" })).registers.pc).toBe(stop.hit.pc);
      expect(await peek(call, counter)).toBe((wanted - 1) & 0xff);
      expect(await go("continue", { maxFrames: 1 })).toMatchObject({ hit: stop.hit });
      expect(await go("continue", { maxFrames: 2 })).toMatchObject({ hit: null, frame: START + 4 });
    });

    test("N steps forward and N back, across frames, restore every register and byte", async () => {
      await only({ on: "write", address: counter });
      await go("continue");
      const before = await everything();
      let [count, frame] = [0, START];
      for (let more = 701; frame < START + 2; more *= 4) {
        ({ frame } = await call("cpu", { op: "step", count: more }));
        count += more;
      }
      expect((await everything()).memory).not.toBe(before.memory);
      await call("cpu", { op: "stepBack", count });
      expect(await everything()).toEqual(before);
      expect(await branches()).toBe(1);
    });

    test("read and pc breakpoints go both ways through the recorded past, and make no branch", async () => {
      await only({ on: "read", address: scratch, condition: "value == 0x5a" });
      const last = await go("reverse");
      await startsWith(last.hit.pc, debug.scratchReader);
      expect(Number(last.registers[debug.copied]) & 0xff).toBe(0x5a);
      const earlier = await go("reverse");
      expect([last.frame, earlier.frame]).toEqual([START - 1, START - 2]);
      expect(momentOf(await go("continue"))).toEqual(momentOf(last));

      await only({ on: "pc", address: last.hit.pc, condition: `u8[${scratch}] != 0x5a` });
      const unset = await go("reverse");
      expect([unset.frame, unset.registers.pc, unset.hit.pc]).toEqual([START - 6, last.hit.pc, last.hit.pc]);
      await only({ on: "pc", address: last.registers.pc, condition: `(${debug.copied} & 255) == 0x5a` });
      expect((await go("continue")).frame).toBe(START - 5);
      expect(await branches()).toBe(1);
    });

    test("lastWrite names the instruction, the change, or the call", async () => {
      const before = await everything();
      const { write } = await lastWrite(counter);
      expect(write).toMatchObject({ frame: START - 1, value: await peek(call, counter) });
      await startsWith(write.pc, debug.counterWriter);
      expect((await lastWrite(echo)).write).toMatchObject({ frame: START - 1, value: 0x5a });
      expect(await lastWrite(scratch)).toMatchObject({
        write: null,
        setBy: `a memory write call at frame ${START - 5}`,
      });
      expect(await everything()).toEqual(before);

      const changed = await lastWrite(echo, { changed: true, goto: true });
      expect([changed.write.frame, changed.frame, await peek(call, echo)]).toEqual([
        START - 5,
        START - 5,
        0x5a,
      ]);
      expect((await call("cpu", { op: "stepBack" })).registers.pc).toBe(changed.write.pc);
      expect(await peek(call, echo)).not.toBe(0x5a);
    });

    test("log counts each access once, those to hardware too", async () => {
      const [port, value] = debug.portWrite;
      const ranges = [{ address: counter }, { address: port }, { address: debug.portRead, on: "read" }];
      const { accesses } = await call("watch", { op: "log", ranges, from: START - 4 });
      const at = (address, on) =>
        accesses.filter((access) => access.address === formatAddress(address) && access.on === on);
      expect(at(counter, "write")).toMatchObject([{ count: 4, firstFrame: START - 4, lastFrame: START - 1 }]);
      expect(at(port, "write").flatMap((access) => access.values ?? access.value)).toContain(value);
      expect(at(debug.portRead, "read")).not.toEqual([]);

      // A breakpoint stops once for each access that the log counts.
      const logged = await call("watch", { op: "log", ranges: [{ address: port }], frames: 1 });
      await only({ on: "write", address: port, condition: `value == ${value}` });
      const { hit, frame } = await go("reverse");
      expect([frame, logged.accesses.map(({ pc }) => pc).includes(hit.pc)]).toEqual([START, true]);
    });

    test.runIf(!debug.routine.inRam)("a read of ROM is seen, and a fetch is not one", async () => {
      const { write } = await lastWrite(counter, { goto: true });
      const [address, code] = [Number(write.pc), scratch + 0x2c];
      const value = await peek(call, address);
      const places = [{ address }, { region: "rom", offset: Number(write.romOffset) }];
      await call("memory", {
        op: "write",
        address: code,
        hex: hex.encode(Uint8Array.from([...cpu.get(address), ...cpu.stop])),
      });
      const ranges = places.map((place) => ({ ...place, on: "read" }));
      const fetches = await call("watch", { op: "log", ranges, from: START - 2 });
      expect(fetches.accesses).toEqual([]);
      await call("cpu", { op: "setReg", reg: "pc", value: code });
      const { accesses } = await call("watch", { op: "log", ranges, frames: 1 });
      const byLoader = accesses.filter(({ pc }) => pc >= code && pc < code + cpu.get(address).length);
      expect(byLoader).toMatchObject(places.map(() => ({ on: "read", value, count: 1 })));
    });

    test("writes inside a frame are part of the run", async () => {
      await only({ on: "read", address: scratch });
      await go("continue");
      await call("cpu", { op: "setReg", reg: debug.copied, value: 0x77 });
      await call("memory", { op: "write", address: scratch, hex: "33" });
      const inside = await everything();
      expect([inside.registers[debug.copied], await peek(call, scratch)]).toEqual([0x77, 0x33]);
      expect((await lastWrite(scratch)).setBy).toBe(`a memory write call at frame ${START}`);
      const { branch } = await call("timeline");

      await call("frame", { op: "step" });
      expect([await peek(call, echo), await peek(call, scratch)]).toEqual([0x77, 0x33]);
      await call("timeline", { op: "seek", branch: 0, frame: START - 1 });
      await call("timeline", { op: "seek", branch, frame: START, instruction: inside.instructionIndex });
      expect(await everything()).toEqual(inside);
      await call("timeline", { op: "seek", branch, frame: START + 1 });
      expect(await peek(call, echo)).toBe(0x77);
    });
  },
);
