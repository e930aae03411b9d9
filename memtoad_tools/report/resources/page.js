// Search, filters and keys. Without this script, the page shows everything.

const form = document.getElementById("filters");
const fields = form.elements;
const entries = Array.from(document.querySelectorAll("article"), (article) => ({
  ...JSON.parse(article.dataset.facts),
  article,
  text: null, // read at the first search, so that opening the page stays quick
}));

function searchable(text) {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "") // the accents
    .toUpperCase(); // in which ß is SS, and both sigmas are one
}

function wanted() {
  return {
    words: searchable(fields.words.value).split(/\s+/).filter(Boolean),
    kind: fields.kind.value,
    mark: fields.mark.value,
    tag: fields.tag.value,
    path: fields.path.value.trim(),
  };
}

function passes(entry, { words, kind, mark, tag, path }) {
  if (kind && entry.kind !== kind) return false;
  if (mark && !entry.marks.includes(mark)) return false;
  if (tag && !entry.tags.includes(tag)) return false;
  if (path && !isAbout(entry.claims, path)) return false;
  if (words.length === 0) return true;
  entry.text ??= searchable(entry.article.textContent);
  return words.every((word) => entry.text.includes(word));
}

function applyFilters() {
  const filters = wanted();
  let shown = 0;
  for (const entry of entries) {
    const isShown = passes(entry, filters);
    entry.article.toggleAttribute("hidden", !isShown);
    if (isShown) shown += 1;
  }
  document.getElementById("found").textContent = `${shown} of ${entries.length} shown`;
  fields.clear.hidden = shown === entries.length;
}

/** Show the entry that a link leads to even if it is filtered out, until the filters change. */
function reveal(hash) {
  const article = document.getElementById(decodeURIComponent(hash.slice(1)))?.closest("article");
  if (!article?.hidden) return;
  article.hidden = false;
  article.scrollIntoView();
}

function startSearch() {
  document.getElementById("entries").scrollIntoView();
  fields.words.focus({ preventScroll: true });
  fields.words.select();
}

form.addEventListener("input", applyFilters);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => {
  fields.words.focus(); // the button is about to go
  setTimeout(applyFilters); // the fields are emptied only after this event
});

// A link to the place that the address already names changes no hash.
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (link) reveal(link.hash);
});
window.addEventListener("hashchange", () => reveal(location.hash));

document.addEventListener("keydown", (event) => {
  const isShortcut = event.key === "/" && !event.ctrlKey && !event.metaKey;
  if (isShortcut && !event.target.matches("input")) {
    event.preventDefault();
    startSearch();
  }
});

const toSearch = document.getElementById("to-search");
toSearch.addEventListener("click", startSearch);
toSearch.hidden = false;
form.hidden = false;
applyFilters();
