// What the Train view's pictures share: colours, scales, and a few ways to draw.

const style = getComputedStyle(document.documentElement);
export const colour = (name) => style.getPropertyValue(`--${name}`).trim();

const channels = (name) => colour(name).match(/\w\w/g).map((pair) => parseInt(pair, 16));
const [BLUE, ORANGE] = ["accent", "doubt"].map(channels);

/** Goes from orange at -1 through white to blue at 1, as [red, green, blue]. */
function shade(value) {
  const strength = Math.min(1, Math.abs(value));
  return (value > 0 ? BLUE : ORANGE).map((full) => 255 + strength * (full - 255));
}

export const fill = (value) => `rgb(${shade(value)})`;

/** Makes the linear function that takes one interval to another. */
export function scale([from, to], [start, end]) {
  return (value) => start + ((value - from) / (to - from)) * (end - start);
}

/** Finds the grid in which `count` tiles, `aspect` times as high as wide, are largest. */
export function tiles(count, aspect, { width, height }) {
  const sideWith = (across) => Math.min(width / across, height / Math.ceil(count / across) / aspect);
  const choices = Array.from({ length: count }, (_, index) => index + 1);
  const columns = choices.reduce((best, next) => (sideWith(next) > sideWith(best) ? next : best));
  const side = sideWith(columns);
  const left = (width - columns * side) / 2;
  const top = (height - Math.ceil(count / columns) * side * aspect) / 2;
  const at = (index) => [
    left + (index % columns) * side,
    top + Math.floor(index / columns) * side * aspect,
  ];
  return { side, at };
}

/** Clears a canvas, and draws on it in CSS pixels, as sharply as the screen allows. */
export class Sheet {
  constructor(canvas) {
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [this.width * devicePixelRatio, this.height * devicePixelRatio];
    this.context = canvas.getContext("2d");
    this.context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(this.context, { lineJoin: "round", textBaseline: "middle" });
  }

  line(points, strokeStyle, lineWidth = 1) {
    Object.assign(this.context, { strokeStyle, lineWidth }).beginPath();
    for (const point of points) this.context.lineTo(...point);
    this.context.stroke();
  }

  disc(centre, radius, fillStyle, strokeStyle = "transparent") {
    Object.assign(this.context, { fillStyle, strokeStyle, lineWidth: 1.5 }).beginPath();
    this.context.arc(...centre, radius, 0, 2 * Math.PI);
    this.context.fill();
    this.context.stroke();
  }

  box(corner, size, fillStyle) {
    Object.assign(this.context, { fillStyle }).fillRect(...corner, ...size);
  }

  text(text, point, { align = "center", ink = colour("quiet"), size = 12, weight = 400 } = {}) {
    const font = `${weight} ${size}px ${getComputedStyle(document.body).fontFamily}`;
    Object.assign(this.context, { font, textAlign: align, fillStyle: ink }).fillText(text, ...point);
  }

  /** Draws a square of values from -1 to 1, given row after row. */
  heatMap(values, corner, side, isSmooth = false) {
    const count = Math.sqrt(values.length);
    const image = new ImageData(count, count);
    image.data.fill(255);
    values.forEach((value, index) => image.data.set(shade(value), 4 * index));
    const pixels = new OffscreenCanvas(count, count);
    pixels.getContext("2d").putImageData(image, 0, 0);
    this.context.imageSmoothingEnabled = isSmooth;
    this.context.drawImage(pixels, ...corner, side, side);
  }
}
