/** The entry point of a machine's Worker, whose name is the URL of the cores. */
import { expose } from "comlink";
import { fetchCore } from "./cores/libretro/fetch-core.ts";
import { spawned } from "./engine/machine/watched-worker.ts";
import { MachineService } from "./service.ts";

const { name, location } = self;

expose(
  new MachineService(
    (core) => fetchCore(name, core),
    (onError) => spawned(new Worker(location.href, { type: "module", name }), onError),
  ),
);
