const HIDDEN_TAB_MS = 15_000;

/**
 * Loads now and then again after each pause, until the signal aborts, slowly in a hidden tab.
 * Returns a function that loads again at once; an answer that it overtakes is dropped.
 */
export function poll({ every, signal, load, show, failed }) {
  let timer;
  let latest = 0;

  async function refresh() {
    clearTimeout(timer);
    const mine = ++latest;
    const isWanted = () => mine === latest && !signal.aborted;
    if (!isWanted()) return;
    try {
      const data = await load();
      if (isWanted()) {
        show(data);
        failed(null);
      }
    } catch (error) {
      if (isWanted()) failed(error);
    }
    if (isWanted() && every) {
      timer = setTimeout(refresh, document.hidden ? Math.max(every, HIDDEN_TAB_MS) : every);
    }
  }

  if (every) {
    document.addEventListener("visibilitychange", () => document.hidden || refresh(), { signal });
  }
  refresh();
  return refresh;
}
