package generate

import (
	"bytes"
	"io"
	"strings"

	"docgen/internal/seal"
	"docgen/site"
)

// Dump writes the flat dump page by page. Each page begins with its title and, on the next line,
// "Source: " and its address.
type Dump struct {
	w    io.Writer
	info site.Info
	sum  seal.Sum
	buf  []byte // not yet written
}

// dumpChunk is how much text a Dump gathers for one write.
const dumpChunk = 256 << 10

// NewDump starts a dump that will be published as name, which is DumpName or ListName.
func NewDump(w io.Writer, name string, info site.Info) *Dump {
	return &Dump{w: w, info: info, sum: seal.New(name), buf: []byte(preamble(info, info.Notes))}
}

// Add appends the next page.
func (d *Dump) Add(p *site.Page) error {
	start := titleStart(p)
	end := start + titleLength(p.Text[start:])
	if end > start {
		d.appendText(p, start, end)
	} else {
		d.buf, start, end = append(d.buf, "# "+escapeText(p.Title)+"\n"...), 0, 0
	}
	d.buf = append(d.buf, "Source: "+p.URL+"\n"...)
	if above := bytes.TrimRight(p.Text[:start], "\n"); len(above) > 0 {
		d.buf = append(d.buf, '\n')
		d.appendText(p, 0, len(above)+1)
	}
	d.buf = append(d.buf, gapBefore(p.Text[end:])...)
	d.appendText(p, end, len(p.Text))
	d.buf = append(d.buf, '\n')
	if len(d.buf) < dumpChunk {
		return nil
	}
	_, _ = d.sum.Write(d.buf)
	return d.flush()
}

// titleStart is where the page's title may be: badges and the like can stand above its first heading.
func titleStart(p *site.Page) int {
	if len(p.Headings) == 0 {
		return 0
	}
	return p.Headings[0].Start
}

// appendText appends p.Text[from:to], with its links as they must read at the site's root.
func (d *Dump) appendText(p *site.Page, from, to int) {
	for _, link := range p.Links {
		if link.Start < from || link.Start >= to {
			continue
		}
		d.buf = append(d.buf, p.Text[from:link.Start]...)
		from = link.Start
		if p.Text[from] == '#' {
			d.buf = append(d.buf, rootFrom(d.info, DumpName)+site.EscapePath(PageName(p.ID))...)
		}
		for climbs := strings.Count(p.ID, "/"); climbs > 0 && bytes.HasPrefix(p.Text[from:], []byte("../")); climbs-- {
			from += len("../")
		}
	}
	d.buf = append(d.buf, p.Text[from:to]...)
}

// Close ends the dump. It does not close the writer.
func (d *Dump) Close() error {
	at := len(d.buf)
	d.buf = append(d.buf, seal.Blank+"\n"...)
	d.sum.Fill(d.buf, at)
	return d.flush()
}

func (d *Dump) flush() error {
	_, err := d.w.Write(d.buf)
	d.buf = d.buf[:0]
	return err
}
