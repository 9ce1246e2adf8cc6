// Keeps the tables whole: one that is too wide is set tighter, or else shows each row as a block.

function fit(holder) {
  const table = holder.firstElementChild;
  for (const layout of ["", "tight"]) {
    table.className = layout;
    if (table.offsetWidth <= holder.clientWidth) return;
  }
  const headings = [...table.tHead.lastElementChild.cells].map(
    (cell) => cell.title || cell.textContent,
  );
  for (const row of table.tBodies[0].rows) {
    for (const cell of row.cells) cell.dataset.label = headings[cell.cellIndex];
  }
  table.className = "stacked";
}

export function setUpTables() {
  const widths = new WeakMap();
  const observer = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      if (!contentRect.width || widths.get(target) === contentRect.width) continue;
      widths.set(target, contentRect.width);
      requestAnimationFrame(() => fit(target));
    }
  });
  for (const holder of document.querySelectorAll(".table")) observer.observe(holder);
}

/** Opens every folded section for printing, and folds it again afterwards. */
export function unfoldForPrint() {
  let unfolded = [];
  addEventListener("beforeprint", () => {
    unfolded = [...document.querySelectorAll("main details:not([open])")];
    for (const details of unfolded) details.open = true;
  });
  addEventListener("afterprint", () => {
    for (const details of unfolded) details.open = false;
  });
}
