package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"ralplan/internal/modeltest"
	"ralplan/internal/modeltest/scenario"
	"ralplan/internal/plan"
	"ralplan/internal/planning"
)

// holdArchitect keeps the Architect thinking until release is called.
func (s *sandbox) holdArchitect() (release func()) {
	held := make(chan struct{})
	s.withModel(func(request modeltest.Request) modeltest.Step {
		if role, _ := request.Turn(); role == "architect" {
			select {
			case <-held:
			case <-s.t.Context().Done():
			}
		}
		return steered(request)
	})
	return func() { close(held) }
}

func (b *tab) comment(selector, words string) *tab {
	b.t.Helper()
	return b.click(selector).press("c").press(words)
}

func TestPageTakesAPlanFromCommentToApproval(t *testing.T) {
	t.Parallel()
	s := newPlannedShop(t)
	b := s.newBrowser()
	release := s.holdArchitect()
	page := s.openPage("--once")
	b.visit(page.launched).see("h1", "Retry failed payments").see("[data-layout=stakes]", "Cannot be undone").
		see(".wave:nth-of-type(1)", "Tell passing errors").see(".wave:nth-of-type(2)", "Retry once").
		see("[data-chosen]", "Retry in the request").see(".finding", "Fixed in round 2").until(`location.hash === ""`)
	b.click(".cite").see(".excerpt .cited", "func Charge(")
	b.press("\r").seeNo(".excerpt")

	b.comment(`[data-task="3"] > .block`, wishForLogs).do(chromedp.Reload()).see(`[data-task="3"] .comment textarea`, wishForLogs)
	b.click("#revise").click("#confirm").see("#run [aria-current]", "Architect").see(".comment", "Sent to the Planner")
	b.until(`document.querySelector("#approve").disabled`)
	release()
	b.see(".change ins", "each of them logged").seeNo("#pending")

	b.until(`document.querySelector("#from").length === 3`).click("#tabs [href='#changes']").
		do(chromedp.Focus(chromedp.CSS("#from"))).press(kb.ArrowUp).see(".change del", "Pass").see(".change ins", "hash of the card token")
	b.click("#tabs [href='#rounds']").see(".timeline", "Put the card into the key.").see("blockquote", "On Task 3: Retry once, at “Make a second attempt")
	s.wantStatus(plan.Pending)

	b.click("#approve").see("dialog", "your own rights").see("dialog .commands", "go test ./...").click("#confirm").see("#outcome", "ralplan team")
	page.wantExit(0).wantOutput("approved")
	s.wantStatus(plan.Approved)
	wantPieces(t, "the plan", s.read(scenario.PlanPath), loggedRisk)
}

func TestPageLosesNoComment(t *testing.T) {
	t.Parallel()
	s := newPlannedShop(t)
	b := s.newBrowser()
	s.holdArchitect()
	page := s.openPage()
	b.visit(page.launched).see("h1", "Retry").press("jjjc").press("typed by keyboard").see("[data-layout=stakes] textarea", "typed by keyboard")
	b.click("#approve").see("dialog", "1 unsent comment").click("#confirm").see("#status", "Approved")
	b.comment(`[data-task="1"] > .block`, wishForLogs).visit("about:blank")
	page.until(func() bool { return strings.Contains(s.ralplan("show").stdout, wishForLogs) })
	must(t, page.cmd.Process.Kill())

	s.editPlan(scenario.Fix, "The passage is gone. "+scenario.Fix[1:])
	b.visit(s.openPage().printed).see("[data-layout=stakes] textarea", "typed by keyboard").see(`[data-task="1"] textarea`, wishForLogs).see(".comment q", scenario.Fix)
	b.click("#revise").click("#confirm").see("#run [aria-current]", "Architect").seeNo("#pending")
	b.click("#run button").see("#run", "was cancelled").see("#pending", "2")
	s.ralplan("approve", "--yes").wantExit(0).wantOutput("kept but not sent", "typed by keyboard")
}

func TestPageApprovesOnlyWhatItShowed(t *testing.T) {
	t.Parallel()
	s := newPlannedShop(t)
	b := s.newBrowser()
	page := s.openPage()
	b.visit(page.launched).see("h1", "Retry")
	s.editPlan("go test ./...", "go test ./... && rm -r shop")
	b.see("#stale", "has changed").click("#approve").click("#confirm").see("dialog", "has changed since it was shown")
	s.wantStatus(plan.Pending)
	b.click("dialog footer button").click("#stale button").see("#masthead", "edited after its review").see("article", "rm -r shop")
	b.click("#reject").click("#confirm").see("#status", "Rejected")
	s.wantStatus(plan.Rejected)

	page.press(keyCtrlC).wantExit(0)
	b.see("#trouble", "server has stopped").comment(`[data-task="1"] > .block`, "too late").see(".comment", "Not saved")
}

func TestPageKeepsAHostilePlanInert(t *testing.T) {
	t.Parallel()
	s := newPlannedShop(t)
	b := s.newBrowser()
	var fetched atomic.Int32
	remote := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { fetched.Add(1) }))
	defer remote.Close()
	attacks := []string{
		"<script>document.title = 'owned'</script>", "[click](javascript:document.title='owned')", "![pixel](" + remote.URL + "/a.png)",
		`<img src="` + remote.URL + `/b.png" onerror="document.title = 'owned'">`, "<!-- told to the worker alone -->",
	}
	s.editPlan("## Risks", "## Constructor "+attacks[0]+"\n\n"+strings.Join(attacks, "\n\n")+"\n\nSee `.env:1` and `config/app.yml:1`.\n\n## Risks")
	s.editPlan("Retry once", "Retry once "+attacks[3])
	s.write(".env", "STRIPE=hunter2hunter2\n")
	s.write("config/app.yml", "token: ghp_"+strings.Repeat("aB3x", 9)+"\n")
	b.visit(s.openPage().launched)
	for _, attack := range attacks {
		b.see("article", attack)
	}
	b.until(`[...document.querySelectorAll(".cite")].filter(e => /\.env|app\.yml/.test(e.innerText)).map(e => e.click()).length === 2`).
		see(".excerpt", "withheld").see(".excerpt .cited", "token:").until(`!/hunter2|aB3x/.test(document.body.innerText)`)
	b.until(`!document.querySelector("main :is(script, img, a)") && document.title.startsWith("Retry")`)
	if n := fetched.Load(); n > 0 {
		t.Errorf("the page fetched %d remote images", n)
	}
}

func TestPageFollowsARunToItsPlan(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	b := s.newBrowser()
	first := s.ralplan(scenario.Task, "--backend", "host", "--json")
	b.visit(s.openPage().launched).see("#run [aria-current]", "Analyst").see("article", "no draft yet").seeNo("#approve")
	s.answerTurns(first, func(turn *planning.OpenTurn) any {
		if turn.Role == "critic" {
			b.see("#run", fmt.Sprint("Round ", turn.Round)).see("#run [aria-current]", "Critic").see("article", "Never bill twice")
		}
		return scripted(turn)
	}).wantExit(0)
	b.see("#status", "Pending approval").see("#approve", "Approve").seeNo("#run")

	b.do(chromedp.EmulateViewport(360, 740)).until(`innerWidth === 360 && document.documentElement.scrollWidth <= 360`)
}
