package text

import "testing"

func TestNearest(t *testing.T) {
	for word, want := range map[string]string{"cluade": "claude", "CODEX": "codex", "결재처리": "결제처리", "gemini": "", "": ""} {
		if got, ok := Nearest(word, []string{"claude", "codex", "결제처리"}); got != want || ok != (want != "") {
			t.Errorf("%q: %q, want %q", word, got, want)
		}
	}
}
