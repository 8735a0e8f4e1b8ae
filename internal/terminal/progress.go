package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

const (
	barWidth = 24
	// redrawAfter also keeps the bar from flashing up in a quick run.
	redrawAfter = 80 * time.Millisecond
)

// Progress is a bar on standard error. It draws nothing unless that is a terminal.
type Progress struct {
	out   io.Writer // nil when there is no terminal
	unit  string
	last  time.Time
	width int // of what is on the screen
}

// NewProgress returns a bar that counts in unit, such as "pages".
func NewProgress(unit string) *Progress {
	p := &Progress{unit: unit, last: time.Now()}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		p.out = os.Stderr
	}
	return p
}

// Show moves the bar.
func (p *Progress) Show(done, total int) {
	finishing := done == total && p.width > 0
	if p.out == nil || time.Since(p.last) < redrawAfter && !finishing {
		return
	}
	filled := barWidth * done / total
	line := fmt.Sprintf("[%-*s] %d/%d %s", barWidth, strings.Repeat("=", filled), done, total, p.unit)
	p.last, p.width = time.Now(), len(line)
	fmt.Fprint(p.out, "\r", line)
}

// Clear takes the bar off the screen.
func (p *Progress) Clear() {
	if p.width > 0 {
		fmt.Fprintf(p.out, "\r%*s\r", p.width, "")
		p.width = 0
	}
}
