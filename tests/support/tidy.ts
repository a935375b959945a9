/** Runs before each test file. A hook in a shared module would serve only the first file that loads it. */
import { afterAll } from "vitest";
import { removeScratch } from "./scratch.ts";

afterAll(removeScratch);
