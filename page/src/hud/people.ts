// Who is near, what can be done about one of them, and who is blocked.

import type { Player } from "gatherd-client";
import { Vector3 } from "three";
import type { Game } from "../game/game";
import type { Notices } from "./notices";
import type { Panel, Row, Source } from "./panel";
import type { PanelStack } from "./stack";
import type { Trade } from "./trade";
import { exact, tooLong } from "./words";

const LISTED_MAX = 30;
const RECENT_MAX = 8;
const REASON_SIZE_MAX = 500;
const REASONS = ["Harassment", "Spam", "Cheating", "Name or avatar"];

export type Somebody = Pick<Player, "id" | "name">;

/** One player. It stays open if they leave, since that must not save them from a report. */
class Person implements Source {
  readonly id = "person";
  private reason = "";
  private note = "";

  constructor(
    private readonly people: People,
    private readonly who: Somebody,
  ) {}

  panel(): Panel {
    const { game, trade, blocked } = this.people;
    const playerId = this.who.id;
    const set = (changes: { reason?: string; note?: string }) => {
      Object.assign(this, changes);
      game.changed.emit();
    };
    const problem = tooLong(this.report, REASON_SIZE_MAX);
    const send = this.report && !problem ? () => this.send() : undefined;
    const isBlocked = blocked.has(playerId);
    const ask = () => {
      this.people.panels.close(this);
      trade.ask(playerId);
    };
    return {
      title: this.who.name,
      sections: [
        {
          id: "deal",
          text: isBlocked ? "You cannot see or hear each other." : "",
          actions: [
            { label: "Trade", tone: "main", run: isBlocked ? undefined : ask },
            {
              label: isBlocked ? "Unblock" : "Block",
              run: () => game.request(isBlocked ? "unblock" : "block", { playerId }),
            },
          ],
        },
        {
          id: "reasons",
          title: "Report to the moderators",
          actions: REASONS.map((reason) => ({
            label: reason,
            pressed: reason === this.reason,
            run: () => set({ reason }),
          })),
        },
        {
          id: "report",
          fields: [
            { label: "What happened?", value: this.note, set: (note) => set({ note }), problem },
          ],
          actions: [{ label: "Send report", tone: "danger", run: send }],
        },
      ],
    };
  }

  private get report(): string {
    return [this.reason, this.note.trim()].filter(Boolean).join(": ");
  }

  private async send(): Promise<void> {
    const { game, notices } = this.people;
    if (await game.request("report", { playerId: this.who.id, reason: this.report })) {
      this.reason = this.note = "";
      notices.tell("plain", "Your report was sent, with the recent chat.");
    }
  }
}

export class People implements Source {
  readonly id = "people";
  /** Their names, by id. */
  readonly blocked = new Map<number, string>();
  /** Who was listed when it opened, nearest first. The rows must not move under a finger. */
  private listed: Somebody[] = [];
  private recent: Somebody[] = [];
  private person?: Person;

  constructor(
    readonly game: Game,
    readonly panels: PanelStack,
    readonly trade: Trade,
    readonly notices: Notices,
  ) {
    const { connection } = game;
    connection.on("joined", () => this.blocked.clear());
    connection.on("blockUpdated", ({ playerId, name, blocked }) => {
      if (blocked) {
        this.blocked.set(playerId, name);
      } else {
        this.blocked.delete(playerId);
      }
      game.changed.emit();
    });
    connection.on("playerEntered", (who) => {
      const isNew = !this.listed.some(({ id }) => id === who.id);
      if (panels.has(this) && isNew && this.listed.length < LISTED_MAX) {
        this.listed.push(who);
        game.changed.emit();
      }
    });
    connection.on("playerLeft", (who) => {
      this.recent = [who, ...this.recent.filter(({ id }) => id !== who.id)].slice(0, RECENT_MAX);
    });
  }

  show(who: Somebody): void {
    this.hide();
    this.person = new Person(this, who);
    this.panels.open(this.person);
  }

  hide(): void {
    this.panels.close(...(this.person ? [this.person] : []));
  }

  opened(): void {
    const away = ({ position }: Player) =>
      this.game.pilot.position.distanceTo(new Vector3(...position));
    const near = this.game.client?.world.players.sort((a, b) => away(a) - away(b)) ?? [];
    const gone = this.recent.filter(({ id }) => !near.some((player) => player.id === id));
    this.listed = [...near.slice(0, LISTED_MAX), ...gone];
  }

  panel(): Panel {
    const rows = this.listed.filter(({ id }) => !this.blocked.has(id)).map((who) => this.row(who));
    const blocked = [...this.blocked].map(([playerId, name]) => ({
      key: String(playerId),
      title: name,
      actions: [{ label: "Unblock", run: () => this.game.request("unblock", { playerId }) }],
    }));
    return {
      title: "People",
      sections: [
        { id: "near", rows, text: rows.length === 0 ? "Nobody else is near." : "" },
        { id: "blocked", title: blocked.length > 0 ? "Blocked" : undefined, rows: blocked },
      ],
    };
  }

  private row(who: Somebody): Row {
    const player = this.game.client?.world.player(who.id);
    const awayM = player && this.game.pilot.position.distanceTo(new Vector3(...player.position));
    return {
      key: String(who.id),
      title: who.name,
      detail: typeof awayM === "number" ? `${exact(Math.round(awayM))} m away` : "Was here",
      actions: [
        { label: "Trade", run: player ? () => this.trade.ask(who.id) : undefined },
        { label: "More", run: () => this.show(who) },
      ],
    };
  }
}
