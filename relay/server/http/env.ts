import type { Role } from "../../../worker/base/protocol/wire.ts";
import type { Dispatcher } from "../../rooms/calls/dispatcher.ts";

/** What the middleware has settled about a request by the time that a route sees it. */
export interface RelayEnv {
  Variables: {
    role: Role;
    /** The token of the link that the request came through. */
    token: string | undefined;
    /** The relay's token, if the caller is the owner only because it sent that token. */
    neededToken: string | undefined;
    dispatcher: Dispatcher;
    /** Whether the caller is a page on an origin that `--allow-origin` names. */
    isForeignPage: boolean;
  };
}
