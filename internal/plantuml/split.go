package plantuml

import (
	"fmt"
	"strings"
)

// diagram is one @start…@end block in the form whose lines a server counts faithfully:
// nothing before the opening line, and no blank line straight after it.
type diagram struct {
	opening, closing string
	body             []string
	openingLine      int
	bodyLine         int
}

func (d diagram) text() string {
	return d.opening + "\n" + strings.Join(d.body, "\n") + "\n" + d.closing
}

// sourceLine turns a line number of text into one of the source.
func (d diagram) sourceLine(line int) int {
	if line <= 1 {
		return d.openingLine
	}
	return d.bodyLine + min(line-2, len(d.body)-1)
}

// split finds the diagrams in source. Text without an opening line is one UML diagram.
// It also finds the faults that a server lets pass: no closing line, and no content.
func split(source string) ([]diagram, *Problem) {
	lines := strings.Split(strings.ReplaceAll(strings.TrimPrefix(source, "\ufeff"), "\r\n", "\n"), "\n")
	var diagrams []diagram
	for start := find(lines, 0, "@start"); start >= 0; {
		end := find(lines, start+1, "@end")
		next := find(lines, start+1, "@start")
		if end < 0 || 0 <= next && next < end {
			return nil, &Problem{start + 1, fmt.Sprintf("the diagram is not closed with @end%s", kind(lines[start]))}
		}
		diagrams = append(diagrams, newDiagram(lines[start], lines[start+1:end], lines[end], start+1))
		start = next
	}
	if len(diagrams) == 0 {
		bare := newDiagram("@startuml", lines, "@enduml", 0)
		bare.openingLine = 1
		diagrams = append(diagrams, bare)
	}
	for _, d := range diagrams {
		if len(d.body) == 0 {
			return nil, &Problem{d.openingLine, "the diagram is empty"}
		}
	}
	return diagrams, nil
}

func newDiagram(opening string, body []string, closing string, line int) diagram {
	d := diagram{strings.TrimSpace(opening), strings.TrimSpace(closing), body, line, line + 1}
	for len(d.body) > 0 && strings.TrimSpace(d.body[0]) == "" {
		d.body, d.bodyLine = d.body[1:], d.bodyLine+1
	}
	return d
}

func find(lines []string, from int, prefix string) int {
	for i := from; i < len(lines); i++ {
		if strings.HasPrefix(strings.TrimSpace(lines[i]), prefix) {
			return i
		}
	}
	return -1
}

// kind is "uml" for the line "@startuml(id=a)".
func kind(opening string) string {
	name := strings.TrimPrefix(strings.TrimSpace(opening), "@start")
	return strings.TrimSuffix(name, strings.TrimLeft(name, "abcdefghijklmnopqrstuvwxyz"))
}
