// Moving through utterances: by the keys that step through the errors or start a search, and by scrolling.

const cardsShown = () => [...document.querySelectorAll("article")];

/** The column or the title at the place that the address holds. */
const heldElement = () => cardsShown().map((card) => cardParts.get(card)).find(({ place }) => isHeld(place))?.current();

/** Whether an element is in the viewport, and not under the written texts that stay at its top. */
function isInView(element) {
  const { left, top, width, height } = element.getClientRects()[0];
  return element.contains(document.elementFromPoint(left + width / 2, top + height / 2));
}

/** The card and slot to step from: the focus while it is in view, or else the top of the viewport. */
function startingPoint(cards, forward) {
  const focused = document.activeElement;
  const { top, bottom } = focused.getBoundingClientRect();
  const own = bottom > 0 && top < innerHeight && focused.closest("article");
  if (own && focused.dataset.slot) return [own, Number(focused.dataset.slot)];
  const card = own || (cards.find((each) => each.getBoundingClientRect().bottom > 0) ?? cards.at(-1));
  const first = [...card.querySelectorAll("[data-slot]")].find((each) => each.getBoundingClientRect().top >= 0);
  return [card, first ? first.dataset.slot - (forward ? 1 : 0) : Infinity];
}

function focusSlot(card, slot) {
  const column = cardParts.get(card).reveal(slot);
  column.focus({ preventScroll: true });
  column.scrollIntoView({ block: "center" });
}

function goToFirstMatch() {
  const [card] = cardsShown();
  const stop = card && cardParts.get(card).stops[0];
  if (stop === undefined) document.querySelector("article a, tbody a")?.focus();
  else focusSlot(card, stop);
}

/** Focus the next or previous hit, or error if nothing is sought, on through windows and pages. */
function stepThrough(forward) {
  let cards = cardsShown();
  if (!cards.length) return;
  let [card, from] = startingPoint(cards, forward);
  // One page at most is turned, since a list of correct utterances has nowhere to stop.
  for (let turned = false; ; from = forward ? -1 : Infinity) {
    const { stops } = cardParts.get(card);
    const stop = forward ? stops.find((slot) => slot > from) : stops.findLast((slot) => slot < from);
    if (stop !== undefined) {
      focusSlot(card, stop);
      return;
    }
    card = cards[cards.indexOf(card) + (forward ? 1 : -1)];
    if (card) continue;
    const button = document.querySelector(`.pager ${forward ? ".forward" : ".back"}:enabled`);
    if (!button || turned) return;
    button.click();
    turned = true;
    cards = cardsShown();
    card = cards.at(forward ? 0 : -1);
  }
}

addEventListener("scrollend", () => {
  if (state.view !== "utterances" || !cardsShown().length) return;
  const held = heldElement();
  if (held ? isInView(held) : scrollY === 0) return;
  const visible = [...document.querySelectorAll("article [data-slot]")].find(isInView);
  if (visible) cardParts.get(visible.closest("article")).moveTo(Number(visible.dataset.slot));
});

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input[type=search]")) {
    // An input method has its own use for Enter.
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    goToFirstMatch();
    return;
  }
  if ((event.key === "n" || event.key === "p") && !event.target.matches("select")) {
    // The timeline steps by segments, and has buttons for that.
    const button = document.getElementById(event.key === "n" ? "next-wrong" : "previous-wrong");
    if (button) button.click();
    else stepThrough(event.key === "n");
  }
  if (event.key === "/") {
    event.preventDefault();
    const box = () => document.querySelector("input[type=search]");
    if (!box()) {
      // Drawn at once, so that the next key pressed lands in the box.
      rememberPlace();
      history.pushState(null, "", addressOf("utterances"));
      draw();
    }
    box()?.focus();
  }
});
