import { fields } from "../../cores/gambatte/layout.json";
import { type Channel, DUTIES, firstOf, panning, type SoundChip } from "../contract/sound-chip.ts";

/** Sweeps, envelopes and lengths change no register, so their effects are read from the core's own channels. */
const { Channel1, Channel4, Memory, PSG } = fields;
/** The `PSG` starts with its first channel, and the second channel has the same layout. */
const PULSES = [Memory.psg, Memory.ch2] as const;
const VOLUMES = [
  PULSES[0] + Channel1.volume,
  PULSES[1] + Channel1.volume,
  0,
  Memory.ch4 + Channel4.volume,
] as const;
/** Offsets from $FF00. Each channel has five registers, NRx0 to NRx4. */
const [NR10, NR51, NR52] = [0x10, 0x25, 0x26];
const [POWER, WAVE_DAC, DAC, SHORT_NOISE] = [0x80, 0x80, 0xf8, 0x08];
const WAVE = 2;
const WAVE_VOLUMES = [0, 15, 7, 3];
const WAVE_SAMPLES = 32;

/** Counts how often the waveform repeats in wave RAM. One that repeats twice plays an octave higher. */
function repeatsIn(table: Uint8Array): number {
  const sample = (at: number) => ((table[(at % WAVE_SAMPLES) >> 1] as number) >> (at & 1 ? 0 : 4)) & 15;
  const places = [...Array(WAVE_SAMPLES).keys()];
  return (
    [32, 16, 8, 4, 2].find((times) =>
      places.every((at) => sample(at) === sample(at + WAVE_SAMPLES / times)),
    ) ?? 1
  );
}

export const sound: SoundChip = {
  name: "Game Boy APU",
  channels(bus) {
    const io = bus.region("io").bytes;
    const { buffer, byteOffset } = bus.region("oam").bytes;
    const cpu = new DataView(buffer, byteOffset - Memory.ioamhram);
    const register = (channel: number, at: number) => io[NR10 + 5 * channel + at] as number;
    const routing = io[NR51] as number;
    const voice = (channel: 0 | 1 | 2 | 3, name: string, settings: Channel["settings"]): Channel => {
      const pan = panning((routing & (0x10 << channel)) !== 0, (routing & (1 << channel)) !== 0);
      const nr = `NR${channel + 1}`;
      return {
        name,
        volume:
          channel === WAVE
            ? (WAVE_VOLUMES[(register(WAVE, 2) >> 5) & 3] as number)
            : cpu.getUint8(VOLUMES[channel]),
        muted: firstOf(
          [!((io[NR52] as number) & POWER), "Bit 7 of NR52 is clear, so all sound is off."],
          channel === WAVE
            ? [!(register(WAVE, 0) & WAVE_DAC), "Bit 7 of NR30 is clear."]
            : [!(register(channel, 2) & DAC), `The top five bits of ${nr}2 are 0, so its DAC is off.`],
          [
            !cpu.getUint8(Memory.psg + (PSG.isOn[channel] ?? 0)),
            `It has ended or was never started by bit 7 of ${nr}4.`,
          ],
          [pan === "none", "NR51 sends it to neither side."],
        ),
        settings: { ...settings, pan },
      };
    };
    const pulse = (channel: 0 | 1): Channel => {
      const period = 2048 - cpu.getUint16(PULSES[channel] + Channel1.period, true) / 2;
      const duty = DUTIES[register(channel, 1) >> 6] as string;
      return { ...voice(channel, `pulse${channel + 1}`, { period, duty }), hz: 131_072 / (2048 - period) };
    };
    const period = cpu.getUint8(Memory.nr33) | ((cpu.getUint8(Memory.nr34) & 7) << 8);
    const wave = voice(WAVE, "wave", { period });
    const repeats = repeatsIn(bus.region("wave").bytes);
    const noise = register(3, 3);
    return [
      pulse(0),
      pulse(1),
      {
        ...wave,
        hz: (65_536 * repeats) / (2048 - period),
        muted: wave.muted ?? (repeats === WAVE_SAMPLES ? "Its wave RAM is flat." : undefined),
      },
      voice(3, "noise", {
        shift: noise >> 4,
        divider: noise & 7,
        mode: noise & SHORT_NOISE ? "short" : "long",
      }),
    ];
  },
};
