import js from "../../page/node_modules/@eslint/js/src/index.js";

const globals = ["process", "console", "performance", "setInterval", "clearInterval"];

export default [
  js.configs.recommended,
  { languageOptions: { globals: Object.fromEntries(globals.map((name) => [name, "readonly"])) } },
];
