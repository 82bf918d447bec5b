// The fitting room: puts an item in an avatar's hand while a clip plays, and exports a V2 file.
// gatherview poses the avatar and writes the file.

import * as THREE from "three";
import { PAINT, Sculpt } from "../art/sculpt";
import type { ItemModels } from "../assets/item_models";
import { addressOf, type Library } from "../assets/library";
import { meshesOf } from "../assets/model";
import { MANNEQUIN } from "../bridge/frame";
import type { Known } from "../bridge/known";
import { NO_ASSET, type Send, type Update } from "../bridge/messages";
import { Orbit } from "../play/orbit";
import { find, make, setText } from "../ui/dom";
import { type Choice, choicesFrom, GROUPS } from "./choices";
import { type Adjustment, Sliders } from "./sliders";
import { encode, loadWorkpiece, matrixOf, type Workpiece } from "./workpiece";

export class FittingRoom {
  readonly group = new THREE.Group();
  readonly orbit = Object.assign(new Orbit(), { yaw: -0.7, pitch: 0.18, distanceM: 3.2 });
  readonly item = new THREE.Group();
  workpiece?: Workpiece;
  private choices: Choice[] = [];
  private readonly adjustments = new Map<string, Adjustment>();
  private readonly sliders = new Sliders(find("fit-sliders"));
  private readonly avatarList = find("fit-avatar", HTMLSelectElement);
  private readonly itemList = find("fit-item", HTMLSelectElement);
  private readonly clipList = find("fit-clip", HTMLSelectElement);

  constructor(
    private readonly known: Known,
    private readonly models: ItemModels,
    private readonly library: Library,
    private readonly send: Send,
  ) {
    const dais = new THREE.Mesh(
      new Sculpt().rod(0x56636f, [1.25, 1.2, 0.1], { at: [0, -0.1, 0] }, 24).geometry(),
      PAINT,
    );
    dais.receiveShadow = true;
    this.item.matrixAutoUpdate = this.group.visible = false;
    this.group.add(dais, this.item);
    find("open-fitting").onclick = find("close-fitting").onclick = () => this.toggle();
    this.avatarList.onchange = this.clipList.onchange = () => this.showMannequin();
    this.itemList.onchange = () => void this.choose();
    find("fit-export").onclick = () => void this.export();
    find("fit-reset").onclick = () =>
      (this.sliders.value = this.workpiece?.start ?? this.sliders.value);
  }

  get open(): boolean {
    return this.group.visible;
  }

  toggle(): void {
    this.group.visible = document.body.classList.toggle("fitting");
    if (this.open) {
      this.fillLists();
      void this.choose();
    }
    this.showMannequin();
  }

  /** Says again what gatherview is to show, which a new link has forgotten. */
  showMannequin(): void {
    const slot = this.workpiece?.choice.slot ?? "weapon";
    const [avatar, clip] = [Number(this.avatarList.value), this.clipList.value];
    this.send(
      this.open ? { type: "showMannequin", avatar, slot, clip } : { type: "hideMannequin" },
    );
  }

  apply({ news = [] }: Update): void {
    for (const entry of news) {
      const asset = entry.type === "fitted" ? this.known.assets.get(entry.asset) : undefined;
      if (asset) {
        const download = `${asset.name}.glb`;
        Object.assign(make("a"), { href: addressOf(asset), download }).click();
        setText(
          find("fit-result"),
          `Saved ${download}, which the world now shows. To keep it, put it under --assets.`,
        );
      }
    }
  }

  update(): void {
    const hand = this.known.bodies.find(({ playerId }) => playerId === MANNEQUIN)?.things[0];
    this.item.visible = hand !== undefined;
    if (hand) {
      this.item.matrix.multiplyMatrices(hand.matrix, matrixOf(this.sliders.value));
    }
  }

  private fillLists(): void {
    const [avatar, item] = [this.avatarList.value, this.itemList.value];
    const option = (label: string, value: number, chosen: string) =>
      new Option(label, String(value), false, String(value) === chosen);
    const files = [...this.known.assets.values()].filter((asset) => asset.avatar);
    this.avatarList.replaceChildren(
      option("Low-poly figure", NO_ASSET, avatar),
      ...files.map(({ name, number }) => option(name, number, avatar)),
    );
    this.choices = choicesFrom(this.known);
    this.itemList.replaceChildren(
      ...GROUPS.map((label) => {
        const options = this.choices.flatMap((choice, index) =>
          choice.group === label ? option(choice.label, index, item) : [],
        );
        return Object.assign(make("optgroup", "", ...options), { label });
      }),
    );
  }

  private async choose(): Promise<void> {
    const chosen = () => this.choices[Number(this.itemList.value)];
    const choice = chosen();
    const workpiece = choice && (await loadWorkpiece(choice, this.models, this.library));
    if (!workpiece || choice !== chosen()) {
      return;
    }
    if (this.workpiece) {
      this.adjustments.set(this.workpiece.choice.label, this.sliders.value);
    }
    this.workpiece = workpiece;
    this.sliders.value = this.adjustments.get(choice.label) ?? workpiece.start;
    this.item.clear().add(meshesOf(workpiece.model));
    this.showMannequin();
  }

  private async export(): Promise<void> {
    if (this.workpiece) {
      const { id: name, slot, weaponType, asset } = this.workpiece.choice;
      const model = asset ? "" : await encode(this.workpiece.model);
      this.send({
        type: "fit",
        name,
        slot,
        weaponType,
        asset: asset?.number ?? NO_ASSET,
        model,
        ...this.sliders.value,
      });
    }
  }
}
