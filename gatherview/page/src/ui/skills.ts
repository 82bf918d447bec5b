// Levels, and how far each skill is towards its next.

import type { Known } from "../bridge/known";
import type { Skill, Update } from "../bridge/messages";
import { capitalised, find, make } from "./dom";

const LEVEL_MAX = 99;

/** The server says what the level is. This only places the end of the bar. */
function xpFor(level: number): number {
  let points = 0;
  for (let below = 1; below < level; below++) {
    points += Math.floor(below + 300 * 2 ** (below / 7));
  }
  return Math.floor(points / 4);
}

function row({ id, level, xp }: Skill): HTMLElement {
  const bar = make("progress");
  bar.value = level < LEVEL_MAX ? (xp - xpFor(level)) / (xpFor(level + 1) - xpFor(level)) : 1;
  const points = make("span", "xp", `${xp.toLocaleString("en")} xp`);
  const element = make(
    "div",
    "skill",
    make("span", "", capitalised(id)),
    points,
    make("b", "", String(level)),
    bar,
  );
  element.dataset.skill = id;
  return element;
}

/** Lists those that this world's resources train, and any other that the player has trained. */
export function showSkills({ self }: Update, known: Known): void {
  if (self) {
    const gathered = new Set([...known.kinds.values()].map(({ skill }) => skill));
    const trained = ({ id, level }: Skill) => level > (id === "constitution" ? 10 : 1);
    find("skills").replaceChildren(
      ...self.skills.filter((skill) => gathered.has(skill.id) || trained(skill)).map(row),
    );
  }
}
