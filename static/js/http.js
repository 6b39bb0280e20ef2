/** JSON requests to Ortolan. */

const TIMEOUT_MS = 15_000;

/** Read each time: signing in again in another tab replaces it. */
export function csrfToken() {
  return document.cookie.match(/(?:^|; )ortolan_csrf=([^;]*)/)?.[1] ?? "";
}

/**
 * GETs, or POSTs if there is a body. Status 0 means that no answer came from Ortolan.
 * @param {string} url
 * @param {object} [body]
 * @returns {Promise<{status: number, data: any}>}
 */
export async function request(url, body, { keepalive = false } = {}) {
  try {
    const response = await fetch(url, {
      method: body ? "POST" : "GET",
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
      body: JSON.stringify(body),
      signal: keepalive ? null : AbortSignal.timeout(TIMEOUT_MS),
      keepalive,
    });
    // A failed CSRF check is the one answer of Ortolan's that is a page.
    const data = response.status === 403 ? {} : await response.json();
    return { status: response.status, data };
  } catch {
    return { status: 0, data: {} };
  }
}
