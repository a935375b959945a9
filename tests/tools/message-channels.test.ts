/** Each way in which a game prints, from small programs that run from RAM. */
import { hex } from "@scure/base";
import { expect, test } from "vitest";
import { arm, armWords, io, little, m68000, sm83, z80 } from "../support/machine-code.ts";
import { probeOf } from "../support/probes.ts";
import { slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const bytesOf = (text) => [...Buffer.from(text)];
const latin1 = (text) => [...Buffer.from(text, "latin1")];

/** The first frame has a change of the debugger's in it, so the program waits to print until the plain core runs. */
async function printedBy(id, code, data = {}) {
  const { program, bootFrames } = probeOf(id);
  const { cpu, origin } = program;
  const call = await tab.playing("agent", id, bootFrames + 2);
  const poke = (address, bytes) =>
    call("memory", { op: "write", address, hex: hex.encode(Uint8Array.from(bytes)) });
  await poke(origin, [...cpu.quiet, ...cpu.stop]);
  if (id === "gba") await call("cpu", { op: "setReg", reg: "cpsr", value: 0x9f });
  await call("cpu", { op: "setReg", reg: "pc", value: origin });
  await call("frame", { op: "step", frames: 2 });
  for (const [address, bytes] of Object.entries(data)) await poke(Number(address), bytes);
  // The CPU may stand anywhere in the loop that it waits in, so only that loop's jump is taken away.
  const end = origin + cpu.quiet.length + cpu.stop.length;
  await poke(end, [...code.flat(), ...cpu.stop]);
  const nop = { sm83: [0, 0], z80: [0, 0], 68000: [0x4e, 0x71], arm: armWords(0xe1a00000) };
  const filler = nop[{ gb: "sm83", gbc: "sm83", sms: "z80", gg: "z80", genesis: 68000, gba: "arm" }[id]] ?? [
    0xea, 0xea,
  ];
  await poke(end - filler.length, filler);
  await call("frame", { op: "step", frames: 3 });
  const { messages } = await call("watch", { op: "messages" });
  return messages.map(({ frame: _, ...message }) => message);
}
const textsBy = async (...args) => (await printedBy(...args)).map(({ text }) => text);

const PORTS = { nes: 0x4018, snes: 0x21fc, pce: 0x1c00, atari2600: 0x046d, atari7800: 0x0400, c64: 0xd7fe };

slowTest.each(Object.keys(PORTS))("the port of %s takes UTF-8", async (id) => {
  const { put } = probeOf(id).program.cpu;
  const code = [
    put(PORTS[id] + 1 - 2 * (id === "c64"), 0x21),
    ...bytesOf("é\0\r\n\nb").map((byte) => put(PORTS[id], byte)),
  ];
  expect(await printedBy(id, code)).toEqual([{ text: "é" }, { text: "b", unfinished: true }]);
});

slowTest("the Lynx has Gearlynx's registers", async () => {
  const { put } = probeOf("lynx").program.cpu;
  const code = [put(0xfdc3, 0x00), put(0xfdc4, 0x38), put(0xfdc1, 0x3d), put(0xfdc2, 0x0a), put(0xfdc0, 1)];
  expect(await textsBy("lynx", code, { 14336: bytesOf("lives\0") })).toEqual(["lives=0A"]);
});

const marked = (form, body) => [0x52, 0x18, 4 + body.length, 0x64, 0x64, ...little(form, 2), ...body];
const say = (text) => marked(0, bytesOf(text));
/** These are `ld a,n`, `ld de,nn` and `ld hl,nn`. */
const [setA, setDe, setHl] = [
  (n) => [0x3e, n],
  (nn) => [0x11, ...little(nn, 2)],
  (nn) => [0x21, ...little(nn, 2)],
];
const [XOR_A, NOP] = [0xaf, 0x00];

test("the Game Boy has ld d,d in its three forms, and the serial port", async () => {
  const serial = (byte, control = 0x81) => [...sm83.put(0xff01, byte), ...sm83.put(0xff02, control)];
  const waitForLine67 = [0xf0, 0x44, 0xfe, 67, 0x20, 0xfa];
  const code = [
    [0x52, NOP, XOR_A, ...setA(5), ...setHl(0xc900)],
    say("A=%A% HL=%hl% (HL+1)=%(HL+1)% %ZERO%yes;no; %CARRY%yes;no; %A+1>6%big;small; %IME% %ROMBANK%"),
    say("100% of %nonsense% and %A%"),
    [...say("%ZEROCLKS%"), NOP, ...say("nop %-8+LASTCLKS%")],
    [...waitForLine67, ...say("%SCANLINE% %($ff44)%")],
    marked(1, [...little(0xc900, 2), 0, 0]),
    [...setHl(0xc920), ...setDe(0xc960), ...marked(0x200, [])],
    ...[serial(0x78, 0x80), ...bytesOf("ok\n").map((byte) => serial(byte)), serial(0x88)],
  ];
  const data = {
    51456: bytesOf("far %H%\0"),
    51488: bytesOf("%d %u %x %hd %hx %c %s %03u%%\0"),
    51552: [0xfe, 0xff, 0xfe, 0xff, 0xcd, 0xab, 0xff, 0x0c, 0x21, 0x80, 0xc9, 7, 0],
    51584: bytesOf("text\0"),
  };
  expect(await printedBy("gb", code, data)).toEqual([
    ...[
      "A=05 HL=C900 (HL+1)=61 yes no small 0 1",
      "100% of %nonsense% and 05",
      // GBDK's example says that a nop takes 2.
      "nop 2",
      "43 43",
      "far C9",
      "-2 65534 ABCD -1 0C ! text 007%",
    ].map((text) => ({ text, channel: "ld d,d" })),
    { text: "ok", channel: "serial" },
  ]);
});

slowTest.each(["sms", "gg"])("the %s has the SDSC console, and GBDK's ld d,d", async (id) => {
  const sdsc = (text) => latin1(text).flatMap((byte) => z80.put(io(0xfd), byte));
  const [word, text] = ["\x00\xcb", "\x0a\xcb"];
  const code = [
    [...z80.put(io(0xfc), 2), ...setHl(0x1234)],
    sdsc(`%dmw${word} %umb${word} %6Xmw${word} %1xmw${word} %bmb${word}\n`),
    sdsc(`%smb${text} %2smb${text} %amb${text} %Xpr\x0e %Xpr\x04 100%% 5%!\n`),
    [...z80.put(io(0xbf), 0x0c), ...z80.put(io(0xbf), 0x88), ...sdsc("%uvr\x08\n")],
    [...say("%ZEROCLKS%"), NOP, ...say("%HL% nop %-16+LASTCLKS%"), ...marked(1, [0x0a, 0xcb, 0, 0])],
  ];
  expect(await textsBy(id, code, { 51968: [0xfe, 0xff], 51978: bytesOf("hello\0") })).toEqual([
    "-2 254 00FFFE e 11111110",
    "hello he h 1234 12 100% 5%!",
    "12",
    "1234 nop 4",
    "hello",
  ]);
});

slowTest("the Genesis has KDebug's messages and its timer", async () => {
  const set = (register, value) => m68000.put(0xc00004, 0x8000 | (register << 8) | value, 2);
  const timed = (code) => [...set(0x1f, 0x80), ...code, ...set(0x1f, 0x40)];
  // This is `move.w #n,d0` and `dbra d0` on itself, which takes 10 cycles a round and here lasts into the next frame.
  const loop = (rounds) => [0x30, 0x3c, rounds >> 8, rounds & 0xff, 0x51, 0xc8, 0xff, 0xfe];
  const code = [...bytesOf("hi\0").map((byte) => set(0x1e, byte)), timed(loop(0)), timed(loop(20_000))];
  const [message, short, long] = await printedBy("genesis", code);
  expect(message).toEqual({ text: "hi", channel: "kdebug" });
  const cycles = Number.parseInt(long.text, 10) - Number.parseInt(short.text, 10);
  // The refresh of the bus takes up to 2% more.
  expect(cycles).toBeGreaterThanOrEqual(200_000);
  expect(cycles).toBeLessThan(204_000);
});

slowTest("the GBA has mGBA's log and no$gba's", async () => {
  const [TEXT, FORMAT] = [0x03002000, 0x03002020];
  const mgba = (level) => [...arm.put(0x04fff600, 0x216968, 4), ...arm.put(0x04fff700, 0x100 | level, 2)];
  const armMessage = [...armWords(0xe1a0c00c, 0xea000003), 0x64, 0x64, 0, 0, ...bytesOf("arm r3=%R3%.")];
  // This switches to Thumb, has a message there, and comes back with `bx pc`.
  const thumbMessage = [
    ...armWords(0xe28f0001, 0xe12fff10),
    ...[0x46e4, 0xe003, 0x6464, 0].flatMap((half) => little(half, 2)),
    ...bytesOf("tmb\0"),
    ...[0x4778, 0x46c0].flatMap((half) => little(half, 2)),
  ];
  const lap = (nops) => [
    ...arm.put(0x04fffa14, FORMAT + 8, 4),
    ...Array(nops).fill(armWords(0xe1a00000)).flat(),
    ...arm.put(0x04fffa18, FORMAT + 20, 4),
  ];
  const code = [
    mgba(3),
    [...arm.put(0x04fff780, 0xc0de, 2), ...mgba(2), ...mgba(4)],
    [...arm.load(3, 0xbeef), ...armWords(0xe1a0c00c), ...armMessage, ...thumbMessage],
    [
      ...arm.put(0x04fffa10, FORMAT, 4),
      ...[1, 2, 4].flatMap((size) => arm.put(0x04fffa1c, 0x30 + size, size)),
    ],
    [...arm.put(0x04fffa14, FORMAT, 4), ...arm.put(0x04fffa18, TEXT, 4), ...lap(0), ...lap(10)],
  ];
  const data = { [TEXT]: bytesOf("end\0"), [FORMAT]: bytesOf("%r3% \0\0\0%zeroclks%\0\0%lastclks%\0") };
  const printed = await printedBy("gba", code, data);
  expect(printed.slice(0, -2)).toEqual([
    { text: "hi!", channel: "mgba", level: "warn" },
    { text: "hi!", channel: "mgba", level: "debug" },
    ...["arm r3=0000BEEF.", "tmb", "%r3% 1240000BEEF end"].map((text) => ({ text, channel: "no$gba" })),
  ]);
  const [short, long] = printed.slice(-2).map(({ text }) => Number(text));
  expect(long - short).toBe(10);
});
