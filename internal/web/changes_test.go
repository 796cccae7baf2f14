package web

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCompareMarksWordsUnderTheirHeading(t *testing.T) {
	got := compare("## Risks\n\n- **Risk:** two attempts\n\n## 目標\n\n二度請求する\n", "## Risks\n\n- **Risk:** three attempts\n\n## 目標\n\n一度請求する\n")
	want := []change{
		{"Risks", []part{{"Risk: ", ""}, {"two", "del"}, {"three", "ins"}, {" attempts", ""}}},
		{"目標", []part{{"二", "del"}, {"一", "ins"}, {"度請求する", ""}}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestCompareWordsHoldsBothTexts(t *testing.T) {
	passage := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "bc", " ", ".", "請", "결제", "\n"}), 0, 600)
	rapid.Check(t, func(t *rapid.T) {
		before, after := strings.Join(passage.Draw(t, "before"), ""), strings.Join(passage.Draw(t, "after"), "")
		var old, now strings.Builder
		for _, p := range compareWords(before, after) {
			if p.Mark != "ins" {
				old.WriteString(p.Text)
			}
			if p.Mark != "del" {
				now.WriteString(p.Text)
			}
		}
		if old.String() != before || now.String() != after {
			t.Errorf("got %q and %q", old.String(), now.String())
		}
	})
}

func TestCompareKeepsAnEditedPassageApartFromANewOne(t *testing.T) {
	before := "## Task\n\n- **On error:** Log it and go on. Tell nobody.\n- **Files:** shop/a.go, shop/c.go\n"
	after := "## Task\n\nMend the webhook.\n\n- **On error:** Log it and go on. Wait first. Tell nobody.\n- **Files:** shop/a.go, shop/b.go, shop/c.go\n"
	var got []string
	for _, c := range compare(before, after) {
		for _, p := range c.Parts {
			if p.Mark != "" {
				got = append(got, p.Mark+" "+p.Text)
			}
		}
	}
	if want := []string{"ins Mend the webhook.", "ins Wait first. ", "ins shop/b.go, "}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
