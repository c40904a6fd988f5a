// Draws the iteration space from the model that model.go describes. The work is in three stages, and
// each control repeats only those from its own on: list the instances and their dependences for the
// chosen sizes, draw their projection on the chosen loops, and paint how far execution has come.
"use strict";

const model = JSON.parse(document.getElementById("model").textContent);
const byId = (id) => document.getElementById(id);
const colours = ["#0b66c3", "#1f9d6b", "#d9770b", "#9b4dca", "#0e9aa7", "#c2478f", "#7a8b1d", "#6b7280"];
const colourOf = (index) => colours[index % colours.length];
const MAX_INSTANCES = 40000, MAX_PAIRS = 300000, MAX_ARROWS = 2500, MAX_SIDE = 64, CELL = 26, MARGIN = 46;
const statements = model.statements ?? [];

// Expressions and loop trees. `values` holds the parameters, and then the dimensions.

function evaluate(expression, values) {
  let sum = expression.c ?? 0;
  for (const term of expression.t ?? [])
    sum += term.f * (term.d ? Math.floor(evaluate(term.n, values) / term.d) : values[term.v ?? 0]);
  return sum;
}

const mentions = (expression, variable) => expression.t?.some((term) => term.d ? mentions(term.n, variable) : (term.v ?? 0) === variable);

const holds = (condition, values) => condition.some((all) => all.every((e) => evaluate(e, values) >= 0));

// Lists the points of a loop tree, with at most `side` iterations of each loop and `work` in all.
function listPoints(nodes, sizes, side, work) {
  const result = { points: [], cut: false, exhausted: false }, values = [...sizes];
  const bound = (lists, outer, inner) => outer(...lists.map((list) => inner(...list.map((e) => evaluate(e, values)))));
  const run = (list) => {
    for (const node of list) {
      if (node.at) {
        result.points.push(node.at.map((e) => evaluate(e, values)));
      } else if (node.step) {
        const first = bound(node.lower, Math.min, Math.max), last = bound(node.upper, Math.max, Math.min);
        const end = Math.min(last, first + (side - 1) * node.step);
        result.cut ||= end < last;
        for (let i = first; i <= end && !(result.exhausted ||= --work < 0); i += node.step) {
          values[sizes.length + (node.dim ?? 0)] = i;
          run(node.body);
        }
      } else {
        run(holds(node.where, values) ? node.body : node.else);
      }
    }
  };
  run(nodes);
  return result;
}

function timeOf(pieces, values) {
  return pieces?.find((piece) => holds(piece.where, values))?.time.map((e) => evaluate(e, values));
}

// The first dimension in which two times differ, or -1.
function parting(a, b) {
  for (let d = 0; d < Math.max(a.length, b.length); d++)
    if ((a[d] ?? 0) !== (b[d] ?? 0)) return d;
  return -1;
}

// Stage one: instances and dependences.

const space = { instances: [], pairs: [], orders: {}, remark: "" };

function listInstances(sizes) {
  for (let side = MAX_SIDE; ; side = Math.floor(side * 0.7)) {
    const lists = statements.map((s) => listPoints(s.points, sizes, side, MAX_INSTANCES));
    const total = lists.reduce((sum, list) => sum + list.points.length, 0);
    if (side > 1 && (total > MAX_INSTANCES || lists.some((list) => list.exhausted))) continue;
    space.remark = lists.some((list) => list.cut) ? `Only the first ${side} iterations of each loop are shown.` : "";
    space.instances = lists.flatMap((list, index) => list.points.map((point) => {
      const values = [...sizes, ...point], s = statements[index];
      return { statement: index, point, times: { original: timeOf(s.original, values), schedule: timeOf(s.schedule, values) }, ranks: {}, pairs: [] };
    }));
    return side;
  }
}

function listSpace() {
  const sizes = [...byId("sizes").querySelectorAll("input")].map((input) => Math.trunc(input.valueAsNumber) || 0);
  const side = listInstances(sizes);
  for (const order of ["original", "schedule"]) {
    // The sort is stable, which leaves equal times in the order of statements and iterations.
    space.orders[order] = space.instances.filter((x) => x.times[order]).sort((x, y) => {
      const a = x.times[order], b = y.times[order], d = parting(a, b);
      return d < 0 ? 0 : (a[d] ?? 0) - (b[d] ?? 0);
    });
    space.orders[order].forEach((x, rank) => { x.ranks[order] = rank; });
  }
  const named = new Map(space.instances.map((x) => [`${x.statement}:${x.point}`, x]));
  const dependences = model.dependences ?? [];
  space.pairs = [];
  for (const d of dependences) {
    const depth = statements[d.source].iterators.length;
    const list = listPoints(d.points, sizes, side, d.refused ? MAX_PAIRS : MAX_PAIRS / Math.sqrt(dependences.length));
    if (list.exhausted) space.remark ||= "Some arrows are left out; choose smaller sizes.";
    for (const point of list.points) {
      const source = named.get(`${d.source}:${point.slice(0, depth)}`), sink = named.get(`${d.sink}:${point.slice(depth)}`);
      if (!source?.times.schedule || !sink?.times.schedule) continue;
      const violated = d.refused && (source.ranks.schedule > sink.ranks.schedule ||
        (d.marked ?? []).includes(parting(source.times.schedule, sink.times.schedule)));
      const pair = { source, sink, kind: d.kind, violated };
      space.pairs.push(pair);
      source.pairs.push(pair);
      sink.pairs.push(pair);
    }
  }
}

// Stage two: the projection. An axis is an iterator of the source, or a loop of the new schedule.

const view = { run: [], dots: [], cursor: null, live: null };

function coordinate(x, axis) {
  const s = statements[x.statement], [kind, name] = axis.split(/:(.*)/);
  return kind === "iterator" ? x.point[s.iterators.indexOf(name)] : x.times.schedule?.[(s.loops ?? []).indexOf(name)];
}

function add(parent, tag, attributes = {}, text = "") {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

// Gives each value along an axis its place. Instances that lack the loop stand in front.
function scaleOf(instances, axis) {
  const seen = new Set(instances.map((x) => coordinate(x, axis))), outside = seen.delete(undefined);
  let values = [...seen].sort((a, b) => a - b);
  const span = values.at(-1) - values[0] + 1;
  if (span <= 3 * MAX_SIDE) values = Array.from({ length: span }, (_, i) => values[0] + i);
  if (outside) values.unshift(undefined);
  return { values, place: new Map(values.map((value, i) => [value, i])), title: axis.split(/:(.*)/)[1] ?? "", axis };
}

const centre = (place) => MARGIN + (place + 0.5) * CELL;

function drawAxes(svg, across, down) {
  const every = Math.ceil(Math.max(across.values.length, down.values.length) / 32);
  across.values.forEach((value, i) => i % every || add(svg, "text", { x: centre(i), y: MARGIN - 10 }, value ?? "–"));
  down.values.forEach((value, i) => i % every || add(svg, "text", { x: MARGIN - 12, y: centre(i) }, value ?? "–"));
  add(svg, "text", { class: "title", x: centre((across.values.length - 1) / 2), y: 14 }, `${across.title} →`);
  add(svg, "text", { class: "title down", x: MARGIN - 26, y: centre((down.values.length - 1) / 2) }, `${down.title} ↓`);
}

// A place belongs to the tile of its first instance in the new order.
function drawTiles(svg, loop) {
  const tiles = new Map(), numbers = new Map();
  for (const x of space.orders.schedule) {
    const d = (statements[x.statement].loops ?? []).indexOf(loop);
    if (!loop || d < 0 || !x.dot || tiles.has(`${x.dot.column},${x.dot.row}`)) continue;
    const tile = `${x.times.schedule.slice(0, d + 1)}`;
    if (!numbers.has(tile)) numbers.set(tile, numbers.size);
    tiles.set(`${x.dot.column},${x.dot.row}`, numbers.get(tile));
  }
  let borders = "";
  for (const [place, number] of tiles) {
    const [column, row] = place.split(",").map(Number), x = MARGIN + column * CELL, y = MARGIN + row * CELL;
    add(svg, "rect", { class: "tile", x, y, width: CELL, height: CELL, fill: `hsl(${(200 + number * 137.5) % 360} 70% 50%)`, "data-tile": number });
    for (const end of [0, 1]) {
      if (tiles.get(`${column + 2 * end - 1},${row}`) !== number) borders += `M${x + end * CELL} ${y}v${CELL}`;
      if (tiles.get(`${column},${row + 2 * end - 1}`) !== number) borders += `M${x} ${y + end * CELL}h${CELL}`;
    }
  }
  add(svg, "path", { class: "border", d: borders });
}

// Returns the dots: one for each statement at each place. Statements that share places stand in a ring.
function placeDots(instances, across, down) {
  const dots = new Map(), neighbours = new Map();
  for (const x of instances) {
    const column = across.place.get(coordinate(x, across.axis)), row = down.place.get(coordinate(x, down.axis));
    const place = `${column},${row}`, key = `${place},${x.statement}`;
    if (!dots.has(key)) {
      if (!neighbours.has(place)) neighbours.set(place, []);
      dots.set(key, { key, column, row, statement: x.statement, instances: [], ring: neighbours.get(place) });
      neighbours.get(place).push(x.statement);
    }
    x.dot = dots.get(key);
    x.dot.instances.push(x);
  }
  for (const dot of dots.values()) {
    const count = dot.ring.sort((a, b) => a - b).length, angle = 2 * Math.PI * (dot.ring.indexOf(dot.statement) / count + 0.625);
    const offset = count > 1 ? CELL / 4.5 : 0;
    Object.assign(dot, { x: centre(dot.column) + offset * Math.cos(angle), y: centre(dot.row) + offset * Math.sin(angle), radius: 5.5 / count ** 0.4 });
  }
  return [...dots.values()];
}

// Merges the pairs that join the same two dots. The most important kind gives the colour.
function arrowsOf(pairs) {
  const kinds = ["violated", "flow", "anti", "output"], arrows = new Map();
  for (const { source, sink, kind, violated } of pairs) {
    const shown = violated && byId("order").value === "schedule" ? "violated" : kind;
    if (!source.dot || !sink.dot || source.dot === sink.dot && shown !== "violated") continue;
    const key = `${source.dot.key}>${sink.dot.key}`;
    if (!arrows.has(key) || kinds.indexOf(shown) < kinds.indexOf(arrows.get(key).kind))
      arrows.set(key, { from: source.dot, to: sink.dot, kind: shown });
  }
  return [...arrows.values()];
}

// A long arrow bends, so as not to hide the short ones. One within a dot is a ring around it.
function drawArrow(parent, { from, to, kind }, emphasis = "") {
  const attributes = { class: `arrow ${kind} ${emphasis}`, "data-from": from.key, "data-to": to.key };
  if (from === to) return add(parent, "circle", { ...attributes, cx: to.x, cy: to.y, r: to.radius + 2 });
  const dx = to.x - from.x, dy = to.y - from.y, bend = Math.hypot(dx, dy) > 1.9 * CELL ? 0.12 : 0;
  const mx = (from.x + to.x) / 2 + bend * dy, my = (from.y + to.y) / 2 - bend * dx;
  const towards = (dot, distance, turn = 0) => {
    const angle = Math.atan2(my - dot.y, mx - dot.x) + turn;
    return { x: dot.x + distance * Math.cos(angle), y: dot.y + distance * Math.sin(angle) };
  };
  const start = towards(from, from.radius), tip = towards(to, to.radius + 1), barbs = [towards(tip, 5, 0.45), towards(tip, 5, -0.45)];
  const at = (p) => `${p.x.toFixed(1)} ${p.y.toFixed(1)}`;
  return add(parent, "path", { ...attributes, d: `M${at(start)}Q${mx} ${my} ${at(tip)}M${at(barbs[0])}L${at(tip)}L${at(barbs[1])}` });
}

const nameOf = (x) => `${statements[x.statement].name}[${x.point.join(", ")}]`;

function draw() {
  const svg = byId("picture"), shown = [...byId("statements").querySelectorAll("input")].map((box) => box.checked);
  const slices = [...byId("slices").querySelectorAll("input")].filter((input) => {
    input.parentNode.style.display = [byId("across").value, byId("down").value].includes(input.name) ? "none" : "";
    return input.value !== "" && !input.parentNode.style.display;
  });
  const slider = byId("step"), progress = view.run.length > 1 ? slider.value / slider.max : 0.4;
  for (const x of space.instances) x.dot = null;
  view.run = space.orders[byId("order").value].filter((x) =>
    shown[x.statement] && slices.every((input) => (coordinate(x, input.name) ?? input.valueAsNumber) === input.valueAsNumber));
  const across = scaleOf(view.run, byId("across").value), down = scaleOf(view.run, byId("down").value);
  const side = (scale) => MARGIN + Math.max(scale.values.length, 10) * CELL + 8;
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${side(across)} ${side(down)}`);
  view.dots = placeDots(view.run, across, down);
  drawAxes(svg, across, down);
  drawTiles(svg, byId("tiles").value);

  const arrows = arrowsOf(space.pairs), crowded = arrows.length > MAX_ARROWS, wanted = byId("arrows").value;
  const standing = arrows.filter((arrow) => arrow.kind === "violated" || wanted === "all" && !crowded).slice(0, 2 * MAX_ARROWS);
  for (const arrow of standing.sort((a, b) => (a.kind === "violated") - (b.kind === "violated"))) drawArrow(svg, arrow);
  for (const dot of view.dots) {
    const colour = colourOf(dot.statement), more = dot.instances.length - 1;
    dot.element = add(svg, "circle", { class: "dot", cx: dot.x, cy: dot.y, r: dot.radius, fill: colour, stroke: colour, "data-dot": dot.key });
    add(dot.element, "title", {}, nameOf(dot.instances[0]) + (more ? ` and ${more} more` : ""));
    dot.element.onclick = () => { slider.value = view.run.indexOf(dot.instances[0]); paint(); };
  }
  view.live = add(svg, "g");
  byId("remark").textContent = [space.remark, crowded && wanted === "all" ? "There are too many arrows to draw at once." : ""].join(" ");
  slider.max = Math.max(view.run.length - 1, 0);
  slider.value = Math.round(progress * slider.max);
  paint();
}

// Stage three: how far execution has come.

function paint() {
  const step = byId("step").valueAsNumber, current = view.run[step], order = byId("order").value;
  view.live.replaceChildren();
  if (!current) {
    byId("now").textContent = "nothing runs";
    return;
  }
  for (const dot of view.dots) {
    const waiting = dot.instances.findIndex((x) => x.ranks[order] > current.ranks[order]);
    dot.element.setAttribute("fill-opacity", waiting < 0 ? 1 : waiting && 0.2 + 0.6 * waiting / dot.instances.length);
  }
  if (byId("arrows").value !== "none")
    for (const arrow of arrowsOf(current.pairs)) drawArrow(view.live, arrow, "live");
  add(view.live, "circle", { class: "cursor", cx: current.dot.x, cy: current.dot.y, r: current.dot.radius + 3.5 });
  byId("now").textContent = `${step + 1} of ${view.run.length}: ${nameOf(current)} at [${current.times[order].join(", ")}]`;
}

let player = 0;

function togglePlay() {
  const slider = byId("step");
  player = player ? clearInterval(player) : setInterval(() => {
    slider.valueAsNumber += Math.ceil(view.run.length / 900);
    paint();
    if (slider.value === slider.max) togglePlay();
  }, Math.min(Math.max(15000 / view.run.length, 25), 400));
  if (player && slider.value === slider.max) slider.value = 0;
  byId("play").textContent = player ? "Pause" : "Play";
}

// The controls. They start on two iterators of the deepest statement: those that a violation crosses,
// or else those of its innermost tiles, or else its last.

function setUp() {
  model.params.forEach((name, i) => add(add(byId("sizes"), "label", {}, `${name} `), "input", { type: "number", name, value: model.sizes[i] }));
  byId("sizes").hidden = !model.params.length;
  statements.forEach((s, i) => {
    const label = add(byId("statements"), "label");
    add(label, "input", { type: "checkbox", checked: "" });
    for (const name of [add(label, "b", {}, ` ${s.name}`), ...document.querySelectorAll(`[data-statement="${CSS.escape(s.name)}"]`)])
      name.style.color = colourOf(i);
  });
  listSpace();
  const iterators = [...new Set(statements.flatMap((s) => s.iterators))], loops = [...new Set(statements.flatMap((s) => s.loops ?? []))].filter(Boolean);
  for (const select of [byId("across"), byId("down")]) {
    for (const [kind, label, names] of [["iterator", "of the source", iterators], ["loop", "of the new schedule", loops]]) {
      const group = add(select, "optgroup", { label });
      for (const name of names) add(group, "option", { value: `${kind}:${name}` }, name);
    }
    add(select, "option", { value: "iterator:" }, "none");
  }
  for (const name of iterators)
    add(add(byId("slices"), "label", {}, `${name} `), "input", { type: "number", name: `iterator:${name}`, placeholder: "all" });

  const violated = space.pairs.find((pair) => pair.violated);
  const lead = statements[violated?.sink.statement] ?? statements.reduce((a, b) => b.iterators.length > a.iterators.length ? b : a, { iterators: [] });
  const innerTiles = (lead.tiles ?? []).slice(-2).flatMap((d) => lead.schedule.map((piece) => piece.time[d]));
  const telling = (name, i) => violated ? coordinate(violated.source, `iterator:${name}`) !== violated.sink.point[i] :
    innerTiles.some((e) => mentions(e, model.params.length + i));
  const chosen = [...lead.iterators.filter((name, i) => !telling(name, i)), ...lead.iterators.filter(telling)].slice(-2);
  const [across = "", down = ""] = lead.iterators.filter((name) => chosen.includes(name)).reverse();
  byId("across").value = `iterator:${across}`;
  byId("down").value = `iterator:${down}`;

  const tileLoops = (s) => (s.tiles ?? []).map((d) => s.loops?.[d]).filter(Boolean);
  for (const name of ["", ...new Set(statements.flatMap(tileLoops))]) add(byId("tiles"), "option", { value: name }, name || "none");
  byId("tiles").value = tileLoops(lead).at(-1) ?? "";

  byId("controls").onsubmit = (event) => event.preventDefault();
  byId("controls").oninput = (event) => {
    if (byId("sizes").contains(event.target)) listSpace();
    draw();
  };
  byId("step").oninput = paint;
  byId("play").onclick = togglePlay;
  draw();
}

setUp();
