// The row of buttons that open the panels.

import type { Tool } from "../hud/hud";
import { Glyph } from "./glyphs";

function ToolView({ tool }: { tool: Tool }) {
  const title = `${tool.label} (${tool.key.replace("Key", "").replace("Escape", "Esc")})`;
  return (
    <button
      class={tool.hasNews ? "news" : ""}
      data-tool={tool.id}
      title={tool.key ? title : tool.label}
      aria-pressed={tool.pressed}
      onClick={tool.run}
    >
      <Glyph name={tool.id} />
      {tool.label}
    </button>
  );
}

export function Toolbar({ tools }: { tools: Tool[] }) {
  return (
    <nav id="tools">
      {tools.map((tool) => (
        <ToolView key={tool.id} tool={tool} />
      ))}
    </nav>
  );
}
