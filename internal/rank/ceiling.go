package rank

// ceiling is never below what a page's [pageTally] will have. It counts in parts, times weights in steps.
type ceiling struct{ sum, cover, named, share uint32 }

// steps is the weight of all of a query's concepts together.
const steps = 1 << 20

// stepWeights are the weights of a query's concepts, in whole steps and rounded up.
type stepWeights struct {
	step      float32
	byConcept []stepWeight
}

// stepWeight covers none of the query if its concept is optional.
type stepWeight struct{ all, covered uint32 }

func inSteps(concepts []*concept) stepWeights {
	w := stepWeights{byConcept: make([]stepWeight, len(concepts))}
	for _, c := range concepts {
		w.step += c.weight / steps
	}
	for i, c := range concepts {
		all := uint32(c.weight/w.step) + 1
		w.byConcept[i] = stepWeight{all, all * uint32(bit(!c.optional))}
	}
	return w
}

func (c *ceiling) add(w stepWeight, p *pageTrace) {
	c.sum += w.all * uint32(p.ceiling)
	c.cover += w.covered
	c.named += w.covered * uint32(p.fit)
	c.share += p.share()
}

// rounding is more than the error of any score.
const rounding = 1e-4

func (c *ceiling) total(step float32) float32 {
	step *= 1.0 / parts
	return float32(c.sum)*step + exactName(float32(min(c.share, parts))*(1.0/parts), float32(c.named)*step) + rounding
}

// addCeilings has no branch on whether a page is new, which no processor could foresee.
func (b *board) addCeilings(weights stepWeights) {
	b.ceilings, b.touched = resize(b.ceilings, b.end-b.first), resize(b.touched, b.end-b.first+1)
	ceilings, touched, n := b.ceilings, b.touched, 0
	for i, w := range weights.byConcept {
		pages := b.traces[i].pages
		for j := range pages {
			p := &pages[j]
			top := &ceilings[p.at]
			touched[n], n = p.at, n+int(bit(top.sum == 0))
			top.add(w, p)
		}
	}
	b.touched = touched[:n]
}

// takeHopefuls returns the pages whose ceiling reaches worst and covers enough of the query, each at
// the best place that it could have.
func (b *board) takeHopefuls(step float32, worst place, leastCover float32) []place {
	hopefuls, least := b.hopefuls[:0], worst.total()
	for _, at := range b.touched {
		top := &b.ceilings[at]
		if total := top.total(step); total >= least && float32(top.cover)*step+rounding >= leastCover {
			page := b.first + int(at)
			hopefuls = append(hopefuls, placeOf(page, total*(1-discount(b.layout.Traits(page)))))
		}
		*top = ceiling{}
	}
	b.hopefuls = hopefuls
	return hopefuls
}
