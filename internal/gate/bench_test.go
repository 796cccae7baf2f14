package gate

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkCold is what a hook pays: it reads the vocabulary anew each time.
func BenchmarkCold(b *testing.B) {
	for name, prompt := range map[string]string{
		"no command": "why does the build fail on my branch?",
		"en":         "ralph make the login page nicer",
		"ko":         "랄프로 앱 좀 개선해줘",
		"zh":         "用ralph把项目整体优化一下",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				english, korean, japanese, chinese = lazily("en"), lazily("ko"), lazily("ja"), lazily("zh")
				if call, ok := Invocation(prompt); ok {
					Judge(call.Goal)
				}
			}
		})
	}
}

func BenchmarkPaste(b *testing.B) {
	for name, piece := range map[string]string{
		"log":      "12:01:07 ERROR store/user.go:41 cannot delete the session \"abc\": timed out\n",
		"mixed":    "결제 페이지를 개선해줘。ログイン画面を直して，把数据迁移一下 and so on. ",
		"one word": "aB",
		"unclosed": "「plans ",
	} {
		for _, size := range []int{100_000, 1_000_000} {
			paste := "/ralph " + strings.Repeat(piece, size/len(piece))
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(paste)))
				for b.Loop() {
					call, _ := Invocation(paste)
					Judge(call.Goal)
				}
			})
		}
	}
}
