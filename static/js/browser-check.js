// A classic script in old syntax, so that a browser that cannot run a page can still say so.
(function () {
  var hasFailed = false;

  function isRecent() {
    return Boolean(
      window.CSS &&
      CSS.supports("color", "light-dark(red, red)") &&
      "toSpliced" in Array.prototype &&
      "toWellFormed" in String.prototype &&
      window.HTMLDialogElement
    );
  }

  /** @param {Event} event */
  function noteFailure(event) {
    var target = event.target;
    var isOfOwnScript = event instanceof ErrorEvent && event.filename.indexOf(location.origin) === 0;
    if (isOfOwnScript || target instanceof HTMLScriptElement) hasFailed = true;
  }

  // Only capturing hears of a script that could not be fetched.
  addEventListener("error", noteFailure, true);
  addEventListener("load", function () {
    if (isRecent() && !hasFailed) return;
    var notice = document.getElementById(isRecent() ? "failed-to-start" : "old-browser");
    if (notice) notice.hidden = false;
  });
})();
