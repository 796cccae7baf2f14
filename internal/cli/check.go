package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"ralplan/internal/atomicfile"
	"ralplan/internal/check"
	"ralplan/internal/repo"
	"ralplan/internal/text"
)

type checkOptions struct {
	rev, format string
	fix, rules  bool
}

func newCheck(a *app) *cobra.Command {
	var o checkOptions
	cmd := &cobra.Command{
		Use:   "check [PLAN...]",
		Short: "Check plans against the code, with no model",
		Long: `Check that the files, lines and symbols a plan cites exist, and that its tasks
can be carried out and verified. It reads ralplan's plans and those of other
tools, in English, Korean, Japanese and Chinese.

An error is certain, and makes the exit status 1. A warning is a likely fault.
To switch a rule off, name it in .omc/ralplan.toml: check.off = ["bloat"].`,
		Example: `  ralplan check docs/plans/*.md
  ralplan check --fix .omc/plans/retry-failed-payments.md
  ralplan check --rev origin/main --format github specs/*/tasks.md
  ralplan check --rules`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.rules {
				return a.listRules()
			}
			return a.check(cmd.Context(), args, o)
		},
	}
	cmd.Flags().StringVar(&o.rev, "rev", "", "check against this `commit`, not the work tree")
	cmd.Flags().BoolVar(&o.fix, "fix", false, "correct the line numbers of citations that merely moved")
	cmd.Flags().StringVar(&o.format, "format", "text", "`text`, or github for annotations in a workflow")
	cmd.Flags().BoolVar(&o.rules, "rules", false, "list the rules")
	return cmd
}

// checkedPlan is one plan's report, or why it has none.
type checkedPlan struct {
	Path string `json:"path"`
	check.Report
	Fixed bool   `json:"fixed,omitempty"`
	Error string `json:"error,omitempty"`

	name string // from the repository's root
}

func (a *app) check(ctx context.Context, args []string, o checkOptions) error {
	show, known := map[string]func(io.Writer, checkedPlan){"text": showFindings, "github": showAnnotations}[o.format]
	if !known {
		return fmt.Errorf("there is no format %q; use text or github, or --json", o.format)
	}
	r, err := a.repo()
	if err != nil {
		return err
	}
	settings, err := a.settings()
	if err != nil {
		return err
	}
	if err := check.KnownRules(settings.Check.Off); err != nil {
		return err
	}
	if o.rev != "" {
		if r, err = r.At(o.rev); err != nil {
			return err
		}
	}
	if len(args) == 0 {
		path, err := a.planPath(nil)
		if err != nil {
			return err
		}
		args = []string{relative(path)}
	}

	// One file that cannot be read does not cost the others their findings.
	plans := make([]checkedPlan, len(args))
	var failures []error
	for i, arg := range args {
		plans[i] = checkedPlan{Path: arg, Report: check.Report{Tasks: []check.Task{}, Findings: []check.Finding{}}}
		if err := a.checkOne(ctx, r, &plans[i], o.fix, settings.Check.Off); err != nil {
			plans[i].Error, failures = err.Error(), append(failures, err)
		}
	}
	err = result(a, struct {
		Plans []checkedPlan `json:"plans"`
	}{plans}, func(w io.Writer) {
		for _, p := range plans {
			if p.Error == "" {
				show(w, p)
			}
		}
	})
	if err := errors.Join(append(failures, err)...); err != nil {
		return err
	}
	if slices.ContainsFunc(plans, func(p checkedPlan) bool { return len(p.Errors()) > 0 }) {
		return errNo
	}
	return nil
}

func (a *app) checkOne(ctx context.Context, r *repo.Repo, p *checkedPlan, fix bool, off []string) error {
	content, err := a.readForCheck(r, p, fix)
	if err != nil {
		return err
	}
	if strings.TrimSpace(content) == "" {
		return fmt.Errorf("cannot check %s: it is empty; name a file that holds a plan", p.Path)
	}
	report, err := check.Plan(ctx, r, content, check.Options{Off: off, Dir: filepath.ToSlash(filepath.Dir(p.name))})
	if err != nil {
		return fmt.Errorf("cannot check %s: %w", p.Path, err)
	}
	p.Report = report
	return nil
}

func (a *app) readForCheck(r *repo.Repo, p *checkedPlan, fix bool) (string, error) {
	if p.Path == "-" {
		if fix {
			return "", errors.New("--fix cannot write to standard input; name a file")
		}
		return a.argument(p.Path)
	}
	path, err := a.planPath([]string{p.Path})
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(p.Path); err != nil {
		p.Path = relative(path) // it was named by its slug
	}
	if p.name, err = filepath.Rel(r.Root(), path); err != nil || !filepath.IsLocal(p.name) {
		p.name = p.Path
	}
	content, err := text.ReadFile(p.Path)
	if err != nil || !fix || check.Fix(r, content) == content {
		return content, err
	}
	// The saved bytes are mended, not the decoded text, so line ends and a byte-order mark stay.
	saved, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	if !utf8.Valid(saved) {
		return "", fmt.Errorf("cannot fix %s: %w", p.Path, text.ErrEncoding)
	}
	if err := atomicfile.Write(path, []byte(check.Fix(r, string(saved)))); err != nil {
		return "", fmt.Errorf("cannot fix %s: %w", p.Path, err)
	}
	p.Fixed = true
	return text.ReadFile(path)
}
