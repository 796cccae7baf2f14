package shell

import (
	"bytes"
	"fmt"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
)

// Compilers put the cause first, and test runners last.
const (
	headSize = 4 << 10
	tailSize = 12 << 10
)

// clipped keeps the start and the end of any amount of output.
type clipped struct {
	mu         sync.Mutex
	head, tail []byte
	total      int
}

func (c *clipped) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.total += len(p)
	n := min(len(p), headSize-len(c.head))
	c.head = append(c.head, p[:n]...)
	c.tail = append(c.tail, p[n:]...)
	if extra := len(c.tail) - tailSize; extra > 0 {
		c.tail = c.tail[:copy(c.tail, c.tail[extra:])]
	}
	return len(p), nil
}

func (c *clipped) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	kept := string(c.head) + string(c.tail)
	if len(kept) < c.total {
		// Whole lines only: half of a secret would not be recognised as one.
		head := c.head[:bytes.LastIndexByte(c.head, '\n')+1]
		_, tail, _ := bytes.Cut(c.tail, []byte("\n"))
		kept = fmt.Sprintf("%s[%d bytes left out]\n%s", head, c.total-len(head)-len(tail), tail)
	}
	kept = strings.ReplaceAll(strings.ToValidUTF8(kept, "\uFFFD"), "\r\n", "\n")
	return strings.TrimRight(ansi.Strip(kept), "\n")
}
