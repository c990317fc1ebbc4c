"use strict";

// Set before the tables are parsed, so that the browser never lays out all their rows.
document.documentElement.classList.add("scripted");

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// The only markup that the script parses is that of the page's own rows, in which all text is escaped.
const rowPolicy = window.trustedTypes?.createPolicy("rows", { createHTML: (markup) => markup });
const entities = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#34;": '"', "&#39;": "'", "&nbsp;": "\u00a0" };
const decode = (markup) => markup.replace(/&#?\w+;/g, (entity) => entities[entity] ?? entity);
const number = (n) => n.toLocaleString("en");

// visibleText leaves out what is folded away.
function visibleText(markup) {
  return decode(markup.replace(/<details.*?<\/details>|<wbr>/gs, "").replace(/<[^>]*>/g, " ")).trim();
}

function attribute(markup, name) {
  const start = markup.indexOf(` data-${name}="`);
  if (start < 0 || start > markup.indexOf(">")) return undefined;
  const from = markup.indexOf('"', start) + 1;
  return decode(markup.slice(from, markup.indexOf('"', from)));
}

// Row stays markup until it is shown, since a browser takes seconds to build 20,000.
class Row {
  constructor(markup, node) {
    Object.assign(this, { markup, node });
  }

  has(word) {
    return (this.text ??= visibleText(this.markup).toLowerCase()).includes(word);
  }

  // sortKey is null if the cell's value is not known.
  sortKey(column) {
    const cell = this.markup.split(/(?=<td[ >])/)[column + 1];
    const key = attribute(cell, "sort");
    return key === undefined ? visibleText(cell) : key === "" ? null : Number(key);
  }

  static build(rows) {
    const unbuilt = rows.filter((row) => !row.node);
    const markup = unbuilt.map((row) => row.markup).join("");
    const body = element("tbody", { innerHTML: rowPolicy?.createHTML(markup) ?? markup });
    addCopyButtons(body);
    [...body.rows].forEach((node, i) => (unbuilt[i].node = node));
  }
}

// shortNames labels long paths by as few of their last folders as tell them apart: a menu cuts off the end.
function shortNames(paths) {
  const tails = (path) => path.split("/").map((_, i, folders) => folders.slice(-1 - i).join("/"));
  const counts = new Map();
  for (const tail of paths.flatMap(tails)) counts.set(tail, (counts.get(tail) ?? 0) + 1);
  return paths.map((path) => {
    const tail = tails(path).find((tail) => tail && counts.get(tail) === 1) ?? path;
    return path.length <= 30 || tail === path ? path : `…/${tail}`;
  });
}

// LongTable keeps a table's rows in memory and puts only the page in view into the document.
// Its filters and order stand in the address, so that Back and reload find them.
class LongTable {
  constructor(table) {
    this.table = table;
    this.body = table.tBodies[0];
    this.headings = [...table.tHead.rows[0].cells];
    const later = table.parentNode.querySelector("noscript")?.textContent.match(/<tr[ >].*?<\/tr>/gs) ?? [];
    this.rows = [...this.body.rows].map((node) => new Row(node.outerHTML, node)).concat(later.map((markup) => new Row(markup)));
    this.pageSize = Number(table.dataset.page ?? 15);
    this.name = table.getAttribute("aria-label").toLowerCase();

    this.search = element("input", { type: "search", name: "text", placeholder: `Filter ${this.name}`, ariaLabel: `Filter ${this.name}` });
    this.menus = (table.dataset.facets?.split(" ") ?? []).map((name) => this.menu(name));
    this.controls = [this.search, ...this.menus];
    this.status = element("p", { role: "status" });
    this.more = element("button", { type: "button", onclick: () => this.showMore(this.limit * 4) }, "Show more");
    this.all = element("button", { type: "button", onclick: () => this.showMore(Infinity) }, "Show all");
    if (this.menus.length > 0 || this.rows.length > this.pageSize) {
      table.before(element("div", { className: "filters", oninput: () => this.change(this.pageSize) }, ...this.controls));
      table.after(element("div", { className: "pager" }, this.status, this.more, this.all));
    }
    for (const heading of this.headings) {
      heading.replaceChildren(element("button", { type: "button", onclick: () => this.turn(heading) }, heading.textContent));
    }
    for (const link of document.querySelectorAll(`a[href="#${table.id}"]`)) {
      link.addEventListener("click", (event) => this.follow(link, event));
    }
  }

  menu(name) {
    for (const row of this.rows) row[name] = attribute(row.markup, name);
    const values = [...new Set(this.rows.map((row) => row[name]))].filter(Boolean).sort(collator.compare);
    const options = shortNames(values).map((label, i) => element("option", { value: values[i], title: values[i] }, label));
    const any = name === "change" ? "New or earlier" : `Any ${name}`;
    return element("select", { name, ariaLabel: `Filter ${this.name} by ${name}` }, new Option(any, ""), ...options);
  }

  // address is the page's, with this table's settings as they are now.
  address() {
    const url = new URL(location);
    for (const { name, value } of [...this.controls, { name: "order", value: this.order }]) {
      if (value) url.searchParams.set(`${this.name}.${name}`, value);
      else url.searchParams.delete(`${this.name}.${name}`);
    }
    return url;
  }

  // restore takes the settings from the address. A table that has them already stays as far open as it is.
  restore() {
    if (this.limit && this.address().search === location.search) return;
    const settings = new URLSearchParams(location.search);
    this.choose((name) => settings.get(`${this.name}.${name}`));
    this.sort(Number(settings.get(`${this.name}.order`)));
    this.show(this.pageSize);
    this.table.classList.add("ready");
  }

  choose(valueOf) {
    for (const control of this.controls) control.value = valueOf(control.name) ?? "";
    for (const menu of this.menus) menu.selectedIndex = Math.max(menu.selectedIndex, 0);
  }

  change(limit) {
    this.show(limit);
    history.replaceState(null, "", this.address());
  }

  // A link replaces the filters with its own, in a step that Back undoes.
  follow(link, event) {
    this.choose((name) => link.dataset[name]);
    this.show(this.pageSize);
    history.pushState(null, "", Object.assign(this.address(), { hash: link.hash }));
    event.preventDefault();
    Object.assign(this.table, { tabIndex: -1 }).focus({ preventScroll: true });
    this.table.parentNode.scrollIntoView();
  }

  show(limit) {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = this.menus.filter((menu) => menu.value).map(({ name, value }) => ({ name, value }));
    const matches = this.sorted.filter((row) => chosen.every(({ name, value }) => row[name] === value) && words.every((word) => row.has(word)));
    const shown = matches.slice(0, limit);
    this.limit = limit;
    Row.build(shown);
    this.body.replaceChildren(...shown.map((row) => row.node));
    this.more.hidden = this.all.hidden = shown.length === matches.length;
    const filters = [...words.map((word) => `"${word}"`), ...chosen.map(({ value }) => value)];
    const among = filters.length > 0 ? ` for ${filters.join(", ")} (${number(this.rows.length)} in all)` : "";
    this.status.textContent = (matches.length === 0 ? "Nothing matches" : `Showing ${number(shown.length)} of ${number(matches.length)}`) + among;
  }

  // Reading goes on at the first added row, and the button may be gone.
  showMore(limit) {
    const firstAdded = this.limit;
    this.show(limit);
    Object.assign(this.body.rows[firstAdded], { tabIndex: -1 }).focus();
  }

  // Figures sort largest first and words from A; a second press turns the order round.
  turn(heading) {
    const column = heading.cellIndex + 1;
    this.sort(Math.abs(this.order) === column ? -this.order : heading.classList.contains("num") ? -column : column);
    this.change(this.limit);
  }

  // order is the number of a column, negative for descending. What is not known comes last either way.
  sort(order) {
    const column = Math.abs(order) - 1;
    const heading = this.headings[column];
    for (const other of this.headings) other.ariaSort = null;
    this.order = heading ? order : 0;
    this.sorted = this.rows;
    if (!heading) return;
    heading.ariaSort = order < 0 ? "descending" : "ascending";
    for (const row of this.rows) row.key = row.sortKey(column);
    const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b));
    this.sorted = [...this.rows].sort(({ key: a }, { key: b }) =>
      a === null || b === null ? (a === null) - (b === null) : Math.sign(order) * compare(a, b));
  }

  // Paper has no button for more.
  print(printing) {
    if (printing === (this.onScreen !== undefined)) return;
    const limit = printing ? Infinity : this.onScreen;
    this.onScreen = printing ? this.limit : undefined;
    this.show(limit);
  }
}

function addCopyButtons(root) {
  for (const command of root.querySelectorAll("kbd")) {
    const button = element("button", { type: "button", className: "copy", ariaLabel: `Copy ${command.textContent}` }, "Copy");
    button.onclick = () => copy(command, button);
    const pair = element("span", { className: "copyable" });
    command.replaceWith(pair);
    pair.append(command, button);
    // A line that ended in "--" would read as another command.
    command.replaceChildren(...command.textContent.split(/( --[\w-]+)/).map((part, i) => (i % 2 ? [" ", element("span", {}, part.slice(1))] : part)).flat());
  }
}

// Where the clipboard is closed to the page, the command is at least left selected.
async function copy(command, button) {
  let outcome = "Copied";
  try {
    await navigator.clipboard.writeText(command.textContent);
  } catch {
    getSelection().selectAllChildren(command);
    if (!document.execCommand("copy")) outcome = "Selected";
  }
  button.textContent = document.getElementById("announcer").textContent = outcome;
  button.onblur = () => {
    button.textContent = "Copy";
    document.getElementById("announcer").textContent = "";
  };
}

document.addEventListener("DOMContentLoaded", () => {
  const tables = [...document.querySelectorAll("table.long")].map((table) => new LongTable(table));
  addCopyButtons(document);
  const restore = () => tables.forEach((table) => table.restore());
  const print = (printing) => tables.forEach((table) => table.print(printing));
  restore();
  addEventListener("popstate", restore);
  addEventListener("beforeprint", () => print(true));
  addEventListener("afterprint", () => print(false));
  matchMedia("print").addEventListener("change", (event) => print(event.matches));
});
