// The page that a private link opens. See ui/server/way_back.py.
const part = (selector) => document.querySelector(selector);
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
let link = "";
let newKey = "";

function describe({ datasets, models }) {
  const names = datasets.length ? ` (${datasets.join(", ")})` : "";
  const counted = `${count(datasets.length, "dataset")}${names} and ${count(models, "saved model")}`;
  return `${counted}, besides any materials, trials and settings`;
}

async function ask(act, body) {
  part("#fault").textContent = "";
  const answer = await fetch(`return/${act}`, { method: "POST", body }).catch(() => null);
  if (answer?.ok) return answer;
  part("#fault").textContent = answer ? await answer.text() : "The server does not answer.";
  return null;
}

function showOnly(id) {
  for (const each of ["#paste", "#found", "#renew", "#renewed"]) part(each).hidden = each !== id;
}

async function look(given) {
  link = given;
  showOnly("#paste");
  const told = await (await ask("look", link))?.json();
  if (!told) return;
  if (told.is_open) return location.replace("./");
  part("#linked").textContent = describe(told.linked);
  part("#replaces").hidden = !told.present;
  if (told.present) {
    part("#present").textContent = describe(told.present);
    part("#own").value = new URL(`return#${told.own_key}`, location.href);
  }
  showOnly("#found");
}

async function renew() {
  const digits = (byte) => byte.toString(16).padStart(2, "0");
  newKey ||= Array.from(crypto.getRandomValues(new Uint8Array(16)), digits).join("");
  const newLink = new URL(`return#${newKey}`, location.href);
  part("#replace").disabled = true;
  const answer = await ask("replace", newKey);
  part("#replace").disabled = false;
  if (!answer) {
    part("#fault").append(` Try again. If your work is then missing, its link is ${newLink}`);
    return;
  }
  part("#new").value = newLink;
  part("#leave").textContent = "Go to the dashboard";
  showOnly("#renewed");
}

function takeFromAddress() {
  const { hash, href } = location;
  history.replaceState(null, "", location.pathname);
  if (hash === "#replace") showOnly("#renew");
  else if (hash) look(href);
}

part("#paste").onsubmit = (event) => {
  event.preventDefault();
  look(part("#link").value);
};
part("#open").onclick = async () => {
  if (await ask("open", link)) location.replace("./");
};
part("#replace").onclick = renew;
addEventListener("hashchange", takeFromAddress);
takeFromAddress();
