// Makes every button act on what is on screen. A click first commits whatever is being typed.
// An ordinary button then travels to the server with the new value. A download or a link does
// not, so its click is held until the server has drawn the page with that value, and is repeated.
const BUTTONS = ".stButton button, .stFormSubmitButton button";
const DOWNLOADS = '.stDownloadButton button, .modebar-btn[data-title^="Download"]';
const LINKS = '.stPageLink a, [data-testid="stSidebarNavLink"]';
const CONTROLS = `${BUTTONS}, ${DOWNLOADS}, ${LINKS}`;
const NEED_VALID_FIELDS = `[data-testid="stBaseButton-primary"], ${DOWNLOADS}`;
const ELEMENT = ".stElementContainer";
const STALE = '[data-stale="true"]';
const [TICK_MS, ASK_AGAIN_MS, PATIENCE_MS] = [25, 1500, 60_000];

const guards = new Map(); // by the page or dialog that each stands in
let isEdited = false;
let held = null;

export default function draw({ parentElement, data, setStateValue }) {
  const scope = scopeOf(parentElement);
  guards.set(scope, { ask: (question) => setStateValue("asked", question), ...data });
  for (const other of guards.keys()) if (!other.isConnected) guards.delete(other);
}

const scopeOf = (node) => node.closest(".stDialog") ?? document.querySelector(".stApp");
const controlOf = (event) => event.target.closest?.(CONTROLS);
const listen = (type, listener) => document.addEventListener(type, listener, { capture: true });

for (const type of ["input", "keydown", "pointerdown"])
  listen(type, (event) => (isEdited ||= !controlOf(event)));

// Were the field left now, its answer could move the button from under the pointer.
listen("mousedown", (event) => controlOf(event) && isTyping() && event.preventDefault());

listen("click", (event) => {
  const control = controlOf(event);
  if (!control || !event.isTrusted || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const refused = control.matches(NEED_VALID_FIELDS) && refusedField(scopeOf(control));
  if (isTyping()) commit(document.activeElement);
  const mustWait = guards.has(scopeOf(control)) && !control.matches(BUTTONS) && (isEdited || held);
  if (!refused && !mustWait) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (refused) refused.scrollIntoView({ block: "center" });
  else hold(control);
});

function isTyping() {
  return document.activeElement?.matches("input, textarea");
}

function commit(field) {
  // A list of choices drops what was typed into it, unless its option is picked.
  const typed = field.closest(".stMultiSelect") && field.value.trim();
  const list = typed && document.getElementById(field.getAttribute("aria-controls"));
  const options = list ? [...list.querySelectorAll('[role="option"]')] : [];
  options.find((option) => [typed, `Add: ${typed}`].includes(option.textContent.trim()))?.click();
  field.blur();
}

// Streamlit marks a number that is out of range, but goes on with the one before it.
function refusedField(scope) {
  const fields = [...scope.querySelectorAll(".stNumberInput input")].filter(isVisible);
  return fields.find(({ validity }) => validity.rangeOverflow || validity.rangeUnderflow);
}

async function hold(control) {
  const scope = scopeOf(control);
  const ticket = (held = String(Math.random()));
  isEdited = false;
  document.body.classList.add("gm-waiting");
  for (let ticks = 0; held === ticket && ticks * TICK_MS < PATIENCE_MS; ticks++) {
    const guard = guards.get(scope);
    const now = control.isConnected ? control : twinOf(control, scope);
    if (!guard?.answered.startsWith(ticket)) {
      // A question that travels with a value from a live view is not answered, so it is repeated.
      if ((ticks * TICK_MS) % ASK_AGAIN_MS === 0) guard?.ask(`${ticket}/${ticks}`);
    } else if (isDrawn(now, scope, ticket)) {
      now?.click();
      break;
    }
    await new Promise((resume) => setTimeout(resume, TICK_MS));
  }
  if (held !== ticket) return; // a later click has taken its place
  held = null;
  document.body.classList.remove("gm-waiting");
}

function isDrawn(control, scope, ticket) {
  const chart = control?.closest(".gm-chart"); // painted a moment after its element arrives
  if (chart && !scope.matches(".stDialog")) return chart.dataset.answered.startsWith(ticket);
  return !(control?.closest(ELEMENT) ? control.closest(STALE) : scope.querySelector(STALE));
}

// The same control, where the page has been laid out anew.
function twinOf(control, scope) {
  const name = (node) => `${node.closest(ELEMENT)?.className.match(/st-key-\S+/)} ${node.textContent}`;
  const twins = [...scope.querySelectorAll(CONTROLS)].filter((other) => name(other) === name(control));
  return twins.find(isVisible);
}

const isVisible = (node) => node.checkVisibility?.() ?? node.offsetParent !== null;
