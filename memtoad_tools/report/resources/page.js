// The address alone says what is shown, so Back, a reload and a shared link need nothing else:
//   #entries?q=tax&page=2   a page of results
//   #entry-SLUG             that entry
//   anything else           the overview
// Only what is shown is laid out, which keeps thousands of entries quick. Without this script,
// the page shows everything.

const PAGE_SIZE = 25;
const ENTRY_FILTERS = ["kind", "status", "area", "tag", "path"];
const ENTRY_PREFIX = "entry-";
const SEARCHED = "h3 a, .about p, .notice, .prose, dd.own"; // which leaves out the page's labels
const TITLE = document.title;

const byId = (id) => document.getElementById(id);
const form = byId("filters");
const nameGroups = JSON.parse(form.dataset.nameGroups);
const entries = Array.from(document.querySelectorAll("article"), (element, number) => ({
  ...JSON.parse(element.dataset.facts),
  what: "entry",
  element,
  number,
}));
const findable = [...sessionRows("open item"), ...entries, ...sessionRows("note")];
const entryByElement = new Map(entries.map((entry) => [entry.element, entry]));
const places = takePlaces();
let typingIn = null; // the field whose changes make one step in the history

/**
 * Return the elements that links lead to, and take their ids away. Where an address names an
 * element, Back jumps to that element's top, and not to where the reader was.
 */
function takePlaces() {
  const elements = [...document.querySelectorAll("#overview, section, article, article [id]")];
  const found = new Map(elements.map((element) => [element.id, element]));
  for (const element of elements) element.removeAttribute("id");
  return found;
}

/** Make a result of each open item or note. The originals stay in the overview. */
function sessionRows(what) {
  return Array.from(document.querySelectorAll(`[data-what="${what}"]`), (original) => {
    const element = byId("session-row").content.firstElementChild.cloneNode(true);
    element.querySelector("h3").textContent = what;
    element.querySelector("p").textContent = original.dataset.about;
    element.append(original.querySelector(".prose").cloneNode(true));
    return { what, element };
  });
}

// Finding

/** This is read at the first search, so that opening the page stays quick. */
function textOf(row) {
  const parts = () => row.element.querySelectorAll(SEARCHED);
  return (row.text ??= searchable(Array.from(parts(), (part) => part.textContent).join("\n")));
}

function filtered(wanted) {
  const [kind, status, area, tag, path] = ENTRY_FILTERS.map((name) => wanted.get(name));
  const named = path ? aboutFilesNamed(nameGroups, path) : null;
  return entries.filter(
    (entry) =>
      (!kind || entry.kind === kind) &&
      (!status || entry.marks.includes(status)) &&
      (!area || entry.area === area) &&
      (!tag || entry.tags.includes(tag)) &&
      (!path || named.has(entry.number) || isAbout(entry.claims, path)),
  );
}

function results(wanted) {
  const patterns = searchPatterns(wanted.get("q") ?? "");
  if (patterns.length === 0) return filtered(wanted);
  const holdsAll = (text) => patterns.every((pattern) => pattern.test(text));
  const rows = ENTRY_FILTERS.some((name) => wanted.get(name)) ? filtered(wanted) : findable;
  const found = rows.filter((row) => holdsAll(textOf(row)));
  // Few open items match, and on a later page nobody would see them.
  const isNamed = (row) => row.marks?.includes("active") && holdsAll(searchable(row.slug));
  const leads = (row) => row.what === "open item" || isNamed(row);
  return [...found.filter(leads), ...found.filter((row) => !leads(row))];
}

// Showing

function show(hash) {
  const [, isList, query] = /^(#entries(?:\?|$))?(.*)/s.exec(hash);
  const wanted = new URLSearchParams(isList ? query : "");
  for (const name of ["q", ...ENTRY_FILTERS]) {
    const value = wanted.get(name) ?? "";
    if (form.elements[name].value !== value) form.elements[name].value = value; // keeps the caret
  }
  const id = decoded(hash.slice(1)).toLowerCase();
  if (isList) showList(wanted);
  else if (id.startsWith(ENTRY_PREFIX)) showEntry(id);
  else showView("overview", []);
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // a link that was cut short
  }
}

function showView(view, rows) {
  document.documentElement.dataset.view = view;
  document.title = view === "entry" ? `${rows[0].slug} · ${TITLE}` : TITLE;
  // Most keys change few results, and one that stays in place need not be laid out again.
  const list = byId("results");
  const elements = new Set(rows.map((row) => row.element));
  for (const old of [...list.children]) if (!elements.has(old)) old.remove();
  let next = list.firstChild;
  for (const element of elements) {
    if (element === next) next = next.nextSibling;
    else list.insertBefore(element, next);
  }
}

function showEntry(id) {
  const entry = entryByElement.get(places.get(id)?.closest("article"));
  showView(entry ? "entry" : "unknown", entry ? [entry] : []);
  const slug = id.slice(ENTRY_PREFIX.length);
  byId("unknown-slug").textContent = slug;
  byId("unknown-search").href = listAddress({ q: slug.replaceAll("-", " ") });
}

function showList(wanted) {
  const rows = results(wanted);
  const isWhole = wanted.get("page") === "all";
  const size = isWhole ? rows.length || 1 : PAGE_SIZE;
  const last = Math.ceil(rows.length / size);
  const page = Math.max(1, Math.min(parseInt(wanted.get("page")) || 1, last));
  showView(isWhole ? "whole" : "list", rows.slice((page - 1) * size, page * size));

  const isNarrowed = ENTRY_FILTERS.some((name) => wanted.get(name));
  const words = wanted.get("q");
  const place = `page ${page} of ${last}`;
  byId("found").textContent = tally(rows) + (last > 1 ? `, ${place}` : "");
  byId("place").textContent = place;
  byId("clear").hidden = !isNarrowed && !words;
  byId("nothing").hidden = rows.length > 0 || entries.length === 0;
  byId("pages").hidden = last < 2;
  const onPage = (page) => ({ ...Object.fromEntries(wanted), page });
  offer("words-only", isNarrowed && words, { q: words });
  offer("previous", page > 1, onPage(page - 1));
  offer("next", page < last, onPage(page + 1));
  offer("whole", true, onPage("all"));
}

/** Such as "6 of 104 entries, 1 note". */
function tally(rows) {
  const count = (what) => rows.filter((row) => row.what === what).length;
  const share = count("entry") < entries.length ? `${count("entry")} of ` : "";
  const parts = [`${share}${entries.length} ${entries.length === 1 ? "entry" : "entries"}`];
  for (const what of ["open item", "note"].filter(count)) {
    parts.push(`${count(what)} ${what}${count(what) === 1 ? "" : "s"}`);
  }
  return parts.join(", ");
}

function offer(id, isOffered, wanted) {
  byId(id).hidden = !isOffered;
  byId(id).href = listAddress(wanted);
}

function listAddress(wanted) {
  const query = new URLSearchParams(Object.entries(wanted).filter(([, value]) => value));
  return `#entries?${query}`.replace(/\?$/, "");
}

// Moving about

function arrive() {
  typingIn = null;
  show(location.hash);
  if (history.state) return; // a place that was seen before, to which the browser scrolls back
  history.replaceState("seen", "");
  const isOverview = document.documentElement.dataset.view === "overview";
  const target = places.get(isOverview ? location.hash.slice(1) : "entries");
  if (target?.matches(".overview *")) target.scrollIntoView();
  else scrollTo(0, 0);
  target?.focus({ preventScroll: true });
}

window.addEventListener("popstate", arrive); // a link within the page fires it too

document.addEventListener("input", ({ target }) => {
  const address = listAddress(Object.fromEntries(new FormData(form)));
  if (target === typingIn) history.replaceState("seen", "", address);
  else history.pushState("seen", "", address);
  typingIn = target.matches("input") ? target : null;
  show(address);
});
form.addEventListener("submit", (event) => event.preventDefault());

document.addEventListener("keydown", (event) => {
  const isShortcut = event.key === "/" && !event.ctrlKey && !event.metaKey;
  if (isShortcut && !event.target.matches("input")) {
    event.preventDefault();
    form.elements.q.focus();
    form.elements.q.select();
  }
});

arrive();
