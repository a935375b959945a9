import { describe, expect, test } from "vitest";
import { decodeWav, levels } from "../../worker/formats/sound/wav.ts";
import { gbWrites } from "../probes/gb/hardware.ts";
import { nesWrites } from "../probes/nes/hardware.ts";
import { psg, smsWrites } from "../probes/sms/hardware.ts";
import { probeOf, probesFor } from "../support/probes.ts";
import { toneRom, variantRom } from "../support/variants.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const call = tab.session("agent");
const cents = (hz, from) => Math.abs(1200 * Math.log2(hz / from));

async function running(platform, rom, frames = platform === "c64" ? 180 : 20) {
  await tab.load(call, `tone.${platform}`, rom, { platform });
  if (frames > 0) await call("frame", { op: "step", frames });
}

test.each(probesFor("nes", "gb", "snes", "genesis", "gba").map(({ platform }) => platform.id))(
  "a known tone on the %s gives its pitch",
  async (platform) => {
    await running(platform, toneRom(platform));
    const heard = await call("audio", { op: "record", frames: 12, picture: false });
    expect(heard).toMatchObject({
      silent: false,
      silentFrames: 0,
      clippedSamples: 0,
      melody: [{ frames: 12 }],
    });
    expect(cents(heard.pitch.hz, probeOf(platform).tone.hz)).toBeLessThan(5);
  },
);

const nesPulse = (base, control, period, sweep = 8) =>
  nesWrites(
    [0x4015, 15],
    [base, control],
    [base + 1, sweep],
    [base + 2, period & 255],
    [base + 3, period >> 8],
  );
const gbWave = (byteAt) =>
  gbWrites(
    ...Array.from({ length: 16 }, (_, at) => [0x30 + at, byteAt(at)]),
    [0x1a, 0x80],
    [0x1c, 0x20],
    [0x1d, 0xd6],
    [0x1e, 0x86],
  );

test.each([
  ["nes", "pulse1", "A1", 15, nesPulse(0x4000, 0x3f, 2033)],
  ["nes", "pulse2", "A7", 9, nesPulse(0x4004, 0xb9, 31)],
  ["nes", "triangle", "A2", 15, nesPulse(0x4008, 0xff, 507)],
  ["gb", "pulse1", "C5", 12, gbWrites([0x10, 0], [0x11, 0x40], [0x12, 0xc0], [0x13, 0x06], [0x14, 0x87])],
  ["gbc", "pulse2", "A4", 15, probeOf("gbc").tone.edits],
  ["gb", "wave", "A3", 15, gbWave((at) => at * 0x11)],
  ["gb", "wave", "A4", 15, gbWave((at) => (at & 4 ? 0xff : 0))],
  ["sms", "tone1", "E4", 15, probeOf("sms").tone.edits],
  ["sms", "tone2", "A4", 12, smsWrites(...psg(0xae, 0x0f, 0xb3))],
  ["gg", "tone3", "A5", 6, smsWrites(...psg(0xcf, 0x07, 0xd9))],
  ["sms", "noise", "A2", 15, smsWrites(...psg(0xc0, 0x04, 0xe3, 0xf0))],
])("%s %s reports %s, which is what the samples hold", async (platform, channel, note, volume, edits) => {
  await running(platform, variantRom(platform, edits));
  const { channels, pitch } = await call("audio", { op: "inspect", frames: 8 });
  const playing = channels.filter((one) => one.playing);
  expect(playing).toMatchObject([{ channel, note, volume }]);
  expect(cents(pitch.hz, playing[0].hz)).toBeLessThan(5);
});

describe("what the chip does by itself", () => {
  test.each([
    ["nes", nesPulse(0x4000, 0x84, 0x800 + 253, 0xf4)],
    ["gb", gbWrites([0x10, 0x7d], [0x11, 0x80], [0x12, 0xf1], [0x13, 0xd6], [0x14, 0x86])],
  ])(
    "an envelope and a sweep on the %s are followed to the frame that falls silent",
    async (platform, edits) => {
      await running(platform, variantRom(platform, edits), 0);
      const { changes, frame } = await call("audio", { op: "inspect", frames: 50, limit: 200 });
      expect(frame).toBe(0);
      const notes = changes.filter(({ channel }) => channel === "pulse1").slice(-10);
      expect(notes.at(-2).hz).toBeLessThan(notes[0].hz);
      expect(notes.at(-2).volume).toBe(1);
      expect(notes.at(-1).volume).toBe(0);
      const { lastSound } = await call("audio", { op: "record", frames: 50, picture: false });
      expect(Math.abs(lastSound - notes.at(-1).frame)).toBeLessThanOrEqual(2);
    },
  );

  test.each([
    ["nes", /sweep's target/, nesPulse(0x4000, 0xbf, 0x500, 0)],
    ["nes", /\$4015/, nesWrites([0x4000, 0xbf], [0x4002, 253], [0x4003, 0])],
    ["gb", /NR51/, gbWrites([0x25, 0], [0x12, 0xf0], [0x14, 0x86])],
    ["gg", /stereo port/, smsWrites([6, 0], ...psg(0x90))],
  ])("a muted channel on the %s says %s, and is silent", async (platform, why, edits) => {
    await running(platform, variantRom(platform, edits));
    const heard = await call("audio");
    expect(heard).toMatchObject({ silent: true, pitch: null });
    expect(heard.channels[0]).toMatchObject({ playing: false, muted: expect.stringMatching(why) });
  });
});

test("the Game Gear's stereo shows in the channel and in the levels", async () => {
  await running("gg", variantRom("gg", smsWrites([6, 0xf0], ...psg(0x90))));
  const { channels, left, right } = await call("audio");
  expect(channels[0].settings.pan).toBe("left");
  expect([left.rmsDb > -40, right.rmsDb]).toEqual([true, -96]);
});

test("record holds buttons, moves the machine and writes a WAV; inspect moves nothing", async () => {
  const beepWhileDown = { "done:": "&& / lda pads / and #$80 / beq :+ / lda #15 / : ora #$B0 / sta $4000" };
  await running("nes", variantRom("nes", { ...nesPulse(0x4000, 0xb0, 253), ...beepWhileDown }));
  const ahead = await call("audio", { op: "inspect", frames: 10, buttons: ["A"] });
  expect(ahead).toMatchObject({ frame: 20, changes: [{ channel: "pulse1", note: "A4", volume: 15 }] });
  expect(await call("audio", { op: "record", frames: 10, picture: false })).toMatchObject({
    frame: 30,
    silent: true,
  });

  const heard = await call("audio", {
    op: "record",
    frames: 30,
    buttons: "a",
    path: "beep.wav",
    base64: true,
  });
  expect(heard).toMatchObject({
    frame: 60,
    path: "beep.wav",
    pitch: { note: "A4" },
    images: [{ mimeType: "image/png" }],
  });
  const wav = decodeWav(tab.disk.get("beep.wav"));
  expect(wav.samples.length / wav.channels / wav.sampleRate).toBeCloseTo(30 / 60.1, 2);
  expect(20 * Math.log10(levels(wav)[0].rms)).toBeCloseTo(heard.rmsDb, 0);
  expect(Buffer.from(heard.base64, "base64").equals(tab.disk.get("beep.wav"))).toBe(true);

  await expect(call("audio", { op: "record", buttons: ["jump"] })).rejects.toThrow(/jump/);
  await expect(call("audio", { op: "record", frames: 7201 })).rejects.toThrow(/7200/);
  expect((await call("audio")).frame).toBe(60);
});
