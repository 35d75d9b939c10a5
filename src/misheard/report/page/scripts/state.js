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

/** The address of the utterances behind a count. */
function examples(kind, value, state = {}) {
  return addressOf("utterances", { kind, value, ...state });
}
