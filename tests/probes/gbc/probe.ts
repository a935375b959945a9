import { gbc } from "../../../worker/platforms/game-boy/index.ts";
import gb from "../gb/probe.ts";

export default {
  ...gb,
  platform: gbc,
  rom: new URL("probe.gbc", import.meta.url),
  debug: { ...gb.debug, regions: [...gb.debug.regions, ["palette", 0, "1f0000000000e003"]] },
  picture: {
    ...gb.picture,
    points: gb.picture.points.map(([x, y, shade]) => [x, y, shade === "light" ? "red" : "green"]),
  },
};
