import type { Role } from "../../../worker/base/protocol/wire.ts";
import type { Dispatcher } from "../../rooms/calls/dispatcher.ts";

/** What the middleware has settled about a request by the time that a route sees it. */
export interface RelayEnv {
  Variables: {
    role: Role;
    /** Of the link that it came through. */
    token: string | undefined;
    /** The relay's token, if only that made this caller the owner. */
    neededToken: string | undefined;
    dispatcher: Dispatcher;
    /** A page on an origin that `--allow-origin` names. */
    isForeignPage: boolean;
  };
}
