package tui

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"ralplan/internal/agent"
	"ralplan/internal/prose"
)

func TestWrapBreaksAsEachLanguageDoes(t *testing.T) {
	for paragraph, want := range map[string]string{
		"edit pay/charge.go now": "edit|pay/|charge.go|now",
		"TestRetryOfCharge":      "TestRetryOfC|harge",
		"주문을 두번씩 청구하지":           "주문을|두번씩|청구하지",
		"二度請求せず。再試行（注文）する":       "二度請求せ|ず。再試行|（注文）する",
		"": "",
	} {
		if got := strings.Join(screen{}.wrap(in(plain, paragraph), 12), "|"); got != want {
			t.Errorf("%q is set as %q, want %q", paragraph, got, want)
		}
	}
}

func TestWrapFitsAndLosesNothing(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "word", " ", "  ", "결제", "請求", "。", "（", "e\u0301", "👩‍💻", "/"})
	rapid.Check(t, func(t *rapid.T) {
		var paragraph words
		var whole string
		for _, piece := range rapid.SliceOf(pieces).Draw(t, "pieces") {
			paragraph, whole = paragraph.and(rapid.SampledFrom([]style{plain, bold}).Draw(t, "style"), piece), whole+piece
		}
		width := rapid.IntRange(2, 40).Draw(t, "width")
		lines := screen{colour: true}.wrap(paragraph, width)
		for _, line := range lines {
			if ansi.StringWidth(line) > width {
				t.Errorf("%q is wider than %d", line, width)
			}
		}
		if got := strings.Fields(ansi.Strip(strings.Join(lines, ""))); strings.Join(got, "") != strings.ReplaceAll(whole, " ", "") {
			t.Errorf("%q became %q", whole, lines)
		}
	})
}

func TestFieldsGoBelowTheirLabelsOnANarrowScreen(t *testing.T) {
	blocks := prose.Blocks("- a bullet\n- **Files:** edit `a.go`, create `b.go`\n- **Depends on:** 1\n")
	for width, want := range map[int]string{
		80: "  • a bullet\n\n  Files       edit `a.go`,\n              create `b.go`\n  Depends on  1\n",
		40: "  • a bullet\n\n  Files\n    edit `a.go`,\n    create `b.go`\n  Depends on\n    1\n",
	} {
		s := &sheet{screen: screen{width: width}}
		if s.blocks(blocks); s.text.String() != want {
			t.Errorf("at %d columns:\n%s", width, s.text.String())
		}
	}
}

func TestSpending(t *testing.T) {
	for usage, want := range map[agent.Usage]string{
		{}: "",
		{Input: 100, CacheRead: 300, Output: 600, Cost: 0.001}: "1.0k tokens · 75% cached · <$0.01",
		{Input: 999_999, Unpriced: true}:                       "1.00M tokens · 0% cached · price unknown",
		{Output: 7, Cost: 1.5, Unpriced: true}:                 "7 tokens · 0% cached · $1.50 + unknown",
	} {
		if got := Spending(usage); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBoardInAFileHasOnePlainLineForEachChange(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	board := NewBoard(file)
	var workers sync.WaitGroup
	for i := range 8 {
		workers.Go(func() {
			for _, line := range []string{"start", "start", "edit\x1b[2J\nfile", ""} {
				board.Set(fmt.Sprint(i), line)
			}
			board.Log("done")
		})
	}
	workers.Wait()
	board.Close()
	log, _ := os.ReadFile(file.Name())
	for _, line := range []string{"start\n", "edit\ufffd[2J file\n", "done\n"} {
		if strings.Count(string(log), line) != 8 || strings.Count(string(log), "\n") != 24 {
			t.Errorf("want %q 8 times among 24 lines:\n%s", line, log)
		}
	}
}

func BenchmarkPrintDocument(b *testing.B) {
	for _, kilobytes := range []int{12, 120, 1200} {
		const passage = "## Task\n\n- **Files:** edit `pay/charge.go:41` (`func Charge`), 같은 주문을 두 번 청구하지 않는다\n\n"
		document := strings.Repeat(passage, kilobytes<<10/len(passage))
		b.Run(fmt.Sprint(kilobytes, "KB"), func(b *testing.B) {
			for b.Loop() {
				PrintDocument(io.Discard, document, nil)
			}
		})
	}
}
