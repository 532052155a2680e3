// Keeps parts of a page current. The server draws everything; this only fetches it again.
//
//   data-live="URL"    the element is replaced by the one of the same id at that address
//   data-every="N"     every N seconds, for as long as the server keeps saying so
//   data-load          once, at the start
//   data-events="URL"  whenever this run's stream reports a change
"use strict";

const sayso = (() => {
  // A browser has six connections for a site, and a stream holds one.
  const MOST_STREAMS = 2;
  const states = new WeakMap();
  const streams = new Map();
  const texts = new Map();
  const all = (selector) => [...document.querySelectorAll(selector)];
  const parse = (html) => new DOMParser().parseFromString(html, "text/html");
  const ask = (url, options) => fetch(url, { ...options, headers: { "Sayso-Script": "1" } });

  function stateOf(region) {
    if (!states.has(region)) states.set(region, { asked: Date.now(), turn: 0, busy: 0, stale: region.hasAttribute("data-load") });
    return states.get(region);
  }

  // Changes `old` to look like `next`, and leaves alone what a person has typed, opened or focused.
  function morph(old, next, wanted) {
    if (old.nodeType !== Node.ELEMENT_NODE) {
      if (old.nodeValue !== next.nodeValue) old.nodeValue = next.nodeValue;
      return;
    }
    if (old.matches("textarea") || (old.matches("time") && old.dateTime === next.dateTime)) return;
    // A plan must not change under the hand that is about to approve it.
    const notice = old.dataset.revision && next.dataset.revision && old.querySelector(".superseded");
    if (notice && old.dataset.revision !== next.dataset.revision && !wanted) {
      notice.hidden = false;
      return;
    }
    for (const { name } of [...old.attributes]) if (name !== "open" && !next.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of next.attributes) if (name !== "open" && old.getAttribute(name) !== value) old.setAttribute(name, value);
    const keyOf = (node) => (node.getAttribute?.("id") ?? "") + node.nodeName;
    const spare = new Map();
    for (const child of [...old.childNodes].reverse()) {
      if (child.matches?.(".problem[role]")) continue;
      if (!spare.has(keyOf(child))) spare.set(keyOf(child), []);
      spare.get(keyOf(child)).push(child);
    }
    const pairs = [...next.childNodes].map((child) => [spare.get(keyOf(child))?.pop(), child]);
    for (const left of spare.values()) left.forEach((child) => child.remove());
    let place = old.firstChild;
    for (const [match, child] of pairs) {
      if (match === place) place = place.nextSibling;
      else old.insertBefore(match ?? child, place);
      if (match) morph(match, child, wanted);
    }
  }

  async function refresh(region, wanted = false) {
    const state = stateOf(region);
    const turn = ++state.turn;
    Object.assign(state, { asked: Date.now(), stale: false, busy: state.busy + 1 });
    try {
      const response = await ask(region.dataset.live);
      if ([401, 403, 404].includes(response.status)) {
        toast((await response.json()).error.message);
        delete region.dataset.every;
        delete region.dataset.events;
      }
      const next = response.ok && parse(await response.text()).getElementById(region.id);
      if (next && turn === state.turn) following(() => morph(region, next, wanted));
    } catch {
      // The network is away for now, and the next round asks again.
    } finally {
      state.busy -= 1;
    }
  }

  // In a chat, someone who is at the end stays at the end.
  function following(change) {
    const page = document.documentElement;
    const atEnd = document.querySelector(".turn") && page.scrollHeight - page.scrollTop - innerHeight < 60;
    change();
    paint();
    if (atEnd) page.scrollTop = page.scrollHeight;
  }

  function listen(region) {
    const stream = new EventSource(region.dataset.events);
    for (const kind of ["step", "run"]) stream.addEventListener(kind, () => (stateOf(region).stale = true));
    stream.addEventListener("text", ({ data }) => {
      const { stepId, text } = JSON.parse(data);
      following(() => texts.set(stepId, (texts.get(stepId) ?? "") + text));
    });
    return stream;
  }

  function tick() {
    const heard = document.hidden ? [] : all("[data-events]").slice(-MOST_STREAMS);
    for (const [region, stream] of streams) {
      if (!heard.includes(region)) {
        stream.close();
        streams.delete(region);
      }
    }
    for (const region of heard) if (!streams.has(region)) streams.set(region, listen(region));
    for (const region of document.hidden ? [] : all("[data-live]")) {
      const state = stateOf(region);
      if (!state.busy && (state.stale || Date.now() - state.asked > region.dataset.every * 1000)) refresh(region);
    }
  }

  const relative = new Intl.RelativeTimeFormat("en", { style: "short" });
  const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

  function spoken(moment) {
    const seconds = (moment - Date.now()) / 1000;
    const far = Math.abs(seconds);
    if (far > 14 * 86400) return calendar.format(moment);
    if (seconds <= 1 && far < 60) return "just now";
    const [unit, size] = far < 60 ? ["second", 1] : far < 7200 ? ["minute", 60] : far < 172800 ? ["hour", 3600] : ["day", 86400];
    return relative.format(Math.trunc(seconds / size), unit);
  }

  function paint() {
    const write = (element, text) => element.textContent !== text && (element.textContent = text);
    for (const element of all("[data-text]")) write(element, texts.get(element.dataset.text) ?? "");
    for (const element of all("time")) {
      const moment = new Date(element.dateTime);
      element.title ||= moment.toLocaleString();
      write(element, spoken(moment));
    }
  }

  let toastTimer;
  function toast(message) {
    const element = document.getElementById("toast");
    element.textContent = message;
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => (element.textContent = ""), 6000);
  }

  document.addEventListener("click", ({ target }) => {
    if (target.closest("[data-refresh]")) refresh(target.closest("[data-live]"), true);
  });
  paint();
  tick();
  setInterval(tick, 200);
  setInterval(paint, 1000);
  return { ask, parse, refresh, paint, toast };
})();
