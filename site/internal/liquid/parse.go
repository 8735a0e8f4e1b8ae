package liquid

import "strings"

const space = " \t\r\n"

// Names of the nodes that are not tags.
const (
	textNode   = "#text"
	outputNode = "#output"
)

// node is text, an output or a tag.
type node struct {
	name   string
	markup string // the text itself, or what follows the name
	at     int
	block  bool
	body   []node
	others []node // the elsif, else and when branches
}

// scanner splits a template into a flat list of nodes.
type scanner struct {
	src      string
	pos      int
	nodes    []node
	problems []problem
}

func (s *scanner) scan() {
	for s.pos < len(s.src) {
		start := s.nextOpening()
		s.text(start)
		if start < len(s.src) {
			s.tag()
		}
	}
}

func (s *scanner) nextOpening() int {
	for i := s.pos; ; i++ {
		n := strings.IndexByte(s.src[i:], '{')
		if i += n; n < 0 || i+1 == len(s.src) {
			return len(s.src)
		}
		if s.src[i+1] == '{' || s.src[i+1] == '%' {
			return i
		}
	}
}

// text adds the text up to end, without the white space that a hyphen in the next tag removes.
func (s *scanner) text(end int) {
	text := s.src[s.pos:end]
	if end+2 < len(s.src) && s.src[end+2] == '-' {
		text = strings.TrimRight(text, space)
	}
	if text != "" {
		s.nodes = append(s.nodes, node{name: textNode, markup: text, at: s.pos})
	}
	s.pos = end
}

func (s *scanner) tag() {
	n := node{name: outputNode, at: s.pos}
	closer := "}}"
	if s.src[s.pos+1] == '%' {
		closer = "%}"
	}
	markup, rest, closed := strings.Cut(s.src[s.pos+2:], closer)
	if !closed {
		s.problems = append(s.problems, problem{s.pos, "this Liquid tag lacks its " + closer})
		s.text(len(s.src))
		return
	}
	markup, trim := strings.CutSuffix(markup, "-")
	if trim {
		rest = strings.TrimLeft(rest, space)
	}
	s.pos = len(s.src) - len(rest)
	n.markup = strings.TrimPrefix(markup, "-")
	if closer == "%}" {
		r := reader{rest: n.markup}
		n.name = r.word()
		n.markup = strings.Trim(r.rest, space)
	}
	if n.name == "raw" {
		s.raw(n.at)
		return
	}
	s.nodes = append(s.nodes, n)
}

// raw adds all up to the endraw tag as text.
func (s *scanner) raw(at int) {
	for i := s.pos; ; {
		n := strings.Index(s.src[i:], "{%")
		if n < 0 {
			s.problems = append(s.problems, problem{at, "this raw tag lacks its endraw"})
			s.text(len(s.src))
			return
		}
		i += n + 2
		if strings.HasPrefix(strings.TrimLeft(s.src[i:], "-"+space), "endraw") {
			s.nodes = append(s.nodes, node{name: textNode, markup: s.src[s.pos : i-2], at: s.pos})
			s.pos = i - 2
			return
		}
	}
}

// nester gives each block its body.
type nester struct {
	rest     []node
	closable map[string]bool // the names that have an end tag: all that tells a plugin's block from its tag
	problems []problem
}

func nest(flat []node) ([]node, []problem) {
	p := nester{rest: flat, closable: map[string]bool{}}
	for name := range strings.FieldsSeq("if unless case for tablerow capture comment highlight") {
		p.closable[name] = true
	}
	for _, n := range flat {
		if name, ok := strings.CutPrefix(n.name, "end"); ok && name != "" {
			p.closable[name] = true
		}
	}
	var root node
	p.fill(&root, 0)
	return root.body, p.problems
}

func (p *nester) fill(parent *node, depth int) {
	body := &parent.body
	for len(p.rest) > 0 {
		n := p.rest[0]
		p.rest = p.rest[1:]
		switch {
		case depth > 0 && n.name == "end"+parent.name:
			return
		case parent.name == "comment" && n.name != "comment", n.name == "endraw":
		case depth > 0 && (n.name == "else" || n.name == "elsif" || n.name == "when"):
			parent.others = append(parent.others, n)
			body = &parent.others[len(parent.others)-1].body
		case strings.HasPrefix(n.name, "end"):
			p.problems = append(p.problems, problem{n.at, n.name + " closes nothing here"})
		case p.closable[n.name] && depth == maxDepth:
			p.problems = append(p.problems, problem{n.at, "Liquid tags nest too deeply here"})
			p.rest = nil
		default:
			if n.block = p.closable[n.name]; n.block {
				p.fill(&n, depth+1)
			}
			*body = append(*body, n)
		}
	}
	if depth > 0 {
		p.problems = append(p.problems, problem{parent.at, "this " + parent.name + " tag lacks its end" + parent.name})
	}
}
