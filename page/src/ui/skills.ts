// Levels, and how far each skill is towards its next.

import type { Known } from "../bridge/known";
import type { Skill, Update } from "../bridge/messages";
import { capitalised, find, make } from "./dom";

function row({ id, level, xp, progress }: Skill): HTMLElement {
  const bar = make("progress");
  bar.value = progress;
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
