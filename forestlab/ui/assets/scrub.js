// Arrow keys for a lesson's slider, which Plotly gives only to the pointer. See lessons.py.

const MOVES = { ArrowLeft: -1, ArrowRight: 1 };

export default function ({ parentElement }) {
  const page = parentElement.closest('[data-testid="stMain"]');
  const frame = page.querySelector('[class*="st-key-chart-lesson-"]');
  if (!frame) return;
  frame.tabIndex = 0;
  frame.onkeydown = (event) => {
    const plot = frame.querySelector(".js-plotly-plot");
    const slider = plot?.layout.sliders[0];
    const step = slider?.steps[slider.active + MOVES[event.key]];
    if (step) window.Plotly.animate(plot, ...step.args);
  };
}
