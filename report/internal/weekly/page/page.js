"use strict";

// Set before the tables are parsed, so that the browser never lays out all their rows.
document.documentElement.classList.add("scripted");

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// LongTable keeps a table's rows in memory and puts only the page in view into the document.
class LongTable {
  constructor(table) {
    this.body = table.tBodies[0];
    this.headings = [...table.tHead.rows[0].cells];
    this.rows = [...this.body.rows].map((node) => ({ node }));
    this.pageSize = Number(table.dataset.page ?? 15);
    this.limit = this.pageSize;
    this.name = table.getAttribute("aria-label").toLowerCase();

    this.search = element("input", { type: "search", placeholder: `Filter ${this.name}`, ariaLabel: `Filter ${this.name}` });
    this.menus = (table.dataset.facets?.split(" ") ?? []).map((name) => this.menu(name));
    this.status = element("p", { role: "status" });
    this.more = element("button", { type: "button", onclick: () => this.showMore() }, "Show more");
    const filters = element("div", { className: "filters", oninput: () => this.show(this.pageSize) }, this.search, ...this.menus);
    const pager = element("div", { className: "pager" }, this.status, this.more);
    if (this.menus.length > 0 || this.rows.length > this.pageSize) {
      table.before(filters);
      table.after(pager);
    }
    for (const heading of this.headings) {
      heading.replaceChildren(element("button", { type: "button", onclick: () => this.sort(heading) }, heading.textContent));
    }
    for (const link of document.querySelectorAll(`a[href="#${table.id}"]`)) {
      link.addEventListener("click", () => this.choose(link.dataset));
    }
    this.show(this.pageSize);
    table.classList.add("ready");
  }

  menu(name) {
    const values = [...new Set(this.rows.map((row) => row.node.dataset[name]))].filter(Boolean).sort(collator.compare);
    const options = values.map((value) => new Option(value, value));
    return element("select", { name, ariaLabel: `Filter ${this.name} by ${name}` }, new Option(`Any ${name}`, ""), ...options);
  }

  choose(facets) {
    this.search.value = "";
    for (const menu of this.menus) menu.value = facets[menu.name] ?? "";
    this.show(this.pageSize);
  }

  matches() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = this.menus.filter((menu) => menu.value);
    return this.rows.filter((row) =>
      chosen.every((menu) => row.node.dataset[menu.name] === menu.value) &&
      words.every((word) => (row.text ??= row.node.textContent.toLowerCase()).includes(word)));
  }

  show(limit) {
    const matches = this.matches();
    const shown = matches.slice(0, limit);
    this.limit = limit;
    this.body.replaceChildren(...shown.map((row) => row.node));
    this.more.hidden = shown.length === matches.length;
    this.status.textContent = matches.length === 0
      ? "Nothing matches."
      : `Showing ${shown.length.toLocaleString("en")} of ${matches.length.toLocaleString("en")}`;
  }

  // Reading goes on at the first added row, and the button may be gone.
  showMore() {
    const firstAdded = this.limit;
    this.show(this.limit * 4);
    Object.assign(this.body.rows[firstAdded], { tabIndex: -1 }).focus();
  }

  // Figures sort largest first and words from A; a second press turns the order round.
  sort(heading) {
    const descending = heading.ariaSort ? heading.ariaSort === "ascending" : heading.classList.contains("num");
    for (const other of this.headings) other.ariaSort = null;
    heading.ariaSort = descending ? "descending" : "ascending";
    for (const row of this.rows) {
      const cell = row.node.cells[heading.cellIndex];
      row.key = "sort" in cell.dataset ? Number(cell.dataset.sort) : cell.textContent;
    }
    const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b));
    this.rows.sort((a, b) => (descending ? compare(b.key, a.key) : compare(a.key, b.key)));
    this.show(this.limit);
  }
}

document.addEventListener("DOMContentLoaded", () => {
  for (const table of document.querySelectorAll("table.long")) new LongTable(table);
});
