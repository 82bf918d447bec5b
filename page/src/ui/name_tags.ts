// Names over the nearest heads, with what drives each body and what its player last said.

import * as THREE from "three";
import type { Body } from "../avatars/bodies";
import type { Game } from "../game/game";
import { find, make, setText } from "./dom";

const TAGS_MAX = 30;
const TAG_PX = { width: 60, height: 11 };
const RANGE_M = 45;
const SPEECH_MS = 7000;
export const TAG_HEIGHT_M = 0.17;

/** Those who are near enough for a tag, nearest first. */
export function tagged(bodies: Body[], from: THREE.Vector3): Body[] {
  const distance = (body: Body) => body.position.distanceTo(from);
  return bodies
    .filter((body) => distance(body) < RANGE_M)
    .sort((a, b) => distance(a) - distance(b));
}

class Tag {
  readonly name = make("bdi", "name");
  readonly speech = make("span", "speech");
  readonly element = make("div", "tag", this.speech, this.name);
}

export class NameTags {
  private readonly layer = find("tags");
  private readonly tags: Tag[] = [];
  private readonly speeches = new Map<number, { text: string }>();

  constructor(private readonly game: Game) {
    game.connection.on("chat", (speech) => {
      this.speeches.set(speech.playerId, speech);
      setTimeout(() => {
        if (this.speeches.get(speech.playerId) === speech) {
          this.speeches.delete(speech.playerId);
        }
      }, SPEECH_MS);
    });
  }

  show(bodies: Body[], from: THREE.Vector3, camera: THREE.Camera): void {
    const shown: { body: Body; x: number; y: number }[] = [];
    const [width, height] = [(2 * TAG_PX.width) / innerWidth, (2 * TAG_PX.height) / innerHeight];
    for (const body of tagged(bodies, from)) {
      const { x, y, z } = onScreen(body, camera);
      const covers = (other: { x: number; y: number }) =>
        Math.abs(other.x - x) < width && Math.abs(other.y - y) < height;
      const inSight = Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) < 1;
      // Of two names that would cover each other the nearer is shown, unless the other speaks.
      if (
        inSight &&
        shown.length < TAGS_MAX &&
        (this.speeches.has(body.playerId) || !shown.some(covers))
      ) {
        shown.push({ body, x, y });
      }
    }
    this.tags.splice(shown.length).forEach(({ element }) => element.remove());
    shown.forEach(({ body, x, y }, index) => {
      const { element, name, speech } = this.tags[index] ?? this.addTag();
      element.style.translate = `calc(${(x + 1) * 50}cqw - 50%) calc(${(1 - y) * 50}cqh - 100%)`;
      element.dataset.driver = body.actor.driver;
      element.classList.toggle("own", body.playerId === this.game.self?.id);
      setText(name, body.name);
      setText(speech, this.speeches.get(body.playerId)?.text ?? "");
    });
  }

  private addTag(): Tag {
    const tag = new Tag();
    this.tags.push(tag);
    // In front of the others in the page's order, so that nearer names are painted over it.
    this.layer.prepend(tag.element);
    return tag;
  }
}

function onScreen({ crown }: Body, camera: THREE.Camera): THREE.Vector3 {
  return new THREE.Vector3(crown.x, crown.y + TAG_HEIGHT_M, crown.z).project(camera);
}
