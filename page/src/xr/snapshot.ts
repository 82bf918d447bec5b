// Has the browser paint a piece of the page into an image, by way of SVG's foreignObject. So a
// headset shows the screen's own panels, with every script and emoji that the browser has a font for.

const SVG = "http://www.w3.org/2000/svg";
/** A single one of these, in anybody's line of chat, would spoil the whole image. */
const NOT_IN_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** Markup has neither what was typed nor how far a list has been scrolled. */
function copyWithState(root: HTMLElement): Node {
  const copy = root.cloneNode(true) as HTMLElement;
  const copies = copy.querySelectorAll<HTMLElement>("*");
  root.querySelectorAll("*").forEach((original, index) => {
    const twin = copies.item(index);
    if (original instanceof HTMLInputElement) {
      twin.setAttribute("value", original.value);
      twin.style.textIndent = `${-original.scrollLeft}px`;
    } else if (original.scrollTop > 0) {
      for (const child of twin.children as Iterable<HTMLElement>) {
        child.style.translate = `0 ${-original.scrollTop}px`;
      }
    }
  });
  return copy;
}

/** An SVG of an element as it is now. Two that are equal look the same. */
export function snapshot(root: HTMLElement, css: string): string {
  const style = document.createElementNS(SVG, "style");
  style.textContent = css;
  const content = [style, copyWithState(root)]
    .map((node) => new XMLSerializer().serializeToString(node).replace(NOT_IN_XML, "\ufffd"))
    .join("");
  const size = `width="${root.offsetWidth}" height="${root.offsetHeight}"`;
  return `<svg xmlns="${SVG}" ${size}><foreignObject ${size}>${content}</foreignObject></svg>`;
}

/** It fills the canvas, which is unchanged until the promise resolves. */
export async function paint(svg: string, canvas: HTMLCanvasElement): Promise<void> {
  const image = new Image();
  await new Promise((resolve, reject) => {
    image.onload = resolve;
    image.onerror = () => reject(new Error("The browser could not paint a panel."));
    // From a blob's address it would taint the canvas.
    image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  });
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  pen?.clearRect(0, 0, canvas.width, canvas.height);
  pen?.drawImage(image, 0, 0, canvas.width, canvas.height);
}
