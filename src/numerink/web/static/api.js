// Requests to the server. Each failure becomes an error whose message can be shown as it is.

export class NoAnswer extends Error {
  message = "numerink does not answer; start it again";
}

/** The page that a request is for has not been read yet, as after a restart. */
export class NotYet extends Error {}

export async function request(method, path, body, options = {}) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const response = await fetch(`api/${path}`, {
    method,
    body: isJson ? JSON.stringify(body) : body,
    headers: isJson ? { "Content-Type": "application/json" } : {},
    ...options,
  }).catch(() => {
    throw new NoAnswer();
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new (response.status === 503 ? NotYet : Error)(
    error ?? "numerink met an error; see its terminal",
  );
}

export const api = async (...parts) => (await request(...parts)).json();
