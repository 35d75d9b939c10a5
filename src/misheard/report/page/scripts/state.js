// What is on show lives in the address's fragment, so that any view can be linked to.

function readState() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function address(state) {
  const set = Object.entries(state).filter(([, value]) => value !== undefined && value !== "");
  return `#${new URLSearchParams(set)}`;
}

function chosenSystem() {
  return data.systems[readState().system] ?? data.systems.at(-1);
}

/** The address of a view, for the system chosen now unless the state names another. */
function addressOf(view, state = {}) {
  return address({ view, system: readState().system, ...state });
}

/** Keep the reader's place in this entry of the history, for Back and Forward. */
function rememberPlace() {
  const rows = [...document.querySelectorAll("tbody")].map((body) => body.rows.length);
  const focus = [...document.links].indexOf(document.activeElement);
  history.replaceState({ top: scrollY, rows, focus }, "");
}

function restorePlace() {
  const { top = 0, rows = [], focus } = history.state ?? {};
  document.querySelectorAll("tbody").forEach((body, index) => {
    const more = body.parentElement.nextElementSibling;
    while (body.rows.length < rows[index] && !more.hidden) more.dispatchEvent(new Event("click"));
  });
  document.links[focus]?.focus({ preventScroll: true });
  scrollTo(0, top);
}

/** The address of the utterances behind a count. */
function examples(kind, value, state = {}) {
  return addressOf("utterances", { kind, value, ...state });
}
