package web

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"ralplan/internal/proc"
)

// Launch opens the page in the user's browser, with the right to decide. That
// right travels as a ticket, which is worthless once the browser has used it.
func (s *Server) Launch() error {
	ticket, withdraw := s.keys.issueTicket()
	opener := browserCommand()
	// The opener's output is dropped, since it may echo the ticket.
	cmd := proc.Detached(opener[0], append(opener[1:], s.address("ticket", ticket))...)
	if err := cmd.Start(); err != nil {
		withdraw()
		return fmt.Errorf("cannot start a browser: %w", err)
	}
	go func() {
		if cmd.Wait() != nil {
			withdraw()
		}
	}()
	return nil
}

func browserCommand() []string {
	chosen := os.Getenv("BROWSER")
	if _, err := exec.LookPath(chosen); err == nil {
		return []string{chosen}
	}
	if words := strings.Fields(chosen); len(words) > 0 {
		return words
	}
	switch runtime.GOOS {
	case "darwin":
		return []string{"open"}
	case "windows":
		return []string{"rundll32", "url.dll,FileProtocolHandler"}
	}
	return []string{"xdg-open"}
}
