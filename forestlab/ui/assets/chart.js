// The SVG and PNG buttons under a figure, and the figure's clicks. See charts.py.

const PAPER = { paper_bgcolor: "#ffffff", plot_bgcolor: "#ffffff" };
const PNG_SCALE = 3; // 300 dots an inch across a printed page

// Dark text on white at the size on screen, whatever the app's theme.
function save(plot, format, filename) {
  const font = { ...plot.layout.font, color: "#1a1a1a", family: "Arial, Helvetica, sans-serif" };
  const layout = { ...plot.layout, ...PAPER, font };
  const size = { width: plot.clientWidth, height: plot.clientHeight };
  const scale = format === "png" ? PNG_SCALE : 1;
  window.Plotly.downloadImage({ data: plot.data, layout }, { format, filename, scale, ...size });
}

function describe({ x, y, z, customdata, curveNumber, pointNumber }) {
  const custom = ArrayBuffer.isView(customdata) ? Array.from(customdata) : customdata;
  const fields = { x, y, z, customdata: custom, curve: curveNumber, index: pointNumber };
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, value ?? null]));
}

export default function ({ data, parentElement, setTriggerValue }) {
  const frame = parentElement.closest('[class*="st-key-chart-"]');
  if (!frame) return; // the page moved on before this was mounted
  const plot = () => frame.querySelector(".js-plotly-plot");

  if (!parentElement.querySelector(".picture-buttons")) {
    const row = parentElement.appendChild(document.createElement("div"));
    row.className = "picture-buttons";
    for (const format of ["svg", "png"]) {
      const button = row.appendChild(document.createElement("button"));
      button.textContent = format.toUpperCase();
      button.title = `Save this figure as ${button.textContent}`;
      button.onclick = () => save(plot(), format, data.name);
    }
  }

  // Streamlit replaces the plot when its data change, so listen anew as the pointer arrives.
  frame.classList.toggle("clickable", data.clickable);
  frame.reportClick ??= (event) => frame.send(describe(event.points[0]));
  frame.send = (point) => data.clickable && setTriggerValue("click", point);
  frame.onpointermove = frame.onpointerover = () => {
    plot()?.removeListener?.("plotly_click", frame.reportClick);
    plot()?.on?.("plotly_click", frame.reportClick);
  };
}
