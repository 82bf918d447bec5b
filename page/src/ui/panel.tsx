// Draws a panel of hud/panel.ts. Every string becomes a text node, so names and chat stay text.

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Item } from "../game/catalog";
import type { Action, Cell, Field, Panel, Row, Section } from "../hud/panel";
import type { PanelStack } from "../hud/stack";
import { Glyph } from "./glyphs";
import { portraitOf } from "./portraits";

/** Gives the address of an item's picture. */
export const Pictures = createContext<(item: Item) => string>(() => "");

export function Picture({ item }: { item?: Item }) {
  const pictureOf = useContext(Pictures);
  return item ? <img class="picture" src={pictureOf(item)} alt="" draggable={false} /> : null;
}

export function Actions({ actions = [] }: { actions?: Action[] }) {
  return actions.length === 0 ? null : (
    <div class="actions">
      {actions.map(({ label, run, tone = "", pressed, portrait }) => (
        <button class={`button ${tone}`} aria-pressed={pressed} disabled={!run} onClick={run}>
          {portrait ? <img src={portraitOf(portrait)} alt={label} draggable={false} /> : label}
        </button>
      ))}
    </div>
  );
}

function FieldView({ field, hint }: { field: Field; hint?: string }) {
  const { label, value, set, kind, problem, submit } = field;
  return (
    <label class="field">
      <span>{label}</span>
      <input
        {...(kind === "password" ? { type: kind } : { type: "text" as const })}
        inputMode={kind === "number" ? "numeric" : "text"}
        autocomplete="off"
        placeholder={hint}
        value={value}
        aria-invalid={Boolean(problem)}
        onInput={({ currentTarget }) => set(currentTarget.value)}
        onKeyDown={({ key, isComposing }) => key === "Enter" && !isComposing && submit?.()}
      />
      {problem && <small role="alert">{problem}</small>}
    </label>
  );
}

interface CellProps {
  cell: Cell;
  isSelected: boolean;
  select: () => void;
}

/** A mouse's click acts at once where it can. A finger, a key or a right click selects. */
function CellView({ cell: { item, badge, label, quick }, isSelected, select }: CellProps) {
  const click = (event: MouseEvent) => {
    const isMouse = event.detail > 0 && document.body.dataset.pointer === "mouse";
    const act = quick && isMouse ? quick[event.shiftKey ? "all" : "one"] : select;
    act();
  };
  const rightClick = (event: MouseEvent) => {
    event.preventDefault();
    select();
  };
  return (
    <button
      class="cell"
      data-item={item?.id}
      title={label}
      aria-label={label || "Empty"}
      aria-pressed={isSelected}
      disabled={!item}
      onClick={click}
      onContextMenu={rightClick}
    >
      <Picture item={item} />
      <span class={item ? "badge" : "slot"}>{item ? badge : label}</span>
    </button>
  );
}

function RowView({ row }: { row: Row }) {
  return (
    <li class="row" data-key={row.key}>
      <Picture item={row.item} />
      <div class="words">
        <bdi>{row.title}</bdi>
        {row.detail && <small>{row.detail}</small>}
        {row.warning && <small class="warning">{row.warning}</small>}
        {row.progress !== undefined && <progress value={row.progress} />}
      </div>
      {row.figure && <b class="figure">{row.figure}</b>}
      <Actions actions={row.actions} />
    </li>
  );
}

interface SectionProps {
  section: Section;
  selected?: Cell;
  panels?: PanelStack;
}

function SectionView({ section, selected, panels }: SectionProps) {
  const { id, title, aside, text, cells, rows, fields, actions } = section;
  const select = (cell: Cell, index: number) =>
    panels?.select(
      cell === selected ? undefined : { section: id, index, itemId: cell.item?.id ?? "" },
    );
  return (
    <section data-section={id}>
      {title && (
        <h3>
          {title} <small>{aside}</small>
        </h3>
      )}
      {text && <p>{text}</p>}
      {cells && (
        <div class="grid">
          {cells.map((cell, index) => (
            <CellView
              cell={cell}
              isSelected={cell === selected}
              select={() => select(cell, index)}
            />
          ))}
        </div>
      )}
      {Boolean(rows?.length) && (
        <ul>
          {rows?.map((row) => (
            <RowView key={row.key} row={row} />
          ))}
        </ul>
      )}
      {fields?.map((field) => (
        <FieldView key={field.label} field={field} />
      ))}
      <Actions actions={actions} />
    </section>
  );
}

/** The selected cell: its name in full, and all that can be done with it. */
function Card({ cell, panels }: { cell: Cell; panels: PanelStack }) {
  return (
    <div class="card">
      <div class="row">
        <Picture item={cell.item} />
        <div class="words">
          <bdi>{cell.label}</bdi>
          {cell.detail && <small>{cell.detail}</small>}
        </div>
        {cell.actions.length > 1 && <FieldView field={panels.amountField} hint="5" />}
      </div>
      <Actions actions={cell.actions} />
    </div>
  );
}

/** Without `panels` it cannot be closed. */
export function PanelView({
  id,
  panel,
  panels,
}: {
  id: string;
  panel: Panel;
  panels?: PanelStack;
}) {
  const selected = panels?.selected(panel);
  return (
    <div id={id} class="panel" role="dialog" aria-label={panel.title} data-panel={panels?.top?.id}>
      <header>
        <h2>
          <bdi>{panel.title}</bdi>
        </h2>
        {panels && (
          <button class="round" aria-label="Close" onClick={() => panels.dismiss()}>
            <Glyph name="close" />
          </button>
        )}
      </header>
      <div class="sections">
        {panel.sections.map((section) => (
          <SectionView key={section.id} section={section} selected={selected} panels={panels} />
        ))}
      </div>
      {selected && panels && <Card cell={selected} panels={panels} />}
      <Actions actions={panel.actions} />
    </div>
  );
}
