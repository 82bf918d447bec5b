// The latest of what gatherview has said, for whoever needs to look something up.

import type { Body } from "./frame";
import type { Asset, Cosmetic, Item, Kind, Self, Session, Update } from "./messages";

function byNumber<T extends { number: number }>(entries: T[]): Map<number, T> {
  return new Map(entries.map((entry) => [entry.number, entry]));
}

export class Known {
  session?: Session;
  self?: Self;
  assets = new Map<number, Asset>();
  items = new Map<number, Item>();
  cosmetics = new Map<number, Cosmetic>();
  kinds = new Map<number, Kind>();
  names = new Map<number, string>();
  bodies: Body[] = [];
  ownBody?: Body;

  apply({ session, self, catalog, players }: Update, bodies: Body[]): void {
    this.session = session ?? this.session;
    this.self = self ?? this.self;
    if (catalog) {
      this.assets = byNumber(catalog.assets);
      this.items = byNumber(catalog.items);
      this.cosmetics = byNumber(catalog.cosmetics);
      this.kinds = byNumber(catalog.kinds);
    }
    if (players) {
      this.names = new Map(players.map(({ id, name }) => [id, name]));
    }
    this.bodies = bodies;
    this.ownBody = bodies.find((body) => body.playerId === this.session?.playerId);
  }
}
