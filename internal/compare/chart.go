package compare

import (
	"fmt"
	"math"
	"strconv"

	"docgen/internal/terminal"
)

// Lengths in pixels. Across, the chart is laid out in percent, so that its text keeps its size on
// any screen.
const (
	chartRowHeight  = 78
	chartAxisHeight = 40
	cardMargins     = 122 // the title above the chart and the edge below it
)

// maxChartTitle is in characters; SVG does not wrap text.
const maxChartTitle = 40

// axis is a logarithmic scale between two powers of ten.
type axis struct{ low, high int }

func (r *Report) axis() axis {
	least, most := r.Ours().Median, contextWindow
	for _, s := range r.Strategies {
		least, most = min(least, s.Median), max(most, s.P90)
	}
	// The shortest bar is at least a factor of two long.
	return axis{int(math.Log10(max(1, float64(least)/2))), int(math.Ceil(math.Log10(float64(most))))}
}

// share is where a number of tokens lies, from 0 to 1.
func (a axis) share(tokens int) float64 {
	return (math.Log10(float64(tokens)) - float64(a.low)) / float64(a.high-a.low)
}

func (a axis) position(tokens int) string { return fmt.Sprintf("%.2f%%", 100*a.share(tokens)) }

// chart is what the templates need to draw the bars.
type chart struct {
	Title, Scope              string
	Bars                      []bar
	Ticks                     []tick
	Context                   string // position of the context window
	AxisY, Height, CardHeight int
}

type bar struct {
	Strategy
	Y                      int
	Ours                   bool
	Ratio, MedianAt, P90At string
}

type tick struct{ Label, At, Anchor string }

func (r *Report) chart() chart {
	axis := r.axis()
	c := chart{Title: clip(terminal.Line(r.Docs), maxChartTitle), Scope: r.scope(), Context: axis.position(contextWindow), AxisY: strategyCount * chartRowHeight}
	c.Height = c.AxisY + chartAxisHeight
	c.CardHeight = c.Height + cardMargins
	for i, s := range r.Strategies {
		c.Bars = append(c.Bars, bar{s, i * chartRowHeight, i == searchThenPassage, r.ratio(i), axis.position(s.Median), axis.position(s.P90)})
	}
	for power := axis.low; power <= axis.high; power++ {
		label := strconv.Itoa(int(math.Pow10(power%3))) + []string{"", "k", "M", "B"}[power/3]
		c.Ticks = append(c.Ticks, tick{label, axis.position(int(math.Pow10(power))), "middle"})
	}
	c.Ticks[0].Anchor, c.Ticks[len(c.Ticks)-1].Anchor = "start", "end"
	return c
}
