import "./app/style/index.css";
import { ROOM_ID, TOKEN } from "../worker/base/protocol/guests.ts";
import { plainError } from "./actions/wording.ts";
import { startApp } from "./app/start-app.tsx";
import { rewordErrorsWith } from "./ui/toasts.tsx";

const root = document.getElementById("app") as HTMLElement;
const invitation = () => new RegExp(`^#live=(${ROOM_ID})\\.(${TOKEN})`).exec(location.hash);
const [, room, token] = invitation() ?? [];

rewordErrorsWith(plainError);
if (room && token)
  void import("./app/guest/guest-app.tsx").then(({ startGuest }) => startGuest(root, room, token));
else startApp(root);

addEventListener("hashchange", () => invitation() && location.reload());
