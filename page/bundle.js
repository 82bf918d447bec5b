// Bundles the page into a folder: index.html, and under page/ the files that it loads, each named
// by a hash of its content. Every file is there a second time, gzipped.
// Usage: node page/bundle.js FOLDER

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const here = dirname(fileURLToPath(import.meta.url));
const folder = resolve(argv[2]);

function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  writeFileSync(`${path}.gz`, gzipSync(content, { level: 9 }));
}

// An import that ends in ?url gives the address of a copy of that file.
const addresses = {
  name: "addresses",
  setup: (bundler) =>
    bundler.onLoad({ filter: /./ }, ({ path, suffix }) =>
      suffix === "?url" ? { contents: readFileSync(path), loader: "file" } : undefined,
    ),
};

const { outputFiles, metafile } = await build({
  absWorkingDir: here,
  entryPoints: ["src/main.ts", "src/style.css", "src/icon.svg"],
  outdir: join(folder, "page"),
  entryNames: "[name]-[hash]",
  loader: { ".svg": "copy" },
  plugins: [addresses],
  // The package is a link to ../javascript, whose own copy of three.js must not be bundled too.
  alias: { three: "three" },
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2022",
  legalComments: "eof",
  metafile: true,
  write: false,
});

let html = readFileSync(join(here, "src/index.html"), "utf8");
for (const [output, { entryPoint, inputs }] of Object.entries(metafile.outputs)) {
  const source = entryPoint ?? Object.keys(inputs)[0] ?? "";
  html = html.replaceAll(`"./${basename(source)}"`, `"page/${basename(output)}"`);
}
write(join(folder, "index.html"), html);
outputFiles.forEach(({ path, contents }) => write(path, contents));
