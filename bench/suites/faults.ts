/** The fault run at full length. KILLS and SEED change it. */
import { faultRun } from "../../tests/faults/fault-run.ts";
import { report } from "../measure.ts";

export async function run() {
  const { KILLS = 200, SEED = 1 } = process.env;
  const { calls, unanswered, faults } = await faultRun(Number(KILLS), SEED);
  for (const fault of faults) console.log(fault);
  report(`calls lost, halved or repeated in ${KILLS} kills`, faults.length, {
    most: 0,
    detail: `${calls} calls, of which ${unanswered} failed and were sent again`,
  });
}
