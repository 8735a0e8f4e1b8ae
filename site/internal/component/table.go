package component

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"docgen/site/internal/source"
)

// maxColumns bounds a pipe table. A wider one is written cell by cell.
const maxColumns = 64

type cell struct {
	text          *source.Text
	columns, rows int
}

// table writes a pipe table, or one block per cell if a cell holds code.
func (c *converter) table(n *node) *source.Text {
	var w writer
	w.out.Copy(c.source, n.start, n.start)
	rows := c.rows(&w, n.children)
	if lines, ok := pipeTable(rows); ok {
		w.block(c.text(n, lines))
		return w.out.Text()
	}
	for _, cell := range slices.Concat(rows...) {
		w.block(cell.text)
	}
	return w.out.Text()
}

// rows collects the rows among nodes, and writes what else there is, such as a caption.
func (c *converter) rows(w *writer, nodes []*node) [][]cell {
	var rows [][]cell
	c.each(nodes, func(c *converter, n *node) {
		switch n.name {
		case "thead", "tbody", "tfoot":
			rows = append(rows, c.rows(w, n.children)...)
		case "tr":
			rows = append(rows, c.cells(n))
		default:
			w.block(reindent(c.join([]*node{n})))
		}
	})
	return rows
}

func (c *converter) cells(row *node) []cell {
	var cells []cell
	c.each(row.children, func(c *converter, n *node) {
		text := reindent(c.join([]*node{n}))
		if len(text.Bytes) > 0 || n.name == "td" || n.name == "th" {
			columns, _ := strconv.Atoi(c.attribute(n, "colspan"))
			rows, _ := strconv.Atoi(c.attribute(n, "rowspan"))
			cells = append(cells, cell{text, min(max(columns, 1), maxColumns), rows})
		}
	})
	return cells
}

func pipeTable(rows [][]cell) (string, bool) {
	var grid [][]string
	var taken [2 * maxColumns]int // by column, the first row that no cell from above reaches
	width := 0
	for r, row := range rows {
		var line []string
		for _, cell := range row {
			for len(line) < maxColumns && taken[len(line)] > r {
				line = append(line, "")
			}
			if len(line) >= maxColumns || bytes.Contains(cell.text.Bytes, []byte("```")) {
				return "", false
			}
			for text := range cell.columns {
				taken[len(line)] = r + cell.rows
				if line = append(line, ""); text == 0 {
					line[len(line)-1] = escapePipes(oneLine(cell.text))
				}
			}
		}
		grid, width = append(grid, line), max(width, len(line))
	}
	var b strings.Builder
	for r, line := range grid {
		if r == 0 {
			line = append(line, make([]string, width-len(line))...)
		}
		b.WriteString("| " + strings.Join(line, " | ") + " |\n")
		if r == 0 {
			b.WriteString(strings.Repeat("| --- ", width) + "|\n")
		}
	}
	return b.String(), width > 0
}
