package claude

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ralplan/internal/agent"
)

func TestEachBriefFindsTheLastOneInTheCache(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var l layout
		var cached []string
		brief := agent.Brief{Own: "own"}
		for _, growth := range rapid.SliceOfN(rapid.IntRange(1, 3*agent.Lookback), 1, 8).Draw(t, "growth") {
			var whole strings.Builder
			for range growth {
				brief.Shared = append(brief.Shared, agent.Block{Text: fmt.Sprint("block ", len(brief.Shared))})
			}
			for _, shared := range brief.Shared {
				whole.WriteString(shared.Text + "\n\n")
			}
			blocks := l.arrange(brief, true)
			marked := slices.IndexFunc(blocks, func(b block) bool { return b.Mark != nil })
			var shared []string
			for _, b := range blocks[:marked+1] {
				shared = append(shared, b.Text)
			}
			switch {
			case marked != len(blocks)-2 || blocks[marked+1].Mark != nil || strings.Join(shared, "") != whole.String():
				t.Fatalf("the one mark does not end the whole shared part: %v", blocks)
			case len(shared) < len(cached) || !slices.Equal(shared[:len(cached)], cached):
				t.Fatalf("%q does not begin with %q", shared, cached)
			case cached != nil && len(shared)-len(cached) >= agent.Lookback:
				t.Fatalf("the mark moved by %d blocks", len(shared)-len(cached))
			}
			cached = shared
		}
	})
}
