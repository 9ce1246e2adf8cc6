// The small chart of a conversation's GD at each step.
import { html, svg } from "./dom.js";

export function curve({ gd_series: series, messages }) {
  if (series.filter((gd) => gd !== null).length < 2) return null;
  const x = (step) => (100 * (step - 1)) / (series.length - 1);
  const y = (gd) => 100 - 100 * gd;
  const points = series.flatMap((gd, index) => (gd === null ? [] : [`${x(index + 1)},${y(gd)}`]));
  const dots = messages
    .flatMap((message) => message.calls)
    .filter((call) => call.step && call.verdict)
    .map(({ step, gd, verdict }) =>
      html("i", { class: `dot ${verdict}`, style: `left: ${x(step)}%; top: ${y(gd)}%` }),
    );
  const line = svg("polyline", { class: "first", points: points.join(" ") });
  const labels = (name, ...texts) =>
    html(
      "div",
      { class: name },
      texts.map((t) => html("span", {}, t)),
    );
  return html(
    "div",
    { class: "plot curve", role: "img", "aria-label": "GD at each step" },
    labels("y", "GD 1", "0"),
    html(
      "div",
      { class: "area" },
      svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, line),
      dots,
    ),
    labels("x", "step 1", "● aligned, ◆ misaligned", `step ${series.length}`),
  );
}
