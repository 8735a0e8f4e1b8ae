package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
)

var echo = Tool{
	Name: "echo",
	Params: []Param{
		{Name: "text", Required: true},
		{Name: "times", Range: &Range{Min: 1, Max: 20, Default: 5}},
		{Name: "tag", Description: "A label"},
	},
	Run: func(_ context.Context, args Args) (string, error) {
		return fmt.Sprintf("%s|%d|%s", args.String("text"), args.Int("times"), args.String("tag")), nil
	},
}

func TestArguments(t *testing.T) {
	const usage = "; echo takes text (required), times (1-20), tag"
	const badTimes = "times must be a whole number from 1 to 20, not "
	for arguments, want := range map[string]string{
		`{"text":"a"}`:                         "a|5|",
		`{"text":"a","times":20,"tag":"b"}`:    "a|20|b",
		`{"text":"a","times":" 3"}`:            "a|3|",
		`{"text":"a","times":3.0}`:             "a|3|",
		`{"text":"a","times":null,"tag":null}`: "a|5|",
		`{"text":"a","times":""}`:              "a|5|",
		`{"text":404,"tag":1.10}`:              "404|5|1.10",
		``:                                     "text is missing" + usage,
		`null`:                                 "text is missing" + usage,
		`{"text":" "}`:                         "text is missing" + usage,
		`["a"]`:                                "the arguments must be a JSON object" + usage,
		`{"Text":"a"}`:                         `unknown argument "Text"` + usage,
		`{"text":["a"]}`:                       `text must be a string, not ["a"]`,
		`{"text":"a","times":0}`:               badTimes + "0",
		`{"text":"a","times":21}`:              badTimes + "21",
		`{"text":"a","times":2.5}`:             badTimes + "2.5",
		`{"text":"a","times":1e999}`:           badTimes + "1e999",
		`{"text":"a","times":"NaN"}`:           badTimes + `"NaN"`,
		`{"text":"a","times":true}`:            badTimes + "true",
	} {
		got, err := echo.call(t.Context(), json.RawMessage(arguments))
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", arguments, got, want)
		}
	}
}

func TestSchemaIsFlat(t *testing.T) {
	const want = `{"type":"object","properties":{"tag":{"type":"string","description":"A label"},"text":{"type":"string"},` +
		`"times":{"type":"integer","minimum":1,"maximum":20,"default":5}},"required":["text"],"additionalProperties":false}`
	got, err := json.Marshal(echo.Definition().InputSchema)
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}
