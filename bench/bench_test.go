package main

import (
	"slices"
	"testing"
)

func TestMeanReciprocalRank(t *testing.T) {
	queries := []query{{Pages: []string{"b"}}, {Pages: []string{"k"}}}
	found := [][]string{{"a", "a", "b"}, {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k"}}
	if got := meanReciprocalRank(queries, found); got != 0.25 {
		t.Errorf("a second page and an eleventh give %v", got)
	}
}

func TestTargetsUseTheBestPeer(t *testing.T) {
	got := peerTargets(figures{SearchP50: 1, MRR: 0.5}, []figures{
		{Engine: lucene, SearchP50: 4, MRR: 0.25},
		{Engine: fts5, SearchP50: 1.25, MRR: 0.125},
		{Engine: qmd, SearchP50: 1},
	})
	want := []target{
		{"Search p50, docgen / fts5", 0.8, "at most 0.5", false},
		{"MRR@10, docgen / lucene", 2, "at least 1", true},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAFailedCallIsNotAnAnswer(t *testing.T) {
	for reply, fails := range map[string]bool{
		`{"result":{"content":[]}}`:   false,
		`{"result":{"isError":true}}`: true,
		`{"error":{"code":-32602}}`:   true,
	} {
		if err := decodeResult([]byte(reply), nil); (err != nil) != fails {
			t.Errorf("%s: %v", reply, err)
		}
	}
}
