// The names and types of events and requests. Most come from the protocol, by write_types.c.
import type * as Types from "./generated/types.js";

export interface Disconnection {
  /** A stable word, such as "shutdown", "kicked" or "left". */
  reason: string;
  message: string;
  /** Until the client connects again; 0 if it will not. */
  retryMs: number;
}

/** Those that wasm/events.c makes itself. */
interface OwnEvents
  extends
    Record<"joined" | "serverSettings", Types.Session>,
    Record<
      `player${"Entered" | "Left" | "Updated"}` | `${"equipment" | "cosmetics"}Updated`,
      Types.Player
    >,
    Record<`resource${"Entered" | "Left" | "Moved" | "Depleted" | "Respawned"}`, Types.Resource>,
    Record<`groundItem${"Entered" | "Left"}`, Types.GroundItem>,
    Record<`fixture${"Entered" | "Left"}`, Types.Fixture>,
    Record<`object${"Entered" | "Left" | "Owned" | "Moved" | "Offered"}`, Types.SharedObject> {
  disconnected: Disconnection;
  /** Entries were added to the catalog, or changed. */
  catalog: Types.NoFields;
  /** `playerId` is 0 for the server. */
  chat: Types.ProtocolMessages["chatHeard"];
}

/** The core deals with these. */
type Unseen =
  `${"clock" | "lane" | "move"}${string}` | `${string}Defined` | "login" | "welcome" | "chatHeard";

export type Events = OwnEvents & Omit<Types.ProtocolMessages, Unseen | keyof OwnEvents>;

/** Those left out have methods of their own. */
export type Requests = Omit<Types.ProtocolRequests, "call" | "gameMessage" | "moveObject">;

/** The server refused, or the connection ended or could not be made. */
export class GatherError extends Error {
  override name = "GatherError";

  /** `reason` is a stable word for programs, and `message` is for people. */
  constructor(
    readonly reason: string,
    message: string,
  ) {
    super(message);
  }
}
