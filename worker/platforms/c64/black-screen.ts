import type { BlackScreen } from "../../diagnosis/black-screen.ts";

export const blackScreen: BlackScreen = {};
