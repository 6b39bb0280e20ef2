// A classic script in the head, so that a chosen theme applies before the first paint.
{
  const KEY = "ortolan/theme";
  const root = document.documentElement;
  document.addEventListener("click", (event) => {
    if (event.target instanceof Element && event.target.closest("[data-switch-theme]")) {
      const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
      const shown = root.dataset.theme ?? preferred;
      root.dataset.theme = shown === "dark" ? "light" : "dark";
      try {
        localStorage.setItem(KEY, root.dataset.theme);
      } catch {
        // With storage blocked or full, the choice holds for this page.
      }
    }
  });
  try {
    const chosen = localStorage.getItem(KEY);
    if (chosen) root.dataset.theme = chosen;
  } catch {
    // With storage blocked, the system's theme applies.
  }
}
