// The interface's own icons, as strokes on a square of 24.

const PATHS: Partial<Record<string, string>> = {
  chat: "M5 5h14a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1h-8l-4 4v-4H5a1 1 0 0 1-1-1V6a1 1 0 0 1 1-1z",
  bag: "M9 7V6a3 3 0 0 1 6 0v1M5 11a4 4 0 0 1 4-4h6a4 4 0 0 1 4 4v8a1 1 0 0 1-1 1H6a1 1 0 0 1-1-1zM5 13h14M12 12v3",
  making: "M4 7h16c0 3-3 4-6 4v4l3 4H7l3-4v-4C7 11 4 10 4 7z",
  skills: "M6 20v-7M12 20V9M18 20V4",
  people: "M6 8a3 3 0 1 0 6 0a3 3 0 1 0-6 0M3 19c0-7 12-7 12 0M15 5c4 0 4 6 0 6M18 14c2 1 3 3 3 5",
  game: "M6 21V4M6 5h12l-3 4 3 4H6",
  menu: "M4 7h16M4 12h16M4 17h16",
  vr: "M4 8h16a1 1 0 0 1 1 1v7a1 1 0 0 1-1 1h-5l-3-3-3 3H4a1 1 0 0 1-1-1V9a1 1 0 0 1 1-1z",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM6 11c0 8 12 8 12 0M12 17v4",
  close: "M6 6l12 12M18 6L6 18",
  up: "M6 15l6-6 6 6",
  down: "M6 9l6 6 6-6",
  send: "M5 12h14M13 6l6 6-6 6",
};

export function Glyph({ name }: { name: string }) {
  return (
    <svg class="glyph" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
