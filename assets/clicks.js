// Makes every button act on what is on screen. A click first commits whatever is being typed.
// An ordinary button then travels to the server with the new value. A download, a link or a sheet's
// Print does not, so its click is held until the page is drawn with that value, and is repeated.
const BUTTONS = ".stButton button, .stFormSubmitButton button";
const DOWNLOADS = '.stDownloadButton button, .modebar-btn[data-title^="Download"]';
const LINKS = '.stPageLink a, [data-testid="stSidebarNavLink"]';
const SHEETS = "iframe[srcdoc]"; // each stands for the Print button inside it
const PRINT = 'button[onclick="print()"]';
const CONTROLS = `${BUTTONS}, ${DOWNLOADS}, ${LINKS}`;
const NEED_VALID_FIELDS = `[data-testid="stBaseButton-primary"], ${DOWNLOADS}, ${SHEETS}`;
const ELEMENT = ".stElementContainer";
const STALE = '[data-stale="true"]';
const [TICK_MS, ASK_AGAIN_MS, PATIENCE_MS] = [25, 1500, 60_000];

const guards = new Map(); // by the page or dialog that each stands in
const loaded = new WeakMap(); // the text that each sheet's frame shows
let isEdited = false;
let held = []; // clicks that wait, the next to be repeated first

export default function draw({ parentElement, data, setStateValue }) {
  const scope = scopeOf(parentElement);
  guards.set(scope, { ask: (question) => setStateValue("asked", question), ...data });
  for (const other of guards.keys()) if (!other.isConnected) guards.delete(other);
}

const scopeOf = (node) => node.closest(".stDialog") ?? document.querySelector(".stApp");
const pause = () => new Promise((resume) => setTimeout(resume, TICK_MS));

function controlOf({ target, view }) {
  return target.closest?.(PRINT) ? view?.frameElement : target.closest?.(CONTROLS);
}

for (const type of ["input", "keydown", "pointerdown"])
  document.addEventListener(type, (event) => (isEdited ||= !controlOf(event)), true);
watch(window);
document.querySelectorAll(SHEETS).forEach(watchSheet);
document.addEventListener("load", ({ target }) => target.matches?.(SHEETS) && watchSheet(target), true);

// A window hears a click before its document does, where Streamlit closes popovers.
function watch(view) {
  view.addEventListener("mousedown", keepFocus, true);
  view.addEventListener("click", onClick, true);
}

function watchSheet(frame) {
  loaded.set(frame, frame.srcdoc);
  if (frame.contentDocument) watch(frame.contentWindow);
}

// Were the field left now, its answer could move the button from under the pointer.
function keepFocus(event) {
  if (controlOf(event) && isTyping()) event.preventDefault();
}

function onClick(event) {
  const control = controlOf(event);
  if (!control || !event.isTrusted || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const scope = scopeOf(control);
  const refused = control.matches(NEED_VALID_FIELDS) && refusedField(scope);
  if (isTyping()) commit(document.activeElement);
  const mustWait = guards.has(scope) && !control.matches(BUTTONS) && (isEdited || held.length);
  if (!refused && !mustWait) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (refused) refused.scrollIntoView({ block: "center" });
  else hold(control, scope);
}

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
  const places = [scope, ...document.querySelectorAll('[data-testid="stPopoverBody"]')];
  const inputs = places.flatMap((place) => [...place.querySelectorAll(".stNumberInput input")]);
  const fields = inputs.filter(isVisible);
  return fields.find(({ validity }) => validity.rangeOverflow || validity.rangeUnderflow);
}

// Each download is made, once. Of links only the latest counts, and it is followed after them.
async function hold(control, scope) {
  const isFirst = !held.length;
  const isLink = (click) => click.control.matches(LINKS);
  if (!held.some((click) => click.control === control && !isLink(click))) {
    const all = [...held, { control, scope }];
    held = [...all.filter((click) => !isLink(click)), ...all.filter(isLink).slice(-1)];
  }
  if (!isFirst) return;
  document.body.classList.add("gm-waiting");
  while (held.length) await repeat(held[0]);
  document.body.classList.remove("gm-waiting");
}

async function repeat(click) {
  const { control, scope } = click;
  const ticket = String(Math.random());
  isEdited = false;
  for (let ticks = 0; scope.isConnected && ticks * TICK_MS < PATIENCE_MS; ticks++) {
    if (held[0] !== click) return;
    const guard = guards.get(scope);
    const now = control.isConnected ? control : twinOf(control, scope);
    if (!guard?.answered.startsWith(ticket)) {
      // A question that travels with a value from a live view is not answered, so it is repeated.
      if ((ticks * TICK_MS) % ASK_AGAIN_MS === 0) guard?.ask(`${ticket}/${ticks}`);
    } else if (isDrawn(now, scope, ticket)) {
      await press(now);
      break;
    }
    await pause();
  }
  held = held.filter((other) => other !== click);
}

async function press(control) {
  if (control?.matches(SHEETS)) return control.contentWindow.print();
  control?.click();
  // A button is disabled while its file is made, and another run of the page would discard that.
  do await pause();
  while (control?.isConnected && control.disabled);
}

function isDrawn(control, scope, ticket) {
  if (control?.matches(SHEETS) && loaded.get(control) !== control.srcdoc) return false;
  const chart = control?.closest(".gm-chart"); // painted a moment after its element arrives
  if (chart && !scope.matches(".stDialog")) return chart.dataset.answered.startsWith(ticket);
  return !(control?.closest(ELEMENT) ? control.closest(STALE) : scope.querySelector(STALE));
}

// The same control, where the page has been laid out anew.
function twinOf(control, scope) {
  const name = (node) => `${node.closest(ELEMENT)?.className.match(/st-key-\S+/)} ${node.textContent}`;
  const others = [...scope.querySelectorAll(`${CONTROLS}, ${SHEETS}`)];
  return others.find((other) => name(other) === name(control) && isVisible(other));
}

const isVisible = (node) => node.checkVisibility?.() ?? node.offsetParent !== null;
