import { byId } from "../dom.js";
import { csrfToken } from "../http.js";

/** @type {any} */ (window).SwaggerUIBundle({
  domNode: byId("api"),
  url: byId("api").dataset.schema,
  validatorUrl: null,
  defaultModelsExpandDepth: 0,
  requestInterceptor: (/** @type {{headers: Record<string, string>}} */ request) => {
    request.headers["X-CSRFToken"] = csrfToken();
    return request;
  },
});
