// A click on a heading sorts the rows of each group. Empty cells and totals stay last.
function keyOf(cell, numeric) {
    if (!numeric)
        return cell.textContent || null;
    const number = parseFloat(cell.dataset.value ?? cell.textContent.replace(/[~,]/g, ""));
    return Number.isNaN(number) ? null : number;
}

document.addEventListener("click", event => {
    const heading = event.target.closest("thead button")?.parentElement;
    if (!heading)
        return;
    const numeric = heading.classList.contains("number");
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.cells)
        other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const order = (...rows) => {
        const [a, b] = rows.map(row => keyOf(row.cells[heading.cellIndex], numeric));
        if (a === null || b === null)
            return (a === null) - (b === null);
        return sign * (numeric ? a - b : a.localeCompare(b, "en", {numeric: true}));
    };
    for (const body of heading.closest("table").tBodies)
        body.append(...[...body.querySelectorAll("tr:not([class])")].sort(order),
                    ...body.querySelectorAll(".total"));
});
