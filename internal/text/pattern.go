package text

import (
	"regexp"
	"sync"
)

// Pattern compiles a regular expression on first use, since every hook starts the whole program.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
