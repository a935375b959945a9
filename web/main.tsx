import "./style/index.css";
import { ROOM_ID, TOKEN } from "../worker/base/protocol/guests.ts";
import { startApp } from "./start-app.tsx";

const root = document.getElementById("app") as HTMLElement;
const invitation = () => new RegExp(`^#live=(${ROOM_ID})\\.(${TOKEN})`).exec(location.hash);
const [, room, token] = invitation() ?? [];

if (room && token)
  void import("./guest/guest-app.tsx").then(({ startGuest }) => startGuest(root, room, token));
else startApp(root);

addEventListener("hashchange", () => invitation() && location.reload());
