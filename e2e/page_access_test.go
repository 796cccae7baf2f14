package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"ralplan/internal/modeltest/scenario"
	"ralplan/internal/plan"
)

// pageCaller speaks to the review server as its page would.
type pageCaller struct {
	t                 testing.TB
	address           string
	host, origin, key string
}

func callerOf(tb testing.TB, link string) pageCaller {
	tb.Helper()
	parsed, err := url.Parse(link)
	must(tb, err)
	if parsed.Hostname() != "127.0.0.1" {
		tb.Fatalf("%s is not on loopback", link)
	}
	_, secret, _ := strings.Cut(parsed.Fragment, "=")
	return pageCaller{tb, "http://" + parsed.Host, parsed.Host, "http://" + parsed.Host, secret}
}

func (c pageCaller) want(status int, name, body string) string {
	c.t.Helper()
	request, err := http.NewRequest(http.MethodPost, c.address+"/api/"+name, strings.NewReader(body))
	must(c.t, err)
	request.Host, request.Header = c.host, http.Header{"Origin": {c.origin}, "Authorization": {"Bearer " + c.key}}
	response, err := new(http.Transport).RoundTrip(request)
	must(c.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	must(c.t, err)
	if response.StatusCode != status {
		c.t.Errorf("%s as %+v: status %d, want %d: %s", name, c, response.StatusCode, status, answer)
	}
	return string(answer)
}

func (s *sandbox) quotedDigest() string { return `"` + plan.Digest(s.read(scenario.PlanPath)) + `"` }

func TestPageNeedsItsKeyItsHostAndItsOrigin(t *testing.T) {
	t.Parallel()
	s := newPlannedShop(t)
	s.write("../outside.txt", "private\n")
	person := callerOf(t, s.openPage().printed)
	keyless, otherSite, noOrigin, rebound := person, person, person, person
	keyless.key, otherSite.origin, noOrigin.origin = "", "http://127.0.0.1:1", ""
	rebound.host, rebound.origin = "site.test", "http://site.test"
	for name := range strings.FieldsSeq("pulse plan changes code comment revise cancel approve reject") {
		keyless.want(http.StatusUnauthorized, name, s.quotedDigest())
		for _, stranger := range []pageCaller{otherSite, noOrigin, rebound} {
			stranger.want(http.StatusForbidden, name, s.quotedDigest())
		}
	}
	person.want(http.StatusConflict, "code", `{"path":"../outside.txt"}`)
	person.want(http.StatusOK, "code", `{"path":"pay/charge.go","line":9223372036854775807,"to":-5}`)
	person.want(http.StatusConflict, "approve", `""`)
	person.want(http.StatusConflict, "revise", `{}`)
	person.want(http.StatusBadRequest, "comment", `{"id":`)
	s.wantStatus(plan.Pending)
	person.want(http.StatusOK, "approve", s.quotedDigest())
	s.wantStatus(plan.Approved)

	s.editPlan("pay/charge.go", "pay/gone.go")
	wantPieces(t, "the refusal", person.want(http.StatusConflict, "approve", s.quotedDigest()), "checker error")
}

func TestPageTicketWorksOnceAndIsNoKey(t *testing.T) {
	t.Parallel()
	s := newPlannedShop(t)
	browser := callerOf(t, s.openPage().launched)
	ticket := `"` + browser.key + `"`
	browser.want(http.StatusUnauthorized, "pulse", "{}")
	must(t, json.Unmarshal([]byte(browser.want(http.StatusOK, "redeem", ticket)), &browser.key))
	browser.want(http.StatusOK, "pulse", "{}")
	browser.want(http.StatusUnauthorized, "redeem", ticket)
	browser.want(http.StatusUnauthorized, "approve", s.quotedDigest())
}

func TestPageLinkThatAnAgentSeesCannotDecide(t *testing.T) {
	t.Parallel()
	s := newPlannedShop(t)
	s.setenv("BROWSER=echo")
	piped := s.command("ralplan", "open", "--json")
	output, err := piped.StdoutPipe()
	must(t, err)
	must(t, piped.Start())
	t.Cleanup(func() { _ = piped.Wait() })
	var printed struct{ URL string }
	must(t, json.NewDecoder(output).Decode(&printed))

	s.setenv("CODEX_THREAD_ID=1")
	for _, link := range []string{printed.URL, s.openPage().printed} {
		agent := callerOf(t, link)
		agent.want(http.StatusOK, "plan", "{}")
		agent.want(http.StatusForbidden, "approve", s.quotedDigest())
		agent.want(http.StatusForbidden, "reject", "{}")
		agent.want(http.StatusUnauthorized, "redeem", `"`+agent.key+`"`)
	}
	s.wantStatus(plan.Pending)
}

func TestPageRevisionKeepsTheBackendOfThePlan(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.withModel(steered)
	s.ralplan(scenario.Task, "--backend", "ollama:local").wantExit(0)
	page := s.openPage()
	person := callerOf(t, page.printed)
	person.want(http.StatusOK, "comment", `{"id":"1","edit":2,"text":"`+wishForLogs+`"}`)
	person.want(http.StatusOK, "comment", `{"id":"1","edit":1,"text":"a save that came late"}`)
	person.want(http.StatusOK, "revise", "{}")
	page.until(func() bool { return strings.Contains(s.read(scenario.PlanPath), loggedRisk) })
	wantPieces(t, "the plan", s.read(scenario.PlanPath), "Planner, Architect and Critic on ollama:local")
}
