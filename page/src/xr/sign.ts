// A line of text in the scene, since a headset shows none of the page.

import * as THREE from "three";

const WIDTH_PX = 1024;
const HEIGHT_PX = 64;

export class Sign {
  readonly sprite = new THREE.Sprite();
  text = "";
  private readonly canvas = document.createElement("canvas");
  private readonly texture = new THREE.CanvasTexture(this.canvas);

  constructor(heightM: number) {
    this.canvas.width = WIDTH_PX;
    this.canvas.height = HEIGHT_PX;
    this.texture.colorSpace = THREE.SRGBColorSpace;
    this.sprite.material = new THREE.SpriteMaterial({ map: this.texture, depthTest: false });
    this.sprite.scale.set((heightM * WIDTH_PX) / HEIGHT_PX, heightM, 1);
    this.sprite.visible = false;
  }

  write(text: string): void {
    const pen = this.canvas.getContext("2d");
    if (text === this.text || !pen) {
      return;
    }
    this.text = text;
    this.sprite.visible = text !== "";
    pen.clearRect(0, 0, WIDTH_PX, HEIGHT_PX);
    pen.font = "600 40px system-ui, sans-serif";
    const widthPx = Math.min(pen.measureText(text).width + 32, WIDTH_PX);
    pen.fillStyle = "#141c24c0";
    pen.fillRect((WIDTH_PX - widthPx) / 2, 0, widthPx, HEIGHT_PX);
    pen.fillStyle = "white";
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.fillText(text, WIDTH_PX / 2, HEIGHT_PX / 2, WIDTH_PX - 32);
    this.texture.needsUpdate = true;
  }
}
