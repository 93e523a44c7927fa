/** Charts in the window's own colours and type. */

import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
  type ChartDataset,
} from 'chart.js';

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
);

export interface Series {
  title: string;
  values: number[];
  /** A colour's token, without its dashes. By default, the next of the palette. */
  colour?: string;
  /** Its bars hang below the axis. */
  downward?: boolean;
}

export interface Drawing {
  kind: 'line' | 'bar';
  labels: string[];
  /** The labels are names, not dates, so none may be left out to make room. */
  named?: boolean;
  series: Series[];
  /** Opens the rows of one mark. */
  open: (series: number, index: number) => unknown;
}

const PALETTE = ['accent', 'good', 'warn', 'bad', 'info', 'muted'];
/** Lines differ by dash too. Five dashes against six colours give thirty pairs. */
const DASHES = [[], [7, 3], [2, 3], [10, 3, 2, 3], [4, 4]];

export function draw(
  canvas: HTMLCanvasElement,
  { kind, labels, named, series, open }: Drawing,
): Chart {
  const style = getComputedStyle(canvas);
  // A canvas cannot read `var()` or `light-dark()`, so the element resolves them for it.
  const colourOf = (token: string) => {
    canvas.style.color = `var(--${token})`;
    return style.color;
  };
  const font = { family: style.fontFamily, size: parseFloat(style.fontSize) };
  const [color, line] = [colourOf('muted'), colourOf('line')];

  const dataset = (
    { title, values, colour, downward }: Series,
    index: number,
  ): ChartDataset<'line' | 'bar', (number | null)[]> => {
    const paint = colourOf(colour ?? PALETTE[index % PALETTE.length] ?? 'accent');
    const shared = { label: title, backgroundColor: paint };
    // An empty bar is left out, or it would catch the clicks that are meant for its neighbours.
    const bars = values.map((value) => (downward ? -value : value) || null);
    return kind === 'bar'
      ? { ...shared, data: bars, borderRadius: 2, maxBarThickness: 56 }
      : {
          ...shared,
          data: values,
          borderColor: paint,
          borderDash: DASHES[index % DASHES.length],
          borderWidth: 2,
          pointRadius: 0,
          pointHoverRadius: 4,
        };
  };

  return new Chart<Drawing['kind'], (number | null)[], string | string[]>(canvas, {
    type: kind,
    data: { labels: named ? labels.map(inTwoLines) : labels, datasets: series.map(dataset) },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: 'nearest', intersect: false },
      onClick: (_, [mark]) => mark && open(mark.datasetIndex, mark.index),
      scales: {
        x: {
          stacked: kind === 'bar',
          grid: { display: false },
          border: { color: line },
          ticks: { color, font, maxRotation: 0, autoSkip: !named, autoSkipPadding: 24 },
        },
        y: {
          beginAtZero: true,
          grid: { color: line },
          border: { display: false },
          ticks: {
            color,
            font,
            precision: 0,
            maxTicksLimit: 6,
            callback: (value) => Math.abs(Number(value)),
          },
        },
      },
      plugins: {
        legend: {
          display: kind === 'line' || series.length > 1,
          position: kind === 'line' ? 'right' : 'bottom',
          labels: {
            color,
            font,
            boxWidth: kind === 'line' ? 22 : 10,
            boxHeight: kind === 'line' ? 0 : 10,
          },
        },
        tooltip: {
          titleFont: font,
          bodyFont: font,
          displayColors: false,
          callbacks: {
            title: ([mark]) => mark && labels[mark.dataIndex],
            label: ({ dataset, raw }) => `${dataset.label}: ${Math.abs(Number(raw))}`,
          },
        },
      },
    },
  });
}

function inTwoLines(label: string): string[] {
  const words = label.split(' ');
  const half = Math.ceil(words.length / 2);
  return [words.slice(0, half).join(' '), words.slice(half).join(' ')];
}
