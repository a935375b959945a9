import { hex } from "@scure/base";
import { expect, test } from "vitest";
import { decode6502 } from "../../../formats/instructions/6502.ts";
import { stackDepths } from "./stack-depth.ts";

const [ADDRESS, ROM_OFFSET] = [0x8000, 0x20];

/** A call to $9000 removes as many bytes as Y says, and any other call has an unknown effect. */
function effectOf({ text, flow }, previous) {
  if (text === "jsr $9000") return previous[0]?.text.startsWith("ldy #") ? -previous[0].bytes[1] : undefined;
  return flow === "call" ? undefined : ({ pha: 1, pla: -1 }[text] ?? 0);
}

function depthsOf(digits, next?) {
  const bytes = hex.decode(digits.replaceAll(" ", ""));
  const decodeStored = (pc, romOffset) => {
    const rest = bytes.subarray(romOffset - ROM_OFFSET);
    return { pc, romOffset, bytes: rest, mode: {}, ...decode6502(rest, pc, {}) };
  };
  const routine = { address: ADDRESS, romOffset: ROM_OFFSET, size: bytes.length };
  return Object.fromEntries(stackDepths({ decodeStored }, routine, { effectOf, next }));
}

test.each([
  ["both arms of a branch", "48 f002 48 68 68 60", { 0: 0, 1: 1, 3: 1, 4: 2, 5: 1, 6: 0 }],
  ["nothing after paths that disagree", "f001 48 ea 60", { 0: 0, 2: 0 }],
  ["nothing in a loop that pushes", "ea 48 d0fd 60", { 0: 0 }],
  ["nothing after an unknown effect", "48 2000a0 60", { 0: 0, 1: 1 }],
  ["an amount in a register", "48 48 a002 200090 60", { 0: 0, 1: 1, 2: 2, 4: 2, 7: 0 }],
  ["no amount that only one path loads", "f002 a002 200090 60", { 0: 0, 2: 0, 4: 0 }],
  ["nothing past a jump out of the routine", "4c0070 60", { 0: 0 }],
])("The depths cover %s", (_, digits, expected) => {
  expect(depthsOf(digits)).toEqual(expected);
});

test("The cases of a jump table are followed", () => {
  const next = ({ flow }) => (flow === "jump" ? [ADDRESS + 4, ADDRESS + 6] : undefined);
  expect(depthsOf("48 6c0002 68 60 60", next)).toEqual({ 0: 0, 1: 1, 4: 1, 5: 0, 6: 1 });
});
