package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"ralplan/internal/gate"
)

type gateResult struct {
	Verdict string   `json:"verdict"`
	Risk    string   `json:"risk"`
	Trivial bool     `json:"trivial"`
	Reasons []string `json:"reasons"`
}

func newGate(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   `gate "request"`,
		Short: "Say whether a request is concrete, and whether it is high risk",
		Long: `Gate says whether a request is concrete enough to run or needs a plan, and
whether it is high risk, with its reasons. It calls no model, reads English,
Korean, Japanese and Chinese, and exits 0 on any verdict.`,
		Example: `  ralplan gate "make the login safer"
  ralplan gate --json "PAGE_SIZE를 50으로 바꿔줘"
  ralplan gate - < issue.md`,
		RunE: func(_ *cobra.Command, args []string) error {
			request, err := a.argument(strings.Join(args, " "))
			if err != nil {
				return err
			}
			if strings.TrimSpace(request) == "" {
				return errors.New(`there is no request to judge; give one, as in: ralplan gate "rename Load to Open"`)
			}
			verdict := gate.Judge(request)
			return result(a, newGateResult(verdict), func(w io.Writer) {
				showVerdict(w, verdict)
				fmt.Fprintln(w, gateAdvice(verdict))
			})
		},
	}
}

func newGateResult(v gate.Verdict) gateResult {
	r := gateResult{Verdict: "plan", Risk: "normal", Trivial: v.Trivial, Reasons: v.Reasons}
	if v.Concrete {
		r.Verdict = "run"
	}
	if v.HighRisk {
		r.Risk = "high"
	}
	return r
}

// showVerdict prints the gate's verdict and its reasons.
func showVerdict(w io.Writer, v gate.Verdict) {
	r, meaning := newGateResult(v), "too vague to run as it stands"
	if v.Concrete {
		meaning = "concrete enough to run"
	}
	fmt.Fprintf(w, "%s: %s; %s risk\n", r.Verdict, meaning, r.Risk)
	for _, reason := range v.Reasons {
		fmt.Fprintln(w, "  -", reason)
	}
}

func gateAdvice(v gate.Verdict) string {
	switch {
	case v.HighRisk:
		return `Next: plan it with ralplan "request", which will use deliberate mode.`
	case v.Trivial:
		return "Next: just make the change; a plan is probably not worth the tokens."
	case v.Concrete:
		return `Next: hand it to your agent, or plan it first with ralplan "request".`
	}
	return `Next: plan it with ralplan "request", or say what to change and what the result must be.`
}
