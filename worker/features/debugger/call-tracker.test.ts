import { hex } from "@scure/base";
import { expect, test } from "vitest";
import { loadDecoder } from "../../formats/instructions/decoders.ts";
import { trackerFor } from "./following.ts";

const registers = Object.fromEntries(
  ["sp", "lr", "ssp", "usp"].map((name) => [name, { read: (cpu) => cpu[name] ?? 0 }]),
);

/**
 * Each step is "pc bytes sp [lr]", where a `t` after pc means Thumb, and then what is open at it: each call's address,
 * with `!` before an interrupt's, and `left` once the first routine has returned.
 */
// biome-ignore format: a table
const CASES = [
  ["6502", "an interrupt after a call, and after a return",
    "8000 200090 1ff = | a000 40 1fa = !a000 | 9000 60 1fd = 9000 | a000 40 1fc = !a000 | 8003 ea 1ff ="],
  ["6502", "an interrupt after a jump, whose vector is the next address",
    "8000 4c0080 1ff = | 8003 40 1fc = !8003 | 8000 4c0080 1ff ="],
  ["6502", "interrupts back to back after a call",
    "8000 200090 1ff = | a000 40 1fa = !a000 | b000 40 1fa = !b000 | 9000 ea 1fd = 9000"],
  ["6502", "a return through a pushed address, and a stack that wraps",
    "8000 200090 101 = | 9000 48 1ff = 9000 | 9001 48 1fe = 9000 | 9002 60 1fd = 9000 | 9100 60 1ff = 9000 | 8003 60 101 = | 7000 ea 103 = left"],
  ["6502", "a routine that drops its return address",
    "8000 200090 1ff = | 9000 68 1fd = 9000 | 9001 68 1fe = 9000 | 9002 4c0081 1ff = 9000 | 8100 00 1ff = | a000 40 1fc = a000 | 8102 ea 1ff ="],
  ["6502", "a handler that borrows the pointer, wraps it and jumps",
    "8000 ea 1f8 = | a000 ba 1f5 = !a000 | a001 8600 1f5 = !a000 | a003 9a 1f5 = !a000 | a004 68 1ff = !a000 | a005 6c0200 100 = !a000 | a100 9a 100 = !a000 | a101 4c00a2 1f5 = !a000 | a200 40 1f5 = !a000 | 8001 ea 1f8 ="],
  ["6502", "a borrowed stack of addresses, and an interrupt as the pointer comes back",
    "8000 200090 180 = | 9000 ba 17e = 9000 | 9001 8600 17e = 9000 | 9003 9a 17e = 9000 | 9004 60 1c0 = 9000 | 9100 9a 1c2 = 9000 | a000 40 17b = 9000 !a000 | 9101 60 17e = 9000 | 8003 ea 180 ="],
  ["6502", "a reset of the stack",
    "8000 200090 1ff = | 9000 9a 1fd = 9000 | 9001 4c0081 1ff = 9000 | 8100 200091 1ff = | 9100 ea 1fd = 9100"],
  ["6502", "a return address that is dropped by arithmetic",
    "8000 200090 1ff = | 9000 200091 1fd = 9000 | 9100 ba 1fb = 9000 9100 | 9101 e8 1fb = 9000 9100 | 9102 e8 1fb = 9000 9100 | 9103 9a 1fb = 9000 9100 | 9104 4c0092 1fd = 9000 9100 | 9200 60 1fd = 9000 | 8003 ea 1ff ="],
  ["6502", "following that begins on a borrowed stack",
    "9000 68 1f0 = | 9001 9a 1f1 = | 9002 200091 180 = | 9100 60 17e = 9100 | 9005 60 180 = | 8003 ea 182 = left"],
  ["65816", "a handler with a stack of its own, in which it calls",
    "8000 ea 1f0 = | a000 3b 1ec = !a000 | a001 8500 1ec = !a000 | a003 1b 1ec = !a000 | a004 200090 1fff = !a000 | 9000 60 1ffd = !a000 9000 | a007 1b 1fff = !a000 | a008 40 1ec = !a000 | 8001 ea 1f0 ="],
  ["sm83", "a copy by pops, with a pointer that is never stored",
    "100 cd0002 c100 = | 200 3100c2 c0fe = 200 | 203 e1 c200 = 200 | 204 c30003 c202 = 200 | 300 31fec0 c202 = 200 | 303 c9 c0fe = 200 | 103 00 c100 ="],
  ["sm83", "a reset from a routine that runs on a borrowed stack",
    "100 cd0002 c100 = | 200 0800c0 c0fe = 200 | 203 f9 c0fe = 200 | 204 cd0003 d000 = 200 | 300 3100c1 cffe = 200 300 | 303 c30001 c100 = 200 300 | 100 00 c100 ="],
  ["z80", "a longjmp",
    "100 cd0002 dff0 = | 200 cd0003 dfee = 200 | 300 f9 dfec = 200 300 | 301 e1 dfee = 200 300 | 302 e9 dff0 = 200 300 | 180 00 dff0 ="],
  ["z80", "a coroutine that is resumed twice, and yields",
    "100 cd0002 d000 = | 200 ed7300c0 cffe = 200 | 204 f9 cffe = 200 | 205 c9 c7fe = 200 | 400 cd0002 c800 = 200 | 200 ed7300c0 c7fe = 200 200 | 204 f9 c7fe = 200 200 | 205 c9 cffe = 200 200 | 103 cd0002 d000 = | 200 ed7300c0 cffe = 200 | 204 f9 cffe = 200 | 205 c9 c7fe = 200 | 403 cd0002 c800 = 200 | 200 ed7300c0 c7fe = 200 200 | 204 f9 c7fe = 200 200 | 205 c9 cffe = 200 200 | 106 00 d000 ="],
  ["z80", "a handler that switches to another task",
    "100 00 d000 = | 38 ed7300c0 cffe = !38 | 3c f9 cffe = !38 | 3d ed4d d7fe = !38 | 500 00 d800 = left"],
  ["68000", "a routine that borrows the pointer and calls",
    "200 4eb80400 ff8000 = | 400 2c4f ff7ffc = 400 | 402 2e48 ff7ffc = 400 | 404 4eb80500 ffc000 = 400 | 500 4e75 ffbffc = 400 500 | 408 2e4e ffc000 = 400 | 40a 4e75 ff7ffc = 400 | 204 4e71 ff8000 ="],
  ["arm", "following that begins on a borrowed stack",
    "1000 0cd0a0e1 9000 0 = | 1004 1eff2fe1 7f00 2000 = | 2000 0000a0e1 7f00 2000 = left"],
  ["65816", "wide pushes, and an interrupt after a long call",
    "8000 0b 1fff = | 8001 22009001 1ffd = | a000 40 1ff6 = !a000 | 19000 6b 1ffa = 19000 | 8005 ea 1ffd ="],
  ["z80", "a routine that jumps back and leaves a frame on the stack",
    "100 cd0002 dff0 = | 200 e1 dfee = 200 | 201 dde5 dff0 = 200 | 203 e9 dfee = 200 | 103 00 dfee ="],
  ["z80", "an interrupt while the return address is in HL",
    "100 cd0002 dff0 = | 200 e1 dfee = 200 | 38 ed4d dfee = 200 !38 | 201 e9 dff0 = 200 | 103 00 dff0 ="],
  ["z80", "an interrupt after a call that was not made, and after one that was",
    "100 cc0002 dff0 = | 38 ed4d dfee = !38 | 103 c40002 dff0 = | 38 ed4d dfec = !38 | 200 00 dfee = 200"],
  ["z80", "an interrupt after a return that was not made, and after one that was",
    "100 cd0002 dff0 = | 200 c8 dfee = 200 | 38 ed4d dfec = 200 !38 | 201 c0 dfee = 200 | 38 ed4d dfee = !38 | 103 00 dff0 ="],
  ["z80", "a block move, and a return by a jump",
    "100 cf dff0 = | 8 edb0 dfee = 8 | 8 edb0 dfee = 8 | a e1 dfee = 8 | b e9 dff0 = 8 | 101 00 dff0 ="],
  ["sm83", "an interrupt after a push whose next address is the vector",
    "3f c5 d000 = | 40 d9 cffc = !40 | 40 d9 cffe ="],
  ["68000", "a frame on a stack that starts at 0, with an interrupt after the link",
    "200 4eb80400 0 = | 400 4e56fe00 fffffc = 400 | 600 4e73 fffdf2 = 400 !600 | 404 4e5e fffdf8 = 400 | 406 4e75 fffffc = 400 | 204 4e40 0 = | 700 4e73 fffffa = 700 | 206 4e71 0 ="],
  ["arm", "an interrupt between the halves of a call, and after a return",
    "1000t 00f07ef8 7f00 0 = | 18 04f05ee2 7fa0 1006 = !18 | 1002t 7ef8 7f00 1004 = | 1100t 7047 7f00 1005 = 1100 | 18 04f05ee2 7fa0 1008 = !18 | 1004t c046 7f00 1005 ="],
  ["arm", "an SWI that the core handles, and one that the BIOS does",
    "1000t 06df 7f00 0 = | 1002t 05df 7f00 0 = | 8 0ef0b0e1 7fe0 1004 = 8 | 1004t c046 7f00 0 ="],
  ["arm", "a helper that returns past the table of a switch",
    "1000t 00f07ef8 7f00 0 = | 1002t 7ef8 7f00 1004 = | 1100t 8e44 7f00 1005 = 1100 | 1102t 7047 7f00 100b = 1100 | 100at c046 7f00 100b ="],
  ["arm", "a jump through a register, and a return through one",
    "1000t 1847 7ef0 0 = | 1100t 08bc 7ef0 0 = | 1102t 02b0 7ef4 0 = | 1104t 1847 7efc 0 = | 2000t c046 7efc 0 = left"],
];

test.for(CASES)("%s: %s", async ([instructionSet, , script]) => {
  const decode = await loadDecoder(instructionSet);
  const tracker = trackerFor({ tracer: { instrumentation: { instructionSet, registers } } });
  for (const step of script.split(" | ")) {
    const [state, expected] = step.split("=").map((part) => part.trim());
    const words = state.split(" ");
    const [pc, , sp, lr] = words.map((word) => Number.parseInt(word, 16));
    const bytes = hex.decode(words[1].padEnd(20, "0"));
    tracker.see({ pc, ...decode(bytes, pc, { thumb: words[0].endsWith("t") }) }, { sp, ssp: sp, lr });
    const open = tracker.calls.map(
      ({ entry, isInterrupt }) => (isInterrupt ? "!" : "") + entry.line.pc.toString(16),
    );
    expect([...open, ...(tracker.hasLeft ? ["left"] : [])].join(" "), step).toBe(expected);
  }
});
