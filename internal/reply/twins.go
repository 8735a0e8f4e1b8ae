package reply

import (
	"net/url"
	"strings"

	"docgen/internal/index"
)

// meantBy returns the pages that a link means, given the one that its path leads to. Fetched pages may
// differ only in the query of their URLs, and those cut from one dump not even in that.
func (s *shelf) meantBy(link string, page *index.Record) (meant []*index.Record) {
	address, _ := s.pathOf(link)
	own := withoutQuery(page.URL)
	if ownAddress, _ := s.pathOf(own); !strings.HasSuffix(strings.ToLower(ownAddress), strings.ToLower(address)) {
		return []*index.Record{page} // the link is to its markdown file
	}
	asked, best := queryOf(link), unfit
	var numbers []int
	for number, twin := range s.searcher.Lookup(s.store, index.ByURL, own) {
		if withoutQuery(twin.URL) != own {
			continue
		}
		if fit := fitOf(queryOf(twin.URL), asked); fit > best {
			best, numbers = fit, []int{number}
		} else if fit == best && fit != unfit && len(numbers) < mostListed {
			numbers = append(numbers, number)
		}
	}
	for _, number := range numbers {
		meant = append(meant, s.store.Record(number))
	}
	return meant
}

const unfit = -longestID

// fitOf counts the parameters of a page's URL that were asked for, less those that were not.
func fitOf(own, asked url.Values) (fit int) {
	for name := range own {
		switch {
		case !asked.Has(name):
			fit--
		case asked.Get(name) == own.Get(name):
			fit++
		default:
			return unfit
		}
	}
	return fit
}

func withoutQuery(link string) string {
	before, _, _ := strings.Cut(link, "?")
	return before
}

func queryOf(link string) url.Values {
	_, query, _ := strings.Cut(link, "?")
	values, _ := url.ParseQuery(query) // what cannot be read tells no pages apart
	return values
}
