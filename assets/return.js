// The page that a private link opens. See ui/server/way_back.py.
const part = (selector) => document.querySelector(selector);
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
let key = "";

function describe({ datasets, models }) {
  const names = datasets.length ? ` (${datasets.join(", ")})` : "";
  const counted = `${count(datasets.length, "dataset")}${names} and ${count(models, "saved model")}`;
  return `${counted}, besides any materials, trials and settings`;
}

async function ask(confirmed) {
  part("#fault").textContent = "";
  const body = JSON.stringify({ key, confirmed });
  const answer = await fetch("return/work", { method: "POST", body }).catch(() => null);
  if (answer?.ok) return answer;
  part("#fault").textContent = answer ? await answer.text() : "The server does not answer.";
  return null;
}

async function look(link) {
  key = link.split("#").at(-1).trim();
  part("section").hidden = true;
  part("form").hidden = false;
  const told = await (await ask(false))?.json();
  if (!told) return;
  if (told.is_open) return location.replace("./");
  part("#linked").textContent = describe(told.linked);
  part("#replaces").hidden = !told.present;
  if (told.present) {
    part("#present").textContent = describe(told.present);
    part("#own").value = new URL(`return#${told.own_key}`, location.href);
  }
  part("form").hidden = true;
  part("section").hidden = false;
}

function takeFromAddress() {
  const link = location.hash;
  history.replaceState(null, "", location.pathname);
  if (link) look((part("#link").value = link));
}

part("form").onsubmit = (event) => {
  event.preventDefault();
  look(part("#link").value);
};
part("#open").onclick = async () => {
  if (await ask(true)) location.replace("./");
};
addEventListener("hashchange", takeFromAddress);
takeFromAddress();
