// The sliders. No model runs here: the server sends each input's curve through the current mix,
// and as only one slider moves at a time, the prediction during a drag lies on that slider's curve.
import { loadPlotly } from "./load_plotly.js";

const SVG = "http://www.w3.org/2000/svg";

// Plotly takes a second to load, which is better spent now than when a live plot is waiting.
setTimeout(() => loadPlotly().catch(console.warn), 1000);

export default function draw({ parentElement, data, setStateValue }) {
  const rows = data.inputs.map((input) => [input.name, input.label, input.stops]);
  const shape = JSON.stringify([data.session, rows]);
  let root = parentElement.querySelector(".gm-mixer");
  if (root?.mixer.shape !== shape) {
    root?.remove();
    root = parentElement.appendChild(element("div", "gm-mixer"));
    root.mixer = new Mixer(root, data, shape);
  }
  root.mixer.send = (change) => setStateValue("change", change);
  root.mixer.receive(data);
}

class Mixer {
  constructor(root, data, shape) {
    Object.assign(this, { root, shape, turn: data.turn, unsent: {}, rows: new Map() });
    this.headline = data.now ? new Headline(root) : null;
    const sections = data.inputs.length > 9 ? data.sections : [null];
    for (const section of sections) {
      const inputs = data.inputs.filter((input) => !section || input.section === section);
      if (!inputs.length) continue;
      let holder = root;
      if (section) {
        holder = root.appendChild(element("details", "", { open: section !== sections.at(-1) }));
        holder.append(element("summary", "", { textContent: `${section} (${inputs.length})` }));
      }
      const grid = holder.appendChild(element("div", "gm-rows"));
      for (const input of inputs) {
        const Kind = input.limits ? Slider : Choice;
        this.rows.set(input.name, new Kind(grid, input, this));
      }
    }
    this.linked = root.appendChild(element("p", "gm-note"));
  }

  receive(data) {
    if (data.turn < this.turn) return; // an answer to an older change
    this.unsent = {};
    this.turn = data.turn;
    // One scale for all the curves, so that their slopes can be compared.
    const highs = data.inputs.flatMap((input) => input.high ?? []);
    this.top = 1.05 * Math.max(10 ** -(data.decimals ?? 0), data.now?.high ?? 0, ...highs);
    for (const input of data.inputs) this.rows.get(input.name).update(input);
    this.linked.textContent = data.linked.length ? `These follow: ${data.linked.join(" · ")}` : "";
    this.headline?.describe(data);
    if (this.dragged) this.dragged.preview(this.dragged.value);
    else this.headline?.show(data.now, this.top);
    if (data.link && this.root.isConnected) history.replaceState(history.state, "", `?${data.link}`);
    this.root.dataset.turn = this.turn;
    this.root.ariaBusy = "false";
  }

  commit(name, value) {
    this.dragged = null;
    this.unsent[name] = value;
    this.root.ariaBusy = "true";
    this.send({ values: { ...this.unsent }, turn: ++this.turn });
  }
}

class Headline {
  constructor(root) {
    const box = root.appendChild(element("div", "gm-headline"));
    box.innerHTML = `
      <div><div class="gm-title"></div>
        <div class="gm-big"><output class="gm-strength"></output> <small></small></div></div>
      <div class="gm-range"><div class="gm-band-text"></div>
        <div class="gm-scale"><i></i><b></b></div>
        <div class="gm-flag" role="status"></div></div>`;
    this.part = (selector) => box.querySelector(selector);
    this.box = box;
  }

  describe({ title, unit, decimals, band }) {
    Object.assign(this, { unit, decimals, band });
    this.part(".gm-title").textContent = title;
    this.part("small").textContent = unit;
  }

  show({ predicted, low, high, far }, top) {
    const percent = (value) => `${Math.min(100, (100 * value) / top)}%`;
    const fixed = (value) => value.toFixed(this.decimals);
    this.part(".gm-strength").textContent = fixed(predicted);
    this.part(".gm-band-text").textContent = `${this.band}: ${fixed(low)} to ${fixed(high)} ${this.unit}`;
    Object.assign(this.part("i").style, { left: percent(low), width: percent(high - low) });
    this.part("b").style.left = percent(predicted);
    this.box.classList.toggle("gm-far", far);
    const flag = far ? "Untested combination: this is a guess" : "Close to tested mixes";
    if (this.part(".gm-flag").textContent !== flag) this.part(".gm-flag").textContent = flag;
  }
}

class Slider {
  constructor(grid, input, mixer) {
    Object.assign(this, { mixer, input });
    this.along = input.log ? Math.log : (value) => value;
    [this.min, this.max] = [input.stops[0], input.stops.at(-1)].map(this.along);
    const ariaLabel = input.label;
    this.typed = element("input", "gm-typed", { type: "number", step: "any", ariaLabel });
    this.range = element("input", "", { type: "range", step: "any", ariaLabel });
    Object.assign(this.range, { min: this.min, max: this.max });
    this.plot = document.createElementNS(SVG, "svg");
    this.plot.setAttribute("viewBox", "0 0 100 100");
    this.plot.setAttribute("preserveAspectRatio", "none");
    this.dot = element("b", "gm-dot");
    const ends = [input.stops[0], input.stops.at(-1)].map((end) => label(short(end)));
    const row = grid.appendChild(element("div", "gm-row"));
    row.append(
      holding("gm-top", label(input.label), this.typed),
      holding("gm-track", input.x ? holding("gm-curve", this.plot, this.dot) : "", this.range),
      holding("gm-ends", ...ends),
    );
    this.range.oninput = () => {
      mixer.dragged = this;
      this.preview(this.nearestStop(this.range.valueAsNumber));
    };
    // A drag that ends where it began fires no change event.
    this.range.onchange = this.range.onpointerup = this.range.onblur = () => {
      if (mixer.dragged === this) this.set(this.value);
    };
    this.range.onkeydown = (event) => this.step(event);
    this.typed.onchange = () => {
      const [low, high] = input.limits;
      const value = this.typed.valueAsNumber;
      this.set(Number.isNaN(value) ? this.value : Math.min(high, Math.max(low, value)));
    };
  }

  nearestStop(position) {
    const gap = (stop) => Math.abs(this.along(stop) - position);
    return this.input.stops.reduce((best, stop) => (gap(stop) < gap(best) ? stop : best));
  }

  step(event) {
    const up = { ArrowRight: true, ArrowUp: true, ArrowLeft: false, ArrowDown: false }[event.key];
    if (up === undefined) return;
    event.preventDefault();
    const { stops } = this.input;
    const next = up ? stops.find((s) => s > this.value) : stops.findLast((s) => s < this.value);
    if (next !== undefined) this.set(next);
  }

  set(value) {
    this.preview(value);
    this.mixer.commit(this.input.name, value);
  }

  preview(value) {
    this.typed.value = short(value);
    const point = this.place(value);
    this.mixer.headline?.show(point, this.mixer.top);
  }

  place(value) {
    this.value = value;
    this.range.value = this.along(value);
    this.range.ariaValueText = short(value);
    if (!this.input.x) return null;
    const point = pointOn(this.input, value);
    this.dot.style.left = `${this.across(value)}%`;
    this.dot.style.top = `${this.down(point.predicted)}%`;
    return point;
  }

  across(value) {
    return Math.min(100, Math.max(0, (100 * (this.along(value) - this.min)) / (this.max - this.min)));
  }

  down(predicted) {
    return 100 - (100 * predicted) / this.mixer.top;
  }

  update(input) {
    this.input = input;
    if (input.x) this.drawCurve(input);
    if (this.mixer.dragged === this) return;
    if (document.activeElement !== this.typed || input.value !== this.value)
      this.typed.value = short(input.value);
    this.place(input.value);
  }

  drawCurve(input) {
    const point = (key) => (x, i) => `${this.across(x)},${this.down(input[key][i])}`;
    const [line, low, high] = ["predicted", "low", "high"].map((key) => input.x.map(point(key)));
    const supported = line.map((p, i) => (input.far[i] ? "" : (input.far[i - 1] === false ? "L" : "M") + p));
    this.plot.innerHTML = `<polygon class="gm-band" points="${[...low, ...high.reverse()].join(" ")}"/>
      <polyline class="gm-guess" points="${line.join(" ")}"/>
      <path class="gm-line" d="${supported.join("")}"/>`;
  }
}

class Choice {
  constructor(grid, input, mixer) {
    this.select = element("select", "", { ariaLabel: input.label });
    this.select.append(...input.stops.map((stop) => new Option(stop, stop)));
    this.select.onchange = () => mixer.commit(input.name, this.select.value);
    grid.append(holding("gm-row", holding("gm-top", label(input.label)), this.select));
  }

  update(input) {
    this.select.value = input.value;
  }
}

function pointOn(curve, value) {
  const after = curve.x.findIndex((x) => x >= value);
  const i = after < 0 ? curve.x.length - 1 : Math.max(after, 1);
  const share = Math.min(1, Math.max(0, (value - curve.x[i - 1]) / (curve.x[i] - curve.x[i - 1])));
  const at = (key) => curve[key][i - 1] + share * (curve[key][i] - curve[key][i - 1]);
  const far = curve.far[share < 0.5 ? i - 1 : i];
  return { predicted: at("predicted"), low: at("low"), high: at("high"), far };
}

const short = (value) => String(Number(value.toPrecision(5)));
const label = (textContent) => element("span", "", { textContent });

function element(tag, className, properties = {}) {
  return Object.assign(document.createElement(tag), { className, ...properties });
}

function holding(className, ...children) {
  const box = element("div", className);
  box.append(...children);
  return box;
}
