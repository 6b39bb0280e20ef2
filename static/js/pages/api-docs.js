/** Starts Swagger UI, whose classic script has put it on the window. */

import { byId } from "../dom.js";
import { csrfToken } from "../http.js";

/** @param {{headers: Record<string, string>}} request */
function addCsrfToken(request) {
  request.headers["X-CSRFToken"] = csrfToken();
  return request;
}

const { SwaggerUIBundle } = /** @type {any} */ (window);
SwaggerUIBundle({
  domNode: byId("api"),
  url: byId("api").dataset.schema,
  validatorUrl: null,
  defaultModelsExpandDepth: 0,
  requestInterceptor: addCsrfToken,
});
