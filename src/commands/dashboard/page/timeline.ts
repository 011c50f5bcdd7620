import type { Overview, Point } from "./api.js";
import { type Child, html, svg, table } from "./dom.js";
import {
  CLOCK,
  capitalised,
  checked,
  count,
  malformed,
  moment,
  OUTCOMES,
  outcomeLabel,
  percent,
  plural,
} from "./format.js";

type Timeline = Overview["timeline"];

const HEIGHT = 200;
const MARGIN = { left: 42, right: 4, top: 10, bottom: 24 };
const CEILINGS = [0.01, 0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8, 1];
const WIDEST_BAR = 44;
const ROOM_FOR_DATE = 150;
const HOUR = 3_600_000;
const DAY = 24 * HOUR;

/** The time of the point that is being read, which a live update must keep. */
let chosenTime: number | undefined;

function when(time: number, step: number): string {
  return moment(time, step < DAY ? CLOCK : {});
}

function stepName(step: number): string {
  return step < DAY ? plural(step / HOUR, "hour") : plural(step / DAY, "day");
}

function readout(point: Point, step: number, isObserved: boolean): Child[] {
  return [
    html("b", {}, `${when(point.time, step)}: ${plural(point.calls, "call")}`),
    ...OUTCOMES.map((name) =>
      html(
        "span",
        { class: `key ${name}` },
        ` ${percent(point[name], checked(point))} ${outcomeLabel(name, isObserved)}`,
      ),
    ),
    html("span", { class: "key errors" }, ` ${percent(point.failed, point.calls)} failed`),
  ];
}

function drawChart({ step, points }: Timeline, width: number): { marks: SVGElement[]; columns: SVGElement[] } {
  const share = (part: number, whole: number): number => Math.min(1, part / Math.max(1, whole));
  const highest = Math.max(
    ...points.flatMap((point) => [share(malformed(point), checked(point)), share(point.failed, point.calls)]),
  );
  const ceiling = CEILINGS.find((candidate) => candidate >= highest) ?? 1;
  const [first = 0, last = 0] = [points[0]?.slot, points.at(-1)?.slot];
  const pitch = (width - MARGIN.left - MARGIN.right) / (last - first + 1);
  const bar = Math.min(WIDEST_BAR, 0.75 * pitch);
  const x = (slot: number): number => MARGIN.left + (slot - first + 0.5) * pitch;
  const y = (rate: number): number => HEIGHT - MARGIN.bottom - (rate / ceiling) * (HEIGHT - MARGIN.top - MARGIN.bottom);

  const marks = [0, ceiling / 2, ceiling].flatMap((rate) => [
    svg("line", { x1: MARGIN.left, x2: width - MARGIN.right, y1: y(rate), y2: y(rate) }),
    svg("text", { x: MARGIN.left - 6, y: y(rate) + 4, "text-anchor": "end" }, percent(rate).replace(".0", "")),
  ]);
  let free = 0;
  for (const { slot, time } of points) {
    const room = step < DAY ? ROOM_FOR_DATE : ROOM_FOR_DATE / 2;
    const middle = Math.min(Math.max(x(slot), room / 2.5), width - room / 2.5);
    if (middle < free) continue;
    marks.push(svg("text", { class: "date", x: middle, y: HEIGHT - 6, "text-anchor": "middle" }, when(time, step)));
    free = middle + room;
  }
  const columns = points.map((point) => {
    const left = x(point.slot) - bar / 2;
    let stacked = 0;
    const parts = OUTCOMES.filter((name) => point[name] > 0).map((name) => {
      const rate = share(point[name], checked(point));
      stacked += rate;
      return svg("rect", { class: name, x: left, width: bar, y: y(stacked), height: y(0) - y(rate) });
    });
    return svg(
      "g",
      {},
      svg("rect", { class: "column", x: x(point.slot) - pitch / 2, width: pitch, y: 0, height: y(0) }),
      ...parts,
      svg("circle", {
        class: "errors",
        cx: x(point.slot),
        cy: y(share(point.failed, point.calls)),
        r: Math.min(4, Math.max(3, bar / 2)),
      }),
    );
  });
  return { marks, columns };
}

/** Bars, since a line would run through the steps that had no calls. Pointing or the arrow keys give the values. */
export function timelineView(timeline: Timeline, isObserved: boolean, width: number): Child[] {
  const { step, points } = timeline;
  const { marks, columns } = drawChart(timeline, width);
  const label = `Rates in steps of ${stepName(step)}. The arrow keys give each step's values.`;
  const chart = svg(
    "svg",
    { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": label, tabindex: 0, "data-key": "chart" },
    ...marks,
    ...columns,
  );
  const values = html("p", { class: "legend", "aria-live": "polite" });
  let chosen = points.findIndex(({ time }) => time === chosenTime);
  const mark = (index: number): void => {
    chosen = index;
    for (const [other, column] of columns.entries()) column.classList.toggle("chosen", other === index);
    values.replaceChildren(html("span", {}, ...readout(points[index] as Point, step, isObserved)));
  };
  const choose = (index: number): void => {
    if (!points[index]) return;
    chosenTime = points[index].time;
    mark(index);
  };
  mark(chosen < 0 ? points.length - 1 : chosen);
  for (const [index, column] of columns.entries()) column.addEventListener("pointerenter", () => choose(index));
  chart.addEventListener("keydown", (event) => {
    const index = { ArrowLeft: chosen - 1, ArrowRight: chosen + 1, Home: 0, End: points.length - 1 }[event.key];
    if (index === undefined) return;
    event.preventDefault();
    choose(index);
  });
  return [chart, values];
}

export function timelineTable({ step, points }: Timeline, isObserved: boolean): Child[] {
  const names = OUTCOMES.map((name) => capitalised(outcomeLabel(name, isObserved)));
  return [
    table(
      "Calls over time",
      [`${stepName(step)} from`, "Calls", ...names, "Failed"],
      points.map((point) => [
        when(point.time, step),
        ...[point.calls, ...OUTCOMES.map((name) => point[name]), point.failed].map((value) =>
          html("td", {}, count(value)),
        ),
      ]),
    ),
  ];
}
