// What comes and goes over everything else: an outage, a question, and toasts.

import type { Status } from "../game/connection";
import type { Hud } from "../hud/hud";
import { capitalised } from "../hud/words";
import { Actions } from "./panel";

function Outage({ reason, message }: Status) {
  // The package's own advice is for whoever sets a server up, and this one has already answered.
  const why = reason === "unreachable" ? "The server does not answer." : capitalised(message);
  return (
    <p id="outage">
      <b>{reason === "transfer" ? "Travelling…" : "Reconnecting…"}</b>
      {reason !== "transfer" && ` ${why}`}
    </p>
  );
}

export function NoticesView({ hud: { game, notices, carrying } }: { hud: Hud }) {
  const { status } = game.connection;
  return (
    <div id="notices" role="status">
      {status.state === "reconnecting" && <Outage {...status} />}
      {[carrying.bar ?? [], notices.questions].flat().map(({ topic, text, actions }) => (
        <div key={topic} class="question panel">
          <bdi>{text}</bdi>
          <Actions actions={actions} />
        </div>
      ))}
      {notices.toasts.map(({ id, tone, text }) => (
        <p key={id} class={`toast ${tone}`}>
          {text}
        </p>
      ))}
    </div>
  );
}
