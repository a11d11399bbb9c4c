// What the page makes of the API's records. A cell is a page's id with one record.

export const boxName = (record) => record.box?.join("-");
export const pathOf = ({ page, record }) => `pages/${page}/boxes/${boxName(record)}`;
export const isSame = (one, other) => Boolean(one && other) && pathOf(one) === pathOf(other);

/** What a person would type to say the same. */
export function textOf(record) {
  if (record.status !== "other") return record.text;
  return record.reason === "dash" ? "-" : "?";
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
