import uPlot from '../vendor/uplot.js';
import { h, render } from '../lib/dom.js';

const HEIGHT = 250;
const SLOT_STEPS = [1, 2, 3, 4, 7, 14, 30, 60, 90, 180, 365];
const WHOLE_STEPS = Array.from({ length: 13 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();

/**
 * Charts values over time, as stacked bars if they add up and as lines otherwise. `spec` is `{
 * label, slots: [{ tick, title }], series: [{ name, colour, values }], stacked, whole, format, tick
 * }`.
 */
export function chart(spec) {
  return h('time-chart', {
    '.spec': spec,
    tabindex: 0,
    role: 'group',
    'aria-label': `${spec.label}. The arrow keys step through it.`,
  });
}

export function swatch(colour) {
  return h('span', { class: 'swatch', style: { background: `var(--${colour})` } });
}

class TimeChart extends HTMLElement {
  #spec;
  #plot;
  #tip = h('div', { class: 'chart-tip', 'aria-live': 'polite', hidden: true });
  #sizes = new ResizeObserver(() => this.#plot?.setSize({ width: this.clientWidth, height: HEIGHT }));

  set spec(spec) {
    const changed = JSON.stringify(spec) !== JSON.stringify(this.#spec);
    this.#spec = spec;
    if (changed && this.isConnected) this.#draw();
  }

  connectedCallback() {
    this.#draw();
    this.#sizes.observe(this);
    this.onkeydown = this.#step;
    this.onblur = () => this.#plot?.setCursor({ left: -10, top: -10 });
    addEventListener('themechange', this.#draw);
  }

  disconnectedCallback() {
    removeEventListener('themechange', this.#draw);
    this.#sizes.disconnect();
    this.#plot.destroy();
    this.#plot = undefined;
  }

  #draw = () => {
    const { slots, series, stacked, whole, tick } = this.#spec;
    const axis = {
      stroke: this.#colour('muted'),
      font: `12px ${getComputedStyle(this).fontFamily}`,
      ticks: { show: false },
    };
    // Each series is drawn up to the running total, and the series below it are then painted on
    // top.
    const layers = series
      .map(({ colour, values }, layer) => ({
        colour: this.#colour(colour),
        values: stacked ? slots.map((_, index) => sumAt(index, series.slice(0, layer + 1)) || null) : values,
      }))
      .reverse();
    const seriesStyle = (colour) =>
      stacked
        ? { fill: colour, width: 0, paths: uPlot.paths.bars({ size: [0.72, 64] }), points: { show: false } }
        : { stroke: colour, width: 2, points: { show: true, size: 5, fill: colour } };
    const options = {
      width: this.clientWidth,
      height: HEIGHT,
      padding: [10, 12, 0, 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { x: false, setScale: false } },
      scales: {
        x: { time: false, range: [-0.5, slots.length - 0.5] },
        y: { range: (_, least, most) => [0, most > 0 ? most * 1.05 : 1] },
      },
      axes: [
        {
          ...axis,
          size: 30,
          gap: 9,
          space: 64,
          incrs: SLOT_STEPS,
          grid: { show: false },
          values: (_, ticks) => ticks.map((index) => slots[index]?.tick ?? ''),
        },
        {
          ...axis,
          size: (_, labels) => 14 + 7 * Math.max(3, ...(labels ?? []).map((label) => label.length)),
          space: 44,
          ...(whole && { incrs: WHOLE_STEPS }),
          grid: { stroke: this.#colour('line'), width: 1 },
          values: (_, ticks) => ticks.map(tick),
        },
      ],
      series: [{}, ...layers.map(({ colour }) => seriesStyle(colour))],
      hooks: { setCursor: [(plot) => this.#describe(plot.cursor)] },
    };
    this.#plot?.destroy();
    this.#plot = new uPlot(options, [slots.map((_, index) => index), ...layers.map(({ values }) => values)], this);
    this.#tip.hidden = true;
    this.append(this.#tip);
  };

  #describe({ idx: index, left }) {
    const { slots, series, stacked, format } = this.#spec;
    this.#tip.hidden = index == null;
    if (index == null) return;
    const line = (name, value) => h('div', null, h('span', null, name), h('b', null, format(value)));
    render(
      this.#tip,
      h('strong', null, slots[index].title),
      series
        .filter(({ values }) => values[index])
        .map(({ name, colour, values }) => line([swatch(colour), name], values[index])),
      stacked && line('Total', sumAt(index, series)),
    );
    const pointer = this.#plot.over.offsetLeft + left;
    const beside = pointer > this.clientWidth / 2 ? pointer - this.#tip.offsetWidth - 16 : pointer + 16;
    this.#tip.style.left = `${Math.max(0, Math.min(beside, this.clientWidth - this.#tip.offsetWidth))}px`;
  }

  #step = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const last = this.#spec.slots.length - 1;
    const index = Math.max(0, Math.min(last, (this.#plot.cursor.idx ?? last - step) + step));
    this.#plot.setCursor({ left: this.#plot.valToPos(index, 'x'), top: 1 });
  };

  /**
   * Resolves a CSS colour variable through a temporary element, because a canvas cannot use
   * variables.
   */
  #colour(name) {
    const probe = this.appendChild(h('span', { style: { color: `var(--${name})` } }));
    const { color } = getComputedStyle(probe);
    probe.remove();
    return color;
  }
}

function sumAt(index, series) {
  return series.reduce((sum, { values }) => sum + values[index], 0);
}

customElements.define('time-chart', TimeChart);
