// The way in: a new visitor's name and avatar, whatever else the server asks for, and why a
// connection has ended.

import type { Game } from "../game/game";
import type { KeyKeeper } from "./key_keeper";
import { avatarSection } from "./menu";
import type { Field, Panel } from "./panel";
import { capitalised, tooLong } from "./words";

const NAME_SIZE_MAX = 63;
const ABOUT_NAME = ["badName", "nameTaken"];

export class Entrance {
  /** Whether this tab has shown the world, which then stays in sight through an outage. */
  hasPlayed = false;

  constructor(
    private readonly game: Game,
    private readonly keys: KeyKeeper,
  ) {
    game.connection.on("synced", () => (this.hasPlayed = true));
  }

  /** Goes straight in where the player is known, or the link names them. */
  start(link: URLSearchParams): void {
    const { profile, connection } = this.game;
    const [name, avatar] = [link.get("name"), link.get("avatar")];
    connection.invite = link.get("invite") ?? "";
    connection.ticket = link.get("ticket") ?? "";
    if (!profile.choices.hasJoined) {
      profile.choose({
        name: name ?? profile.choices.name,
        avatar: avatar ?? profile.choices.avatar,
      });
    }
    if (profile.choices.hasJoined || name || connection.ticket) {
      connection.join();
    }
  }

  /** Undefined while the player plays, or a lost link heals by itself. */
  panel(): Panel | undefined {
    const { profile, connection, session } = this.game;
    const { state, reason, message } = connection.status;
    if (state === "playing" || state === "reconnecting") {
      return undefined;
    }
    if (state === "joining") {
      return { title: "Joining…", sections: [{ id: "why", text: message }] };
    }
    const asksName = !profile.choices.hasJoined || ABOUT_NAME.includes(reason);
    const problem = tooLong(profile.choices.name, NAME_SIZE_MAX);
    const isReady = !asksName || (profile.choices.name.trim() !== "" && !problem);
    const submit = isReady ? () => connection.join() : undefined;
    // A key that was brought in needs a name only if this world does not know it.
    const isStranger = reason === "badName" && profile.choices.name === "";
    const why = isStranger ? "Choose a name for your character." : capitalised(message);
    const fields: Field[] = [
      ...(asksName ? [{ ...this.field("Your name", "name"), problem }] : []),
      ...(reason === "password" ? [this.field("Password", "password")] : []),
      ...(reason === "notAllowed" ? [this.inviteField()] : []),
    ];
    return {
      title: asksName ? "Welcome" : (session?.serverName ?? "Not connected"),
      sections: [
        { id: "why", text: why, fields: fields.map((field) => ({ ...field, submit })) },
        ...(asksName ? [avatarSection(this.game)] : []),
        ...this.keys.sections,
      ],
      actions: [{ label: asksName ? "Play" : "Join again", tone: "main", run: submit }],
    };
  }

  private field(label: string, choice: "name" | "password"): Field {
    const { profile, changed } = this.game;
    const set = (value: string) => {
      profile.choose({ [choice]: value });
      changed.emit();
    };
    const kind = choice === "password" ? choice : undefined;
    return { label, kind, value: profile.choices[choice], set };
  }

  private inviteField(): Field {
    const { connection, changed } = this.game;
    const set = (value: string) => {
      connection.invite = value.trim();
      changed.emit();
    };
    return { label: "Invite", value: connection.invite, set };
  }
}
