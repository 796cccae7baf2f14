package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// tab is a page in real Chromium.
type tab struct {
	t   testing.TB
	ctx context.Context
}

// newBrowser starts Chromium with a fresh profile, or skips the test.
func (s *sandbox) newBrowser() *tab {
	s.t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		s.t.Skip("chromium is not on the PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.WindowSize(1280, 900),
		chromedp.NoInheritEnv, chromedp.Env("HOME="+s.home, "PATH=/usr/bin:/bin"), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	// The deadline only ends a hung test.
	ctx, stop := context.WithTimeout(context.Background(), 4*time.Minute)
	s.t.Cleanup(stop)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	s.t.Cleanup(quit)
	ctx, closeTab := chromedp.NewContext(ctx)
	s.t.Cleanup(closeTab)
	return &tab{s.t, ctx}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) *tab {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
	return b
}

func (b *tab) visit(address string) *tab {
	b.t.Helper()
	return b.do(chromedp.Navigate(address))
}

// click waits for an element, and clicks it with the mouse.
func (b *tab) click(selector string) *tab {
	b.t.Helper()
	b.until(fmt.Sprintf(`(e => e?.checkVisibility() && !e.disabled && (e.scrollIntoView({block: "center"}), true))(document.querySelector(%q))`, selector))
	return b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b *tab) press(keys string) *tab {
	b.t.Helper()
	return b.do(chromedp.KeyEvent(keys))
}

// until waits for a condition in JavaScript.
func (b *tab) until(condition string) *tab {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		if holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+condition+")")); holds {
			return b
		}
		if time.Now().After(deadline) {
			shown, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
			b.t.Fatalf("never true: %s\n%s %v", condition, shown, err)
		}
	}
}

// see waits until a visible element of the selector holds the words.
func (b *tab) see(selector, words string) *tab {
	b.t.Helper()
	return b.until(fmt.Sprintf(`[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && (e.value || e.innerText).includes(%q))`, selector, words))
}

func (b *tab) seeNo(selector string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`![...document.querySelectorAll(%q)].some(e => e.checkVisibility())`, selector))
}

// servedPage is `ralplan open` in a terminal.
type servedPage struct {
	*terminal
	// printed is the link on the screen, and launched the one that the browser was started with.
	printed, launched string
}

func (s *sandbox) openPage(args ...string) servedPage {
	s.t.Helper()
	noted := filepath.Join(s.t.TempDir(), "address")
	s.write(noted+".sh", "echo \"$1\" >"+noted)
	s.setenv("BROWSER=sh " + noted + ".sh")
	page := servedPage{terminal: s.inTerminal(append([]string{"open"}, args...)...).expect("Ctrl-C closes it")}
	_, link, _ := strings.Cut(page.text(), "http://")
	page.printed = "http://" + strings.Fields(link)[0]
	page.until(func() bool {
		address, _ := os.ReadFile(noted)
		page.launched = strings.TrimSpace(string(address))
		return page.launched != ""
	})
	return page
}
