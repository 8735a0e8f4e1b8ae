package compare

import (
	"fmt"
	"strings"
)

// Thresholds are the worst figures that docgen's own strategy may show. Zero asks for nothing.
type Thresholds struct {
	MinMRR, MinHit5, MinAnswered float64
	MaxMedianTokens              int
}

// Check returns an error that names every threshold that the report misses.
func (r *Report) Check(t Thresholds) error {
	var missed []string
	atLeast := func(name string, got, least float64) {
		if got < least {
			missed = append(missed, fmt.Sprintf("%s is %g, below %g", name, got, least))
		}
	}
	atLeast("MRR@10", r.Search.MRR, t.MinMRR)
	atLeast("hit@5", r.Search.Hit5, t.MinHit5)
	atLeast("the share answered", r.Ours().Answered, t.MinAnswered)
	if median := r.Ours().Median; t.MaxMedianTokens > 0 && median > t.MaxMedianTokens {
		missed = append(missed, fmt.Sprintf("the median answer costs %d tokens, above %d", median, t.MaxMedianTokens))
	}
	if missed == nil {
		return nil
	}
	return fmt.Errorf("retrieval is worse than allowed: %s", strings.Join(missed, "; "))
}
