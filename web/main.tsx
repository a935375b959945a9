import { render } from "preact";
import { App } from "./shell/app.tsx";
import { startTab } from "./tab/tab.ts";

startTab();
render(<App />, document.getElementById("app") as HTMLElement);
