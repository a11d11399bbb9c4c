// What the page makes of the API's records. A cell is a page's id with one record.

export const boxName = (record) => record.box?.join("-");
export const pathOf = ({ page, record }) => `pages/${page}/boxes/${boxName(record)}`;
export const cropOf = (cell) => `api/${pathOf(cell)}/picture`;
export const isSame = (one, other) => Boolean(one && other) && pathOf(one) === pathOf(other);
export const middleOf = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];
export const holds = (box, [x, y]) => box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3];

export const hasWords = (record) => record.as_typed === "?";

/** What a person would type to say the same. */
export const textOf = (record) => record.as_typed ?? record.text;

/** The record as it will be once a text is saved for it. Null removes it. */
export function typedAs(record, text) {
  const check = text === null ? "removed" : text === textOf(record) ? "accepted" : "corrected";
  return { ...record, as_typed: text ?? "", status: "ok", reason: undefined, check };
}

/** The class that gives it its colour. */
export function lookOf(record) {
  if (!record.check || record.status === "review") return record.status;
  return record.check === "removed" ? "removed" : "checked";
}

export function placeOf(record) {
  if (record.field) return record.row > 1 ? `${record.field}, row ${record.row}` : record.field;
  if (!record.row) return "";
  return record.table ? `row ${record.row}, column ${record.column}` : `line ${record.row}`;
}
