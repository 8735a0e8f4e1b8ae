package rank

import (
	"iter"
	"sort"

	"docgen/internal/index"
)

// feed hands out the postings of one list, in order.
type feed struct {
	ready  []index.Posting
	reader index.PostingReader
	room   []index.Posting
}

// A feed decodes so many postings at a time.
var feedRoom = 256

// feeds are those of one search in one index. Their memory serves search after search.
type feeds struct {
	all  []feed
	room []index.Posting
}

// open adds a feed. If keep is set, it decodes the whole list once for all searches.
func (f *feeds) open(list *postingList, reader func(index.List) index.PostingReader, keep bool) {
	if keep && list.Count > 0 {
		if list.decoded.Load() == nil {
			list.decoded.Store(new(reader(list.List).All(nil)))
		}
		f.all = append(f.all, feed{ready: *list.decoded.Load()})
		return
	}
	start := len(f.room)
	f.room = append(f.room, make([]index.Posting, min(list.Count, feedRoom))...)
	f.all = append(f.all, feed{reader: reader(list.List), room: f.room[start:]})
}

func (f *feeds) close() {
	clear(f.all)
	f.all, f.room = f.all[:0], f.room[:0]
}

// between yields the postings whose number is from first up to end, some at a time. No later call may
// ask for lower ones.
func (f *feed) between(first, end int) iter.Seq[[]index.Posting] {
	return func(yield func([]index.Posting) bool) {
		for more := true; more; {
			more = len(f.takeBelow(first)) > 0
		}
		for some := f.takeBelow(end); len(some) > 0 && yield(some); {
			some = f.takeBelow(end)
		}
	}
}

// takeBelow takes some of the postings whose number is below limit, or none if none is left.
func (f *feed) takeBelow(limit int) (postings []index.Posting) {
	if len(f.ready) == 0 {
		f.ready = f.reader.Read(f.room)
	}
	n := len(f.ready)
	switch {
	case n == 0 || int(f.ready[0].Number) >= limit:
		return nil
	case int(f.ready[n-1].Number) >= limit:
		n = sort.Search(n, func(i int) bool { return int(f.ready[i].Number) >= limit })
	}
	postings, f.ready = f.ready[:n], f.ready[n:]
	return postings
}
