// The geometry of a grid: the points where its lines cross, row by row. Nothing is changed in place.

const NARROWEST = 3; // Pixels between two lines.

const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
const length = (a) => Math.hypot(...a);
const between = (a, b, share) => a.map((value, axis) => value + share * (b[axis] - value));

/** Gives the lines of one kind, "row" or "column", each as its points. It is its own inverse. */
export const linesOf = (grid, kind) =>
  kind === "row" ? grid : grid[0].map((_, column) => grid.map((row) => row[column]));

function edited(grid, kind, edit) {
  const lines = edit(linesOf(grid, kind));
  return linesOf(lines, kind).map((row) => row.map((point) => point.map(Math.round)));
}

/** How far a point is to one side of a line, by the stretch of it that is nearest. */
function offset(line, point) {
  const nearness = (n) => length(minus(between(line[n], line[n + 1], 0.5), point));
  const [n] = [...line.keys()].slice(0, -1).sort((one, other) => nearness(one) - nearness(other));
  const [along, to] = [minus(line[n + 1], line[n]), minus(point, line[n])];
  return (along[0] * to[1] - along[1] * to[0]) / (length(along) || 1);
}

/** Where a point lies among lines: 1.5 is halfway between the second and the third. */
function placeAmong(lines, point) {
  const offsets = lines.map((line) => offset(line, point));
  const side = Math.sign(offsets[0] - offsets.at(-1));
  const passed = offsets.filter((value) => value * side > 0).length;
  const n = Math.max(0, Math.min(passed - 1, lines.length - 2));
  return n + offsets[n] / (offsets[n] - offsets[n + 1]);
}

/** Zero for a point inside the grid, and otherwise how far off its nearest crossing is. */
export function distanceTo(grid, point) {
  const isInside = ["row", "column"].every((kind) => {
    const lines = linesOf(grid, kind);
    return Math.abs(2 * placeAmong(lines, point) - lines.length + 1) < lines.length - 1;
  });
  return isInside ? 0 : Math.min(...grid.flat().map((node) => length(minus(node, point))));
}

/** The new line goes through the point, and runs as its neighbours do. */
export const withLine = (grid, kind, point) =>
  edited(grid, kind, (lines) => {
    const place = placeAmong(lines, point);
    const n = Math.max(0, Math.min(Math.floor(place), lines.length - 2));
    const line = lines[n].map((node, k) => between(node, lines[n + 1][k], place - n));
    return lines.toSpliced(Math.max(0, Math.ceil(place)), 0, line);
  });

export const withoutLine = (grid, kind, n) => edited(grid, kind, (lines) => lines.toSpliced(n, 1));

/** Moves a whole line by `step` or, given an `end` of 0 or 1, tilts it about its other end. */
export const withLineMoved = (grid, kind, n, step, end) =>
  edited(grid, kind, (lines) => {
    const [line, before, after] = [lines[n], lines[n - 1], lines[n + 1]];
    const moved = line.map((node, k) => {
      const across = minus((after ?? line)[k], (before ?? line)[k]);
      const unit = across.map((value) => value / (length(across) || 1));
      const share = length(minus(node, line[0])) / length(minus(line.at(-1), line[0]));
      const wanted = (step[0] * unit[0] + step[1] * unit[1]) * ([1 - share, share][end] ?? 1);
      const room = (other) => (other ? length(minus(other[k], node)) - NARROWEST : Infinity);
      const by = Math.max(-room(before), Math.min(wanted, room(after)));
      return node.map((value, axis) => value + by * unit[axis]);
    });
    return lines.with(n, moved);
  });
