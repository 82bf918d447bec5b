// Levels, and how far each skill is towards its next.

import type { Skill } from "gatherd-client";
import type { Game } from "../game/game";
import type { Panel, Row, Source } from "./panel";
import { exact, titled } from "./words";

export class Skills implements Source {
  readonly id = "skills";

  constructor(private readonly game: Game) {}

  /** Those that this world's resources and recipes train, and any other that the player has. */
  panel(): Panel {
    const { catalog, skills } = this.game;
    const trainers = [...catalog.kinds.values(), ...catalog.recipes.values()];
    const trained = new Set(trainers.map(({ skill }) => skill));
    const rows = skills
      .filter(({ id, level }) => trained.has(id) || level > (id === "constitution" ? 10 : 1))
      .map((skill) => this.row(skill));
    return { title: "Skills", sections: [{ id: "skills", rows }] };
  }

  private row({ id, level, xp }: Skill): Row {
    const [from = 0, to] = this.game.catalog.levels.slice(level - 1);
    return {
      key: id,
      title: titled(id),
      figure: String(level),
      detail: `${exact(xp)} xp${to ? ` · ${exact(to - xp)} to go` : ""}`,
      progress: to && to > from ? (xp - from) / (to - from) : 1,
    };
  }
}
