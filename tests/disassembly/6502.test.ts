import { expect, test } from "vitest";
import { loadDecoder } from "../../worker/formats/instructions/decoders.ts";
import { ca65 } from "./assemblers.ts";
import { changed, counts, listing, opcodesByFlow, range, roundTrip } from "./round-trip.ts";

const origin = 0x8000;
const samples = range(256).map((opcode) => [opcode, 0x02, 0x94, 0x56, 0x78, 0x21, 0x43]);

const BRANCHES = "10 30 50 70 90 b0 d0 f0";
const WITH_BIT_BRANCHES = "0f 10 1f 2f 30 3f 4f 50 5f 6f 70 7f 8f 90 9f af b0 bf cf d0 df ef f0 ff";
const CMOS_FLOWS = { branch: WITH_BIT_BRANCHES, jump: "4c 6c 7c 80", return: "40 60" };
const WIDE_FLOWS = {
  branch: BRANCHES,
  jump: "4c 5c 6c 7c 80 82 dc",
  call: "00 02 20 22 fc",
  return: "40 60 6b",
  halt: "db",
};

// `distinct` is how many different instructions the CPU has.
test.each([
  {
    set: "6502",
    cpu: "6502X",
    distinct: 221,
    flows: {
      branch: BRANCHES,
      jump: "4c 6c",
      call: "00 20",
      return: "40 60",
      halt: "02 12 22 32 42 52 62 72 92 b2 d2 f2",
    },
  },
  { set: "65c02", cpu: "65C02", distinct: 212, flows: { ...CMOS_FLOWS, call: "00 20", halt: "db" } },
  { set: "huc6280", cpu: "huc6280", distinct: 234, flows: { ...CMOS_FLOWS, call: "00 20 44" } },
  ...[true, false].flatMap((shortA) =>
    [true, false].map((shortIndex) => ({
      set: "65816",
      cpu: "65816",
      mode: { shortA, shortIndex },
      distinct: 256,
      flows: WIDE_FLOWS,
    })),
  ),
])("every opcode of the $set comes back from ca65 ($mode)", async ({ set, cpu, mode, distinct, flows }) => {
  const lacks = ({ text }) => set === "65c02" && text.startsWith("nop ");
  const decode = await loadDecoder(set);
  const result = roundTrip({ decode, assemble: ca65(cpu, mode), samples, origin, mode, lacks });
  expect(counts(result)).toMatchObject({ same: distinct, invalid: 0 });
  expect(changed(result.aliases)).toEqual([]);
  expect(opcodesByFlow(result)).toEqual(flows);
});

test("the 65C02's unused opcodes skip as many bytes as its data sheet says", async () => {
  const decode = await loadDecoder("65c02");
  const lengths = [0x03, 0x0b, 0x02, 0x44, 0x54, 0x5c, 0xdc].map(
    (op) => decode(Uint8Array.of(op, 0, 0), 0, {}).length,
  );
  expect(lengths).toEqual([1, 1, 2, 2, 2, 3, 3]);
});

test("the HuC6280's zero page is at $2000, and addresses get their names", async () => {
  const rows = [
    ["top: lda $12,x", "next", { operand: 0x2012 }],
    ["bbs3 $12, top", "branch", { operand: 0x2012, target: origin }],
    ["tii $4000, $2200, $0010", "next", { operand: 0x2200 }],
    ["jmp ($fffe)", "jump", { operand: 0xfffe }],
  ];
  const decode = await loadDecoder("huc6280");
  const names = { [origin]: "top", 8210: "lives" };
  expect(listing({ decode, assemble: ca65("huc6280"), rows, origin, names })).toEqual(
    rows.map(([source, ...rest]) => [source.replace("top: ", "").replace("$12", "lives"), ...rest]),
  );
});

test("a listing of the 65816 follows REP and SEP, and stays in its bank", async () => {
  const rows = [
    ["rep #$20", "next"],
    ["lda #$1234", "next"],
    ["ldx #$12", "next"],
    ["rep #$10", "next"],
    ["sep #$20", "next"],
    ["lda #$12", "next"],
    ["ldx #$1234", "next"],
    ["sta $7e0010,x", "next", { operand: 0x7e0010 }],
    ["jsr $9000", "call", { target: 0x839000 }],
    ["jsl $018000", "call", { target: 0x018000 }],
    ["jmp ($9000,x)", "jump", { operand: 0x839000 }],
    ["bne $8000", "branch", { target: 0x838000 }],
    ["brl $7f00", "jump", { target: 0x837f00 }],
    ["mvn #$7e, #$7f", "next"],
  ];
  const decode = await loadDecoder("65816");
  const assemble = (lines) => ca65("65816")(lines, origin);
  const mode = { shortA: true, shortIndex: true };
  expect(listing({ decode, assemble, rows, origin: 0x838000, mode })).toEqual(rows);
});
