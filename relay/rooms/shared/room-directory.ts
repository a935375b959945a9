import { CallError } from "../../../worker/base/errors.ts";
import { hostingLimits } from "../../../worker/base/limits.ts";
import { SharedRoom, type SharedRoomOptions } from "./shared-room.ts";

export interface RoomConnection {
  room: SharedRoom;
  /** Call this exactly once. */
  end(): void;
}

/** The rooms that have a socket or a request open. One that has neither is forgotten, which loses nothing. */
export class RoomDirectory {
  readonly #rooms = new Map<string, { room: SharedRoom; connections: number }>();
  readonly #connectionsFrom = new Map<string, number>();

  constructor(private readonly options: SharedRoomOptions & { maxRooms?: number | undefined }) {}

  get size(): number {
    return this.#rooms.size;
  }

  connect(id: string, address: string): RoomConnection {
    const { maxRooms = hostingLimits.rooms } = this.options;
    const open = this.#connectionsFrom.get(address) ?? 0;
    if (open >= hostingLimits.connectionsPerAddress)
      throw new CallError(`One address may have ${open} connections and calls open. Close some.`, 429);
    if (!this.#rooms.has(id) && this.size >= maxRooms)
      throw new CallError(`This relay has ${maxRooms} rooms, which is the most. Try again later.`, 503);
    const entry = this.#rooms.get(id) ?? { room: new SharedRoom(id, this.options), connections: 0 };
    entry.connections++;
    this.#rooms.set(id, entry);
    this.#connectionsFrom.set(address, open + 1);
    return {
      room: entry.room,
      end: () => {
        if (--entry.connections === 0) this.#rooms.delete(id);
        const left = (this.#connectionsFrom.get(address) ?? 1) - 1;
        if (left > 0) this.#connectionsFrom.set(address, left);
        else this.#connectionsFrom.delete(address);
      },
    };
  }
}
