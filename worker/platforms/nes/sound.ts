import { dollars } from "../../base/hex.ts";
import { statics } from "../../cores/fceumm/layout.json";
import { type Channel, DUTIES, firstOf, type SoundChip } from "../contract/sound-chip.ts";

const CLOCK_HZ = { ntsc: 1_789_773, pal: 1_662_607 };
const [CONSTANT_VOLUME, SWEEP_DOWN, SHORT_NOISE, DMC_LOOP] = [0x10, 0x08, 0x80, 0x40];
const LONGEST_PERIOD = 0x7ff;

export const sound: SoundChip = {
  name: "2A03 APU",
  channels(bus, isPal) {
    const apu = bus.region("apu").bytes;
    const heap = new DataView(apu.buffer);
    const register = (at: number) => apu[at] as number;
    const latch = (name: string) => bus.region(name).bytes[0] as number;
    const clock = isPal ? CLOCK_HZ.pal : CLOCK_HZ.ntsc;
    const stopped = (channel: number) =>
      firstOf(
        [!(latch("apuchannels") & (1 << channel)), `Bit ${channel} of $4015 is clear.`],
        [
          channel < 4 && heap.getInt32(statics.lengthcount + 4 * channel, true) === 0,
          `Its length counter is 0; writing ${dollars(0x4003 + 4 * channel)} starts a note.`,
        ],
      );
    const volumeOf = (control: number, envelope: number) =>
      control & CONSTANT_VOLUME ? control & 15 : heap.getUint8(statics.EnvUnits.decvolume[envelope] ?? 0);

    const pulse = (channel: number): Channel => {
      const [control, sweep] = [register(4 * channel), register(4 * channel + 1)];
      const period = heap.getInt32(statics.curfreq + 4 * channel, true);
      const overflows = !(sweep & SWEEP_DOWN) && period + (period >> (sweep & 7)) > LONGEST_PERIOD;
      return {
        name: `pulse${channel + 1}`,
        volume: volumeOf(control, channel),
        hz: clock / (16 * (period + 1)),
        muted:
          stopped(channel) ??
          firstOf(
            [period < 8, "Its period is below 8."],
            [
              overflows,
              `The sweep's target is past $7FF, even if the sweep is off; write $08 to $400${4 * channel + 1}.`,
            ],
          ),
        settings: { period, duty: DUTIES[control >> 6] as string },
      };
    };
    const period = register(10) | ((register(11) & 7) << 8);
    return [
      pulse(0),
      pulse(1),
      {
        name: "triangle",
        volume: 15,
        hz: clock / (32 * (period + 1)),
        muted:
          stopped(2) ??
          firstOf(
            [heap.getUint8(statics.TriCount) === 0, "Its linear counter ($4008) is 0."],
            [period < 4, "Its period is below 4."],
          ),
        settings: { period },
      },
      {
        name: "noise",
        volume: volumeOf(register(12), 2),
        muted: stopped(3),
        settings: { rate: register(14) & 15, mode: register(14) & SHORT_NOISE ? "short" : "long" },
      },
      {
        name: "dmc",
        volume: heap.getInt32(statics.DMCSize, true) > 0 ? 15 : 0,
        muted: stopped(4),
        settings: {
          rate: latch("dmcrate") & 15,
          mode: latch("dmcrate") & DMC_LOOP ? "loop" : "once",
          level: latch("dmclevel"),
        },
      },
    ];
  },
};
