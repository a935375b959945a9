import { statics } from "../../cores/genesis-plus-gx/layout.json";
import { type Channel, panning, type SoundChip } from "../contract/sound-chip.ts";

const CLOCK_HZ = { ntsc: 3_579_545, pal: 3_546_893 };
/** Genesis Plus GX stores this amplitude for an attenuation of 0. Each step takes 2 dB off. */
const FULL_AMPLITUDE = 2800;
/** Where each channel's gain on the left and the right is, from the start of the region "psg". */
const GAINS = statics.psg.chanAmp - statics.psg.regs;
const [NOISE, WHITE_NOISE, FOLLOWS_TONE] = [3, 4, 3];
/** Periodic noise is one pulse in this many shifts. */
const NOISE_BITS = 16;

export const sound: SoundChip = {
  name: "SN76489",
  channels(bus, isPal) {
    const { buffer, byteOffset } = bus.region("psg").bytes;
    const psg = new DataView(buffer, byteOffset);
    const word = (at: number) => psg.getInt32(at, true);
    const periodOf = (channel: number) => word(8 * channel);
    const hzOf = (period: number) => (isPal ? CLOCK_HZ.pal : CLOCK_HZ.ntsc) / (32 * Math.max(1, period));
    const voice = (channel: number, name: string, hz: number | undefined, settings: Channel["settings"]) => {
      const amplitude = word(8 * channel + 4);
      const pan = panning(word(GAINS + 8 * channel) > 0, word(GAINS + 8 * channel + 4) > 0);
      return {
        name,
        volume: amplitude > 0 ? 15 + Math.round(10 * Math.log10(amplitude / FULL_AMPLITUDE)) : 0,
        hz,
        muted:
          pan === "none"
            ? "The stereo port sends it to neither side, or the PSG is switched off."
            : undefined,
        settings: { ...settings, pan },
      };
    };
    const rate = periodOf(NOISE) & 3;
    const isWhite = (periodOf(NOISE) & WHITE_NOISE) !== 0;
    const noiseHz = hzOf(rate === FOLLOWS_TONE ? periodOf(2) : 16 << rate) / NOISE_BITS;
    return [
      ...[0, 1, 2].map((at) => voice(at, `tone${at + 1}`, hzOf(periodOf(at)), { period: periodOf(at) })),
      voice(NOISE, "noise", isWhite ? undefined : noiseHz, { rate, mode: isWhite ? "white" : "periodic" }),
    ];
  },
};
