/** The entry point of a machine's Worker, whose name is the URL of the cores. */
import { expose } from "comlink";
import { fetchCore } from "./libretro/fetch-core.ts";
import { MachineService } from "./machine/service.ts";

expose(new MachineService((core) => fetchCore(self.name, core)));
